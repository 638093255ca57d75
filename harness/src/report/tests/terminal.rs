use super::sample::*;
use crate::model::{CaseReport, Outcome, Report, Run, Skip};
use crate::report::{failure, markdown, matrix, transcript};

#[test]
fn a_run_shows_each_case_and_failures_in_full() {
    let cases = vec![
        measuring("a::measures", 1, 5.14),
        recording("a::records", vec![20003, 20002]),
        failed("a::fails"),
        ending("b::errs", Outcome::Error, "setup: the namespace was refused\nforbidden"),
        skipped("b::gated", Skip::Version),
    ];
    insta::assert_snapshot!(transcript(&kind("1.34.3", cases), false));
}

#[test]
fn repeats_show_passes_and_ranges() {
    let second = CaseReport { attempt: 2, ..ending("a::unsteady", Outcome::Failed, "it differed") };
    let cases =
        vec![measuring("a::steady", 1, 5.3), measuring("a::steady", 2, 4.9), passed("a::unsteady"), second];
    insta::assert_snapshot!(transcript(&Run { interrupted: true, ..kind("1.34.3", cases) }, false));
}

#[test]
fn a_repeated_skip_is_shown_once_and_counted_each_time() {
    let skip =
        |attempt| CaseReport { attempt, ..ending("a::old", Outcome::Skipped, "needs another version") };
    let text = transcript(&kind("1.34.3", vec![skip(1), skip(2), skip(3)]), false);
    assert_eq!(text.matches("a::old").count(), 1, "{text}");
    assert!(text.contains("3 skipped"), "{text}");
}

#[test]
fn a_cluster_that_never_started_gives_its_cause() {
    insta::assert_snapshot!(transcript(&unstarted("1.27"), false));
}

#[test]
fn colour_adds_nothing_but_colour() {
    let render = |colour| {
        failure(&failed("a::b"), &kind("1.34.3", vec![]).cluster, colour) + &matrix(&twelve(), colour)
    };
    assert_ne!(render(true), render(false));
    assert_eq!(console::strip_ansi_codes(&render(true)), render(false));
}

#[test]
fn no_control_character_reaches_the_terminal() {
    let report = filled_with("a\x1b]0;title\x07\x1b[2J\u{9b}2J\r\u{202e}z");
    let shown =
        matrix(&report, false) + &transcript(&report.runs[0], false) + &transcript(&report.runs[1], false);
    assert!(shown.contains(r"\u{202e}z"));
    assert!(!shown.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}'), "{shown:?}");
}

#[test]
fn a_failure_that_repeats_is_shown_in_full_once() {
    let attempt = |attempt, line| {
        let mut case = CaseReport { attempt, ..failed("a::b") };
        case.failure.as_mut().unwrap().source.as_mut().unwrap().line = line;
        case
    };
    let run = kind("1.34.3", vec![attempt(1, 48), attempt(2, 48), attempt(3, 50)]);
    let text = transcript(&run, false);
    assert!(text.contains("a::b #2  as above") && text.contains("a.yaml:50:21"), "{text}");
    let markdown = markdown::render(&Report::new(vec![run]), None);
    assert_eq!([text, markdown].map(|text| text.matches("-->").count()), [2, 2]);
}
