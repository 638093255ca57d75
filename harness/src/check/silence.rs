//! What a user writes to silence findings: `NAME[,NAME]: REASON`.

use regex::regex;

use crate::spec::Rule;

pub struct Silence<'a> {
    /// Of scenarios, or of rules.
    pub names: Vec<&'a str>,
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
        self.names.iter().any(|name| rule.is_called(name))
    }
}
