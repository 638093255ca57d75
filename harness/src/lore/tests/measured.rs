use serde_json::json;

use crate::lore::{Measured, Span};
use crate::model::{CaseReport, Outcome};
use crate::spec::tests::scenario;

/// Of one case, which has run on these minors in this order.
fn measured(runs: &[(u32, Outcome, &str)]) -> Measured {
    let mut measured = Measured::default();
    for &(minor, outcome, value) in runs {
        let case = CaseReport {
            outcome,
            recorded: [("field".to_owned(), json!(value))].into(),
            ..CaseReport::default()
        };
        measured.0.entry("a::one".into()).or_default().note(minor, &case, &[]);
    }
    measured
}

fn told(measured: &Measured, span: &str) -> Vec<String> {
    let scenarios = [scenario("format: 2\ntitle: A\ncases: [{name: one, steps: [expect: ns != '']}]")];
    let changes = measured.changes(&scenarios, span.parse().unwrap());
    let changes = changes.iter().map(|it| format!("{} {}", it.when(), it.what()));
    changes.chain(measured.gaps(&scenarios, span.parse().unwrap())).collect()
}

#[test]
fn a_change_lies_after_the_last_version_with_the_old_value() {
    let runs = [(30, "kept"), (20, "refused"), (25, "dropped"), (24, "refused"), (29, "kept")];
    let measured = measured(&runs.map(|(minor, value)| (minor, Outcome::Passed, value)));
    let [first, second] =
        [r#"at 1.25 field: "refused" → "dropped""#, r#"in 1.26 to 1.29 field: "dropped" → "kept""#];
    assert_eq!(told(&measured, "1.20..1.30"), [first, second]);
    assert_eq!(told(&measured, "1.24..1.25"), [first]);
    assert_eq!(told(&measured, "1.25..1.27"), [second, "nothing was measured on 1.27"]);
    assert_eq!(told(&measured, "1.29..1.30"), [""; 0]);
}

#[test]
fn a_failure_takes_a_pass_away_and_a_skip_does_not() {
    use Outcome::{Failed, Passed, Skipped};
    let measured = measured(&[
        (20, Passed, "a"),
        (21, Passed, "b"),
        (22, Passed, "b"),
        (21, Failed, ""),
        (22, Skipped, ""),
    ]);
    assert_eq!(told(&measured, "1.20..1.22"), [r#"in 1.21 to 1.22 field: "a" → "b""#]);
}

#[test]
fn a_span_has_two_minors_in_order() {
    for text in ["1.34", "1.34..1.29", "1.30..1.30.3", "1.29..", "1.29..2.30", "a..b"] {
        assert!(text.parse::<Span>().is_err(), "{text}");
    }
}
