//! `kubelore check` as a hook of Git's.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::Folder;
use crate::check::DB;

/// The entry and the arguments of one of pre-commit's hooks.
fn line(id: &str) -> String {
    let hooks: Vec<Value> = serde_saphyr::from_str(include_str!("../../../.pre-commit-hooks.yaml")).unwrap();
    let hook = hooks.iter().find(|it| it["id"] == id).unwrap();
    format!("{} {}", hook["entry"].as_str().unwrap(), hook["args"][0])
}

impl Folder {
    fn write_program(&self, name: &str, text: &str) {
        self.write(name, text);
        fs::set_permissions(self.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
}

#[test]
fn the_hook_fails_on_a_finding_from_the_first_commit_on() {
    let hook = format!("git init -q; {}", line("kubelore-check"));
    assert_eq!(Folder::with(&[("k8s/db.yaml", DB)]).shell(&hook).code, 1);
    let sound = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}";
    assert_eq!(Folder::with(&[("k8s/a.yaml", sound)]).shell(&hook).code, 0);
}

#[test]
fn the_hook_from_source_builds_once_with_the_locked_versions() {
    let folder = Folder::with(&[("work/db.yaml", DB)]);
    folder.write_program("clone/ci/hook", include_str!("../../../ci/hook"));
    let cargo = format!(
        "#!/bin/sh\necho \"$* ${{GIT_INDEX_FILE:-}}\" >> ../calls; mkdir -p target/hook/bin; ln -s '{}' target/hook/bin/",
        env!("CARGO_BIN_EXE_kubelore")
    );
    folder.write_program("bin/cargo", &cargo);
    let hook = format!(
        "PATH=$PWD/bin:$PATH; cd work; git init -q; GIT_INDEX_FILE=a ../clone/{}",
        line("kubelore-check-from-source")
    );
    for _ in 0..2 {
        let ran = folder.shell(&hook);
        assert!(ran.code == 1 && ran.stdout.starts_with("db.yaml:6: warning"), "{ran:?}");
    }
    assert_eq!(folder.read("calls"), "install --quiet --locked --path . --root target/hook \n");
}

#[test]
fn a_remote_base_leaves_the_repository_of_the_commit_alone() {
    let folder = Folder::with(&[
        ("base/kustomization.yaml", "resources: [a.yaml]"),
        ("base/a.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"),
    ]);
    folder.write(
        "own/k8s/kustomization.yaml",
        format!("resources: ['file://{}?ref=main']\n", folder.path("base").display()),
    );
    let git = |script: &str| {
        let ran = folder.shell(&format!(
            "git() {{ command git -c user.name=a -c user.email=a@example.com \"$@\"; }}; {script}"
        ));
        assert_eq!(ran.code, 0, "{script}: {ran:#?}");
        ran.stdout
    };
    git("for it in base own; do git -C $it init -qb main; git -C $it add .; git -C $it commit -qm a; done");
    folder.write_program("own/.git/hooks/pre-commit", "#!/bin/sh\nexec kubelore check k8s --since HEAD");
    let config = folder.read("own/.git/config");
    git("git -C own worktree add -q ../linked");
    for place in ["own", "linked"] {
        git(&format!("cd {place}; echo 'namePrefix: b-' >> k8s/kustomization.yaml; git commit -qam b"));
        assert_eq!(git(&format!("git -C {place} ls-tree -r --name-only HEAD")), "k8s/kustomization.yaml\n");
        assert_eq!(folder.read("own/.git/config"), config);
    }
}
