//! Files that are read as they are.

use std::io;
use std::sync::Arc;

use regex::bytes::regex;

use super::files::{bytes, home, text};
use super::walk::{Sort, Source};
use super::{Input, Manifest, documents};
use crate::model::{Gap, Problem};
use crate::spec::shortened;

/// `namespace` is that of objects which name none.
pub fn read(Source { path, sort, .. }: &Source, namespace: Option<Arc<str>>) -> Input {
    let file = shortened(path);
    let is_piped = *sort == Sort::StandardInput;
    let bytes = if is_piped { bytes(io::stdin()) } else { std::fs::File::open(path).and_then(bytes) };
    // Most YAML and JSON in a repository is something else, and need not even be valid. UTF-16 has NULs.
    let is_found = matches!(sort, Sort::Found | Sort::Beside);
    if is_found && bytes.as_ref().is_ok_and(|it| !regex!(r"apiVersion|\nmetadata:|\x00").is_match(it)) {
        return Input::default();
    }
    let text = match bytes.and_then(text) {
        Ok(text) => text,
        Err(error) => return Problem::new(format!("cannot read {file}: {error}")).into(),
    };
    let blank =
        Manifest { file, namespace, home: home(path).to_string_lossy().into(), ..Manifest::default() };
    let (mut input, template): (Input, &dyn Fn(&str) -> String) = (Input::default(), &str::to_owned);
    input.manifests = documents(&text, &blank, is_piped.then_some(template), &mut input.problems);
    if *sort == Sort::Beside && !input.problems.is_empty() && text.contains("{{") {
        input.problems.clear();
        let why = "it is a template, and is judged only as far as its chart renders it";
        input.not_judged.push(Gap::Template.of(&blank.file, &blank.file, why));
    }
    for problem in input.problems.iter_mut().filter(|_| is_found) {
        let own = problem.help.take().map(|it| format!("{it}; ")).unwrap_or_default();
        problem.help =
            Some(format!("{own}to leave it out, add it to `exclude` in kubelore.toml, or to --exclude"));
    }
    input
}
