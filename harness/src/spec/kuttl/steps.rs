//! The files of a KUTTL test that have one number, as steps.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::commands::{self, Owner};
use super::settings::{ResourceRef, TestAssert, TestStep};
use super::{Source, unread};
use crate::expr::Template;
use crate::expr::like::Likeness;
use crate::spec::read::{Read, Reader};
use crate::spec::verb::Steps;
use crate::spec::verb::matching::Match;
use crate::spec::verb::merge::Merge;
use crate::spec::verb::together::Together;
use crate::spec::yaml::Node;
use crate::spec::{Action, Data, Folder, Located, Place, Step, objects};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Apply,
    Assert,
    Errors,
}

#[derive(Default)]
pub struct Numbered {
    /// The real paths of its files, and of the files and folders that its commands name.
    pub used: Vec<PathBuf>,
    has_step: bool,
    deletions: Vec<Step>,
    commands: Vec<Step>,
    merges: Steps,
    /// Of the paths that the TestStep applies. KUTTL applies them after its own file, and again after each later one.
    named_merges: Steps,
    matches: Vec<Step>,
    no_matches: Vec<Step>,
    /// The claims of every TestAssert. KUTTL keeps only the last one's, and would pass with the others false.
    checks: Vec<Step>,
    /// That of the last TestAssert.
    timeout: Option<Duration>,
}

impl Numbered {
    pub fn add(&mut self, role: Role, source: Source, reader: &mut Reader) {
        let (mut objects, had_step): (Vec<Located<Data>>, bool) = (Vec::new(), self.has_step);
        self.used.extend(source.real_path);
        for document in &source.documents {
            if let Some((_, commands)) = document.entry("commands")
                && let Folder::Disk(test) = source.start.folder()
            {
                for text in Data::plain(commands).texts() {
                    self.used.extend(unread::named_by(text.value.source(), test));
                }
            }
            match (document.field("kind"), role) {
                // One that a TestStep names could name that TestStep's file again.
                ("TestStep", Role::Apply) if !source.is_named => self.add_step(document, reader),
                ("TestAssert", Role::Assert) => self.add_assert(document, reader),
                (kind @ ("TestStep" | "TestAssert" | "TestFile"), _) => {
                    let help = "a TestAssert belongs in an assert file, a TestStep in another numbered one, and a TestFile is not read";
                    reader.problems.advise(&document.place, format!("a {kind} has no meaning here"), help);
                }
                _ => objects.extend(manifests(document, reader)),
            }
        }
        match role {
            Role::Apply if source.is_named => self.named_merges.extend(merge(objects, source.name, reader)),
            Role::Apply if objects.is_empty() && had_step => {}
            Role::Apply => {
                self.merges.extend(merge(objects, source.name, reader));
                self.merges.extend(self.named_merges.iter().cloned());
            }
            Role::Assert => self.matches.extend(claim(objects, None, source.name)),
            Role::Errors => self.no_matches.extend(claim(objects, Some(0), source.name)),
        }
    }

    fn add_step(&mut self, document: &Node, reader: &mut Reader) {
        if std::mem::replace(&mut self.has_step, true) {
            return reader.problems.add(&document.place, "KUTTL refuses a second TestStep of one number");
        }
        let Some(step) = TestStep::read(document, reader) else { return };
        let TestStep { delete, commands, apply, assert, error, .. } = step;
        self.deletions.extend(delete.into_iter().flatten().map(commands::delete));
        self.commands
            .extend(commands.into_iter().flatten().flat_map(|it| commands::steps(it, Owner::Step, reader)));
        for (role, paths) in [(Role::Apply, apply), (Role::Assert, assert), (Role::Errors, error)] {
            let paths: Vec<Located<String>> = paths.into_iter().flatten().collect();
            if role != Role::Apply {
                refuse_dropped(&paths, reader);
            }
            for Located { value: path, place } in paths {
                if path.contains("://") || path.contains('$') {
                    let help = "name a file of the test's, or write a command";
                    reader.problems.advise(&place, "this path has to be a local constant", help);
                    continue;
                }
                let mut names = place.folder().list(&path);
                names.retain(|name| name.ends_with(".yaml"));
                for name in names.iter().filter(|it| role == Role::Apply && unread::is_named_like_a_claim(it))
                {
                    unread::refuse_applied(&format!("{path}/{name}"), &place, reader);
                }
                let mut files: Vec<String> = names.iter().map(|name| format!("{path}/{name}")).collect();
                files.extend(files.is_empty().then_some(path));
                for path in files {
                    let Some(source) = Source::read(&path, &place, place.folder(), reader) else { continue };
                    self.add(role, Source { is_named: true, ..source }, reader);
                }
            }
        }
    }

