//! A Boa context that is ready for one call.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use boa_engine::builtins::promise::{OperationType, Promise, PromiseState};
use boa_engine::context::HostHooks;
use boa_engine::context::time::{Clock, JsInstant};
use boa_engine::module::IdleModuleLoader;
use boa_engine::object::builtins::JsPromise;
use boa_engine::optimizer::OptimizerOptions;
use boa_engine::{Context, JsError, JsObject, JsResult, JsString, JsValue, Source};
use clearings_core::{Failure, FailureCode};
use indexmap::IndexSet;

use super::linkage::CODE_FROM_TEXT;
use super::{Call, Returned, Stop, output, stack, thrown};
use crate::repairs::refusal;
use crate::{module, repairs};

/// How deep calls may nest: a little more than Node manages.
pub(super) const CALL_DEPTH: usize = 16_000;

/// A realm with the repairs and the `clearings` module installed. It serves one routine.
pub(crate) struct Realm {
    context: Context,
    surroundings: Rc<Surroundings>,
    /// What compiled code takes: the `clearings` module and the rewrites' helpers.
    arguments: [JsValue; 2],
}

impl Realm {
    /// Builds a realm without looking at the clock, the environment or any file. The generator
    /// behind `Math.random` is seeded at its first use, so forked copies of a realm differ.
    pub(crate) fn new() -> Self {
        let surroundings = Rc::new(Surroundings::default());
        let mut context = Context::builder()
            .host_hooks(Rc::clone(&surroundings))
            .clock(Rc::clone(&surroundings))
            .module_loader(Rc::new(IdleModuleLoader))
            .build()
            .expect("only a context that can block fails to build");
        context.strict(true);
        // The optimiser folds constants with the very operators that the rewrites avoid.
        context.set_optimizer_options(OptimizerOptions::empty());
        let limits = context.runtime_limits_mut();
        limits.set_recursion_limit(CALL_DEPTH);
        // Boa leaves a few values on its stack at each caught exception, until the function that
        // caught it returns. The worker's memory limit is the bound that counts.
        limits.set_stack_size_limit(usize::MAX);
        limits.set_backtrace_limit(10);

        repairs::install(&mut context);
        stack::install(&mut context);
        let arguments =
            [module::install(&mut context).into(), repairs::rewrites::helpers(&mut context).into()];
        Self { context, surroundings, arguments }
    }

    /// Runs a routine to its end.
    pub(crate) fn call(&mut self, call: Call<'_>) -> Result<Returned, Failure> {
        self.surroundings.now_ms.set(call.now_ms);
        stack::bind(&mut self.context, call.program);
        module::bind(&mut self.context, Rc::clone(&call.host));
        let returned = self.run(&call).map_err(|stop| match stop {
            Stop::Failed(failure) => failure,
            Stop::Threw(error) => thrown::failure(error, call.program, &mut self.context),
        });
        module::finish(&mut self.context);
        match (returned, refusal::take()) {
            (Ok(Returned::Output(_)), Some(caught)) => Err(Failure::new(
                FailureCode::Exception,
                format!("The routine caught an error that Node may not throw: {caught}"),
            )),
            (returned, _) => returned,
        }
    }

    fn run(&mut self, call: &Call<'_>) -> Result<Returned, Stop> {
        let input = repairs::json::parse_data(call.input, &mut self.context).map_err(|error| {
            Failure::new(FailureCode::InvalidInput, format!("The input is not JSON: {error}"))
        })?;
        let top_level = self.context.eval(Source::from_bytes(&call.program.code))?;
        let main = self.call_and_settle(&top_level, &self.arguments.clone())?;
        let value = self.call_and_settle(&main, &[input])?;

        let mut write = |value: &JsValue, root| {
            output::write(value, root, call.output_bytes, &mut self.context)
        };
        Ok(match module::as_handoff(&value) {
            Some((reason, context)) if context.is_undefined() => {
                Returned::Handoff { reason, context: "null".to_owned() }
            }
            Some((reason, context)) => {
                Returned::Handoff { reason, context: write(&context, "context")? }
            }
            None => Returned::Output(write(&value, "output")?),
        })
    }

    /// Calls a function, runs the jobs that it queued, and awaits what it returned.
    fn call_and_settle(
        &mut self,
        function: &JsValue,
        arguments: &[JsValue],
    ) -> Result<JsValue, Stop> {
        let function = function.as_callable().ok_or_else(|| {
            Failure::new(FailureCode::Exception, "The default export is not a function")
                .with_hint("Write `export default function (input) { return output; }`.")
        })?;
        let value = function.call(&JsValue::undefined(), arguments, &mut self.context)?;
        self.context.run_jobs()?;

        // As in Node, a rejection that nothing handles is an error: work was left undone.
        let unhandled = self.surroundings.unhandled.take().into_iter().next();
        let state = value.as_promise().map(|promise| promise.state());
        match (state, unhandled.map(|promise| JsPromise::from(promise).state())) {
            (Some(PromiseState::Rejected(reason)), _)
            | (_, Some(PromiseState::Rejected(reason))) => Err(JsError::from_opaque(reason).into()),
            (Some(PromiseState::Pending), _) => Err(Failure::new(
                FailureCode::Timeout,
                "The routine waits for a promise that can never settle",
            )
            .with_hint(
                "Resolve or reject every promise that it awaits. There are no timers or events.",
            )
            .into()),
            (Some(PromiseState::Fulfilled(value)), _) => Ok(value),
            (None, _) => Ok(value),
        }
    }
}

/// All that Boa learns of the world: a clock that stands still, in UTC.
#[derive(Default)]
struct Surroundings {
    now_ms: Cell<i64>,
    /// Rejected promises that have no handler yet.
    unhandled: RefCell<IndexSet<JsObject<Promise>>>,
}

impl Clock for Surroundings {
    fn now(&self) -> JsInstant {
        JsInstant::new(0, 0)
    }

    fn system_time_millis(&self) -> i64 {
        self.now_ms.get()
    }
}

impl HostHooks for Surroundings {
    fn local_timezone_offset_seconds(&self, _: i64) -> i32 {
        0
    }

    fn promise_rejection_tracker(
        &self,
        promise: &JsObject<Promise>,
        operation: OperationType,
        _: &mut Context,
    ) {
        let mut unhandled = self.unhandled.borrow_mut();
        match operation {
            OperationType::Reject => unhandled.insert(promise.clone()),
            OperationType::Handle => unhandled.swap_remove(promise),
        };
    }

    /// Code made at run time would get round the rewrites. Every route to it passes through here.
    fn ensure_can_compile_strings(
        &self,
        _: boa_engine::realm::Realm,
        _: &[JsString],
        _: &JsString,
        _: bool,
        _: &mut Context,
    ) -> JsResult<()> {
        Err(refusal::unsupported(CODE_FROM_TEXT.0, CODE_FROM_TEXT.1))
    }
}
