//! The fields that a kustomization reads from its objects: the sources of `replacements` and `vars`, and what a JSON
//! patch tests, copies or moves. An edit there changes what is built elsewhere, or whether anything is.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value as Json;

use super::text::Parsed;
use crate::check::input::kustomize::{Build, Kustomization};
use crate::check::input::{Made, Manifest, open};
use crate::check::trace::holders;
use crate::expr::like::Part;
use crate::object::{children, listed, word};

/// The words of a path's keys. It stands for every item of the lists on its way, and for any object.
type Field = Vec<String>;

/// By the address of a `Made`.
#[derive(Default)]
pub struct Lookups(HashMap<usize, Vec<Field>>);

impl Lookups {
    /// Whether a build of the object reads that value, or one in it or around it.
    pub fn read(&mut self, object: &Manifest, path: &[Part]) -> bool {
        let keys = path.iter().filter_map(|it| if let Part::Key(key) = it { Some(key) } else { None });
        let own = keys.flat_map(|it| field(it)).collect_vec();
        holders(object).chain([object]).filter_map(|it| it.made.as_ref()).any(|made| {
            let Made::Kustomization(build) = &**made else { return false };
            let all = self.0.entry(Arc::as_ptr(made).addr()).or_insert_with(|| of_build(build));
            all.iter().any(|it| it.starts_with(&own) || own.starts_with(it))
        })
    }
}

fn of_build(build: &Build) -> Vec<Field> {
    let reached = Kustomization::reached(&[&build.resources[..], &build.components].concat());
    let parts = reached.iter().flat_map(Kustomization::parts).flat_map(|it| open(&it));
    let parts = parts.filter_map(|it| Parsed::of(&it)).map(|it| it.json).collect_vec();
    reached.iter().map(|it| &it.json).chain(&parts).chain([&build.changes]).flat_map(fields).collect()
}

fn fields(json: &Json) -> Vec<Field> {
    let of_patch = match word(&json["op"]) {
        "test" => &json["path"],
        op if listed("copy move", op) => &json["from"],
        _ => &Json::Null,
    };
    let own = [
        of_patch,
        &json["source"]["fieldPath"],
        &json["fieldref"]["fieldpath"],
        &json["fieldref"]["fieldPath"],
    ];
    let inline = json["patch"].as_str().and_then(Parsed::of).map(|it| it.json);
    let inside = children(json).chain(&inline).flat_map(fields);
    own.into_iter().filter_map(Json::as_str).map(field).chain(inside).collect()
}

/// Of a JSON pointer, or of kustomize's `a.0.b.[name=c].[d.e/f]`.
fn field(path: &str) -> Field {
    let keys = regex::regex!(r"\[[^\]]*=[^\]]*\]|~1").replace_all(path, "/");
    let words = keys.split(['.', '/', '[', ']', '\\', '\'', '"']);
    words.filter(|it| it.contains(char::is_alphabetic)).map(str::to_owned).collect()
}
