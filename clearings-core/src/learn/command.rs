//! What a tool call amounts to: a change, a look at something, or work that a routine could do.

use super::programs::{Part, part};
use super::script::Script;
use crate::usage::{Act, shell};

/// A script with fewer tokens than this is quicker to write than to look up.
const MIN_SCRIPT_TOKENS: usize = 12;

/// What a call amounts to.
#[derive(Debug, PartialEq)]
pub(super) enum Finding {
    /// It changes something or may, or it is a call of Clearings.
    Changes,
    /// It looks at these paths or revisions, if any.
    Looks(Vec<String>),
    /// It works something out.
    Job(Job),
}

/// Read-only work.
#[derive(Debug, PartialEq)]
pub(super) struct Job {
    /// Its programs and options, without their values.
    pub(super) shape: String,
    /// The skeleton of its scripts, if it has any to speak of.
    pub(super) skeleton: Vec<String>,
    /// Whether it is so slight that only doing it to different things makes it a habit.
    pub(super) is_slight: bool,
    /// What it looks at.
    pub(super) paths: Vec<String>,
}

pub(super) fn of(act: &Act) -> Finding {
    match act {
        Act::Shell(command) => of_command(command),
        Act::Read(path) | Act::Search { path, .. } => Finding::Looks(vec![path.clone()]),
        Act::Edit | Act::Clearings { .. } => Finding::Changes,
        Act::Other => Finding::Looks(Vec::new()),
    }
}

/// What the stages of one command line add up to.
#[derive(Default)]
struct Tally {
    shape: Vec<String>,
    /// What it searches for, and its slight scripts.
    constants: Vec<String>,
    skeleton: Vec<String>,
    paths: Vec<String>,
    has_data: bool,
    tests: bool,
    picks: usize,
    computes: usize,
}

fn of_command(command: &str) -> Finding {
    let (stages, mut tally) = (shell::stages(command), Tally::default());
    let is_scratch = |path: &String| path.starts_with("/tmp/") || path == "/dev/null";
    for stage in &stages {
        let (program, arguments) = stage.call();
        if !stage.writes.iter().all(is_scratch) {
            return Finding::Changes;
        }
        // A script may be written to a scratch file first.
        let written =
            || stages.iter().find(|it| it.writes.iter().any(|path| arguments.contains(path)));
        let document = stage.document.as_deref().or_else(|| written()?.document.as_deref());
        let part = part(program, arguments, document);
        if !tally.add(program, arguments, part) {
            return Finding::Changes;
        }
    }
    tally.finding()
}

impl Tally {
    /// Whether the stage only reads.
    fn add(&mut self, program: &str, arguments: &[String], part: Part<'_>) -> bool {
        let program = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let operands = || arguments.iter().filter(|word| !word.starts_with('-'));
        let mut words = vec![program];
        match part {
            Part::Changes => return false,
            Part::Idle => return true,
            Part::Shows | Part::Picks | Part::Computes
                if program.ends_with("grep") || program == "rg" =>
            {
                let mut sought = operands().filter(|word| word.parse::<u32>().is_err());
                self.constants.extend(sought.next().cloned());
                self.has_data |= sought.next().is_some() || program == "rg";
            }
            Part::Shows => {
                self.has_data |=
                    operands().any(|word| word.parse::<u32>().is_err()) || program == "ls"
            }
            Part::Picks | Part::Computes => {}
            Part::Tests => (self.tests, self.has_data) = (true, true),
            Part::Script(text) => {
                let script = Script::new(program, text);
                if script.changes() {
                    return false;
                }
                if !script.reads() {
                    return true;
                }
                self.has_data |= !script.is_filter();
                self.computes += 1;
                match script.len() >= MIN_SCRIPT_TOKENS {
                    true => self.skeleton.extend(script.skeleton().map(str::to_owned)),
                    false => self.constants.push(text.to_owned()),
                }
            }
        }
        self.picks += usize::from(part == Part::Picks || (self.tests && part == Part::Shows));
        self.computes += usize::from(part == Part::Computes);
        if program == "git" || part == Part::Tests {
            words.extend(
                operands()
                    .next()
                    .map(String::as_str)
                    .filter(|it| it.chars().all(|c| c.is_alphabetic() || c == '-')),
            );
        }
        let paths = operands().filter(|word| is_path(word) && part != Part::Script(word));
        match program == "git" && arguments.len() > 1 {
            true => self.paths.push(words.join(" ")),
            false => self.paths.extend(paths.cloned()),
        }
        // How much of the answer is shown, and whether it came through `cat`, is no part of the job.
        if !matches!(program, "head" | "tail" | "cat") {
            let options = arguments.iter().filter(|word| {
                word.starts_with('-') && !matches!(part, Part::Script(_) | Part::Tests)
            });
            let names = options
                .filter_map(|word| word.split(|c: char| !c.is_alphabetic() && c != '-').next());
            words.extend(names.filter(|name| name.len() > 1));
            self.shape.push(words.join(" "));
        }
        true
    }

