//! JUnit XML: a test for each finding, and one for the check itself.

use std::io::{self, Write};

use itertools::Itertools;
use quick_junit::{NonSuccessKind, TestCaseStatus, TestSuite};

use super::terminal;
use crate::model::{Findings, Severity};
use crate::report::junit::{fault, skipped, test};
use crate::report::paint::Paint;
use crate::report::text::line;

pub fn write(report: &Findings, fail_on: Severity, out: &mut dyn Write) -> io::Result<()> {
    let mut suite = TestSuite::new("kubelore check");
    let gaps = report.not_judged.iter().join("\n");
    let status = match (report.problems.first(), report.not_judged.first()) {
        (Some(first), _) => fault(NonSuccessKind::Error, first, &report.problems.join("\n")),
        (None, Some(first)) if report.is_strict => {
            fault(NonSuccessKind::Failure, &format!("not judged: {first}"), &gaps)
        }
        (None, Some(_)) => skipped(&super::summary(report)),
        (None, None) => TestCaseStatus::success(),
    };
    suite.add_test_case(test("every object was checked", "check", status));
    let found = report.findings.iter().map(|it| match it.severity >= fail_on {
        true => (
            it,
            fault(NonSuccessKind::Failure, &it.message, &terminal::finding(it, report, 100, Paint(false))),
        ),
        false => (it, skipped(&format!("{}: {}", it.severity, it.message))),
    });
    let silenced = report.silenced.iter().map(|it| (it, skipped(it.reason.as_deref().unwrap_or_default())));
    let all = found.chain(silenced).chain(report.known.iter().map(|it| (it, skipped("in the baseline"))));
    let named = all
        .map(|(it, status)| ((format!("{}: {} in {}", it.id(), it.object, it.file), &it.scenario), status));
    // Readers take two tests of one name for the same.
    for ((name, class), statuses) in named.into_group_map().into_iter().sorted_by(|a, b| a.0.cmp(&b.0)) {
        for (index, status) in statuses.into_iter().enumerate() {
            let number = if index == 0 { String::new() } else { format!(" #{}", index + 1) };
            suite.add_test_case(test(&format!("{name}{number}"), &line(class).replace('.', "_"), status));
        }
    }
    quick_junit::Report::new("kubelore").add_test_suite(suite).serialize(out).map_err(io::Error::other)
}
