use crate::repairs::testing::{repaired, stock};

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
