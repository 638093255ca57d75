//! What is secret stays out of every output.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::support::{PATIENCE, Ran, finish, kubelore, run, text, until};

/// The start of each value in `leaks/`, and its base64.
const LEAKED: [&str; 2] = ["quince", "cXVpbmNl"];

fn files_with(parts: &[&str], dir: &Path) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(dir).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let has_one = |path: &PathBuf| {
        let bytes = std::fs::read(path).unwrap_or_default();
        parts.iter().any(|part| String::from_utf8_lossy(&bytes).contains(part))
    };
    files.map(walkdir::DirEntry::into_path).filter(has_one).collect()
}

/// Runs it with every kind of output, and finds no value in any.
#[track_caller]
fn tight(command: &mut Command) -> Ran {
    let dir = tempfile::tempdir().unwrap();
    for output in ["html", "junit", "markdown", "artifacts"] {
        command.arg(format!("--{output}")).arg(dir.path().join(output));
    }
    let ran = finish(command);
    std::fs::write(dir.path().join("terminal"), &ran.printed).unwrap();
    std::fs::write(dir.path().join("json"), ran.report.to_string()).unwrap();
    assert_eq!(files_with(&LEAKED, dir.path()), [""; 0].map(PathBuf::from), "{}", ran.printed);
    ran
}

#[test]
fn a_value_is_learned_wherever_it_shows() {
    let ran = tight(kubelore().args(["run", "leaks/streams.yaml"])).exited(1);
    for case in ["on-stderr", "in-the-background", "for-a-moment", "from-a-file", "in-another-case"] {
        let steps = ran.case(case)["steps"].to_string();
        assert!(steps.contains("told [hidden], which is true"), "{case}: {steps}");
    }
}

#[test]
fn a_failure_is_printed_without_the_values_of_secrets_that_are_yet_to_be_made() {
    let ran = tight(kubelore().args(["run", "leaks/early.yaml", "--jobs=1"])).exited(1);
    ran.assert_printed(&["told [hidden]", "the motto [hidden] is too short for busybox"]);
}

#[test]
fn a_secret_in_another_namespace_is_hidden_on_an_existing_cluster_too() {
    let dir = tempfile::tempdir().unwrap();
    let mut command = kubelore();
    command.env("PROGRAM", env!("CARGO_BIN_EXE_kubelore")).env("OUT", dir.path());
    tight(command.args(["run", "leaks/vault.yaml"])).exited(0);
    assert_eq!(files_with(&LEAKED, dir.path()), [""; 0].map(PathBuf::from));
    assert_eq!(files_with(&["told [hidden]"], dir.path()).len(), 3);
}

#[test]
fn plain_settings_and_the_way_to_run_a_case_again_are_shown() {
    let ran = tight(kubelore().args(["run", "leaks/plain.yaml"])).exited(1);
    ran.assert_printed(&["kubelore run leaks/plain.yaml::postgres", "/kubelore-postgres-"]);
    let stdout = ran.case("postgres")["steps"][1]["command"]["stdout"].to_string();
    assert!(stdout.contains("shop is down"), "{stdout}");
}

#[test]
fn the_line_of_a_mistake_has_no_secret_value() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("mistakes.yaml");
    std::fs::write(&path, include_str!("scenarios/leaks/mistakes.txt")).unwrap();
    let said = kubelore().arg("lint").arg(path).output().unwrap().stderr;
    let said = String::from_utf8_lossy(&said);
    assert!(said.contains("{pin: ********, bad-name: 1}") && !said.contains("quince"), "{said}");
}

#[test]
fn a_command_with_skip_log_output_shows_nothing_that_it_prints() {
    let ran = tight(kubelore().args(["run", "leaks/kuttl.yaml"])).exited(1);
    assert_eq!(ran.case("quiet")["reason"], "the script exited with 3: [hidden]");
}

#[test]
fn runs_that_share_a_before_all_share_their_secrets_and_leave_none_behind() {
    let dir = tempfile::tempdir().unwrap();
    let state = match std::env::var_os("KUBELORE_HOME") {
        Some(home) => Path::new(&home).join("state"),
        None => dirs::state_dir().or_else(dirs::data_local_dir).unwrap().join("kubelore"),
    };
    // It is in no Secret, so only the first run can know it.
    let value = format!("quince-{}", std::process::id());
    let sharing = |case: &str| {
        let mut command = kubelore();
        command.args(["run", &format!("leaks/shared.yaml::{case}")]).env("DIR", dir.path());
        command.env("NEXTEST_RUN_ID", "one");
        command
    };
    let mut first =
        sharing("logs-in").env("VALUE", &value).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let is_logged = || {
        files_with(&["told [hidden]", &format!("told {value}")], &state).iter().any(|it| it.ends_with("logs"))
    };
    until(PATIENCE, || is_logged() || first.try_wait().unwrap().is_some());
    let second = std::panic::catch_unwind(|| tight(sharing("fails").env("VALUE", "other-value")));
    let noted = files_with(&[&value], &state);
    first.kill().unwrap();
    first.wait().unwrap();
    second.unwrap().exited(1).assert_printed(&["told [hidden]"]);
    assert!(!noted.is_empty());

    run(&["leaks/streams.yaml::on-stderr"]).exited(0);
    assert_eq!(files_with(&[&value], &state), [""; 0].map(PathBuf::from));
    tight(sharing("fails").env("VALUE", &value)).exited(1);
    assert_eq!(files_with(&[&value], &state), [""; 0].map(PathBuf::from));
}

#[test]
fn no_secret_reaches_a_report_or_an_artifact() {
    let dir = tempfile::tempdir().unwrap();
    let mut command = kubelore();
    command.env("PHRASE", "it's \"marmalade-3\"\nand marmalade-4");
    command
        .args(["run", "secret.yaml", "--set=later=marmalade-5", "--set=pin=73519046", "--artifacts"])
        .arg(dir.path());
    for format in ["html", "junit", "markdown"] {
        command.arg(format!("--{format}")).arg(dir.path().join(format));
    }
    let ran = finish(&mut command).exited(1);
    assert_eq!(ran.case("careless")["reason"], r#"secret.data.password was "[hidden]""#);

    assert_eq!(ran.case("declared")["assertions"], 2, "{}", ran.printed);
    assert!(ran.case("too-early")["failure"]["again"].as_str().unwrap().contains("later=[hidden]"));

    let files = walkdir::WalkDir::new(&dir).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let mut texts: Vec<_> =
        files.map(|file| (file.file_name().display().to_string(), text(file.path()))).collect();
    for (name, part) in
        [("reader.reader.log", "told [hidden]"), ("events.txt", "Pod/reader"), ("worker.log", "kubelet")]
    {
        assert!(
            texts.iter().any(|(file, text)| file == name && text.contains(part)),
            "no `{part}` in {name}"
        );
    }
    texts.extend([("the terminal".into(), ran.printed), ("json".into(), ran.report.to_string())]);
    for (name, text) in texts {
        // The passwords, their base64, and the start of every signed token.
        for secret in ["marmalade", "bWFybWFsYWRl", "eyJhbGci", "73519046"] {
            assert!(!text.contains(secret), "{secret} is in {name}");
        }
    }
}

#[test]
fn a_variable_that_the_environment_lacks_is_named() {
    let output = kubelore().args(["run", "secret.yaml"]).env("PHRASE", "").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("PHRASE"));
}