    fn add_assert(&mut self, document: &Node, reader: &mut Reader) {
        let Some(assert) = TestAssert::read(document, reader) else { return };
        let present = assert.references.into_iter().flatten().map(|Located { value, place }| {
            let ResourceRef { api_version, kind, name, namespace, .. } = value;
            let metadata = json!({"name": name, "namespace": namespace});
            data(&json!({"apiVersion": api_version, "kind": kind, "metadata": metadata}), &place)
        });
        let commands =
            assert.commands.into_iter().flatten().flat_map(|it| commands::steps(it, Owner::Assert, reader));
        self.checks.extend(commands.chain(claim(present.collect(), None, "resourceRefs".into())));
        self.timeout = assert.timeout.and_then(|it| it.0);
    }

    /// In KUTTL's order.
    pub fn steps(self) -> Steps {
        let limited = |step: Step| Arc::new(Step { within: self.timeout, ..step });
        let claims: Steps =
            self.matches.into_iter().chain(self.checks).chain(self.no_matches).map(limited).collect();
        let together = claims.first().map(|first| first.place.clone()).map(|place| {
            let text = claims.iter().map(|claim| place_name(&claim.place)).unique().join(", ");
            Step::bare(Action::Together(Box::new(Together(claims))), place, text)
        });
        let first = self.deletions.into_iter().map(limited).chain(self.commands.into_iter().map(Arc::new));
        first.chain(self.merges).chain(together.map(limited)).collect()
    }
}

/// Of a folder of claims, KUTTL reads only the files right in it whose names end in `.yaml`.
fn refuse_dropped(paths: &[Located<String>], reader: &mut Reader) {
    for Located { value: folder, place } in paths {
        let names = place.folder().list(folder);
        for name in names.iter().filter(|it| !it.starts_with('.') && !it.ends_with(".yaml")) {
            let path = format!("{}/{name}", folder.trim_end_matches('/'));
            let is_named = paths.iter().any(|it| Path::new(&it.value) == Path::new(&path));
            if !is_named && (unread::is_manifest(path.as_ref()) || !place.folder().list(&path).is_empty()) {
                let help =
                    "KUTTL reads only the `.yaml` files right in a folder: rename it, or name it here too";
                reader.problems.advise(place, format!("{path} would not be judged"), help);
            }
        }
    }
}

fn place_name(place: &Place) -> &str {
    place.file.name.rsplit('/').next().unwrap_or_default()
}

pub fn manifests(document: &Node, reader: &mut Reader) -> Vec<Located<Data>> {
    let nodes = objects::unlisted(document, &mut reader.problems);
    nodes.into_iter().map(|node| node.place.holding(Data::plain(node))).collect()
}

/// `None` without objects.
pub fn merge(objects: Vec<Located<Data>>, text: String, reader: &mut Reader) -> Option<Arc<Step>> {
    let place = objects.first()?.place.clone();
    let merge = Merge { is_lenient: true, ..Merge::new(objects, &mut reader.problems) };
    Some(Arc::new(Step::bare(Action::Merge(Box::new(merge)), place, text)))
}

fn claim(examples: Vec<Located<Data>>, count: Option<usize>, text: String) -> Option<Step> {
    let place = examples.first()?.place.clone();
    let claim = Box::new(Match { examples, count, is_counted: false, likeness: Likeness::Letter });
    Some(Step::bare(if count.is_none() { Action::Match(claim) } else { Action::NoMatch(claim) }, place, text))
}

/// As if it were written at `place`.
pub fn data(json: &Json, place: &Place) -> Located<Data> {
    let text = |text: &str| place.holding(Template::plain(text));
    let inner = |json: &Json| data(json, place).value;
    place.holding(match json {
        Json::String(own) => Data::Text(text(own)),
        Json::Array(items) => Data::List(items.iter().map(inner).collect()),
        Json::Object(fields) => Data::Map(fields.iter().map(|(key, it)| (text(key), inner(it))).collect()),
        _ => Data::Scalar(json.clone()),
    })
}
