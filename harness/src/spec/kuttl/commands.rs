//! KUTTL's commands and deletions, as steps.

use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use regex::Regex;

use super::settings::{self, Reference};
use crate::expr::{Expression, Template};
use crate::spec::read::Reader;
use crate::spec::{Action, Command, Located, Program, Repeat, Step};

pub fn delete(Located { value: object, place }: Located<Reference>) -> Step {
    let kind: String = object.kind.unwrap_or_default();
    let resource: String = match object.api_version.as_deref().and_then(|it| it.split_once('/')) {
        Some((group, version)) => format!("{kind}.{version}.{group}"),
        None => kind,
    };
    let labels = object.labels.unwrap_or_default().0.into_iter().map(|(key, value)| format!("{key}={value}"));
    let which: Vec<String> = match (object.name, labels.format(",").to_string()) {
        (Some(name), _) => vec![format!("{resource}/{name}")],
        (None, labels) if labels.is_empty() => vec![resource, "--all".to_owned()],
        (None, labels) => vec![resource, format!("--selector={labels}")],
    };
    let namespace: Option<String> = object.namespace.map(|name| format!("--namespace={name}"));
    let words: Vec<String> = ["delete".to_owned()]
        .into_iter()
        .chain(which)
        .chain(namespace)
        .chain(["--ignore-not-found".to_owned()])
        .collect();
    let command: Command =
        Command::new(Program::Kubectl, words.iter().map(|it| Template::plain(it)).collect());
    Step::bare(Action::Kubectl(Box::new(command)), place, words.join(" "))
}

/// One of a TestStep.
pub fn run(written: Located<settings::Command>, reader: &mut Reader) -> Option<Step> {
    let background: bool = written.value.background == Some(true);
    let may_fail: bool = background || written.value.ignore_failure == Some(true);
    step(written, reader, |command| Command { background, may_fail, ..command })
}

/// One of a TestAssert, which is tried until it succeeds.
pub fn check(written: Located<settings::Command>, reader: &mut Reader) -> Option<Step> {
    let succeeds = written.place.holding(Arc::new(Expression::compile("result.code == 0").ok()?));
    step(written, reader, |command| Command {
        may_fail: true,
        repeat: Some(Repeat::Until(succeeds)),
        ..command
    })
}

fn step(
    Located { value: written, place }: Located<settings::Command>,
    reader: &mut Reader,
    finish: impl FnOnce(Command) -> Command,
) -> Option<Step> {
    let (script, source): (String, Located<String>) = match (written.command, written.script) {
        (Some(line), None) => {
            let refuse = |error| reader.problems.add(&line.place, format!("bad command line: {error}"));
            (as_script(&line.value, written.namespaced == Some(true)).map_err(refuse).ok()?, line)
        }
        // Only its last command decides.
        (None, Some(text)) => (format!("set +e; {}", text.value), text),
        _ => {
            reader.problems.add(&place, "this needs either `command` or `script`");
            return None;
        }
    };
    let hides_output: bool = written.skip_log_output == Some(true);
    let command = Command { hides_output, ..Command::new(Program::Script(script), Vec::new()) };
    let action = Action::Script(Box::new(finish(command)));
    let text: String = source.value.trim().lines().map(str::trim).join(" ");
    Some(Step { within: written.timeout.and_then(|it| it.0), ..Step::bare(action, source.place, text) })
}

/// KUTTL fills in variables, inside quotes too, and knows nothing else of a shell's.
fn as_script(line: &str, is_namespaced: bool) -> Result<String, shell_words::ParseError> {
    static PART: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\$\$|\$\{[A-Za-z_]\w*\}|\$[A-Za-z_]\w*|[^$]+|\$").expect("the pattern is constant")
    });
    let quoted = |word: &String| -> String {
        let parts = PART.find_iter(word).map(|part| match part.as_str() {
            "$$" | "$" => "'$'".to_owned(),
            variable if variable.starts_with('$') => format!("\"{variable}\""),
            text => shell_words::quote(text).into_owned(),
        });
        parts.pad_using(1, |_| "''".to_owned()).collect()
    };
    let words: Vec<String> = shell_words::split(line)?;
    let names_one: bool = words.iter().any(|word| word.starts_with("-n") || word.starts_with("--namespace"));
    let flag: &str = if is_namespaced && !names_one { " --namespace \"$NAMESPACE\"" } else { "" };
    Ok(format!("exec {}{flag}", words.iter().map(quoted).join(" ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_has_its_variables_filled_in_and_nothing_else() {
        let script =
            as_script(r#"printf [%s] a-${NAMESPACE}b '$NAMESPACE; x' | '' $$X "$(id)""#, true).unwrap();
        let output = std::process::Command::new("sh").args(["-c", &script]).env("NAMESPACE", "n s").output();
        let expected = "[a-n sb][n s; x][|][][$X][$(id)][--namespace][n s]";
        assert_eq!(String::from_utf8(output.unwrap().stdout).unwrap(), expected);
    }
}
