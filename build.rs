//! Rebuilds the program when a built-in scenario, manifest or recording changes, which `include_dir!` cannot see.

fn main() {
    println!("cargo::rerun-if-changed=scenarios");
    println!("cargo::rerun-if-changed=manifests");
    println!("cargo::rerun-if-changed=recordings");
}
