//! The user's values that kustomize may quote when it refuses a kustomization.

use std::path::PathBuf;

use serde_json::Value as Json;

use super::file::Kustomization;
use crate::check::input::Literals;
use crate::check::input::complaint::Given;
use crate::check::input::files::open;
use crate::object::{entries, items, listed, word};

/// The values in `changes`, and in each file that the `resources` lead to.
pub fn given(resources: &[PathBuf], changes: &Json) -> Given {
    let mut given = Given::default();
    let reached =
        Kustomization::reached(resources).into_iter().flat_map(|it| [it.uses(), vec![it.file]].concat());
    let files = reached.chain(resources.iter().cloned()).filter(|it| it.is_file());
    for text in files.flat_map(|it| open(&it)).chain([changes.to_string()]) {
        given.learn_file(&text, learn_values);
    }
    given
}

/// Not names, kinds and paths, by which kustomize says where the cause is.
fn learn_values(values: &mut Literals, json: &Json) {
    const HOLDERS: &str =
        "annotations args binaryData command commonAnnotations data literals stringData value valuesInline";
    items(json).iter().for_each(|it| learn_values(values, it));
    for (key, inside) in entries(json) {
        if listed(HOLDERS, key) {
            values.learn_all(inside);
        } else if key == "files" || key == "envs" {
            // What follows `KEY=` should be a path, and may be the value itself.
            let paths = items(inside).iter().filter_map(|it| word(it).split_once('='));
            paths.for_each(|(_, path)| values.learn(path));
            items(inside).iter().filter(|it| it.is_object()).for_each(|it| values.learn_all(it));
        } else {
            learn_values(values, inside);
        }
    }
    // A patch may be written in the kustomization, as text.
    if let Some(patch) =
        json.as_str().filter(|it| it.contains(':')).and_then(|it| serde_saphyr::from_str::<Json>(it).ok())
        && !patch.is_string()
    {
        learn_values(values, &patch);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_is_taken_for_a_path_or_a_key_is_hidden() {
        let dir = tempfile::tempdir().unwrap();
        std::fs::write(
            dir.path().join("kustomization.yaml"),
            "secretGenerator: [{name: a, files: [pin=c4n-x]}]",
        )
        .unwrap();
        let said = "file sources: [pin=c4n-x]: lstat /app/c4n-x; a illegally repeats the key `c4n/Ab+c`";
        assert_eq!(
            given(&[dir.path().into()], &Json::Null).clear(said, &Literals::default()).trim(),
            "file sources: [pin=[hidden]]: lstat /app/[hidden]; a illegally repeats the key `[hidden]`"
        );
    }
}
