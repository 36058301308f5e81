use crate::repairs::testing::{repaired, stock};

#[test]
fn stock_faults_are_mended() {
    for (expression, node) in [
        ("['b', 'A', 'a'].sort((a, b) => a.localeCompare(b))", r#"["a","A","b"]"#),
        ("['x10', 'x9'].sort(new Intl.Collator('en', {numeric: true}).compare)", r#"["x9","x10"]"#),
        ("(1234567.891).toLocaleString()", r#""1,234,567.891""#),
        ("[1000n, 2000].toLocaleString('de-DE')", r#""1.000,2.000""#),
        ("new Date(1709647629000).toLocaleDateString('en-CA')", r#""2024-03-05""#),
        ("Intl.DateTimeFormat().resolvedOptions().timeZone", r#""UTC""#),
    ] {
        assert_ne!(stock(expression), node, "Boa has mended {expression}");
        assert_eq!(repaired(expression), node, "{expression}");
    }
}

#[test]
fn what_is_not_implemented_is_refused_by_name() {
    for (expression, named) in [
        ("(1).toLocaleString('hi-IN')", "\"hi-IN\" is not supported. Use one of en-US, en-GB"),
        ("(1).toLocaleString('en', {style: 'unit', unit: 'byte'})", "style: \"unit\""),
        ("(1).toLocaleString('en', {style: 'currency', currency: 'KWD'})", "\"KWD\""),
        ("new Date(0).toLocaleString('en', {era: 'long'})", "era: \"long\""),
        ("new Date(0).toLocaleString('en', {timeZone: 'Mars/Tharsis'})", "\"Mars/Tharsis\""),
        ("new Date(0).toLocaleString('en', {timeZone: 'Asia/Tokyo', timeStyle: 'long'})", "Naming"),
        ("new Date(0).toLocaleString('en', {year: 'numeric', day: 'numeric'})", "combination"),
        ("'a'.localeCompare('b', 'de-u-co-phonebk')", "\"de-u-co-phonebk\""),
        ("new Date(0).toLocaleString('en', {timeZone: '+05:30'})", "An offset"),
        ("'i'.toLocaleUpperCase('tr')", "\"tr\""),
        ("new Intl.PluralRules('en')", "Intl.PluralRules"),
    ] {
        let error = repaired(expression);
        assert!(error.starts_with("RangeError") && error.contains(named), "{expression}: {error}");
    }
}
