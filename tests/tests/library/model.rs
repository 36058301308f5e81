//! Seeded sequences of saves, undos, redos, shares and pauses, against a model of what they mean.

use clearings_core::{Call, Control, Error, Project};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::host::{Host, output};

const NAME: &str = "marked";

/// One routine, as its owner (0) and a guest project (1) see it.
#[derive(Debug)]
struct Model {
    /// The mark of each state that undo and redo can reach.
    timeline: Vec<u32>,
    cursor: usize,
    shared: bool,
    paused: [bool; 2],
    calls: u64,
}

#[derive(Clone, Debug)]
enum Step {
    Save,
    Control(Control, usize),
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    use Control::{Pause, Redo, Resume, Share, Undo, Unshare};
    let control = prop::sample::select(vec![
        Undo, Undo, Redo, Redo, Share, Share, Unshare, Pause, Resume, Resume,
    ]);
    let control = (control, prop::bool::weighted(0.3))
        .prop_map(|(it, guest)| Step::Control(it, guest.into()));
    prop::collection::vec(prop_oneof![1 => Just(Step::Save), 4 => control], 0..40)
}

impl Model {
    /// Applies a control, and says whether it is allowed.
    fn control(&mut self, control: &Control, who: usize) -> bool {
        let (is_owner, sees) = (who == 0, who == 0 || self.shared);
        match control {
            Control::Undo if is_owner => self.cursor -= 1,
            Control::Redo if is_owner && self.cursor + 1 < self.timeline.len() => self.cursor += 1,
            Control::Share | Control::Unshare if is_owner => {
                self.shared = *control == Control::Share
            }
            Control::Pause if sees => self.paused[who] = true,
            Control::Resume if sees && (is_owner || self.paused[1] || !self.paused[0]) => {
                self.paused[who] = false
            }
            _ => return false,
        }
        true
    }

    fn answer(&mut self, who: usize) -> Result<u32, &'static str> {
        if who == 1 && !self.shared {
            return Err("not_found");
        }
        if self.paused[0] || self.paused[who] {
            return Err("paused");
        }
        self.calls += 1;
        Ok(self.timeline[self.cursor])
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 12, failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_library_follows_the_model(steps in steps()) {
        let host = Host::new();
        let projects = [host.project.clone(), Project { id: "guest".into(), root: host.project.root.clone() }];
        let save = |mark: u32| host.save(NAME, &format!("export default (input) => input * {mark};"));
        save(0);
        let mut model = Model { timeline: vec![0], cursor: 0, shared: false, paused: [false; 2], calls: 0 };
        for (step, mark) in steps.into_iter().zip(1..) {
            match step {
                Step::Save => {
                    save(mark);
                    model.timeline.truncate(model.cursor + 1);
                    model.timeline.push(mark);
                    model.cursor += 1;
                }
                // Undoing the first save takes the routine away, which the model leaves out.
                Step::Control(Control::Undo, 0) if model.cursor == 0 => {}
                Step::Control(control, who) => {
                    let result = host.library.control(&projects[who], NAME, &control, None);
                    prop_assert_eq!(result.is_ok(), model.control(&control, who), "{:?}", result);
                }
            }
            for (who, project) in projects.iter().enumerate() {
                let result = host.library.run(project, NAME, Call::new(json!(1)));
                let actual = result.map(output).map_err(|error: Error| error.refusal().code);
                prop_assert_eq!(actual, model.answer(who).map(Into::into).map_err(String::from));
            }
        }
        prop_assert_eq!(host.reuse_count(NAME), model.calls);
    }
}
