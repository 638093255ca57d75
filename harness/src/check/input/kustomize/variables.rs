//! Flux's `postBuild`: variables that are filled into the text of each object that kustomize has built.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use regex::{Captures, Regex, regex};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variables {
    /// None for one whose value is encrypted.
    pub values: BTreeMap<String, Option<String>>,
    /// Some ConfigMap or Secret is not here, so any other may have a value too.
    pub has_more: bool,
}

impl Variables {
    /// A variable whose value is not known has its default or stays as it is written, and is added to `unknown`.
    pub fn fill(&self, printed: &str, unknown: &mut BTreeSet<String>) -> String {
        if self.values.is_empty() && !self.has_more {
            return printed.to_owned();
        }
        let opts_out = regex!(r"(?m)^    kustomize\.toolkit\.fluxcd\.io/substitute: disabled$");
        let each = printed.split_inclusive("\n---\n");
        each.map(|it| if opts_out.is_match(it) { it.to_owned() } else { self.text(it, unknown) }).collect()
    }

    fn text(&self, text: &str, unknown: &mut BTreeSet<String>) -> String {
        let variable = regex!(r"\$\$|\$\{(#?)([A-Za-z_]\w*)((?:[^{}]|\{[^{}]*\})*)\}");
        let filled = variable.replace_all(text, |found: &Captures| {
            let Some(name) = found.get(2).map(|it| it.as_str()) else { return "$".to_owned() };
            let (own, rest) = (self.values.get(name), &found[3]);
            let is_known = own.map_or(!self.has_more, Option::is_some);
            let value = own.and_then(Option::as_deref).unwrap_or_default();
            let default = [":-", ":=", "-", "="].iter().find_map(|sign| rest.strip_prefix(sign));
            let filled = match default {
                Some(default) if value.is_empty() => Some(self.text(default, unknown)),
                Some(_) => Some(value.to_owned()),
                None if !is_known => None,
                None if &found[1] == "#" => Some(value.len().to_string()),
                None => changed(value, rest),
            };
            if !is_known || filled.is_none() {
                unknown.insert(name.to_owned());
            }
            filled.unwrap_or_else(|| found[0].to_owned())
        });
        filled.into_owned()
    }
}

/// By what follows the name, as in a shell. None for what Flux has no function for.
fn changed(value: &str, function: &str) -> Option<String> {
    let signs = ["^^", "^", ",,", ",", "##", "#", "%%", "%", "//", "/#", "/%", "/", ":", ""];
    let (sign, rest) = signs.into_iter().find_map(|sign| Some((sign, function.strip_prefix(sign)?)))?;
    let (first, others) = value.split_at(value.chars().next().map_or(0, char::len_utf8));
    let pattern = || format!("^(?s){}$", regex::escape(rest).replace(r"\*", ".*").replace(r"\?", "."));
    let glob = LazyCell::new(|| Regex::new(&pattern()).ok());
    let mut cuts = value.char_indices().map(|(at, _)| at).chain([value.len()]).map(|at| value.split_at(at));
    let is_cut = |part: &str| glob.as_ref().is_some_and(|it| it.is_match(part));
    let (old, new) = rest.split_once('/').unwrap_or((rest, ""));
    Some(match (sign, rest) {
        ("", "") => value.to_owned(),
        ("^^", "") => value.to_uppercase(),
        (",,", "") => value.to_lowercase(),
        ("^", "") => first.to_uppercase() + others,
        (",", "") => first.to_lowercase() + others,
        ("#", _) => cuts.find(|it| is_cut(it.0)).map_or(value, |it| it.1).to_owned(),
        ("##", _) => cuts.rfind(|it| is_cut(it.0)).map_or(value, |it| it.1).to_owned(),
        ("%", _) => cuts.rfind(|it| is_cut(it.1)).map_or(value, |it| it.0).to_owned(),
        ("%%", _) => cuts.find(|it| is_cut(it.1)).map_or(value, |it| it.0).to_owned(),
        ("/", _) => value.replacen(old, new, 1),
        ("//", _) => value.replace(old, new),
        ("/#", _) => value.strip_prefix(old).map_or(value.to_owned(), |it| format!("{new}{it}")),
        ("/%", _) => value.strip_suffix(old).map_or(value.to_owned(), |it| format!("{it}{new}")),
        (":", _) => {
            let (start, length) = rest.split_once(':').map_or((rest, None), |(start, it)| (start, Some(it)));
            let length: usize = length.map_or(Ok(usize::MAX), str::parse).ok()?;
            value.chars().skip(start.parse().ok()?).take(length).collect()
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variables_are_filled_in_as_by_flux() {
        let values = [("A", Some("eu-west-1")), ("EMPTY", Some("")), ("SEALED", None)];
        let values = values.map(|(name, it)| (name.to_owned(), it.map(str::to_owned))).into();
        let variables = Variables { values, has_more: false };
        let mut unknown = BTreeSet::new();
        for (text, wanted) in [
            ("${A} $A $${A} $(A) <${UNSET}>", "eu-west-1 $A ${A} $(A) <>"),
            ("${A:=x} ${EMPTY:-y} ${UNSET:=${A}}", "eu-west-1 y eu-west-1"),
            ("${#A} ${A^} ${A^^} ${A:3} ${A:3:4}", "9 Eu-west-1 EU-WEST-1 west-1 west"),
            ("${A#*-} ${A##*-} ${A%-*} ${A%%-*}", "west-1 1 eu-west eu"),
            ("${A/-/_} ${A//-/_} ${A/#eu/us} ${A/%1/2}", "eu_west-1 eu_west_1 us-west-1 eu-west-2"),
            ("${SEALED}", "${SEALED}"),
        ] {
            assert_eq!(variables.fill(text, &mut unknown), wanted);
        }
        let open = Variables { has_more: true, ..variables };
        assert_eq!(open.fill("${B} ${C:=2}", &mut unknown), "${B} 2");
        assert_eq!(Vec::from_iter(unknown), ["B", "C", "SEALED"]);
    }
}
