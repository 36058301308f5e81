//! An experiment's results as one page, with no script and nothing to fetch.

use clearings_core::compare::{Arm, CompareReport, Trial, Verdict, WorkloadReport};

use super::tables;

/// Where a plot's axis starts, and its length.
const LEFT: f64 = 70.0;
const WIDTH: f64 = 240.0;

type Measure = fn(&Trial) -> Option<f64>;

const PLOTS: [(&str, Measure); 3] = [
    ("Tokens", |trial| trial.tokens.map(|tokens| tokens as f64)),
    ("Round trips", |trial| Some(trial.totals.responses as f64)),
    ("Time, ms", |trial| Some(trial.wall_ms)),
];

pub(super) fn render(report: &CompareReport) -> String {
    let conditions =
        tables::conditions(report).into_iter().map(|(name, value)| vec![name.to_owned(), value]);
    let conditions = table(&["Conditions", "In every trial"], conditions.collect());
    let workloads: String = report.workloads.iter().map(|it| section(it, &report.trials)).collect();
    let misses = match tables::misses(report) {
        rows if rows.is_empty() => "<p>None.</p>".to_owned(),
        rows => table(&tables::MISSES, rows),
    };
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Clearings compared</title>
<style>{}</style>
<h1>Clearings compared</h1>
{conditions}
<p>In the plots, a dot is a correct trial, a ring is any other, and the bar is the mean.</p>
{workloads}
<h2>Trials that were not correct</h2>
{misses}
</html>
"#,
        include_str!("page.css"),
    )
}

fn section(workload: &WorkloadReport, trials: &[Trial]) -> String {
    let own: Vec<_> = trials.iter().filter(|trial| trial.workload == workload.name).collect();
    let payoffs =
        workload.against.iter().map(|(arm, it)| format!("<p><b>Against {arm}:</b> {it}</p>"));
    format!(
        "<h2>{}</h2>\n{}\n<div class=\"plots\">{}</div>\n{}\n",
        escape(&workload.name),
        payoffs.collect::<String>(),
        PLOTS.map(|(title, measure)| plot(title, measure, &own)).concat(),
        table(&tables::ARMS, tables::measures(workload)),
    )
}

/// A row of dots for each arm, on an axis that starts at zero.
fn plot(title: &str, measure: Measure, trials: &[&Trial]) -> String {
    let most = trials.iter().filter_map(|trial| measure(trial)).fold(1.0, f64::max);
    let (x, right) = (|value: f64| LEFT + WIDTH * value / most, LEFT + WIDTH);
    let mut marks = Vec::new();
    for (arm, y) in Arm::ALL.into_iter().zip([40, 70, 100]) {
        marks.push(format!(
            r#"<text y="{}">{arm}</text><line x1="{LEFT}" x2="{right}" y1="{y}" y2="{y}"/>"#,
            y + 4
        ));
        let own: Vec<_> = trials
            .iter()
            .filter(|it| it.arm == arm)
            .filter_map(|it| Some((it, measure(it)?)))
            .collect();
        // Equal values are set a little apart, so that none hides another.
        for ((trial, value), offset) in own.iter().zip([0, -4, 4, -8, 8].into_iter().cycle()) {
            let class = if trial.verdict == Verdict::Correct { "correct" } else { "miss" };
            let (cx, cy, case) = (x(*value), y + offset, escape(&trial.case));
            marks.push(format!(r#"<circle class="{class}" cx="{cx:.1}" cy="{cy}" r="4"><title>{case}: {value:.0}</title></circle>"#));
        }
        if !own.is_empty() {
            let mean = x(own.iter().map(|(_, value)| value).sum::<f64>() / own.len() as f64);
            marks.push(format!(
                r#"<line class="mean" x1="{mean:.1}" x2="{mean:.1}" y1="{}" y2="{}"/>"#,
                y - 12,
                y + 12
            ));
        }
    }
    format!(
        r#"<svg viewBox="0 0 320 136" role="img" aria-label="{title} in each trial, by arm"><text y="14" font-weight="bold">{title}</text>{}<text x="{LEFT}" y="130">0</text><text x="{right}" y="130" text-anchor="end">{most:.0}</text></svg>"#,
        marks.concat(),
    )
}

fn table(header: &[&str], rows: Vec<Vec<String>>) -> String {
    let header: String = header.iter().map(|name| format!("<th>{name}</th>")).collect();
    let row = |cells: Vec<String>| {
        format!(
            "<tr>{}</tr>\n",
            cells.iter().map(|it| format!("<td>{}</td>", escape(it))).collect::<String>()
        )
    };
    format!("<table><tr>{header}</tr>\n{}</table>", rows.into_iter().map(row).collect::<String>())
}

/// Text for between tags. No attribute holds any but our own.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}
