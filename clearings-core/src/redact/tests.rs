use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;

#[test]
fn secret_keys_are_hidden_in_any_spelling() {
    let keys = "password DB_PASSWORD accessToken x-api-key apiKey API.KEY client_secret \
                    Authorization Set-Cookie refresh_tokens tokenValue db_pwd";
    for key in keys.split_whitespace() {
        let hidden = Redactor::default().value(&json!({"outer": [{key: ["hunter2"]}]}));
        assert_eq!(hidden, json!({"outer": [{key: [MARK]}]}));
    }
    assert_eq!(Redactor::default().value(&json!({"token": 1234})), json!({"token": MARK}));
}

#[test]
fn a_value_is_hidden_when_its_neighbour_names_it() {
    let pairs = |secret: &str| {
        json!([
            {"name": "Authorization", "value": secret}, {"Key": "DB_PASSWORD", "Value": secret},
            ["x-api-key", secret], {"pwd": secret},
            {"name": "Accept", "value": "text"}, ["password", "email"], {"PWD": "/home"},
        ])
    };
    let redactor = Redactor::default();
    assert_eq!(redactor.value(&pairs("a b")), pairs(MARK));
    assert_eq!(redactor.text(&pairs("a b").to_string()), pairs(MARK).to_string());
    for text in [
        "- name: DB_PASSWORD\r\n  value: SECRET\r\n",
        "{\n  \"name\": \"Cookie\",\n  \"value\": \"SECRET\"\n}",
        r#"<add key="ApiKey" value="SECRET"/>"#,
        "Uid=app;Pwd=SECRET;AccountKey=SECRET",
        r#"<add key="Smtp:Password" value="SECRET"/>"#,
        "- name: spring.datasource.password # ours\n  value: SECRET",
        r#"{"name": "user[password]", "value": "SECRET"}"#,
        "[\n  \"PRIVATE-TOKEN\",\n  \"SECRET\"\n]",
        "postgres://first.last%40srv:SECRET@db",
        "DB_PASS=SECRET first_pass=1",
        "Driver={SQL Server};Uid=app;Pwd={SECRET};Port=1",
        r#"[{"value": "SECRET", "name": "Authorization"}, {"value": "en", "name": "Language"}]"#,
        "- value: SECRET\n  name: DB_PASSWORD\n- value: 1\n- name: API_TOKEN",
        r#"<add value="SECRET" key="ApiKey"/><add value="1"/><add key="Password"/>"#,
        "<server><password>SECRET</password><secrets>\n</secrets></server>",
    ] {
        assert_eq!(redactor.text(text), text.replace("SECRET", MARK));
    }
}

#[test]
fn a_table_has_secrets_if_a_column_is_named_for_them() {
    let finds = |text| Redactor::default().finds_secret(text);
    assert!(finds("user,\"Password\"\r\nann,hunter2\r\n"));
    assert!(!finds("model,input_tokens\na,1\n") && !finds("Sorry, wrong password.\nBye\n"));
}

#[test]
fn counters_and_ordinary_text_stay_readable() {
    let value = json!({
        "input_tokens": 12, "maxTokens": 3, "token_count": 4, "tokenizer": "bpe",
        "output_tokens_details": {"reasoning_tokens": 5}, "has_password": true,
        "pairs": [
            {"name": "Secretary", "value": "Ann"}, {"name": "COOKIE_DOMAIN", "value": "a.test"},
            {"name": "password_resets", "value": 1500}, ["Cookies", "3.50"],
        ],
        "shell": "PWD=$(pwd) pwd: C:\\src", "schema": {"password": {"type": "string"}},
        "note": "input_tokens=12 at 14:07:09 from http://host:8080/a@b, token::Kind",
    });
    assert_eq!(Redactor::default().value(&value), value);
}

#[test]
fn pairs_in_text_are_hidden() {
    for (text, hidden) in [
        ("login password=hunter2 failed", "login password=[redacted] failed"),
        (r#"{"api_key": "a \"b", "n": 1}"#, r#"{"api_key": "[redacted]", "n": 1}"#),
        ("Authorization: Bearer abc\nnext", "Authorization: [redacted]\nnext"),
        ("GET /?token=abc&page=2", "GET /?token=[redacted]&page=2"),
        ("db:\n  password: correct horse\n", "db:\n  password: [redacted]\n"),
        ("- password: |-\n    a\n\n    b\n  user: ann\n", "- password: [redacted]\n  user: ann\n"),
        ("name: SECRET\r\nvalue: >\r\n a\r\nb", "name: SECRET\r\nvalue: [redacted]\r\nb"),
        ("Uid=app;Pwd={a;}}b};Port=1", "Uid=app;Pwd={[redacted]};Port=1"),
        ("bad API key: sk-1", "bad API key: [redacted]"),
        ("postgres://app:pw@db/x", "postgres://app:[redacted]@db/x"),
    ] {
        assert_eq!(Redactor::default().text(text), hidden);
    }
}

#[test]
fn known_values_are_hidden_under_any_key() {
    let variables = [("MY_TOKEN", "s3cr3t-value"), ("HOME", "/home/someone")];
    let mut redactor = Redactor::for_environment(variables.map(|(k, v)| (k.into(), v.into())));
    redactor.learn_from(&json!({"password": "hun\"ter"}));
    let text = r#"s3cr3t-value in /home/someone: "hun\"ter" is too short"#;
    assert_eq!(redactor.text(text), r#"[redacted] in /home/someone: "[redacted]" is too short"#);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_pair_is_hidden_wherever_it_stands(
        before in "[a-cé :=/@\"'\\\\]{0,12}", separator in " ?[:=] ?\"?", after in "[a-cé :=/@\"'\n]{0,12}",
    ) {
        let text = format!("{before} password{separator}XYZXYZ{after}");
        prop_assert!(!Redactor::default().text(&text).contains("XYZ"));
    }

    #[test]
    fn any_text_can_be_redacted(text in "(cookie|value|name|null|://|[é :=,;|{}<>/@#\"'\\\\\\[\n]){0,16}") {
        let hidden = Redactor::default().text(&text);
        prop_assert!(hidden == text || hidden.contains(MARK));
    }
}
