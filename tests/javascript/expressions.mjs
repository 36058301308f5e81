// The expressions of generated programs, as templates by type.
//
// `<num>` stands for an expression of that type, `<$num>` for a variable that may be assigned, and
// `<a¦b>` for one of its choices. Whatever is stored is cut short first, so nothing grows unbounded.
// A callback may add to the array that it walks, which would double it, so it walks only a `few`.
// Powers are rounded, since their last bit is not always that of Node.

const lines = (text) => text.trim().split(/\s*\n\s*/);

export const leaves = {
  num: "0 1 2 3 5 7 10 (-1) (-5) (-0) 0.5 2.5 0.1 255 1000 1e21 1e-7 2147483647 (-2147483648) 4294967296 123456.789 NaN".split(" "),
  small: "0 1 2 3 (-1) (-2)".split(" "),
  str: ["", "a", "b", "ab c", " 12 ", "5", "-inf", "0x1f", "1e3", "a,b,,c", "Hello World", "é✓", "a😀b", "k=1;x=22", "A\nb\r\n", "1.50", "ß-İ", "$&$1", "id_9 /a/b.txt"].map((text) => JSON.stringify(text)),
  key: ['"a"', '"b"', '"c"', '"n"', "1", '"2"'],
  bool: ["true", "false"],
  any: ["null", "undefined", "1", '"x"', '"7"', "true"],
  arr: ["[]", "[1, 2, 3]", "[3, 1, 10, 2]", '["b", "a", "C"]', '[0, "1", null, 2.5]', "[1, , 3]"],
  obj: ["({})", "({ a: 1, b: 2 })", '({ b: "x", a: 0, n: 3 })', "({ 2: 1, c: null, 1: 5 })"],
  map: ["new Map()", 'new Map([["a", 1], [2, "b"], ["c", 3]])'],
  set: ["new Set()", 'new Set([1, "a", 2])'],
  re: String.raw`/a/ /\d+/g /\s+/ /(\w)(\w)?/g /^./ /[a-c]/gi /(?<k>\w+)=(?<v>\d+)/ /\b/g /,/ /./gu /^\w+$/gm /(?:)/g /[\W_]+/gi /(?<=a)./s /b*/y /\p{L}+/u /(a)|(b)/ /\r?\n/`.split(" "),
  date: ["new Date(0)", "new Date(1709647629123)", 'new Date("2024-02-29")', 'new Date("2023-12-31 23:59:59")', 'new Date("Mar 5, 2024")'],
  big: ["0n", "7n", "(-3n)", "9007199254740993n"],
  fn: ["((x) => x)", "((x, y = 2) => x + y)", "String"],
};

