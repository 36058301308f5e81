//! A browser's process, and the JSON messages that go to it and come from it.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use clearings_core::check::PageFault;
use clearings_core::json::abridge;
use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Chromium reads descriptor 3 and writes 4. A shell can put the pipes there without `unsafe`.
const LAUNCH: &str = r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >&2"#;
const CLOSING_TIME: Duration = Duration::from_secs(3);

pub(super) struct Pipe {
    child: Child,
    commands: ChildStdin,
    messages: Receiver<Value>,
    last_id: u64,
    time: Duration,
    deadline: Instant,
    home: TempDir,
}

impl Pipe {
    /// Starts a browser that sees a fresh home and none of the caller's variables.
    pub(super) fn start(
        program: &Path,
        flags: &[String],
        time: Duration,
    ) -> Result<Self, PageFault> {
        let start = || -> io::Result<_> {
            let home =
                tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o700)).tempdir()?;
            let child = Command::new("/bin/sh")
                .args(["-c", LAUNCH])
                .arg(program)
                .args(flags)
                .arg(format!("--user-data-dir={}", home.path().join("profile").display()))
                .arg("about:blank")
                .env_clear()
                .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
                .env("HOME", home.path())
                .env("TZ", "UTC")
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(File::create(home.path().join("log"))?)
                .process_group(0)
                .spawn()?;
            Ok((home, child))
        };
        let (home, mut child) = start().map_err(|error| PageFault::Broken(error.to_string()))?;
        let (commands, output) =
            child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (sender, messages) = sync_channel(256);
        std::thread::spawn(move || {
            let mut texts = BufReader::new(output).split(0).map_while(Result::ok);
            texts
                .try_for_each(|text| sender.send(serde_json::from_slice(&text).unwrap_or_default()))
        });
        Ok(Self {
            child,
            commands,
            messages,
            last_id: 0,
            time,
            deadline: Instant::now() + time,
            home,
        })
    }

    /// Sends a command, and gives the id that its reply will have.
    pub(super) fn send(
        &mut self,
        session: Option<&str>,
        method: &str,
        params: Value,
    ) -> Result<u64, PageFault> {
        self.last_id += 1;
        let mut message = json!({"id": self.last_id, "method": method, "params": params});
        if let Some(session) = session {
            message["sessionId"] = session.into();
        }
        self.commands.write_all(format!("{message}\0").as_bytes()).map_err(|_| self.gone())?;
        Ok(self.last_id)
    }

    /// The next reply or event; none if `until` comes first.
    pub(super) fn receive(&mut self, until: Option<Instant>) -> Result<Option<Value>, PageFault> {
        let (now, until) = (Instant::now(), until.unwrap_or(self.deadline).min(self.deadline));
        if now >= self.deadline {
            return Err(PageFault::Broken(format!(
                "the journey took more than {} s",
                self.time.as_secs()
            )));
        }
        match self.messages.recv_timeout(until.saturating_duration_since(now)) {
            Ok(message) => Ok(Some(message)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(self.gone()),
        }
    }

    fn gone(&self) -> PageFault {
        let log = fs::read_to_string(self.home.path().join("log")).unwrap_or_default();
        let last = log.lines().find(|line| line.contains("FATAL")).or(log.lines().last());
        PageFault::Broken(format!(
            "the browser ended ({})",
            abridge(last.unwrap_or("without a word"), 400)
        ))
    }
}

impl Drop for Pipe {
    fn drop(&mut self) {
        // A browser that closes by itself tidies up, and then its end of the pipe closes too.
        let _ = self.send(None, "Browser.close", json!({}));
        let deadline = Instant::now() + CLOSING_TIME;
        while Instant::now() < deadline && self.messages.recv_timeout(CLOSING_TIME).is_ok() {}
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        let _ = self.child.wait();
    }
}
