//! The vars of a case that are secret: those that it declares so, and those that it will put in a Secret.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::Secrets;
use crate::expr::{Expression, ExpressionId, Scope, Template};
use crate::spec::{Action, Case, Command, Data, Folder, Located, Stdin, as_typed, replace_all};

impl Secrets {
    /// Returns the names of those that are secret.
    pub fn learn_vars(&self, case: &Case) -> BTreeSet<String> {
        let secret = secret_vars(case);
        for (name, value) in &case.vars {
            self.learn_object(value);
            self.learn_named(name, value);
            if secret.contains(name) {
                self.learn_value(value);
            }
        }
        secret
    }
}

/// Known before the first step, since the case may fail before its Secret exists.
fn secret_vars(case: &Case) -> BTreeSet<String> {
    let mut secret = case.secret_vars.clone();
    if case.vars.is_empty() {
        return secret;
    }
    let mut kept = Kept::new();
    for step in case.all_steps() {
        let marks = match step.action.command() {
            Some(command) => Some(rehearse(command, case, step.place.folder())),
            None => rehearse_manifests(step.action.manifests()),
        };
        if let Some(marks) = marks {
            for expression in step.holes().into_iter().map(|site| site.expression) {
                let makes_one = expression
                    .strings()
                    .any(|text| expression.text()[text].trim_matches(['\'', '"']) == "Secret");
                if makes_one || marks.iter().any(|value| value.contains(&mark(expression.id()))) {
                    secret.extend(behind(expression, case, &kept).into_iter().map(str::to_owned));
                }
            }
        }
        if let Action::Call(call) = &step.action {
            for (name, value) in &call.with {
                let holes = value.texts().into_iter().flat_map(|text| text.value.holes());
                let names: BTreeSet<&str> = holes.flat_map(|(_, hole)| behind(hole, case, &kept)).collect();
                kept.insert(&name.value, names);
            }
        }
        for (name, entry) in step.action.binds() {
            kept.insert(&name.value, behind(&entry.value, case, &kept));
        }
    }
    secret.retain(|name| case.vars.contains_key(name));
    secret
}

/// Each name that `let` binds, with the names behind it.
type Kept<'a> = HashMap<&'a str, BTreeSet<&'a str>>;

fn behind<'a>(expression: &'a Expression, case: &'a Case, kept: &Kept<'a>) -> BTreeSet<&'a str> {
    let read = case.definitions.reach(expression).into_iter();
    read.flat_map(|name| kept.get(name).cloned().unwrap_or_else(|| [name].into())).collect()
}

/// A plain word, so that what goes in a plain setting such as `username` is not taken for secret.
pub fn mark(id: ExpressionId) -> String {
    let digits = format!("{id:?}").into_bytes().into_iter().filter(u8::is_ascii_digit);
    format!("hole{}x", digits.map(|digit| char::from(digit - b'0' + b'a')).collect::<String>())
}

/// As `rehearse`, for manifests, if there are any.
fn rehearse_manifests(manifests: &[Located<Data>]) -> Option<BTreeSet<String>> {
    let secrets = Secrets::default();
    for manifest in manifests {
        let filled = manifest.value.fill(&mut |expression| Ok(mark(expression.id()).as_str().into()));
        secrets.learn_object(&filled.unwrap_or_default());
    }
    (!manifests.is_empty()).then(|| secrets.known())
}

/// The secret values of a command in which a mark stands for each expression.
fn rehearse(command: &Command, case: &Case, folder: &Folder) -> BTreeSet<String> {
    let mut marked = |expression: &Expression| Ok(mark(expression.id()).as_str().into());
    let fill = move |template: &Template| template.fill(&mut marked.clone()).unwrap_or_default();
    let (secrets, arguments) =
        (Secrets::default(), command.arguments(command.args.iter().map(fill).collect()));
    let input = match &command.stdin {
        Some(Stdin::Text(text)) => fill(&text.value),
        Some(Stdin::File { path, replace }) => {
            let mut constants = Scope::new(Arc::clone(&case.definitions));
            case.vars.iter().for_each(|(name, value)| constants.bind(name, value.into()));
            let path = path.value.render(&constants).ok();
            let text = path.and_then(|path| folder.read(&path).ok()).unwrap_or_default();
            let pairs = replace.iter().map(|(old, new)| (old.value.as_str(), fill(&new.value)));
            replace_all(&as_typed(&text), pairs.collect())
        }
        Some(Stdin::Object(data)) => data.fill(&mut marked).map(|json| json.to_string()).unwrap_or_default(),
        None => String::new(),
    };
    secrets.learn_command(&arguments, Some(&input));
    let env = command.env.iter().map(|(name, value)| (name.as_str(), fill(&value.value)));
    secrets.learn_expanded(&arguments, &env.collect::<Vec<_>>());
    secrets.known()
}
