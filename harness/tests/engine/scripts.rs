//! Scripts with the real kubectl. Each way to hide a failure is tried beside the source, in several shells.

use crate::support::run;

#[test]
fn a_script_passes_only_if_what_it_claims_is_true() {
    let ran = run(&["scripts.yaml"]).exited(1);
    for (name, outcome, reason) in [
        ("sound", "passed", ""),
        ("pipe", "failed", "`kubectl` in line 1 exited with 1"),
        ("negation", "failed", "the command after the `!` in line 1 succeeded"),
        ("usage-error", "failed", "never got to its job: error: unknown flag: --typo"),
        ("shebang", "failed", "exited with 3"),
        ("no-interpreter", "error", "cannot run the script with /no/such/shell"),
        ("shell-in-a-command", "failed", "`false` in line 1"),
        ("shell-with-input", "failed", "`false` in line 2"),
        ("mistake-in-a-file", "error", "a shell passed over a mistake"),
        ("output-of-a-failure", "error", "doubt"),
        ("remark-is-no-error-text", "failed", "in other words"),
        ("signal", "error", "was killed by a signal"),
        ("trace-is-no-error-text", "failed", "in other words"),
        ("missing-program", "error", "never got to its job"),
        ("no-answer", "error", "never got to its job"),
        ("awaited-code", "passed", ""),
        ("some-are-there", "failed", "found some of its objects"),
        ("job-left-running", "failed", "the job of line 1 exited with 1"),
        ("forbidden-is-not-gone", "error", "does not say that its object has gone"),
        ("container", "failed", "`test` in line 1 of the container's text exited with 1"),
        ("container-without-input", "error", "add `-i`"),
        ("lost-code", "error", "add `--restart=Never`"),
    ] {
        let case = ran.case(name);
        let told = case["reason"].as_str().unwrap_or_default();
        assert!(case["outcome"] == outcome && told.contains(reason), "{name}: {}", ran.printed);
    }
}
