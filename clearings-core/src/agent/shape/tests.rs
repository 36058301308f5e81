use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn sent_bytes(reply: &Reply) -> usize {
    json!({"content": [{"type": "text", "text": reply.text}], "structuredContent": reply.structured})
        .to_string()
        .len()
}

fn cut(body: &Value) -> Value {
    let reply = Reply::cut(body, false, "handle");
    assert!(sent_bytes(&reply) < 7900, "{} bytes", sent_bytes(&reply));
    serde_json::from_str(&reply.text).unwrap()
}

#[test]
fn a_long_list_is_cut_between_items_and_keeps_its_true_total() {
    let findings: Vec<_> = (0..5000).map(|n| json!({"n": n, "text": "🔥 \"hot\""})).collect();
    let shown =
        cut(&json!({"status": "completed", "output": {"findings": findings, "count": 5000}}));
    let kept = shown["output"]["findings"].as_array().unwrap();
    assert!(kept.len() > 50);
    assert_eq!(kept[..], findings[..kept.len()]);
    assert_eq!(shown["output"]["count"], 5000);
    assert_eq!(
        shown["truncated"]["left_out"],
        json!([{"pointer": "/output/findings", "unit": "items", "total": 5000, "shown": kept.len()}])
    );
}

#[test]
fn failures_get_room_before_anything_else() {
    let failures = vec!["x".repeat(100); 20];
    let shown = cut(&json!({"output": {"passed": vec!["fine"; 9000], "failures": failures}}));
    assert_eq!(shown["output"]["failures"], json!(failures));

    let mut tests = vec![json!({"status": "passed"}); 9000];
    tests[8000] = json!({"status": "FAILED", "cause": "boom"});
    let shown = cut(&json!({"output": tests}));
    assert_eq!(shown["output"].as_array().unwrap().last(), Some(&tests[8000]));
    let indexes = shown["truncated"]["left_out"][0]["indexes"].as_array().unwrap();
    assert_eq!(indexes.last().unwrap(), 8000);
}

#[test]
fn a_long_error_is_sent_whole_as_text_alone() {
    let error = json!({"code": "exception", "message": "m".repeat(4000), "hint": "h".repeat(2000)});
    let body = json!({"status": "failed", "error": error, "console": vec!["line"; 1000]});
    assert_eq!(cut(&body)["error"], error);
    assert_eq!(Reply::cut(&body, true, "handle").structured, None);
}

fn any_json() -> impl Strategy<Value = Value> {
    let text = || {
        ("[a\"\\\\\n🔥/~]{1,4}", prop_oneof![5 => 1..4usize, 1 => 1..3000usize])
            .prop_map(|(piece, times)| piece.repeat(times))
    };
    let leaf = prop_oneof![any::<i64>().prop_map(Value::from), text().prop_map(Value::from)];
    leaf.prop_recursive(5, 200, 30, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..30).prop_map(Value::from),
            prop::collection::vec((text(), inner), 0..30).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_answer_fits_and_every_cut_is_owned_up_to(output in any_json()) {
        let body = json!({"status": "completed", "output": output});
        let shown = cut(&body);
        prop_assert_eq!(&shown["status"], "completed");
        let cuts = shown["truncated"]["left_out"].as_array().unwrap();
        prop_assert_eq!(cuts.is_empty(), shown["output"] == body["output"]);
        for cut in cuts {
            let total = match body.pointer(cut["pointer"].as_str().unwrap()).unwrap() {
                Value::Array(items) => items.len(),
                Value::Object(fields) => fields.len(),
                text => text.as_str().unwrap().chars().count(),
            };
            prop_assert_eq!(&cut["total"], total);
        }
    }
}
