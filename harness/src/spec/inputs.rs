//! The files that a case depends on. `--watch` follows them, and runs share a `before-all` only while its own are the same.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::{Case, Command, Folder, Program, Stdin, is_passed_over, script};
use crate::expr::Scope;

/// Programs that read no file of the user's but those that they are given.
const PLAIN: &str = ": [ [[ awk base64 break cat cmp continue curl cut date diff echo exit export false grep head helm jq \
    kill kubectl local printf read return sed seq set sha256sum sleep sort tail tee test tr trap true uniq wait wc wget yq";
/// Files at the top of a project that is in no repository.
const TOPS: [&str; 7] =
    ["go.mod", "Cargo.toml", "pyproject.toml", "setup.py", "package.json", "pom.xml", "build.gradle"];

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Inputs {
    /// Files and folders that a scenario names.
    pub named: BTreeSet<PathBuf>,
    /// Folders from which a program may load anything. Of a folder that Git ignores, only the programs at its top count.
    pub projects: BTreeSet<PathBuf>,
}

/// Each file, with its size and the time of its last change.
pub type Stamps = BTreeMap<PathBuf, (u64, i64, i64)>;

impl Case {
    /// Those of its `before-all`s too. Only what exists is named.
    pub fn inputs(&self) -> Inputs {
        let mut inputs = Inputs::default();
        inputs.named.extend(self.files.iter().map(|file| file.path()));
        let mut scope: Scope = self.constants();
        let hidden = self.vars.iter().filter(|(name, _)| !self.is_told(name));
        hidden.for_each(|(name, value)| scope.bind(name, value.into()));
        for step in self.all_steps() {
            let Folder::Disk(folder) = step.place.folder() else { continue };
            inputs.named.extend(step.action.manifests().iter().map(|it| it.place.file.path()));
            inputs.named.insert(step.place.file.path());
            if let Some(command) = step.action.command() {
                inputs.add_command(command, &scope, folder, self.place.folder());
            }
        }
        inputs.named.retain(|path| path.is_absolute() && path.exists());
        self.preparations.iter().for_each(|it| inputs.add(&it.inputs()));
        inputs
    }
}

impl Inputs {
    pub fn add(&mut self, other: &Self) {
        self.named.extend(other.named.iter().cloned());
        self.projects.extend(other.projects.iter().cloned());
    }

    /// It runs in `folder`, for a scenario in `own`.
    fn add_command(&mut self, command: &Command, scope: &Scope, folder: &Path, own: &Folder) {
        let Ok(folder) = folder.canonicalize() else { return };
        let lines: Vec<Vec<String>> = lines(command, scope);
        let is_plain = |name: &str| PLAIN.split(' ').any(|plain| plain == name);
        // Any of their words may be the program, as after `env`, `timeout` or a wrapper of the user's.
        let own_lines = lines.iter().filter(|it| it.first().is_some_and(|name| !is_plain(name)));
        let programs: Vec<&str> = own_lines
            .flatten()
            .flat_map(|word| word.split([' ', '\n', ';']).chain([&**word]))
            .filter(|it| !is_plain(it))
            .collect();
        let file = if let Some(Stdin::File { path, .. }) = &command.stdin { Some(path) } else { None };
        let texts = command.env.iter().map(|(_, value)| value).chain(file);
        let texts: Vec<String> = texts.filter_map(|text| text.value.render(scope).ok()).collect();
        let words = lines.iter().flatten().chain(&texts).flat_map(|word| word.split(['=', ',', ';', '<']));
        // Whatever a script does in `/tmp` or `/` is no input.
        let is_near =
            |path: &Path| path.is_relative() || matches!(own, Folder::Disk(own) if path.starts_with(own));
        let paths = words.map(Path::new).filter(|path| *path != "" && is_near(path));
        let paths: Vec<PathBuf> = paths.filter_map(|path| folder.join(path).canonicalize().ok()).collect();

        // An overlay names its bases itself.
        let is_overlay = |path: &PathBuf| {
            ["yaml", "yml"].iter().any(|it| path.join(format!("kustomization.{it}")).exists())
        };
        if !programs.is_empty() || paths.iter().any(is_overlay) {
            self.projects.insert(project(&folder, &folder));
            self.projects.extend(paths.iter().map(|path| project(path, &folder)));
        }
        self.named.extend(
            programs.iter().filter_map(|it| which::which_in(it, std::env::var_os("PATH"), &folder).ok()),
        );
        self.named.extend(paths.iter().flat_map(|path| started_by(path, &folder)));
        self.named.extend(paths.into_iter().filter(|path| !is_shared(path)));
    }

