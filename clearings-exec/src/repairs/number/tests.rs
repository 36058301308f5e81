use crate::repairs::testing::{repaired, stock};

#[test]
fn stock_faults_are_mended() {
    for (expression, node) in [
        ("String(Number('-inf'))", r#""NaN""#),
        ("String(new Number('0x+1'))", r#""NaN""#),
        ("[isNaN('+inf'), isFinite('0b+1'), Math.max('-inf', 1)]", "[true,false,null]"),
        ("BigInt('1_000') > 0", "SyntaxError: Cannot convert 1_000 to a BigInt"),
        ("parseInt('1709647629123456789')", "1709647629123456800"),
        ("(1e-120).toPrecision(3)", r#""1.00e-120""#),
        ("(2.5).toExponential(0)", r#""3e+0""#),
    ] {
        assert_ne!(stock(expression), node, "Boa has mended {expression}");
        assert_eq!(repaired(expression), node, "{expression}");
    }
}

#[test]
fn replaced_functions_keep_their_identity() {
    let expression = "[Number.parseInt === parseInt, (1).constructor === Number, Number.name,
        parseInt.length, new (class extends Number { twice() { return this * 2 } })('4').twice()]";
    assert_eq!(repaired(expression), r#"[true,true,"Number",2,8]"#);
}
