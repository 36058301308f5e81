//! Runs expressions against the module, over a host that holds its files in memory.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::rc::Rc;

use boa_engine::{Context, JsValue, Source};
use clearings_core::{Failure, FailureCode};
use serde_json::{Value, json};

use crate::module::{self, native};
use crate::protocol::{Host, Note, Opened, Origin, Query};
use crate::repairs::testing::repaired_context;

/// Every glob matches every file. A file called `locked` cannot be opened.
#[derive(Default)]
pub(super) struct Files {
    pub(super) files: RefCell<BTreeMap<String, File>>,
    pub(super) opened: RefCell<Vec<Origin>>,
    pub(super) notes: RefCell<Vec<Note>>,
}

impl Host for Files {
    fn open(&self, origin: &Origin) -> Result<Opened, Failure> {
        self.opened.borrow_mut().push(origin.clone());
        let (name, exit_code) = match origin {
            Origin::File { path } | Origin::Git { path, .. } => (path.as_str(), None),
            Origin::Piped => ("piped", Some(3)),
            Origin::Http { name, .. } => (name.as_str(), None),
        };
        let files = self.files.borrow();
        let file = files.get(name).filter(|_| name != "locked").ok_or_else(|| {
            Failure::new(FailureCode::Denied, format!("No `{name}`.")).with_hint("Ask.")
        })?;
        let size = file.metadata().unwrap().len();
        Ok(Opened { file: file.try_clone().unwrap(), size, exit_code })
    }

    fn query(&self, query: &Query) -> Result<Value, Failure> {
        Ok(match query {
            Query::Exists { path } => self.files.borrow().contains_key(path).into(),
            Query::Glob { .. } => self.files.borrow().keys().cloned().collect(),
            other => json!(other),
        })
    }

    fn tell(&self, note: &Note) {
        self.notes.borrow_mut().push(note.clone());
    }
}

/// A context in which the module's exports are globals, and `f` is `file("f")`.
pub(super) struct World {
    pub(super) host: Rc<Files>,
    context: Context,
}

impl World {
    pub(super) fn new() -> Self {
        let (host, mut context) = (Rc::new(Files::default()), repaired_context());
        let exports = module::install(&mut context);
        module::bind(&mut context, host.clone());
        for name in module::EXPORTS {
            let export = exports.get(native::key(name), &mut context).unwrap();
            assert!(export.is_object(), "{name} is exported");
            native::set(&context.global_object(), native::key(name), export);
        }
        let mut world = Self { host, context };
        world.value("Object.defineProperty(globalThis, 'f', {get: () => file('f')})").unwrap();
        world
    }

    /// A world with the one file `f`.
    pub(super) fn with(content: impl AsRef<[u8]>) -> Self {
        let world = Self::new();
        world.put("f", content);
        world
    }

    pub(super) fn put(&self, path: &str, content: impl AsRef<[u8]>) {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(content.as_ref()).unwrap();
        self.host.files.borrow_mut().insert(path.to_owned(), file);
    }

    /// What the script gives, or what it throws.
    pub(super) fn value(&mut self, script: &str) -> Result<JsValue, JsValue> {
        let result = self.context.eval(Source::from_bytes(script));
        result.map_err(|error| error.into_opaque(&mut self.context).unwrap())
    }

    /// The expression's value. A `BigInt` shows as `"1n"`, and NaN as `"NaN!"`.
    #[track_caller]
    pub(super) fn get(&mut self, expression: &str) -> Value {
        let script = format!(
            "JSON.stringify(({expression}), (_, v) => typeof v === 'bigint' ? v + 'n' :
                typeof v === 'number' && !isFinite(v) ? v + '!' : v)"
        );
        match self.value(&script) {
            Ok(json) => serde_json::from_str(&self.text(&json)).unwrap(),
            Err(thrown) => panic!("{expression} threw {}", self.text(&thrown)),
        }
    }

    /// Asserts that the script throws, with each of `parts` in the message.
    #[track_caller]
    pub(super) fn refuses(&mut self, script: &str, parts: &[&str]) {
        let thrown = self.value(script).expect_err(script);
        let message = self.text(&thrown);
        assert!(parts.iter().all(|part| message.contains(part)), "{script} threw {message}");
    }

    /// Ends the call, and gives what the receipt would list.
    pub(super) fn problems(&mut self) -> Value {
        module::finish(&mut self.context);
        let notes = self.host.notes.take().into_iter();
        let problem = |note| if let Note::Problem(p) = note { Some(json!(p)) } else { None };
        notes.filter_map(problem).collect()
    }

    fn text(&mut self, value: &JsValue) -> String {
        value.to_string(&mut self.context).unwrap().to_std_string_lossy()
    }
}

/// The value of `expression` over the file `f`.
#[track_caller]
pub(super) fn read(content: impl AsRef<[u8]>, expression: &str) -> Value {
    World::with(content).get(expression)
}

/// Asserts that `script` throws over the file `f`, with each of `parts` in the message.
#[track_caller]
pub(super) fn refuses(content: impl AsRef<[u8]>, script: &str, parts: &[&str]) {
    World::with(content).refuses(script, parts);
}