    /// Inside a folder, the paths `apart` do not count.
    pub fn stamps(&self, apart: &BTreeSet<PathBuf>) -> Stamps {
        let roots =
            self.named.iter().map(|path| (path, false)).chain(self.projects.iter().map(|path| (path, true)));
        let entries = roots.flat_map(|(root, is_project)| {
            let skipped: BTreeSet<PathBuf> = apart.clone();
            let walk = WalkBuilder::new(root)
                .standard_filters(is_project)
                .hidden(is_shared(root))
                .require_git(false)
                .follow_links(true)
                .max_depth((is_project && is_shared(root)).then_some(1))
                .filter_entry(move |entry| !is_by_product(entry.path()) && !skipped.contains(entry.path()))
                .build();
            // Settings such as `.env` are often both hidden and ignored, so each folder's own files all count.
            let is_whole = !is_shared(root);
            walk.flatten().flat_map(move |entry| {
                let beside = entry.path().read_dir().into_iter().flatten().flatten().map(|it| it.path());
                let beside =
                    beside.filter(move |path| is_whole && !is_by_product(path) && !apart.contains(path));
                let built = move |path: PathBuf| {
                    let inside = path.read_dir().into_iter().flatten().flatten().map(|it| it.path());
                    inside.filter(move |it| is_program(it) && !apart.contains(it)).chain([path])
                };
                beside.flat_map(built).chain([entry.into_path()])
            })
        });
        let stamp = |path: PathBuf| {
            let about = path.metadata().ok().filter(|about| about.is_file())?;
            // Unlike the time of modification, no tool can carry this one over from an older file.
            Some((path, (about.len(), about.ctime(), about.ctime_nsec())))
        };
        entries.filter_map(stamp).collect()
    }
}

/// The words of each program that it runs. A word that is not known yet is empty.
fn lines(command: &Command, scope: &Scope) -> Vec<Vec<String>> {
    let words: Vec<String> = command.args.iter().map(|word| word.render(scope).unwrap_or_default()).collect();
    let of_script = |text: &str| {
        let commands = script::commands(text).filter(|_| script::is_for_a_shell(text));
        // The second line has the files that it redirects from.
        let all =
            ["cat".to_owned()].into_iter().chain(text.split_whitespace().map(script::unquoted)).collect();
        let interpreter = || vec![script::interpreter(text).into_iter().map(str::to_owned).collect()];
        [commands.unwrap_or_else(interpreter), vec![all]].concat()
    };
    match (&command.program, script::shell_source(&words)) {
        (Program::Kubectl, _) => vec![[vec!["kubectl".to_owned()], words].concat()],
        (Program::Script(text) | Program::Plain(text), _) => of_script(text),
        (Program::Named, Some(script::Source::Argument(index))) => {
            [of_script(&words[index]), vec![[&["cat".to_owned()], &words[index + 1..]].concat()]].concat()
        }
        (Program::Named, _) => vec![words],
    }
}

fn is_program(path: &Path) -> bool {
    path.metadata().is_ok_and(|about| about.is_file() && about.mode() & 0o111 != 0) && !is_by_product(path)
}

/// The programs that a script names by a path from `folder`, or from its own, however deep in an ignored folder they are.
fn started_by(script: &Path, folder: &Path) -> Vec<PathBuf> {
    const LARGEST_SCRIPT: u64 = 1 << 18;
    let is_small: bool = script.metadata().is_ok_and(|about| about.is_file() && about.len() < LARGEST_SCRIPT);
    let text: String = is_small.then(|| std::fs::read_to_string(script).ok()).flatten().unwrap_or_default();
    let words = text.split(|c: char| !c.is_alphanumeric() && !"/._-".contains(c));
    // The first part may be a variable that holds the folder.
    let words = words.filter_map(|word| Some([word, word.split_once('/')?.1])).flatten();
    let paths = words.filter(|word| text.starts_with("#!") && !word.starts_with('/'));
    let paths = paths.flat_map(|word| [folder.join(word), script.with_file_name(word)]);
    paths.filter(|path| is_program(path)).filter_map(|path| path.canonicalize().ok()).collect()
}

