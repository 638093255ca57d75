//! Checks the files that kubectl steps read, wherever a path is known before the case runs.

use std::sync::Arc;

use super::file::missing;
use super::problems::Problems;
use super::{Arguments, Case, Command, FOLDER, Folder, Located, Program, Stdin, Step};
use crate::expr::Scope;

impl Case {
    /// The vars whose values the checks may go by.
    pub(super) fn constants(&self) -> Scope {
        let mut scope = Scope::new(Arc::clone(&self.definitions));
        if let Folder::Disk(path) = self.place.folder()
            && !self.binds(FOLDER)
        {
            scope.bind(FOLDER, path.to_string_lossy().as_ref().into());
        }
        let locals: Vec<&Located<String>> = self.all_steps().into_iter().flat_map(Step::locals).collect();
        let is_plain = |name: &str| self.is_told(name) && !locals.iter().any(|local| local.value == name);
        for (name, value) in self.vars.iter().filter(|(name, _)| is_plain(name)) {
            scope.bind(name, value.into());
        }
        scope
    }
}

pub fn check(case: &Case, problems: &mut Problems) {
    let scope = case.constants();
    for step in case.all_steps() {
        let Some(kubectl) = step.action.command() else { continue };
        let folder = step.place.folder();
        let line = kubectl.args.first().map_or("", |word| word.source());
        for path in paths(kubectl, &scope) {
            let place = || {
                line.rfind(&path)
                    .map_or_else(|| step.place.clone(), |at| step.place.within(line, at..at + path.len()))
            };
            if problems.is_full() {
                return;
            } else if path == "-" && kubectl.stdin.is_none() {
                let help = "add `stdin` or `stdin-file`";
                problems.advise(&place(), "kubectl would read an empty input", help);
            } else if path != "-" && !folder.has(&path) {
                missing(&path, &place(), problems);
            }
        }
        if let Some(Stdin::File { path, replace }) = &kubectl.stdin
            && let Ok(name) = path.value.render(&scope)
        {
            match folder.read(&name) {
                Ok(content) => {
                    let content = content.replace("\r\n", "\n");
                    let is_absent =
                        |text: &&Located<String>| text.value.is_empty() || !content.contains(&text.value);
                    for text in replace.iter().map(|(text, _)| text).filter(is_absent) {
                        problems.add(&text.place, format!("`{}` is not in {name}", text.value));
                    }
                }
                Err(_) if !folder.has(&name) => missing(&name, &path.place, problems),
                Err(error) => problems.add(&path.place, format!("cannot read {name}: {error}")),
            }
        }
    }
}

fn paths(kubectl: &Command, scope: &Scope) -> Vec<String> {
    if kubectl.program != Program::Kubectl {
        return Vec::new();
    }
    // A word that is not known yet may be anything, as a pattern may.
    let words = kubectl.args.iter().map(|word| word.render(scope).unwrap_or_else(|_| "*".to_owned()));
    let arguments = Arguments(words.collect());
    // kubectl itself fetches addresses and expands patterns.
    let is_local = |path: &&str| {
        !path.contains("://") && !path.starts_with("github.com/") && !path.contains(['*', '?', '['])
    };
    arguments.inputs().into_iter().filter(is_local).map(str::to_owned).collect()
}
