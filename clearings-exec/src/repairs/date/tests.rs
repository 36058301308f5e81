use crate::repairs::testing::{repaired, stock};

#[test]
fn odd_spelling_is_refused_and_plain_text_is_no_date() {
    assert!(repaired("Date.parse('2024-03-05:14:07')").contains("pass them to `Date.UTC`"));
    let texts =
        "['', 'n/a', 'v1.2.3', '12:30', '192.168.1.1', '1709647629000', '2024-03-05 14:07:09,123',
        '05/Mar/2024:14:07:09 +0000', '2024-13-01', '2024-03-05 14:07 CET']";
    assert_eq!(repaired(&format!("{texts}.filter(text => !isNaN(Date.parse(text)))")), "[]");
}

#[test]
fn stock_faults_are_mended() {
    for (expression, node) in [
        ("Date.parse('2024-03-05T14:07:09.123456+0200')", "1709640429123"),
        ("new Date('Mar 5, 2024 2:07 PM EST')", r#""2024-03-05T19:07:00.000Z""#),
        ("new Date(0).toTimeString().slice(17)", r#"" (Coordinated Universal Time)""#),
    ] {
        assert_ne!(stock(expression), node, "Boa has mended {expression}");
        assert_eq!(repaired(expression), node, "{expression}");
    }
}