    fn finding(self) -> Finding {
        let Self { shape, constants, skeleton, paths, tests, picks, computes, .. } = self;
        let has_data = self.has_data || !paths.is_empty();
        let is_heavy =
            !skeleton.is_empty() || (computes > 0 && computes + picks >= 3) || computes >= 2;
        let is_slight = !is_heavy
            && ((computes > 0 && !constants.is_empty()) || (tests && picks + computes > 0));
        if !has_data || !(is_heavy || is_slight) {
            return Finding::Looks(paths);
        }
        let mut shape = shape.join(" | ");
        if is_slight && !constants.is_empty() {
            shape += &format!(" with `{}`", constants.join("`, `"));
        }
        Finding::Job(Job {
            shape,
            skeleton,
            is_slight: is_slight && (!tests || constants.is_empty()),
            paths,
        })
    }
}

fn is_path(word: &str) -> bool {
    let fits = |c: char| c.is_alphanumeric() || "/._-*?$~+@= ".contains(c);
    word.contains(['/', '.']) && word.chars().all(fits) && word.contains(char::is_alphabetic)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(command: &str) -> String {
        match of_command(command) {
            Finding::Job(job) => format!("{} {}", job.shape, job.skeleton.concat()),
            other => panic!("`{command}` is {other:?}"),
        }
    }

    #[test]
    fn paths_values_and_variable_names_are_no_part_of_a_shape() {
        assert_eq!(
            shape("cd a && grep ERROR a.log | cut -d' ' -f3 | sort | uniq -c | head -5"),
            shape("cat b.log | grep WARN | cut -d, -f4 | sort | uniq -c")
        );
        assert_eq!(
            shape("python3 -c \"import json; d=json.load(open('a.json')); print(len(d['x']))\""),
            shape("python - <<E\nimport json\nall = json.load(open(\"b\"))\nprint(len(all[0]))\nE")
        );
        assert_ne!(shape("grep -c ERROR a.log"), shape("grep -c TODO a.rs"));
    }

    #[test]
    fn work_that_changes_things_or_may_is_left_out() {
        for command in [
            "sort a.csv | uniq -c > counts.txt",
            "sort -o a.csv a.csv | uniq -c",
            "sed -Ei 's/a/b/' a.txt",
            "find . -name '*.tmp' | sort | uniq | xargs -n1 rm",
            "find . -exec grep -q x {} ; -exec rm {} +",
            "git tag v1 | sort | uniq",
            "curl -sX POST localhost/a | jq .id",
            "./deploy.sh | sort | uniq -c",
            "echo $(rm a) | sort | uniq",
            r#"awk '{n[$1]++; print $0 > "out.txt"}' a.log"#,
            r#"python3 -c "import json; json.dump(json.load(open('a')), open('b', 'w'))""#,
            r#"node -e "fs.writeFileSync('b', fs.readFileSync('a'))""#,
        ] {
            assert_eq!(of_command(command), Finding::Changes, "{command}");
        }
    }

    #[test]
    fn looks_and_tiny_calculations_are_no_jobs() {
        for command in [
            "git status",
            "grep -rn name src | head",
            "wc -l a.csv",
            "cargo test",
            "echo $((17 * 23))",
            "echo 'b a' | tr ' ' '\n' | sort | uniq",
            "python3 -c 'import math; print(round(math.sqrt(17) * 23 / 4, 2))'",
            "awk 'BEGIN { printf \"%.2f\", (17 * 23) / 4 + 1 }'",
        ] {
            assert!(matches!(of_command(command), Finding::Looks(_)), "{command}");
        }
    }
}
