//! `ci/release` packs the program, and `ci/action` installs and runs it as on a runner of GitHub's.

use std::fs;
use std::process::Command;

use crate::{Folder, Ran, SCENARIO};

impl Folder {
    fn script(&self, line: &str, variables: &[(&str, &str)]) -> Ran {
        let installed = fs::read_to_string(self.path("path")).unwrap_or_default();
        let mut command = Command::new("bash");
        command.args(["-c", &format!("\"$0\"/{line}"), env!("CARGO_MANIFEST_DIR")]);
        command.env("PATH", format!("{}:{}", installed.trim(), std::env::var("PATH").unwrap()));
        for (name, file) in [("PATH", "path"), ("OUTPUT", "output"), ("STEP_SUMMARY", "summary")] {
            command.env(format!("GITHUB_{name}"), self.path(file));
        }
        self.finish(command.env("RUNNER_TEMP", self.path("")).envs(variables.iter().copied()))
    }

    /// Returns the archive.
    fn publish(&self, program: &str) -> String {
        let ran = self.script(
            "ci/release",
            &[("KUBELORE", program), ("CARGO_TARGET_DIR", self.0.path().to_str().unwrap())],
        );
        assert_eq!(ran.code, 0, "{ran:?}");
        std::os::unix::fs::symlink("archives", self.path(concat!("v", env!("CARGO_PKG_VERSION")))).unwrap();
        ran.stdout.trim().to_owned()
    }

    fn install(&self, version: &str) -> Ran {
        let releases = format!("file://{}", self.0.path().display());
        self.script("ci/action install", &[("INPUT_RELEASES", &releases), ("INPUT_VERSION", version)])
    }
}

#[test]
fn an_archive_has_the_notices_of_what_is_linked() {
    let folder = Folder::with(&[]);
    let archive = folder.publish("/bin/true");
    assert_eq!(folder.shell(&format!("tar --extract --file '{archive}'")).code, 0);
    assert_eq!(folder.read("LICENSE"), include_str!("../../../LICENSE"));
    let notices = folder.read("THIRD-PARTY-NOTICES");
    let of = |name: &str| notices.split("\n======== ").find(|it| it.starts_with(&format!("{name} v")));
    for (name, words) in [
        ("tokio", "Tokio Contributors"),
        ("option-ext", "Mozilla Public License Version 2.0"),
        ("libmimalloc-sys", "Microsoft Corporation"),
        ("kube", "TERMS AND CONDITIONS"),
        ("cel", "Permission is hereby granted"),
    ] {
        assert!(of(name).unwrap().contains(words), "{name}");
    }
    for name in ["kubelore", "insta", "serde_derive", "cc", "windows-sys"] {
        assert_eq!(of(name), None);
    }
}

#[test]
fn a_crate_with_no_licence_text_is_named() {
    let folder = Folder::with(&[
        ("Cargo.toml", "package.name = 'app'\ndependencies.bare.path = 'bare'"),
        ("src/lib.rs", ""),
        ("bare/Cargo.toml", "package = {name = 'bare', version = '1.0.0', license = 'Zlib'}"),
        ("bare/src/lib.rs", ""),
    ]);
    assert_eq!(folder.shell("cargo generate-lockfile --offline").code, 0);
    let ran = folder.script("ci/notices x86_64-unknown-linux-gnu", &[]);
    assert!(ran.code == 1 && ran.stderr.contains("bare v1.0.0 has no licence file"), "{ran:?}");
}

#[test]
fn a_release_that_is_absent_or_changed_is_not_installed() {
    let folder = Folder::with(&[]);
    let archive = folder.publish("/bin/true");
    fs::write(&archive, [fs::read(&archive).unwrap(), vec![0]].concat()).unwrap();
    for (version, code, words) in
        [("", 3, "does not have its checksum"), ("v9.9.9", 3, "cannot download"), ("../x", 2, "version:")]
    {
        let ran = folder.install(version);
        assert!(ran.code == code && ran.stderr.contains(words), "{ran:?}");
        assert!(!folder.path("path").exists());
    }
}

