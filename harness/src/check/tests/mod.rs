mod environments;
mod input;
mod related;
mod rules;
mod scopes;

use std::sync::Arc;

use super::input::{Manifest, documents};
use super::{Found, Judge};
use crate::cluster::DEFAULT_VERSION;
use crate::model::Problem;
use crate::spec::Rule;

fn read_all(text: &str) -> (Vec<Manifest>, Vec<String>) {
    let mut problems: Vec<Problem> = Vec::new();
    let blank = Manifest { file: "a.yaml".into(), ..Manifest::default() };
    let manifests = documents(text, &blank, None, &mut problems);
    (manifests, problems.into_iter().map(|it| it.message).collect())
}

#[track_caller]
pub fn read(text: &str) -> Vec<Manifest> {
    let (manifests, problems) = read_all(text);
    assert_eq!(problems, [""; 0], "{text}");
    manifests
}

/// The blocks of `docs/rules.md` in this language.
pub fn documented(language: &str) -> impl Iterator<Item = &'static str> {
    let blocks = include_str!("../../../../docs/rules.md").split("```").skip(1).step_by(2);
    blocks.filter_map(move |it| it.strip_prefix(language)?.strip_prefix('\n'))
}

/// One with these keys, which is not held to its cases.
pub fn rule(keys: &str) -> Vec<Arc<Rule>> {
    let case = |role| format!("{{name: {role}, role: {role}, steps: [expect: ns != '']}}");
    let rule = format!("{{name: r, severity: error, pitfall: pitfall, mended-by: fix, fix: F, {keys}}}");
    let text =
        format!("format: 2\ntitle: A\ncases: [{}, {}]\ndetect: [{rule}]", case("pitfall"), case("fix"));
    crate::spec::tests::scenario(&text).rules
}

#[track_caller]
pub fn judge(rules: &[Arc<Rule>], manifests: Vec<Manifest>) -> Vec<Found> {
    let judge = Judge { rules, gathers: true };
    judge.one(manifests, Vec::new(), DEFAULT_VERSION).whole().unwrap()
}
