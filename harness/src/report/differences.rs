//! What differs from the baseline, for a terminal.

use super::compare::Comparison;
use super::paint::Paint;
use crate::model::Outcome;

pub(super) fn render(comparison: &Comparison, paint: Paint) -> String {
    let mut out = String::new();
    for pair in &comparison.pairs {
        out += &format!("{}: {}\n", paint.bold(&pair.title), pair.verdict());
        for finding in &pair.findings {
            let kind = paint.outcome(Outcome::Failed, format!("{:13}", finding.kind));
            out += &format!("  {kind}  {}  {}\n", finding.id, finding.detail);
        }
    }
    if !comparison.unpaired.is_empty() {
        out += &format!("not compared: {}\n", comparison.unpaired.join(", "));
    }
    out
}
