//! The files that a case depends on, which `--watch` follows.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Case, Command, Folder, Program, Stdin, script};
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
    /// Folders from which a program may load anything. What Git ignores counts too: a build puts its programs there.
    pub projects: BTreeSet<PathBuf>,
}

/// Each file, with its size and the time of its last change.
pub type Stamps = BTreeMap<PathBuf, (u64, i64, i64)>;

impl Case {
    /// Those of its `before-all`s too. Only what exists is named.
    pub fn inputs(&self) -> Inputs {
        let mut inputs = Inputs::default();
        inputs.named.extend(self.files.iter().map(|file| file.path()));
        let mut scope = self.constants();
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
        let lines = lines(command, scope);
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
        // Whatever else a script does in `/tmp` or `/` is no input.
        let is_near = |path: &Path| {
            path.is_relative()
                || matches!(own, Folder::Disk(own) if path.starts_with(own))
                || top(path).is_some()
        };
        let is_system = |path: &Path| ["/dev", "/proc", "/sys"].iter().any(|it| path.starts_with(it));
        let far = words.clone().map(PathBuf::from).filter(|it| !is_near(it) && !is_system(it));
        self.named.extend(far.filter(|it| it.is_file()));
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
        let find = |program| which::which_in(program, std::env::var_os("PATH"), &folder).ok();
        self.named.extend(programs.iter().filter_map(find));
        self.named.extend(paths.into_iter().filter(|path| !is_shared(path)));
    }

