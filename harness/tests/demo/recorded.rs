//! The recordings that come with the program.

use std::process::Command;

use crate::tmux::Tmux;

#[test]
fn every_scenario_plays_with_no_program_and_no_home() {
    let kubelore = |arguments: &[&str]| {
        let output =
            Command::new(env!("CARGO_BIN_EXE_kubelore")).env_clear().args(arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let listed = kubelore(&["list"]);
    let names: Vec<_> = listed.lines().filter_map(|line| line.split(' ').next()).collect();
    let told = kubelore(&[&["demo", "--recorded"], &names[..]].concat());
    assert!(names.len() >= 70);
    assert_eq!(told.matches("A recording of a real run on").count(), names.len());
    assert!(told.contains("downtime: ") && !told.contains('✗'));
}

#[test]
#[ignore = "needs `tmux` on the PATH"]
fn at_80x24_a_manifest_shows_what_matters_and_can_be_copied_and_objects_are_whole() {
    let tmux = Tmux::demo(80, 24, &["--recorded", "rwo-rolling-update::update-deadlocks"]);
    assert!(tmux.wait_for("q quit").contains("recording kind"));
    let manifest = tmux.go_to("rolling.yaml");
    assert!(manifest.lines().any(|line| line.starts_with('▌') && line.contains("claimName")), "{manifest}");
    assert!(!manifest.contains("↓ more"), "{manifest}");

    tmux.run(&["set-option", "-g", "set-clipboard", "on"]);
    tmux.send("c");
    let said = tmux.wait_for("Sent to the clipboard");
    let path = said.split_whitespace().find(|word| word.ends_with(".sh")).unwrap();
    let saved = std::fs::read_to_string(path).unwrap();
    std::fs::remove_file(path).unwrap();
    assert!(saved.starts_with("kubectl apply -f - <<'EOF'\n") && saved.ends_with("\nEOF\n"), "{saved}");
    assert!(saved.lines().count() > 24);
    assert_eq!(tmux.run(&["show-buffer"]).trim_end(), saved.trim_end());

    tmux.press("Space");
    tmux.go_to("What do you predict?");
    tmux.send("o");
    tmux.wait_for("esc: back to the story");
    tmux.wait_for("kind: Deployment");
    tmux.send("Space Space");
    tmux.wait_for("claimName: data");
}
