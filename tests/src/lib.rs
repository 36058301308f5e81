//! What the black-box tests share: a disposable machine in which to run the real program.

mod processes;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

pub use processes::{descendants, is_running, wait_until};

/// The program under test: `CLEARINGS_BINARY`, or else this workspace's debug build.
pub fn binary() -> PathBuf {
    let built = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/debug/clearings");
    let path = std::env::var_os("CLEARINGS_BINARY").map_or_else(built, PathBuf::from);
    path.canonicalize().expect("`cargo build` has made the program")
}

/// A temporary home, library and project. Commands get no other environment.
#[derive(Debug)]
pub struct Sandbox {
    /// Holds everything else.
    pub root: PathBuf,
    /// `HOME`.
    pub home: PathBuf,
    /// `CLEARINGS_HOME`.
    pub state: PathBuf,
    /// The working directory.
    pub project: PathBuf,
    _folder: TempDir,
}

/// How a command ended.
#[derive(Debug)]
pub struct Ran {
    /// Its exit status.
    pub code: i32,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
}

impl Ran {
    /// Runs a command to its end.
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { code: output.status.code().expect("no signal ends it"), stdout, stderr }
    }

    /// Its one JSON document, once its exit status has been checked.
    #[track_caller]
    pub fn json(&self, code: i32) -> Value {
        assert_eq!(self.code, code, "{self:#?}");
        serde_json::from_str(&self.stdout).expect("stdout is one JSON document")
    }
}

impl Default for Sandbox {
    fn default() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let [home, state, project] = ["home", "state", "project"].map(|name| root.join(name));
        fs::create_dir(&home).unwrap();
        fs::create_dir(&project).unwrap();
        Self { root, home, state, project, _folder: folder }
    }
}

impl Sandbox {
    /// Writes a file, and the folders above it. The path is absolute or from the project.
    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.project.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// Any program, ready to run in the project with a cleared environment.
    pub fn program(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(arguments).current_dir(&self.project).stdin(Stdio::null()).env_clear();
        command.env("HOME", &self.home).env("CLEARINGS_HOME", &self.state);
        command.env("PATH", "/usr/local/bin:/usr/bin:/bin");
        command
    }

    /// `clearings`, ready to run.
    pub fn command(&self, arguments: &[&str]) -> Command {
        self.program(binary(), arguments)
    }

    /// Runs `clearings`.
    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    /// Runs `clearings --json`, which must exit with `code`.
    #[track_caller]
    pub fn json(&self, code: i32, arguments: &[&str]) -> Value {
        self.run(&[&["--json"], arguments].concat()).json(code)
    }

    /// Runs git in the project, which must succeed.
    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
        let ran = Ran::of(&mut self.program("git", &[&identity, arguments].concat()));
        assert_eq!(ran.code, 0, "{ran:#?}");
        ran.stdout
    }

    /// Runs unsaved source with `clearings try`, which must exit with `code`.
    #[track_caller]
    pub fn try_source(&self, code: i32, source: &str, arguments: &[&str]) -> Value {
        let file = self.write(self.root.join("tried.ts"), source);
        self.json(code, &[&["try", file.to_str().unwrap()], arguments].concat())
    }

    /// Writes a routine folder afresh, outside the project, and gives its path.
    ///
    /// `contract` holds what differs from one that takes and gives anything and asks for `files`.
    /// `examples` maps names to examples.
    pub fn routine(&self, name: &str, contract: &Value, source: &str, examples: &Value) -> String {
        let folder = self.root.join("routines").join(name);
        let _ = fs::remove_dir_all(&folder);
        let mut whole = json!({"name": name, "input": {}, "output": {}, "capabilities": ["files"]});
        whole.as_object_mut().unwrap().extend(contract.as_object().unwrap().clone());
        self.write(folder.join("contract.json"), whole.to_string());
        self.write(folder.join("routine.ts"), source);
        for (name, example) in examples.as_object().unwrap() {
            self.write(folder.join(format!("examples/{name}.json")), example.to_string());
        }
        folder.to_str().unwrap().to_owned()
    }
}

/// An example that reads nothing and expects an output.
pub fn example(input: &Value, output: &Value) -> Value {
    json!({"input": input, "expected": {"status": "completed", "output": output}})
}