    /// Inside a folder, the paths `apart` do not count.
    pub fn stamps(&self, apart: &BTreeSet<PathBuf>) -> Stamps {
        let named = self.named.iter().map(|root| (root, usize::MAX));
        let projects = self.projects.iter().map(|root| (root, if is_shared(root) { 1 } else { usize::MAX }));
        let entries = named.chain(projects).flat_map(|(root, depth)| files(root, depth, apart));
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
        let commands = script::commands(text, script::unquoted).filter(|_| script::is_for_a_shell(text));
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

/// The paths in and under `root` that count.
fn files(root: &Path, depth: usize, apart: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
    let (mut found, hides_dots): (Vec<PathBuf>, bool) = (Vec::new(), is_shared(root));
    let mut walk = WalkDir::new(root).follow_links(true).max_depth(depth).into_iter();
    while let Some(entry) = walk.next() {
        let Ok(entry) = entry else { continue };
        let (path, is_inside) = (entry.path(), entry.depth() > 0);
        let is_hidden = hides_dots && entry.file_name().as_encoded_bytes().starts_with(b".");
        let leads_out = entry.path_is_symlink() && path.canonicalize().is_ok_and(|it| is_shared(&it));
        let is_left = is_inside && (is_hidden || leads_out || is_by_product(path) || apart.contains(path));
        if !entry.file_type().is_dir() {
            found.extend((!is_left).then(|| path.to_owned()));
        } else if is_left {
            walk.skip_current_dir();
        } else if is_inside && entry.depth() < depth && is_store(path) {
            walk.skip_current_dir();
            let inner = WalkDir::new(path).into_iter().flatten().map(|it| it.into_path());
            found.extend(inner.filter(|it| is_program(it) && !apart.contains(it)));
        }
    }
    found
}

fn is_program(path: &Path) -> bool {
    path.metadata().is_ok_and(|about| about.is_file() && about.mode() & 0o111 != 0) && !is_by_product(path)
}

/// The repository that a path is in, or else its package.
fn top(path: &Path) -> Option<&Path> {
    let above = || path.ancestors().take_while(|it| !is_shared(it));
    (above().find(|it| it.join(".git").exists()))
        .or_else(|| above().find(|it| TOPS.iter().any(|top| it.join(top).exists())))
}

/// The `top` of a path that a program in `folder` is given, or else the folder that holds both.
fn project(path: &Path, folder: &Path) -> PathBuf {
    let above = || path.ancestors().take_while(|it| !is_shared(it));
    let top = top(path)
        .or_else(|| above().find(|it| folder.starts_with(it)))
        .or_else(|| above().find(|it| it.is_dir()));
    top.unwrap_or(folder).to_owned()
}

/// A folder that holds much else than one project.
fn is_shared(path: &Path) -> bool {
    let shared = [dirs::home_dir(), Some(std::env::temp_dir()), Some("/tmp".into())];
    shared.into_iter().flatten().filter_map(|it| it.canonicalize().ok()).any(|it| it.starts_with(path))
}

/// A folder of a compiler's or a package manager's. Of its very many files, only the programs count.
fn is_store(folder: &Path) -> bool {
    folder.ends_with("node_modules")
        || ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|it| folder.join(it).exists())
}

/// What editors, version control and running programs leave beside the sources.
fn is_by_product(path: &Path) -> bool {
    const NAMES: &str = ".git .hg .jj .svn .idea .vscode __pycache__ nohup.out .DS_Store .coverage";
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    NAMES.split(' ').any(|it| it == name)
        || ["~", ".log", ".swp", ".swo", ".swx", ".pyc", ".pid"].iter().any(|end| name.ends_with(end))
        || name.starts_with(".#")
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use itertools::Itertools;

    use super::*;

    /// Those of a scenario with this one step, which is written to `file`.
    fn inputs(file: &Path, step: &str) -> Inputs {
        let text =
            format!("format: 2\ntitle: A\ncases: [{{name: a, steps: [{{{step}}}, expect: ns != '']}}]");
        std::fs::write(file, text).unwrap();
        crate::spec::disk::file(file).unwrap().cases[0].inputs()
    }

    /// The files that a step in `tests/a.yaml` depends on, among these.
    fn followed(step: &str, files: &str) -> String {
        let dir = tempfile::tempdir().unwrap();
        let root = dir.path().canonicalize().unwrap();
        for name in files.split(' ').chain(["tests/a.yaml"]) {
            std::fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
            // So `.gitignore` names the folder `built`.
            std::fs::write(root.join(name), "built").unwrap();
            if name.ends_with(".exe") {
                std::fs::set_permissions(root.join(name), PermissionsExt::from_mode(0o700)).unwrap();
            }
        }
        let stamps = inputs(&root.join("tests/a.yaml"), step).stamps(&Default::default());
        let own = stamps.keys().filter_map(|path| path.strip_prefix(&root).ok()?.to_str());
        own.filter(|name| *name != "tests/a.yaml").join(" ")
    }

    #[test]
    fn a_program_on_the_path_is_followed_behind_any_wrapper() {
        let dir = tempfile::tempdir().unwrap();
        for step in ["command: env A=b ls", "script: exec stdbuf -oL ls", "script: sh -c 'ls -l'"] {
            let named = inputs(&dir.path().join("a.yaml"), step).named;
            assert!(named.contains(&which::which("ls").unwrap()), "{step}: {named:?}");
        }
    }

    #[test]
    fn a_file_elsewhere_is_followed_with_its_project() {
        let (dir, other) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let (file, root) = (dir.path().join("a.yaml"), other.path().canonicalize().unwrap());
        let [main, module, top] = ["main.sh", "module.sh", "go.mod"].map(|name| root.join(name));
        for (new, wanted) in [(&module, None), (&main, Some(&main)), (&top, Some(&module))] {
            std::fs::write(new, "").unwrap();
            let stamps =
                inputs(&file, &format!("command: sh {}", main.display())).stamps(&Default::default());
            assert_eq!(stamps.keys().rfind(|it| it.starts_with(&root)), wanted);
        }
    }

    #[test]
    fn a_program_depends_on_its_project() {
        for (step, files, wanted) in [
            ("command: run ../src/main.py", "src/main.py lib/a.py", "lib/a.py src/main.py"),
            ("command: python3 -m op", ".git/HEAD op/a.py op/__pycache__/a.pyc op.log", "op/a.py"),
            ("script: cd ..; make run", "go.mod pkg/a.go venv/pyvenv.cfg", "go.mod pkg/a.go"),
            ("command: make it", ".git/HEAD .gitignore built/a/b/op.jar", ".gitignore built/a/b/op.jar"),
            ("command: make it", "go.mod .hack/lib.sh", ".hack/lib.sh go.mod"),
            (
                "command: make it",
                "go.mod t/CACHEDIR.TAG t/x/debug/a.exe t/x/debug/a.d",
                "go.mod t/x/debug/a.exe",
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
