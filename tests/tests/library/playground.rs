//! The bounds that an embedder puts on a playground.

use clearings_core::agent::{Play, PlayStatus, Playground, Scope, Tool};
use serde_json::{Value, json};

use crate::host::{ECHO, Host};

fn play(principal: &str, tool: &str, arguments: &Value) -> Play {
    let scopes = ["read", "run", "write"];
    let play =
        json!({"principal": principal, "tool": tool, "arguments": arguments, "scopes": scopes});
    serde_json::from_value(play).unwrap()
}

#[test]
fn authorize_can_refuse_a_call_which_then_never_runs() {
    let host = Host::new();
    host.save("echo", ECHO);
    let authorize = |tool: Tool, play: &Play| match play.principal.as_deref() {
        Some("ada") => Ok(()),
        _ => Err(format!("Only Ada may call {}.", tool.name())),
    };
    let playground = Playground { authorize: Some(&authorize), ..Playground::default() };
    let call = |principal| {
        let play = play(principal, "run", &json!({"name": "echo", "input": 7}));
        host.library.play(&host.project, &playground, play)
    };

    let refused = call("bob");
    assert_eq!(refused.status, PlayStatus::Denied);
    assert_eq!(refused.result["error"]["message"], "Only Ada may call clearings_run.");
    assert_eq!(call("ada").result["output"], 7);
    let counts = host.library.show(&host.project, "echo").unwrap().counts;
    assert_eq!((counts.test, counts.reuse), (1, 0));
}

#[test]
fn neither_a_call_nor_authorize_can_widen_the_scopes() {
    let host = Host::new();
    host.save("echo", ECHO);
    let playground = Playground {
        scopes: [Scope::Read].into(),
        authorize: Some(&|_, _| Ok(())),
        ..Playground::default()
    };
    let pause = play("ada", "manage", &json!({"name": "echo", "action": "pause"}));
    let transcript = host.library.play(&host.project, &playground, pause);
    assert_eq!((transcript.status, transcript.scopes), (PlayStatus::Denied, [Scope::Read].into()));
    assert!(!host.library.show(&host.project, "echo").unwrap().listing.paused);
}
