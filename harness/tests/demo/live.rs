//! Live demos, in a real terminal and on a real cluster.

use std::fs;
use std::process::Command;

use crate::tmux::Tmux;

const SCENARIO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/harness/tests/demo/short.yaml");

/// The shell function that the `k` key offers, and the namespace in it.
struct Access {
    function: String,
    namespace: String,
}

impl Access {
    fn of(tmux: &Tmux) -> Self {
        tmux.send("k");
        let screen = tmux.wait_until("the kubeconfig", |screen| {
            screen.contains("The namespace of") && screen.contains("back to the story")
        });
        tmux.send("k");
        let function = &screen[screen.find("k() {").unwrap()..screen.find("k get pods").unwrap()];
        let words = shell_words::split(function).unwrap();
        let namespace = words[words.iter().position(|word| word == "-n").unwrap() + 1].clone();
        Self { function: function.to_owned(), namespace }
    }

    fn kubectl(&self, arguments: &str) -> String {
        let output =
            Command::new("sh").arg("-c").arg(format!("{}k {arguments}", self.function)).output().unwrap();
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn assert_removed(&self) {
        let phase =
            format!("get namespace {} --ignore-not-found -o jsonpath={{.status.phase}}", self.namespace);
        assert_ne!(self.kubectl(&phase), "Active");
    }
}

/// The cluster outlives the demo by a little, so that what the demo left in it can be seen.
fn demo(arguments: &[&str]) -> Tmux {
    let tmux = Tmux::demo(80, 24, &[&["--share"], arguments].concat());
    tmux.wait_for("A state that does not wait");
    tmux.send("Space");
    tmux
}

#[test]
#[ignore = "needs `tmux` on the PATH, and a cluster"]
fn on_a_cluster_the_display_is_held_while_the_cluster_goes_on() {
    let tmux = demo(&[SCENARIO, "--json", "class.json"]);
    tmux.wait_for("short::first");
    let first = Access::of(&tmux);
    tmux.wait_until("the last command's effect", |_| first.kubectl("get configmaps").contains("lasting"));
    assert!(!first.kubectl("get configmaps").contains("brief"));

    let asking = tmux.go_to("What do you predict?");
    assert!(asking.contains("brief  exists"), "{asking}");
    tmux.go_to("The pitfall is real");
    assert!(first.kubectl("get configmaps").contains("lasting"));

    tmux.send("Space");
    tmux.wait_for("short::second");
    tmux.send("Space");
    tmux.wait_for("sleep 5m");
    let second = Access::of(&tmux);
    assert_ne!(first.namespace, second.namespace);
    tmux.send("q");
    assert_eq!(tmux.end(), 0);
    first.assert_removed();
    second.assert_removed();
    let saved = fs::read_to_string(tmux.folder().join("class.json")).unwrap();
    assert!(saved.contains("short::first") && !saved.contains("short::second"), "{saved}");
}

#[test]
#[ignore = "needs `tmux` on the PATH, and a cluster"]
fn on_a_cluster_ctrl_c_and_a_closed_window_clean_up() {
    for way_out in [&["send-keys", "C-c"][..], &["kill-server"]] {
        let tmux = demo(&[&format!("{SCENARIO}::second")]);
        tmux.wait_for("1/1 short::second");
        tmux.send("Space");
        tmux.wait_for("sleep 5m");
        let access = Access::of(&tmux);
        tmux.run(way_out);
        assert_eq!(tmux.exit_code(), 130, "{way_out:?}");
        access.assert_removed();
    }
}

#[test]
#[ignore = "needs a cluster"]
fn on_a_cluster_a_live_demo_and_its_replay_tell_the_same_story() {
    let folder = tempfile::tempdir().unwrap();
    let told = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kubelore"));
        let output = command.current_dir(&folder).arg("demo").args(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let text = String::from_utf8(output.stdout).unwrap();
        let story =
            text.lines().filter(|line| !line.starts_with("A recording of") && !line.starts_with("  |"));
        story.collect::<Vec<_>>().join("\n")
    };
    let live = told(&[&format!("{SCENARIO}::first"), "--share", "--json", "class.json"]);
    assert!(live.contains("? Will it go?\n$ kubectl delete configmap brief"), "{live}");
    assert_eq!(told(&["--replay", "class.json"]), live);
}
