//! The untrusted side: a process that confines itself, serves one order and exits.

mod link;
pub(crate) mod start;

use std::borrow::Cow;
use std::rc::Rc;

use clearings_core::{Failure, FailureCode, Limits, Program};

use self::link::Link;
use crate::engine::{self, Call, Realm, Returned};
use crate::linux::{self, Confinement, Frame};
use crate::wire::{Order, Report, Task};

/// When a worker's order will come.
#[derive(PartialEq, Eq)]
enum Need {
    Now,
    Later,
}

/// The life of a worker whose standard streams are its socket.
fn serve(realm: &mut Realm, confinement: &Confinement, need: Need) {
    let link = Rc::new(Link::new());
    match confinement.apply() {
        Ok(landlock) => link.report(&Report::Ready { landlock }, ""),
        Err(error) => return link.report(&Report::Failed(unconfined(&error)), ""),
    }
    if need == Need::Later {
        rehearse(realm, &link);
    }
    let Frame { message: order, body, .. } = link.receive::<Order<'_>>();
    let input = String::from_utf8_lossy(&body);
    let answer = linux::limit_call(order.limits, confinement.idle_bytes)
        .map_err(|error| unconfined(&error))
        .and_then(|()| obey(&order, &input, realm, &link));
    let (report, body) = answer.unwrap_or_else(|failure| (Report::Failed(failure), String::new()));
    link.report(&report, &body);
}

/// Makes a call that changes nothing. A fresh fork faults on each page that it first touches, which
/// is most of a short call's time, and this way that is over before the order comes.
fn rehearse(realm: &mut Realm, link: &Rc<Link>) {
    let code = "(function(module, helpers) { const { file } = module;
        const main = ({ a, b }) => ({ sum: a + 1, parts: [b.length, `${b}`] }); return main })";
    let program = Program { code: code.to_owned(), ..Program::default() };
    let order =
        Order { task: Task::Call(Cow::Owned(program)), limits: Limits::default(), now_ms: 0 };
    let _ = obey(&order, r#"{"a": 1, "b": "text"}"#, realm, link);
}

fn obey(
    order: &Order<'_>,
    input: &str,
    realm: &mut Realm,
    link: &Rc<Link>,
) -> Result<(Report<'static>, String), Failure> {
    let mut call = |program: &Program| {
        let (now_ms, output_bytes) = (order.now_ms, order.limits.output_bytes());
        Ok(match realm.call(Call { program, input, now_ms, output_bytes, host: link.clone() })? {
            Returned::Output(output) => (Report::Output, output),
            Returned::Handoff { reason, context } => (Report::Handoff { reason }, context),
        })
    };
    match &order.task {
        Task::Compile(source) => Ok((Report::Compiled(engine::compile(source)?), String::new())),
        Task::Call(program) => call(program),
        Task::Try(source) => {
            let mut program = engine::compile(source)?;
            link.report(&Report::Warnings(std::mem::take(&mut program.warnings)), "");
            call(&program)
        }
        Task::Uses(sources) => {
            let uses = sources.iter().map(|source| engine::uses(source));
            Ok((Report::Uses(uses.collect::<Result<_, _>>()?), String::new()))
        }
        Task::Probe => Ok((Report::Probed(linux::probe()), String::new())),
    }
}

/// The failure of a call for which no confined worker could be had.
pub(crate) fn unconfined(cause: &dyn std::fmt::Display) -> Failure {
    Failure::new(
        FailureCode::IsolationUnavailable,
        format!("No confined worker could be started, so nothing ran: {cause}"),
    )
    .with_hint(
        "Clearings needs Linux 5.9 or later, with seccomp and /proc. See `clearings doctor`.",
    )
}
