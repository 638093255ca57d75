//! All that a step gives its program: the commands of its scripts, and the files that those name.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;
use walkdir::WalkDir;

use super::Secrets;
use super::charts::ChartValues;
use super::passwords::settings;
use crate::object::{items, word};
use crate::run::input;
use crate::spec::{Arguments, Program, is_plain_setting, is_yaml};

const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

pub struct Given {
    /// Whether its standard input may hold Secret data.
    pub has_secret_input: bool,
    /// Those of its script, if it has one that can be read.
    pub commands: Option<Vec<Arguments>>,
    pub chart_values: Vec<ChartValues>,
}

struct Reader<'a> {
    secrets: &'a Secrets,
    folder: &'a Path,
    stdin: Option<&'a str>,
    /// Those of `env`, and those that a script has set so far.
    variables: Vec<(String, String)>,
    /// Scripts and kustomizations may name each other.
    read: HashSet<PathBuf>,
    chart_values: Vec<ChartValues>,
}

impl Secrets {
    /// Learns from a command that has yet to run: it may fail, and quote a value, before any Secret holds that.
    pub fn learn_given(
        &self,
        program: &Program,
        arguments: &Arguments,
        env: &[(&str, String)],
        stdin: Option<&str>,
        folder: &Path,
    ) -> Given {
        let variables = env.iter().map(|(name, value)| (name.to_string(), value.clone())).collect();
        let (read, chart_values) = Default::default();
        let mut reader = Reader { secrets: self, folder, stdin, variables, read, chart_values };
        let has_secret_input = self.learn_command(arguments, stdin);
        self.learn_expanded(arguments, env);
        let script: Option<&str> = match program {
            Program::Script(text) | Program::Plain(text) => Some(text),
            Program::Named => arguments.script(),
            Program::Kubectl => None,
        };
        let commands = script.and_then(|text| reader.script(text));
        if commands.is_none() || *program == Program::Named {
            reader.command(arguments);
        }
        reader.chart_values.iter().for_each(|values| self.learn_chart_values(values));
        Given { has_secret_input, commands, chart_values: reader.chart_values }
    }
}

impl Reader<'_> {
    fn script(&mut self, text: &str) -> Option<Vec<Arguments>> {
        self.secrets.learn_written(text);
        // A command's words leave out what is assigned.
        Arguments::of_line(text).0.iter().map(|word| word.trim_end_matches([';', ')'])).for_each(|word| {
            self.note_variables(word);
            self.settings_file(word.trim_start_matches('<'));
        });
        let commands = Arguments::of_script(text)?;
        self.chart_values.push(ChartValues::of_script(text, &commands, self.folder));
        for command in &commands {
            self.secrets.learn_command(command, None);
            self.command(command);
            if let Some(inner) = command.script() {
                self.script(inner);
            }
        }
        Some(commands)
    }

    fn note_variables(&mut self, lines: &str) {
        let is_variable = |name: &str| !name.contains(['-', '.']);
        for (name, value) in settings(lines, '=') {
            if is_variable(name) && !value.starts_with(['$', '`']) {
                self.secrets.learn_variable(name, value);
                self.variables.push((name.to_owned(), value.to_owned()));
            }
        }
    }

    fn command(&mut self, arguments: &Arguments) {
        let is_sourced = arguments.0.first().is_some_and(|it| it == "." || it == "source");
        let named = arguments.0.iter().map(|it| it.rsplit('=').next().unwrap_or(it));
        for (index, path) in named.enumerate() {
            if is_yaml(Path::new(path)) || path.ends_with(".json") {
                self.manifests(&self.folder.join(path), 0);
            } else if (path.ends_with(".sh") || (is_sourced && index == 1))
                && let Some(text) = input::text(path, self.folder)
                && self.is_new(&self.folder.join(path))
            {
                if is_sourced {
                    self.note_variables(&text);
                }
                self.script(&text);
            } else {
                self.settings_file(path);
            }
        }
        let is_deep = arguments.own().iter().any(|it| it == "-R" || it.starts_with("--recursive"));
        let built = arguments.0.iter().skip_while(|it| !it.ends_with("kustomize")).map(String::as_str);
        for path in arguments.inputs().into_iter().chain(built) {
            self.manifests(&self.folder.join(path), if is_deep { usize::MAX } else { 1 });
        }
        let variables: Vec<_> = self.variables.iter().map(|(name, it)| (name.as_str(), it.clone())).collect();
        self.secrets.learn_expanded(arguments, &variables);
        self.secrets.learn_files(arguments, self.folder);
        self.chart_values.push(ChartValues::of(arguments, &variables, self.stdin, self.folder));
    }

    /// Any other file that a command names, such as a `.env`. In a program, the same names stand before expressions.
    fn settings_file(&mut self, path: &str) {
        const ENDS: [&str; 7] = ["env", "ini", "conf", "cfg", "cnf", "properties", "toml"];
        let name = path.rsplit('/').next().unwrap_or(path);
        if name.split('.').skip(1).any(|end| ENDS.contains(&end))
            && let Some(text) = input::text(path, self.folder)
        {
            self.note_variables(&text);
            self.secrets.learn_credentials(&text);
        }
    }

    fn is_new(&mut self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| self.read.insert(path))
    }

    /// A file, a kustomization, or the files of a folder down to a depth.
    fn manifests(&mut self, path: &Path, depth: usize) {
        if path.starts_with("/dev") || path.starts_with("/proc") || !self.is_new(path) {
            return;
        }
        if let Some(text) = KUSTOMIZATIONS.iter().find_map(|name| input::text(name, path)) {
            self.kustomization(&serde_saphyr::from_str(&text).unwrap_or_default(), path);
        }
        for entry in WalkDir::new(path).max_depth(depth).into_iter().flatten() {
            let file = entry.path();
            if (entry.depth() == 0 || is_yaml(file) || file.extension().is_some_and(|it| it == "json"))
                && let Some(text) = input::text(&file.to_string_lossy(), Path::new(""))
            {
                self.secrets.learn_written(&text);
            }
        }
    }

    fn kustomization(&mut self, listed: &Json, folder: &Path) {
        for generator in items(&listed["secretGenerator"]) {
            let each = |key: &'static str| items(&generator[key]).iter().map(word);
            let envs = each("envs").chain(generator["env"].as_str()).filter_map(|it| input::text(it, folder));
            for text in each("literals").map(str::to_owned).chain(envs) {
                let values = settings(&text, '=').filter(|(key, it)| !is_plain_setting(key, it));
                values.for_each(|(_, value)| self.secrets.learn(value));
            }
            let files = each("files").map(|it| it.rsplit('=').next().unwrap_or(it));
            files.filter_map(|it| input::text(it, folder)).for_each(|text| self.secrets.learn(&text));
        }
        for key in ["resources", "bases", "components", "patches", "patchesStrategicMerge"] {
            for entry in items(&listed[key]) {
                self.secrets.learn_manifest(word(&entry["patch"]));
                if let Some(path) = entry.as_str().or(entry["path"].as_str()) {
                    self.manifests(&folder.join(path), 0);
                }
            }
        }
    }
}
