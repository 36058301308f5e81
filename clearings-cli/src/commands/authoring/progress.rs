//! Long work at a terminal: showing its steps, and stopping it on a signal.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use clearings_core::Cancel;
use clearings_core::authoring::{Progress, Watch};
use indicatif::{ProgressBar, ProgressStyle};
use tokio::signal::unix::{SignalKind, signal};

use crate::terminal::{Screen, Tone};

/// The work that a signal would stop.
static RUNNING: Mutex<Option<Cancel>> = Mutex::new(None);

fn running() -> MutexGuard<'static, Option<Cancel>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does `work` with its steps on standard error, unless `quiet`. Ctrl-C cancels it.
pub(crate) fn watched<T>(quiet: bool, work: impl FnOnce(&Watch<'_>) -> T) -> T {
    static LISTENING: Once = Once::new();
    let cancel = Cancel::default();
    *running() = Some(cancel.clone());
    // Without a listener, a signal still ends the program, and its reservation stands.
    LISTENING.call_once(|| drop(listen()));

    let spinner = io::stderr().is_terminal().then(spinner);
    let progress = |Progress { message, .. }| match &spinner {
        Some(spinner) => spinner.set_message(message.replace(char::is_control, " ")),
        None if quiet => {}
        None => {
            let mut screen = Screen::stderr();
            screen.toned(Tone::Quiet, message);
            screen.show();
        }
    };
    let done = work(&Watch { cancel, progress: &progress });
    *running() = None;
    spinner.inspect(|spinner| spinner.finish_and_clear());
    done
}

fn spinner() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed}; Ctrl-C cancels)");
    let spinner = ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
    spinner.enable_steady_tick(Duration::from_millis(120));
    spinner
}

/// A signal cancels the running work, so that a coding client started for it is stopped too.
/// With none running, or a second time, it ends the program.
fn listen() -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    for kind in [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()] {
        let mut signals = runtime.block_on(async { signal(kind) })?;
        runtime.spawn(async move {
            while signals.recv().await.is_some() {
                match running().take() {
                    Some(cancel) => cancel.cancel(),
                    None => std::process::exit(128 + kind.as_raw_value()),
                }
            }
        });
    }
    std::thread::spawn(move || runtime.block_on(std::future::pending::<()>()));
    Ok(())
}
