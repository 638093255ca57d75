//! JUnit XML: a suite for each run, a test for each attempt.

use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::compare::Comparison;
use super::failure::failure;
use super::snippet::warnings;
use super::text::{line, plain};
use crate::model::{CaseReport, Outcome, Report, Run};

pub(super) fn write(report: &Report, baseline: Option<&Comparison>, out: &mut dyn Write) -> io::Result<()> {
    let mut xml = quick_junit::Report::new("kubelore");
    xml.add_test_suites(report.runs.iter().map(|run| suite(run, report.runs.len() > 1)));
    // Without these, a job that the baseline fails would show only green tests.
    for pair in
        baseline.iter().flat_map(|comparison| &comparison.pairs).filter(|pair| !pair.findings.is_empty())
    {
        let mut suite = TestSuite::new(&pair.title);
        for finding in &pair.findings {
            let status = fault(NonSuccessKind::Failure, &format!("{}: {}", finding.kind, finding.detail), "");
            suite.add_test_case(test(&finding.id, &pair.title, status));
        }
        xml.add_test_suite(suite);
    }
    xml.serialize(out).map_err(io::Error::other)
}

/// Readers group tests by their class, and take two of one class and name for the same.
fn suite(run: &Run, is_one_of_several: bool) -> TestSuite {
    let name = line(&run.cluster.to_string());
    let mut suite = TestSuite::new(&name);
    suite.time = Duration::try_from_secs_f64(run.seconds).ok();
    suite.timestamp = run.started.as_ref().and_then(|time| chrono::DateTime::parse_from_rfc3339(time).ok());
    for (key, value) in [("kubectl", &run.cluster.kubectl), ("node_image", &run.cluster.node_image)] {
        suite.add_properties(value.as_deref().map(line).as_deref().map(|value| (key, value)));
    }
    let suffix = if is_one_of_several { format!(" [{name}]") } else { String::new() };
    suite.add_test_cases(run.cases.iter().map(|case| attempt(case, run, &suffix)));
    let interrupted = run.interrupted.then_some("the run was interrupted");
    if let Some(error) = run.error.as_deref().or(interrupted) {
        let status = fault(NonSuccessKind::Error, error.lines().next().unwrap_or_default(), error);
        suite.add_test_case(test("cluster", &name, status));
    }
    suite
}

fn attempt(case: &CaseReport, run: &Run, suffix: &str) -> TestCase {
    let reason = line(case.reason.as_deref().unwrap_or_default());
    let status = match case.outcome {
        Outcome::Passed => TestCaseStatus::success(),
        Outcome::Failed => fault(NonSuccessKind::Failure, &reason, &failure(case, &run.cluster, false)),
        Outcome::Error => fault(NonSuccessKind::Error, &reason, &failure(case, &run.cluster, false)),
        Outcome::Skipped => skipped(case.reason.as_deref().unwrap_or_default()),
    };
    let name = if case.attempt > 1 { format!("{} #{}", case.id, case.attempt) } else { case.id.clone() };
    // A dot would be read as the end of a package's name.
    let mut test = test(&(name + suffix), &line(case.scenario()).replace('.', "_"), status);
    test.time = Duration::try_from_secs_f64(case.seconds).ok();
    test.set_assertions(case.assertions as usize);
    let role = [("role".to_owned(), case.role.to_string())];
    let recorded = case.recorded.iter().map(|(label, it)| (format!("recorded.{label}"), it.to_string()));
    let measured = case.measured.iter().map(|(label, it)| (format!("measured.{label}"), it.to_string()));
    let cluster = (!case.cluster.is_empty()).then(|| ("cluster".to_owned(), case.cluster.to_string()));
    let properties = role.into_iter().chain(recorded).chain(measured).chain(cluster);
    test.add_properties(properties.map(|(key, value)| (line(&key), line(&value))));
    let remarks = [warnings(case.warning_doubts(), &mut Vec::new(), false), case.warnings.clone()].concat();
    if !remarks.is_empty() {
        test.set_system_err(plain(&remarks.join("\n")).as_ref());
    }
    test
}

pub(super) fn test(name: &str, class: &str, status: TestCaseStatus) -> TestCase {
    let mut test = TestCase::new(line(name), status);
    test.set_classname(class);
    test
}

pub(super) fn skipped(why: &str) -> TestCaseStatus {
    TestCaseStatus::skipped().set_message(line(why)).clone()
}

pub(super) fn fault(kind: NonSuccessKind, message: &str, description: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status.set_message(line(message)).set_description(plain(description).as_ref());
    status
}
