//! A report, for people.

use clearings_core::check::{Finding, Report, Safety, Severity};

use crate::terminal::{Screen, Tone};

/// The findings, the files that were written and then the verdict.
pub(super) fn show(screen: &mut Screen, report: &Report) {
    show_findings(screen, &report.findings);
    let written = report.details.get("written").and_then(|paths| paths.as_array());
    for path in written.into_iter().flatten().filter_map(|path| path.as_str()) {
        screen.labelled(Tone::Quiet, "Wrote", path);
    }
    let (tone, verdict) = if report.ok { (Tone::Good, "Passed.") } else { (Tone::Bad, "Failed.") };
    screen.labelled(tone, verdict, &report.summary);
}

/// One line a finding, under a label. A hint that several in succession share is given once.
pub(crate) fn show_findings(screen: &mut Screen, findings: &[Finding]) {
    let width = findings.iter().map(|finding| label(finding).len()).max().unwrap_or(0);
    for run in findings.chunk_by(|a, b| a.hint == b.hint) {
        for finding in run {
            let tone = match finding.severity {
                Severity::Error => Tone::Bad,
                Severity::Warning => Tone::Warn,
                Severity::Info if finding.safety.is_some() => Tone::Good,
                Severity::Info => Tone::Quiet,
            };
            screen.labelled(tone, format_args!("{:width$} ", label(finding)), &finding.message);
        }
        if let Some(hint) = &run[0].hint {
            screen.labelled(Tone::Accent, format_args!("{:width$}  Hint:", ""), hint);
        }
    }
}

fn label(finding: &Finding) -> &'static str {
    finding.safety.map(Safety::as_str).unwrap_or(match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "info",
    })
}
