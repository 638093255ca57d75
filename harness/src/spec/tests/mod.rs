mod cases;
mod doubts;
mod generated;
mod limits;
mod mistakes;
mod saved;
mod versions;

use std::path::Path;

use super::load::{FileInfo, load};
use super::{Case, Folder, Scenario};
use crate::model::Problem;

const CASE: &str = "cases: [{name: one, steps: [expect: true]}]";

/// Paths lead to the built-in manifests.
fn read(bytes: impl AsRef<[u8]>) -> Result<Scenario, Vec<Problem>> {
    let [name, target, file] = ["a", "a.yaml", "a.yaml"].map(str::to_owned);
    load(FileInfo { name, target, file, folder: Folder::BuiltIn("image-drift") }, bytes.as_ref())
}

/// A scenario with these keys.
fn with_keys(keys: &str) -> String {
    format!("format: 2\ntitle: A\n{keys}\n")
}

/// A scenario with two watches and one case, which has a claim after these steps.
fn with_steps(steps: &str) -> String {
    let steps = steps.replace('\n', "\n    ");
    with_keys(&format!(
        "watch: {{pods: pods, web: deployment/web}}\ncases:\n- name: one\n  steps:\n    {steps}\n    - expect: ns != ''"
    ))
}

pub fn scenario(text: &str) -> Scenario {
    read(text).unwrap_or_else(|problems| panic!("{text}\n{problems:#?}"))
}

fn first_case(text: &str) -> Case {
    scenario(text).cases.remove(0)
}

/// Compares a committed file with what it is generated from, or with `KUBELORE_REWRITE` set, rewrites it.
pub fn assert_generated(path: &str, expected: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("KUBELORE_REWRITE").is_some() {
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(&file, expected).unwrap();
    }
    let is_current = std::fs::read_to_string(file).is_ok_and(|found| found == expected);
    assert!(is_current, "{path} is out of date; run `KUBELORE_REWRITE=1 cargo test --lib generated`");
}
