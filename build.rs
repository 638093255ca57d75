//! Rebuilds the program when a built-in scenario or manifest changes, which `include_dir!` cannot see.

fn main() {
    println!("cargo::rerun-if-changed=scenarios");
    println!("cargo::rerun-if-changed=manifests");
}
