//! All that the program does on a system where routines cannot be confined.

use std::ffi::OsString;
use std::io::Write;

const CAUSE: &str = "Clearings can confine routines only on Linux, and never runs them unconfined.";
const HINT: &str = "Use it in WSL 2, a Linux container or a virtual machine.";

/// Says so, and gives the exit status.
pub(crate) fn refuse(
    arguments: impl Iterator<Item = OsString>,
    stdout: &mut dyn Write,
    stderr: &mut dyn Write,
) -> u8 {
    let own: Vec<_> = arguments.skip(1).take_while(|argument| argument != "--").collect();
    // There is nobody to tell that the reader has gone.
    let _ = match own.contains(&"--json".into()) {
        true => writeln!(
            stdout,
            r#"{{"error":{{"code":"isolation_unavailable","message":"{CAUSE}","hint":"{HINT}"}}}}"#
        ),
        false => writeln!(stderr, "Error: {CAUSE}\nHint: {HINT}"),
    };
    // A coding client takes 2 from its hook as an order to drop the person's prompt.
    if own.first().is_some_and(|command| command == "hook") { 0 } else { 2 }
}

#[cfg(test)]
mod tests {
    fn refuse(line: &str) -> (u8, String, String) {
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let status = super::refuse(line.split(' ').map(Into::into), &mut stdout, &mut stderr);
        (status, String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
    }

    #[test]
    fn the_refusal_has_the_published_form() {
        let (status, stdout, stderr) = refuse("clearings run a --json");
        let refusal: serde_json::Value = serde_json::from_str(&stdout).unwrap();
        assert_eq!((status, stderr.as_str()), (2, ""));
        assert_eq!(refusal["error"]["code"], "isolation_unavailable");

        let (status, stdout, stderr) = refuse("clearings run a -- tool --json");
        assert!(status == 2 && stdout.is_empty() && stderr.contains("only on Linux"));
        assert_eq!(refuse("clearings hook").0, 0);
    }
}
