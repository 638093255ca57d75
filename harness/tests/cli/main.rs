//! The commands for authors, and the examples in the manual. A test that needs a cluster has `on_a_cluster` in its path.

mod action;
mod browse;
mod check;
mod complaints;
mod hook;
mod kuttl;
mod lines;
mod lint;
mod manual;
mod mend;
mod new;
mod on_a_cluster;
mod outputs;
mod own_rules;
mod parts;
mod practice;
mod prove;
mod repository;
mod search;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

const SCENARIO: &str = "format: 2\ntitle: Mine\ncases:\n  - {name: one, steps: [expect: ns != '']}\n  - {name: two, steps: [expect: ns != '']}\n";

/// A folder in which commands run.
struct Folder(TempDir);

#[derive(Debug)]
struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn kubelore(&self, line: &str) -> Ran {
        self.finish(Command::new(env!("CARGO_BIN_EXE_kubelore")).args(shell_words::split(line).unwrap()))
    }

    fn finish(&self, command: &mut Command) -> Ran {
        command.current_dir(&self.0);
        // What `cargo test` was told about its own reports and cases is not meant for these runs.
        for name in [
            "JSON", "JUNIT", "MARKDOWN", "HTML", "BASELINE", "SET", "REPEAT", "SHARD", "TAG", "SKIP_TAG",
            "ROLE",
        ] {
            command.env_remove(format!("KUBELORE_{name}"));
        }
        let output = command.env_remove("CLICOLOR_FORCE").env("KUBELORE_SHARE", "1").output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { code: output.status.code().unwrap(), stdout, stderr }
    }

    /// The output of a command that must succeed.
    #[track_caller]
    fn ok(&self, line: &str) -> String {
        let Ran { code, stdout, stderr } = self.kubelore(line);
        assert_eq!(code, 0, "kubelore {line}\n{stdout}{stderr}");
        stdout
    }

    #[track_caller]
    fn assert_refused(&self, line: &str, words: &str) {
        let ran = self.kubelore(line);
        assert!(ran.code == 2 && ran.stdout.is_empty() && ran.stderr.contains(words), "{line}: {ran:#?}");
    }
}
