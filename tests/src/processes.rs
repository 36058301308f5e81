//! Watching other processes.

use std::fs;
use std::time::{Duration, Instant};

/// The ids of a process's children, their children and so on, parents first.
pub fn descendants(process: u32) -> Vec<u32> {
    let names = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.file_name());
    let ids = names.filter_map(|name| name.to_str()?.parse::<u32>().ok());
    let parents: Vec<(u32, u32)> =
        ids.filter_map(|id| Some((id, stat(id, 1)?.parse().ok()?))).collect();
    let (mut found, mut next) = (vec![process], 0);
    while let Some(&parent) = found.get(next) {
        found.extend(parents.iter().filter(|it| it.1 == parent).map(|it| it.0));
        next += 1;
    }
    found.split_off(1)
}

/// Whether a process exists and has not ended.
pub fn is_running(process: u32) -> bool {
    stat(process, 0).is_some_and(|state| state != "Z" && state != "X")
}

/// A field of a process's status line, counted from the one after its name.
fn stat(process: u32, field: usize) -> Option<String> {
    let line = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    Some(line.rsplit_once(") ")?.1.split(' ').nth(field)?.to_owned())
}

/// Waits for something that must happen soon, however busy the machine is.
#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}
