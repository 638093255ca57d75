//! What a user writes to silence findings: `NAME[,NAME]: REASON`.

use std::sync::Arc;

use regex::regex;

use super::input::Input;
use crate::model::{Problem, did_you_mean};
use crate::spec::Rule;

pub struct Silence<'a> {
    /// Of scenarios, or of rules.
    names: Vec<&'a str>,
    pub reason: &'a str,
}

/// None without a name and a reason.
pub fn read(text: &str) -> Option<Silence<'_>> {
    let form = regex!(r"^\s*([^\s,:]+(?:\s*,\s*[^\s,:]+)*)\s*:\s*(\S.*)");
    let (_, [names, reason]) = form.captures(text)?.extract();
    Some(Silence { names: names.split(',').map(str::trim).collect(), reason: reason.trim() })
}

impl Silence<'_> {
    pub fn covers(&self, rule: &Rule) -> bool {
        self.names.iter().any(|name| *name == rule.scenario || *name == rule.id())
    }
}

impl Input {
    /// One without a reason is a mistake. An unknown name is not, since its rule may be for another run.
    pub fn check_silences(&mut self, rules: &[Arc<Rule>]) {
        let known: Vec<String> = rules.iter().flat_map(|rule| [rule.scenario.clone(), rule.id()]).collect();
        for written in self.manifests.iter().flat_map(|manifest| &manifest.silences) {
            let Some(silence) = read(&written.text) else {
                let help: String =
                    "write the scenario's name, a colon, and why it does not matter here".into();
                self.problems.push(
                    Problem::new(format!("{}: to ignore a finding, give a reason", written.place)).help(help),
                );
                continue;
            };
            for name in silence.names.into_iter().filter(|name| !known.iter().any(|it| it == name)) {
                let help = did_you_mean(name, &known).map(|it| format!("; {it}")).unwrap_or_default();
                self.notices.push(format!("{}: there is no rule `{name}` to ignore{help}", written.place));
            }
        }
    }
}
