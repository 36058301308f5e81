// The statements of generated programs, as templates.
//
// Beyond what expressions use: `<+num>` declares a variable that may be assigned and `<=num>` one
// that may not, `<#>` is a name private to the statement, `<block>` is more statements, `<loop>` is
// a loop's body, `<body>` a function's, and `<jump>` a way out. What a statement declares comes
// into scope at the next block or at `<!>`. After a leading `@`, it leaves scope with the statement.

export const simple = String.raw`
  let <+num> = <num>;
  let <+str> = <str>.slice(0, 30);
  let <+str> = "ab".repeat(1100);
  let <+any> = <stored>;
  let <+any>;
  var <+num> = <num>;
  var <+any> = <stored>;
  const <=num> = <num>, <=str> = <str>.slice(0, 30);
  let <+arr> = <arr>.slice(0, 8);
  const <=obj> = <obj>;
  const <=map> = <map>;
  const <=set> = <set>;
  const <=re> = <re>;
  const <=date> = <date>;
  const <=fn> = <fn>;
  const <=obj> = Object.create(<obj>);
  const <=obj> = Object.freeze({ ...<obj> });
  let [<+any>, <+any> = <stored>, ...<+arr>] = <arr>.slice(0, 8);
  const [, <=any>] = <count(3)¦count(1)¦"xyz"¦new Set([1, 2])>;
  let { a: <+any>, b: <+any> = <stored>, ...<+obj> } = <obj>;
  const { m: { a: <=any> }, l: [<=any>] = [4], ...<=obj> } = { m: <obj>, n: <num> };
  const { [<key>]: <=any>, ...<=obj> } = <obj>;
  [<$any>, <$any>] = [<stored>, <stored>];
  [<arr>[0], <obj>.a = 1] = [<stored>, <stored>];
  ({ a: <$any> = <stored>, m: { b: <$any> } = {}, ...<$obj> } = <obj>);
  <$num> <=¦+=¦-=¦*=¦%=¦/=¦⋙=> <num>;
  <$any> <-=¦*=> <small>;
  <$any> **= <0¦1¦2>;
  <$num><++¦-->;
  <$str> += <stored>;
  <$str> += <stored>;
  <$str> = <$str>.slice(0, 3000) + <stored> + ";";
  <$str> = <str>.slice(0, 30);
  if (<$str>) <$str> += <$str>.<at¦slice>(-2);
  <$any> += cut(<any>);
  <$arr> = <arr>.slice(0, 8);
  <obj>.<a¦b¦n> <=¦+=> <stored>;
  <obj>[<key>] <=¦+=> <stored>;
  <obj>.b = "-".repeat(2100);
  delete <obj>.<a¦b¦c>;
  <arr>.push(<stored>);
  <arr>.length = <0¦1¦2¦4>;
  <arr>[<$num>++ & 3] = <stored>;
  <map>.set(<key>, <stored>);
  <set>.<add¦delete>(<key>);
  <map>.clear();
  <arr>.slice(0, 3).forEach((v) => <$str> += cut(v));
  note(<any>);
  note(<any>, <any>);
  note(<arr>);
  note(<obj>);
  note(<str>, <num>);
  if (<bool>) <jump>
  if (<bool>) <jump>
`
  .trim()
  .split(/\s*\n\s*/);

export const compound = [
  "if (<bool>) <block>",
  "if (<bool>) <block> else <block>",
  "<block>",
  "@<label>for (let <+num> = 0, <#> = 0; <#>++ ≺ 3 && fuel(); <$num>++) <loop>",
  "@<label>for (let <#> = 0; <#> ≺ 3; <#>++) {\nlater.push(() => <#>);\n<loop>\n}",
  "@<label>for (var <=num> = 0, <#> = 2; <#>--; ) <loop>",
  "@<label>for (const <=any> of <arr>.slice(0, 3)) <loop>",
  "@<label>for (const <=any> of count(3)) <loop>",
  "@<label>for (let [<+any>, <+any>] of <map>) {\nif (!fuel()) break;\n<loop>\n}",
  "@<label>for (const <=any> of <set>) {\nif (!fuel()) break;\n<loop>\n}",
  "@<label>for (const <=str> in { ...<obj> }) <loop>",
  "<label>while (fuel() && <bool>) <loop>",
  "<label>do <loop> while (fuel() && <bool>);",
  "<exit>: <block>",
  "switch (<small>) {\ncase 0: <block>\ncase 1: <block> break;\ndefault: <block>\ncase <small>: <block>\n}",
  "try <block> catch (error) {\nnote(error);\n<block>\n}",
  "try <block> catch {\nnote(0);\n}",
  "try <block> finally <block>",
  "try {\ntry {\nif (<bool>) <jump>\n<block>\nif (<bool>) <jump>\n} finally <block>\nif (<bool>) <jump>\n} finally <block>",
  "@<label>for (const <=any> of count(3)) {\ntry <loop> finally <loop>\n}",
  "try <block> catch (error) <block> finally <block>",
  "function <#>(<(><+any>, <+any> = <stored>) <body><)>\nconst <=fn> = <#>;\n<!>note(<#>(<stored>));",
  "const <#> = (<(>{ a: <+any>, ...<=obj> }, [<+any>] = [1]) => <body><)>;\nnote(<#>(<obj>), <#>(<obj>, <arr>));",
  "function* <#>(<(><+any>) {\n<!>try {\nyield <any>;\n<yielding>\n} finally {\nnote(-1);\n}\n}<)>\nfor (const v of <#>(<stored>)) {\nnote(v);\nif (<bool>) break;\n}",
  "waiting.push((async (<(><+any>) => {\n<!>note(await <any>);\n<awaiting>\n}<)>)(<stored>).then(note, note));",
  "class <#> {\n#p = <num>;\na = <stored>;\nstatic n = 1;\nconstructor(b) { this.b = b; <#>.n++; }\nget n() { return this.#p++; }\nset n(v) { this.#p -= v; }\nrun(<(><+any>) <body><)>\n}\nconst <=obj> = new <#>(<stored>);\nnote(new <#>(1).run(<stored>), <#>.n);",
  "class <#> extends Base {\nstatic n = 0;\nc = <stored>;\nb = <#>.n++;\nconstructor(...all) { super(...all); }\nrun(v) { return super.run(v) + <num>; }\n}\nconst <=obj> = new <#>(<stored>);\nnote(new <#>(2).run(<stored>), <#>.made++, <#>.made, Base.made);",
];