#[test]
fn on_a_cluster_the_action_ends_as_its_cases_do_and_writes_the_summary() {
    let folder = Folder::with(&[
        ("my $(specs)/a.yaml", SCENARIO),
        ("-red.yaml", &SCENARIO.replace("ns != ''", "ns == 'other'")),
        ("old.yaml", &format!("versions: <1.20\n{SCENARIO}")),
        ("broken.yaml", "format: 2"),
    ]);
    folder.publish(env!("CARGO_BIN_EXE_kubelore"));
    assert_eq!(folder.install("").code, 0);
    for (scenarios, k8s, shard, code, words) in [
        ("my $(specs)\n", "", "", 0, "2 passed"),
        ("my $(specs)", "", "1/2", 0, "1 passed"),
        ("my $(specs)\r\n\r\n  -red.yaml", "", "", 1, "-red::one"),
        ("old.yaml", "1.30, 1.32", "", 0, "1.32"),
        ("broken.yaml", "", "", 2, "exited with 2 before it had a report"),
    ] {
        folder.write("summary", "earlier\n");
        let inputs = [("INPUT_SCENARIOS", scenarios), ("INPUT_K8S", k8s), ("INPUT_SHARD", shard)];
        let (ran, summary) = (folder.script("ci/action run", &inputs), folder.read("summary"));
        assert_eq!(ran.code, code, "{ran:?}");
        assert!(summary.starts_with("earlier\n") && summary.contains(words), "{scenarios}: {summary}");
    }
    let output = folder.read("output");
    let reports = output.lines().next().unwrap().strip_prefix("reports=").unwrap();
    assert!(folder.read(&format!("{reports}/report.xml")).contains("<testcase"));
}

#[test]
fn the_action_checks_manifests_and_leaves_sarif() {
    let folder = Folder::with(&[("my k8s/db.yaml", crate::check::DB)]);
    // To compress the program itself takes seconds, and the test above does that.
    folder.write("program", format!("#!/bin/sh\nexec '{}' \"$@\"", env!("CARGO_BIN_EXE_kubelore")));
    folder.publish(folder.path("program").to_str().unwrap());
    assert_eq!(folder.install("").code, 0);
    for (flags, code) in [("", 1), ("--notes\r\n--fail-on=error\n", 0)] {
        let inputs = [("INPUT_CHECK", "my k8s\n"), ("INPUT_CHECK_FLAGS", flags), ("INPUT_K8S", "1.33, 1.34")];
        let ran = folder.script("ci/action check", &inputs);
        assert_eq!(ran.code, code, "{ran:?}");
    }
    assert!(folder.read("summary").contains("`my k8s/db.yaml:6`"));
    let output = folder.read("output");
    let findings = output.lines().next().unwrap().strip_prefix("findings=").unwrap();
    assert!(folder.read(&format!("{findings}/findings.sarif")).contains("rwo-rolling-update/surge"));

    folder.write("kubelore.toml", "skip = ['rwo-rolling-update']");
    let commit = "git init -q; git add my*; git -c user.name=a -c user.email=a@example.com commit -qm a";
    assert_eq!(folder.shell(&format!("{commit}; git update-ref refs/remotes/origin/main HEAD")).code, 0);
    folder.write("my k8s/db.yaml", crate::check::DB.replace("app: db", "app: other"));
    assert_eq!(folder.script("ci/action check", &[("GITHUB_BASE_REF", "")]).code, 0);
    let ran = folder.script("ci/action check", &[("GITHUB_BASE_REF", "main")]);
    assert!(ran.code == 1 && ran.stdout.starts_with("::error file=my k8s/db.yaml,line="), "{ran:?}");
}

#[test]
fn a_finding_does_not_keep_the_action_from_its_scenarios() {
    let action: serde_json::Value = serde_saphyr::from_str(include_str!("../../../action.yml")).unwrap();
    let run = action["runs"]["steps"].as_array().unwrap().iter().find(|it| it["id"] == "run").unwrap();
    // Without a function of the job's status, GitHub adds `success()`.
    assert!(run["if"].as_str().unwrap().contains("!cancelled()"), "{run}");
}