export const templates = {
  num: lines(`
    (<num> <+¦-¦*¦/¦%> <num>)
    (<num> <+¦-¦*¦/¦%> <num>)
    (<num> <&¦|¦^¦≪¦≫¦⋙> <num>)
    (<any> <-¦*¦/¦%> <any>)
    Math.fround(<num> ** <small>)
    (<-¦+¦~> <any>)
    (<$num><++¦-->)
    (<++¦--><$num>)
    (<$any><++¦-->)
    (<$num> <=¦+=¦-=¦*=¦/=¦%=¦|=¦||=¦&&=¦??=> <num>)
    (<$num> + <$num>++ * <$num>)
    (<obj>.<a¦n><++¦-->)
    (<obj>[<key>] <-=¦*=¦/=¦%=> <num>)
    (<bool> ? <num> : <num>)
    (<any>, <num>)
    <str>.length
    <arr>.length
    <map>.size
    <set>.size
    <str>.<indexOf¦lastIndexOf>(<str>, <small>)
    <str>.<charCodeAt¦codePointAt>(0)
    <str>.search(<re>)
    Math.sign(<str>.localeCompare(<str>))
    <arr>.<indexOf¦lastIndexOf¦push¦unshift>(<any>)
    few(<arr>).<findIndex¦findLastIndex>((v) => v <==¦===¦≺> <any>)
    <arr>.reduce((sum, v) => sum + Number(v), <num>)
    Math.<floor¦ceil¦round¦trunc¦abs¦sign¦sqrt¦fround¦clz32>(<num>)
    Math.<min¦max¦imul>(<any>, <num>)
    Math.max(...<arr>)
    <Number¦parseInt¦parseFloat>(<any>)
    Number(<big>)
    <date>.<getTime¦getUTCDay¦getDate¦getMonth¦getFullYear¦getHours>()
    (<date> - <date>)
  `),
  small: ["(<num> & 3)", "<small>"],
  str: lines(`
    (<str> + <any>)
    (<any> + <str>)
    \`\${<any>}-\${<any>}\`
    \`\${<arr>}:\${<num>}\`
    String(<any>)
    (typeof <any>)
    (<$str> += <str>.slice(0, 4))
    (<bool> ? <str> : <str>)
    <str>.<slice¦substring¦substr>(<small>, <small>)
    <str>.<slice¦charAt>(<small>)
    <str>.<trim¦trimStart¦trimEnd¦toUpperCase¦toLowerCase¦normalize>()
    <str>.<padStart¦padEnd>(6, <str>)
    <str>.slice(0, 9).repeat(2)
    <str>.concat(<any>)
    <str>.slice(0, 20).<replace¦replaceAll>(<str>, <str>.slice(0, 5))
    <str>.slice(0, 20).replace(<re>, <"[$1]"¦"$&$&"¦""¦"$'"¦(m, p) =≻ typeof p + m>)
    <arr>.join(<str>.slice(0, 2))
    <arr>.reduce((text, v) => text + v + ",", <""¦"-".repeat(3000)>)
    (<num>).<toFixed¦toExponential>(<0¦1¦2¦5>)
    (<num>).toPrecision(<1¦3¦8>)
    (<num> | 0).toString(<2¦16¦36>)
    (<num>).<toString¦toLocaleString>()
    JSON.stringify(<obj>, null, <0¦1>)
    JSON.stringify([<any>, <arr>, <date>])
    encodeURIComponent(<str>)
    String.raw\`\\n\${<any>}\`
    <date>.<toISOString¦toUTCString¦toDateString>()
    String(<big>)
  `),
  key: ["<key>", "<small>", "<str>"],
  bool: lines(`
    (<any> <≺¦≻¦≺=¦≻=¦==¦!=¦===¦!==> <any>)
    (<num> <≺¦≻=¦===> <num>)
    (<$num> <≺¦!==> (<$num> = <num>))
    (<big> <≺¦==> <any>)
    (!<any>)
    (<bool> <&&¦||> <bool>)
    (<key> in <obj>)
    (delete <obj>[<key>])
    (delete <obj>?.<a¦b>)
    Object.hasOwn(<obj>, <key>)
    Object.is(<num>, <num>)
    <isNaN¦isFinite¦Number.isInteger¦Boolean>(<any>)
    <str>.<includes¦startsWith¦endsWith>(<str>)
    <re>.test(<str>)
    <arr>.includes(<any>)
    few(<arr>).<some¦every>((v) => v <≻¦!==> <any>)
    <map>.<has¦delete>(<key>)
    <set>.<has¦delete>(<key>)
  `),
  any: lines(`
    <num>
    <num>
    <str>
    <str>
    <bool>
    <arr>[<small>]
    <arr>[<$num>++]
    <arr>.<pop¦shift>()
    <arr>.at(<small>)
    few(<arr>).<find¦findLast>((v) => v ≻ <num>)
    <str>[<small>]
    <obj>.<a¦b¦c¦n>
    <obj>[<key>]
    <obj>.c?.length
    <obj>.z?.y.x(<any>)
    <any>?.toString().length
    (<any>).length
    (<obj>.<a¦b> <=¦??=¦||=> <stored>)
    (<arr>[<small>] = <stored>)
    (<$any> <=¦??=¦&&=> <stored>)
    (<any> <??¦||¦&&¦+> <any>)
    <map>.get(<key>)
    <re>.exec(<str>)?.<[1]¦index¦groups?.k>
    <fn>(<any>, <any>)
    <fn>(...<arr>)
    <fn>.call(null, <any>)
    note(<any>)
    risky(<any>)
  `),
  stored: ["<num>", "<str>.slice(0, 12)", "cut(<any>)"],
  arr: lines(`
    [<stored>, <stored>]
    [...<arr>, <stored>]
    [...<set>]
    [...<map>.<keys¦values>()]
    [...<str>.slice(0, 6)]
    [...count(<small>)]
    Array.from({ length: 3 }, (_, v) => v * <num>)
    new Array(3).fill(<stored>, <small>)
    <arr>.slice(<small>, <small>)
    <arr>.splice(<small>, <small>, <stored>)
    <arr>.concat(<arr>, <stored>)
    <arr>.<reverse¦sort¦toSorted¦toReversed¦flat>()
    <arr>.filter((v) => typeof v === "number" && v === v).sort((p, q) => <p - q¦q - p>)
    few(<arr>).map((v, at) => cut(v + at + <any>))
    <arr>.slice(0, 4).map((v) => cut(<fn>(v)))
    few(<arr>).filter((v) => v <!=¦≺> <any>)
    few(<arr>).flatMap((v) => [v, <stored>])
    Object.<keys¦values>(<obj>)
    Object.entries(<obj>).map(([k, v]) => cut(k + v))
    <str>.slice(0, 20).split(<str>)
    <str>.slice(0, 20).split(<re>, <9¦2>)
    [...(<str>.slice(0, 20).match(<re>) ?? [])]
    Array.from(<str>.slice(0, 20).matchAll(/\\w(.)/g), (m) => m[1] + m.index)
  `),
  obj: lines(`
    ({ a: <stored>, b: <stored> })
    ({ ...<obj>, [<key>]: <stored> })
    ({ <$num>, n: <num>, ...<obj> })
    ({ c: 1, get a() { return note(this.c) }, set a(v) { this.c = v } })
    Object.assign({}, <obj>, <obj>)
    Object.fromEntries(<map>)
    JSON.parse(JSON.stringify(<obj>))
    structuredClone({ ...<obj> })
  `),
  map: ["<map>.set(<key>, <stored>)", "new Map(Object.entries(<obj>))", "new Map(<map>)"],
  set: ["<set>.add(<stored>)", "new Set(<arr>)"],
  re: ["<re>", 'new RegExp(<re>.source, <"g"¦"i">)'],
  date: ["new Date(<date>.getTime() + <small> * 864e5)", "new Date(Date.UTC(2024, <small>, <small>))", "new Date(<date>.setMonth(<small>))"],
  big: ["(<big> <+¦-¦*¦/¦%> <big>)", "BigInt(<num> | 0)", "(- <big>)"],
  fn: ["((p, q = <stored>) => cut(p + q + <any>))", "(function () { return arguments.length + <num> })", "((...all) => all.length)", "(() => <$num>++)"],
};
