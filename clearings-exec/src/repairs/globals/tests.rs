use crate::repairs::testing::{evaluate, repaired, repaired_context, stock};

#[test]
fn missing_globals_are_there() {
    for (expression, node) in [
        ("structuredClone({a: [1]})", r#"{"a":[1]}"#),
        ("[btoa('hi'), atob('aGk=')]", r#"["aGk=","hi"]"#),
        ("new TextDecoder().decode(new TextEncoder().encode('é'))", r#""é""#),
        ("new URL('../c?b=1', 'https://example.com/a/b/').pathname", r#""/a/c""#),
        ("new URLSearchParams('a=1&b=2').get('b')", r#""2""#),
    ] {
        assert!(stock(expression).starts_with("ReferenceError"), "Boa now has {expression}");
        assert_eq!(repaired(expression), node, "{expression}");
    }
}

#[test]
fn microtasks_take_turns_with_promises() {
    let context = &mut repaired_context();
    let start = "(globalThis.log = [], Promise.resolve().then(() => log.push(1)),
        queueMicrotask(() => log.push(2)), Promise.resolve().then(() => log.push(3)), log)";
    assert_eq!(evaluate(start, context), "[]");
    context.run_jobs().unwrap();
    assert_eq!(evaluate("log", context), "[1,2,3]");
}

#[test]
fn lazy_global_is_built_once_and_can_be_assigned() {
    let expression = "(() => { const read = () => URL; const same = [read(), read(), read()];
        globalThis.URL = 5; return [new Set(same).size, typeof same[2], read()] })()";
    assert_eq!(repaired(expression), r#"[1,"function",5]"#);
}
