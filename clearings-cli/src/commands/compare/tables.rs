//! An experiment's results as cells of text, for the terminal and for the page.

use clearings_core::compare::{ArmReport, CompareReport, Spread, WorkloadReport};
use clearings_core::usage::{Clocks, Counters};

use crate::commands::usage::{COUNTER_HEADERS, UNKNOWN, mean_time};

pub(super) const ARMS: [&str; 4] = ["Mean ± s.d. of a trial", "ordinary", "script", "clearings"];
pub(super) const MISSES: [&str; 5] = ["Workload", "Case", "Arm", "Repeat", "What happened"];

pub(super) fn conditions(report: &CompareReport) -> Vec<(&'static str, String)> {
    let (setup, on) = (&report.setup, &report.conditions);
    let loads = report.trials.iter().filter_map(|trial| trial.load);
    let load = loads.reduce(f64::max).map_or(UNKNOWN.to_owned(), |load| format!("up to {load:.1}"));
    let processor = on.processor.as_deref().unwrap_or(UNKNOWN);
    vec![
        ("Client", format!("{}, with Clearings {}", on.client_version, on.clearings_version)),
        ("Model", format!("{}, effort {}", setup.model, setup.effort)),
        ("Permissions", on.permissions.clone()),
        ("Machine", format!("{}, {} cores of {processor}, load {load}", on.system, on.cores)),
    ]
}

/// A row for each measure, with a cell for each arm.
pub(super) fn measures(workload: &WorkloadReport) -> Vec<Vec<String>> {
    let row = |name: &str, cell: &dyn Fn(&ArmReport) -> String| {
        [name.to_owned()].into_iter().chain(workload.arms.values().map(cell)).collect()
    };
    let mut rows = vec![
        row("Correct", &|arm| format!("{} of {}", arm.correct, arm.trials)),
        row("Wrong, failed, timed out", &|arm| {
            format!("{}, {}, {}", arm.wrong, arm.failed, arm.timed_out)
        }),
        row("Never selected", &|arm| arm.never_selected.map_or("-".to_owned(), |n| n.to_string())),
        row("Round trips", &|arm| spread(arm, arm.round_trips, 1)),
        row("Tokens", &|arm| spread(arm, arm.tokens, 0)),
    ];
    for (header, name) in COUNTER_HEADERS.into_iter().zip(Counters::NAMES) {
        rows.push(row(&format!("  {header}"), &|arm| spread(arm, arm.counters[name], 0)));
    }
    rows.push(row("Cost, US$", &|arm| spread(arm, arm.usd, 4)));
    rows.push(row("Time, ms", &|arm| spread(arm, arm.wall_ms, 0)));
    for (index, (stage, _)) in Clocks::default().stages().into_iter().enumerate() {
        rows.push(row(&format!("  {stage}, each"), &|arm| mean_time(arm.clocks.stages()[index].1)));
    }
    rows
}

fn spread(arm: &ArmReport, spread: Option<Spread>, digits: usize) -> String {
    let Some(Spread { n, mean, sd, .. }) = spread else { return UNKNOWN.to_owned() };
    let sd = sd.map(|sd| format!(" ± {sd:.digits$}")).unwrap_or_default();
    let known = if n < arm.trials { format!(" (known for {n})") } else { String::new() };
    format!("{mean:.digits$}{sd}{known}")
}

pub(super) fn misses(report: &CompareReport) -> Vec<Vec<String>> {
    let rows = report.trials.iter().filter_map(|it| {
        let place =
            [it.workload.clone(), it.case.clone(), it.arm.to_string(), it.repeat.to_string()];
        Some(place.into_iter().chain([it.detail.clone()?]).collect())
    });
    rows.collect()
}