/// The repository of a path that a program in `folder` is given; or else its package, or the folder that holds both.
fn project(path: &Path, folder: &Path) -> PathBuf {
    let above = || path.ancestors().take_while(|it| !is_shared(it));
    let top = (above().find(|it| it.join(".git").exists()))
        .or_else(|| above().find(|it| TOPS.iter().any(|top| it.join(top).exists())))
        .or_else(|| above().find(|it| folder.starts_with(it)))
        .or_else(|| above().find(|it| it.is_dir()));
    top.unwrap_or(folder).to_owned()
}

/// A folder that holds much else than one project.
fn is_shared(path: &Path) -> bool {
    let shared = [dirs::home_dir(), Some(std::env::temp_dir()), Some("/tmp".into())];
    shared.into_iter().flatten().filter_map(|it| it.canonicalize().ok()).any(|it| it.starts_with(path))
}

/// What editors, package managers and running programs leave beside the sources.
fn is_by_product(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    (is_passed_over(path) && path.is_dir() && name != ".config")
        || ["__pycache__", "node_modules", "nohup.out", ".DS_Store", ".coverage"].contains(&&*name)
        || ["~", ".log", ".swp", ".swo", ".swx", ".pyc", ".pid"].iter().any(|end| name.ends_with(end))
        || name.starts_with(".#")
        || path.join("pyvenv.cfg").exists()
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use itertools::Itertools;

    /// The files that a step in `tests/a.yaml` depends on, among these.
    fn followed(step: &str, files: &str) -> String {
        let dir = tempfile::tempdir().unwrap();
        let root = dir.path().canonicalize().unwrap();
        let scenario =
            format!("format: 2\ntitle: A\ncases: [{{name: a, steps: [{{{step}}}, expect: ns != '']}}]");
        for name in files.split(' ').chain(["tests/a.yaml"]) {
            std::fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
            let text: &str = match name {
                ".gitignore" => "built",
                "run" => "#!/bin/sh\nexec \"$HERE/built/debug/a.exe\"",
                _ => &scenario,
            };
            std::fs::write(root.join(name), text).unwrap();
            if name.split('.').next_back() == Some("exe") {
                std::fs::set_permissions(root.join(name), PermissionsExt::from_mode(0o700)).unwrap();
            }
        }
        let scenario = crate::spec::disk::file(&root.join("tests/a.yaml")).unwrap();
        let stamps = scenario.cases[0].inputs().stamps(&Default::default());
        let own = stamps.keys().filter_map(|path| path.strip_prefix(&root).ok()?.to_str());
        own.filter(|name| *name != "tests/a.yaml").join(" ")
    }

    #[test]
    fn a_program_on_the_path_is_followed_behind_any_wrapper() {
        let dir = tempfile::tempdir().unwrap();
        let file = dir.path().join("a.yaml");
        for step in ["command: env A=b ls", "script: exec stdbuf -oL ls", "script: sh -c 'ls -l'"] {
            let text =
                format!("format: 2\ntitle: A\ncases: [{{name: a, steps: [{{{step}}}, expect: ns != '']}}]");
            std::fs::write(&file, text).unwrap();
            let named = crate::spec::disk::file(&file).unwrap().cases[0].inputs().named;
            assert!(named.contains(&which::which("ls").unwrap()), "{step}: {named:?}");
        }
    }

    #[test]
    fn a_program_depends_on_its_project() {
        for (step, files, wanted) in [
            ("command: run ../src/main.py", "src/main.py lib/a.py", "lib/a.py src/main.py"),
            ("command: python3 -m op", ".git/HEAD op/a.py op/__pycache__/a.pyc op.log", "op/a.py"),
            ("script: cd ..; make run", "go.mod pkg/a.go venv/pyvenv.cfg", "go.mod pkg/a.go"),
            ("command: ../built/op", ".gitignore built/op built/other a.go", ".gitignore a.go built/op"),
            ("command: make run-it", ".git/HEAD .gitignore built/a.exe built/b", ".gitignore built/a.exe"),
            (
                "command: ../run",
                ".gitignore built/debug/a.exe built/debug/b.exe run",
                ".gitignore built/debug/a.exe run",
            ),
            ("command: ../op", ".gitignore .env .op.swp .idea/a built op", ".env .gitignore built op"),
            ("kubectl: apply -k ../prod", "prod/kustomization.yaml base/a", "base/a prod/kustomization.yaml"),
            ("command: helm install a ../chart", ".git/HEAD chart/a other", "chart/a"),
            ("script: 'grep a <in | diff - $F', env: {F: ../out}", "tests/in out other", "out tests/in"),
        ] {
            assert_eq!(followed(step, files), wanted, "{step}");
        }
    }
}
