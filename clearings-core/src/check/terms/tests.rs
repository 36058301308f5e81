use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;
use crate::Limits;
use crate::check::Safety::{Destructive, Review, Safe};

fn terms(input: Value, output: Value) -> Terms {
    Terms { input, output, capabilities: [].into(), limits: Limits::default() }
}

fn inputs(old: &Value, new: &Value) -> Vec<Finding> {
    let [old, new] = [old, new].map(|input| terms(input.clone(), json!(true)));
    compare_terms(&old, &new).unwrap().findings
}

fn worst(findings: &[Finding]) -> Option<Safety> {
    findings.iter().filter_map(|finding| finding.safety).max()
}

fn object(properties: Value, required: &[&str]) -> Value {
    json!({"type": "object", "properties": properties, "required": required})
}

#[test]
fn each_input_change_gets_its_label() {
    let (text, count) = (json!({"type": "string"}), json!({"type": "integer"}));
    let old = object(json!({"a": text}), &["a"]);
    for (new, label) in [
        (old.clone(), None),
        (object(json!({"a": {"type": "string", "title": "A"}}), &["a"]), Some(Safe)),
        (object(json!({"a": text}), &[]), Some(Safe)),
        (object(json!({"a": {"type": ["string", "null"]}}), &["a"]), Some(Safe)),
        (object(json!({"a": text, "b": count}), &["a"]), Some(Safe)),
        (object(json!({"a": text, "b": {"default": 1}}), &["a", "b"]), Some(Safe)),
        (object(json!({"a": {"type": "string", "format": "path"}}), &["a"]), Some(Review)),
        (object(json!({}), &[]), Some(Review)),
        (object(json!({"a": text, "b": count}), &["a", "b"]), Some(Destructive)),
        (object(json!({"a": count}), &["a"]), Some(Destructive)),
        (object(json!({"a": {"type": "string", "maxLength": 300}}), &["a"]), Some(Destructive)),
        (object(json!({"a": {"type": "string", "pattern": "^x"}}), &["a"]), Some(Destructive)),
    ] {
        let findings = inputs(&old, &new);
        assert_eq!(worst(&findings), label, "{new}: {findings:#?}");
    }
}

#[test]
fn every_broken_rule_has_its_own_counterexample() {
    let old = object(json!({"n": {"type": "integer"}, "mode": {"enum": ["a", "b"]}}), &[]);
    let new = object(json!({"n": {"type": "integer", "maximum": 9}, "mode": {"enum": ["a"]}}), &[]);
    let shown: Vec<_> =
        inputs(&old, &new).iter().map(|it| it.details["counterexample"].clone()).collect();
    assert_eq!(shown, [json!({"n": 10}), json!({"mode": "b"})]);
}

#[test]
fn every_change_is_found_among_many_fields() {
    let wide = |last: i32| {
        let same = (0..300).map(|n| (format!("f{n}"), json!({"type": "integer", "maximum": 900})));
        let changed =
            (0..30).map(|n| (format!("a/{n}"), json!({"type": "integer", "maximum": last})));
        object(json!({"all": object(same.chain(changed).collect(), &["f7"])}), &[])
    };
    let findings = inputs(&wide(1000), &wide(999));
    assert_eq!((findings.len(), &findings[0].details["path"]), (30, &json!("/all/a~10")));
    assert!(jsonschema::is_valid(&wide(1000), &findings[0].details["counterexample"]));
}

#[test]
fn a_field_that_stays_still_counts_where_another_rule_names_it() {
    let closed = |rule: Value| {
        let mut schema = object(json!({"a": {"type": "null"}}), &[]);
        schema["additionalProperties"] = false.into();
        schema.as_object_mut().unwrap().extend(rule.as_object().unwrap().clone());
        schema
    };
    for rule in [json!({"maxProperties": 0}), json!({"required": ["a"]})] {
        assert_eq!(worst(&inputs(&closed(json!({})), &closed(rule))), Some(Destructive));
    }
}

#[test]
fn an_output_may_gain_a_field_and_not_lose_one() {
    let small = terms(json!(true), object(json!({"a": {"type": "null"}}), &["a"]));
    let large = terms(json!(true), object(json!({"a": {"type": "null"}, "b": true}), &["a", "b"]));
    assert_eq!(worst(&compare_terms(&small, &large).unwrap().findings), Some(Safe));
    let report = compare_terms(&large, &small).unwrap();
    assert!(!report.ok);
    assert_eq!(report.findings[0].details["counterexample"], json!({"a": null}));
}

#[test]
fn patterns_that_cannot_be_compared_need_review() {
    let [old, new] = ["^a+$", "^aa*$"].map(|it| json!({"type": "string", "pattern": it}));
    assert_eq!(worst(&inputs(&old, &new)), Some(Review));
}

fn schemas() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        (0..3, 2..5).prop_map(|(a, b)| json!({"type": "integer", "minimum": a, "maximum": b})),
        (0..3).prop_map(|length| json!({"type": "string", "maxLength": length})),
        prop::sample::subsequence(vec![json!(1), json!("a"), json!(null)], 1..3)
            .prop_map(|values| json!({"enum": values})),
    ];
    leaf.prop_recursive(2, 4, 2, |inner| {
        prop_oneof![
            inner.clone().prop_map(|items| json!({"type": "array", "items": items})),
            (inner.clone(), inner.clone()).prop_map(|(a, b)| json!({"anyOf": [a, b]})),
            (inner.clone(), inner, any::<bool>()).prop_map(|(a, b, required)| object(
                json!({"a": a, "b": b}),
                if required { &["a"] } else { &[] }
            )),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 150, ..Default::default() })]

    #[test]
    fn labels_agree_with_the_validator(old in schemas(), new in schemas()) {
        let lost = |value: &Value| jsonschema::is_valid(&old, value) && !jsonschema::is_valid(&new, value);
        let findings = inputs(&old, &new);
        for shown in findings.iter().filter_map(|it| it.details.get("counterexample")) {
            prop_assert!(lost(shown), "{shown}");
        }
        let leaves = json!([0, 1, 2, 3, 4, "", "a", "ab", null, [], {}]);
        let mut values = leaves.as_array().unwrap().iter().flat_map(|it| [it.clone(), json!([it]), json!({"a": it}), json!({"b": it}), json!({"a": 1, "b": it})]);
        if values.any(|value| lost(&value)) {
            prop_assert!(worst(&findings) > Some(Safe), "{findings:?}");
        }
    }
}
