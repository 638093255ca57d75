//! A claim gets a disk that behaves as one in a cloud does.

use crate::support::run;

#[test]
fn each_claim_gets_a_disk_or_else_pins_its_pod_and_says_so() {
    let ran = run(&["storage.yaml"]).exited(0);
    let warnings = |case: &str| ran.case(case)["warnings"].to_string();
    assert!(warnings("shared-folder").contains("the claim data has a folder on worker"), "{}", ran.printed);
    ran.assert_printed(&["shared-folder: the claim data has a folder"]);
    assert!(["moves", "several"].iter().all(|case| !warnings(case).contains("folder")), "{}", ran.printed);
}
