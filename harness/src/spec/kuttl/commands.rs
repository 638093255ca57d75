//! KUTTL's commands and deletions, as steps.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Regex, regex};

use super::checks;
use super::settings::{self, Reference};
use crate::expr::Template;
use crate::model::text::pattern;
use crate::spec::line_doubts;
use crate::spec::read::Reader;
use crate::spec::script::{Source, shell_source};
use crate::spec::verb::delete::Delete;
use crate::spec::{Action, Command, Located, Place, Program, Step};

/// A variable, `$$`, or text.
static PART: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$\$|\$\{[A-Za-z_]\w*\}|\$[A-Za-z_]\w*|[^$]+|\$"));

/// What a command is written in.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    /// Its commands have `default` as their namespace.
    Suite,
    Step,
    /// Its commands have to succeed, whatever they say of themselves.
    Assert,
}

pub fn delete(Located { value: object, place }: Located<Reference>) -> Step {
    let [name, namespace] = [object.name, object.namespace].map(|it| it.filter(|text| !text.is_empty()));
    let labels = object.labels.unwrap_or_default().0.into_iter().map(|(key, value)| format!("{key}={value}"));
    let labels = Some(labels.format(",").to_string()).filter(|it| name.is_none() && !it.is_empty());
    let kind = object.kind.unwrap_or_default();
    let which = name.as_deref().or(labels.as_deref()).unwrap_or("(all)");
    let text = format!("{kind} {which}{}", namespace.iter().map(|it| format!(" in {it}")).join(""));
    let delete = Delete { api_version: object.api_version, kind, namespace, name, labels };
    Step::bare(Action::Delete(Box::new(delete)), place, text)
}

/// The step of a command; before it, where a shell would hide that, one that fails if its program cannot start.
pub fn steps(
    Located { value: written, place }: Located<settings::Command>,
    owner: Owner,
    reader: &mut Reader,
) -> Vec<Step> {
    let is_set = |flag: Option<bool>| flag == Some(true) && owner != Owner::Assert;
    let (background, is_namespaced) = (is_set(written.background), written.namespaced == Some(true));
    let may_fail = background || is_set(written.ignore_failure);
    let doubt = written.command.as_ref().and_then(line_doubts::of_kuttl_command);
    let enforced = |script: &str| match may_fail {
        true => script.to_owned(),
        false => checks::enforced(script, owner == Owner::Assert),
    };
    let with_checks = |mut words: Vec<String>| {
        if let Some(Source::Argument(index)) = shell_source(&words) {
            words[index] = enforced(&words[index]);
        }
        words
    };
    let mut refuse = |place: &Place, message: &str, help: Option<&str>| {
        reader.problems.help(place, message, help);
        Vec::new()
    };
    let (command, probe, source) = match (written.command, written.script) {
        (Some(line), None) if !may_fail && has_operator(&line.value) => {
            let message =
                "a `command` has no shell, so KUTTL would not run what follows `&&`, `|`, `;` or `$(`";
            return refuse(&line.place, message, Some("write `script`; or quote it, if it is an argument"));
        }
        (Some(line), None) => match words(&line.value, is_namespaced).map(with_checks) {
            Ok(words) => match without_shell(&words, owner) {
                Some(args) => (Command::new(Program::Named, args), None, line),
                None => (shell(&as_script(&words)), may_fail.then(|| finds_program(&words[0])), line),
            },
            Err(why) => return refuse(&line.place, &format!("bad command line: {why}"), None),
        },
        (None, Some(_)) if is_namespaced => {
            return refuse(&place, "KUTTL refuses `namespaced` with `script`", Some("use $NAMESPACE"));
        }
        (None, Some(text)) if !text.value.is_empty() => (shell(&enforced(&text.value)), None, text),
        _ => return refuse(&place, "this needs either `command` or `script`", None),
    };
    let text = source.value.trim().lines().map(str::trim).join(" ");
    let step = |command: Command| {
        let default = || ("NAMESPACE".to_owned(), source.place.holding(Template::plain("default")));
        let env = Vec::from_iter((owner == Owner::Suite).then(default));
        let hides_output = written.skip_log_output == Some(true);
        let action = Action::Command(Box::new(Command { env, is_kuttl: true, hides_output, ..command }));
        let within = written.timeout.as_ref().and_then(|it| it.0);
        Step { within, ..Step::bare(action, source.place.clone(), text.clone()) }
    };
    let probe = probe.map(|script| Step { text: "the next program is there".into(), ..step(shell(&script)) });
    probe.into_iter().chain([step(Command { background, may_fail, doubt, ..command })]).collect()
}

/// Whether, to a shell, a second command would start in it.
fn has_operator(line: &str) -> bool {
    let quoted_or_operator =
        regex!(r#"(?s)'[^']*'|"(?:\\.|[^"\\])*"|\\.|\|\||\s-E\s+[\w|]+|(&&|\||;\s*[^-\s])"#);
    // Another program may hand such text on to a shell, or to a pod.
    let takes_text = line.split_whitespace().next().is_some_and(|it| ["test", "[", "echo"].contains(&it));
    (takes_text && (line.contains("$(") || line.contains('`')))
        || quoted_or_operator.captures_iter(line).any(|it| it.get(1).is_some())
}

fn shell(script: &str) -> Command {
    Command::new(Program::Plain(script.to_owned()), Vec::new())
}

/// At least one, with their variables still in them.
fn words(line: &str, is_namespaced: bool) -> Result<Vec<String>, String> {
    let mut words = shell_words::split(line).map_err(|error| error.to_string())?;
    let mut own = words.iter().take_while(|word| *word != "--");
    let names_one = own.any(|word| word.starts_with("-n") || word.split('=').next() == Some("--namespace"));
    if words.is_empty() {
        return Err("it is empty".into());
    } else if is_namespaced && !names_one {
        words.extend(["--namespace", "$NAMESPACE"].map(str::to_owned));
    }
    Ok(words)
}

/// `None` if they need more of the environment than the namespace.
fn without_shell(words: &[String], owner: Owner) -> Option<Vec<Template>> {
    let template = |word: &String| {
        let parts = PART.find_iter(word).map(|part| match part.as_str() {
            "$NAMESPACE" | "${NAMESPACE}" => {
                Some(if owner == Owner::Suite { "default" } else { "${{ ns }}" })
            }
            text => Some(text).filter(|_| !text.starts_with('$')),
        });
        Template::parse(&parts.collect::<Option<String>>()?).ok()
    };
    words.iter().map(template).collect()
}

/// KUTTL fills in variables, inside quotes too, and knows nothing else of a shell's.
fn quoted(word: &str) -> String {
    let parts = PART.find_iter(word).map(|part| match part.as_str() {
        "$$" | "$" => "'$'".to_owned(),
        variable if variable.starts_with('$') => format!("\"{variable}\""),
        text => shell_words::quote(text).into_owned(),
    });
    parts.pad_using(1, |_| "''".to_owned()).collect()
}

fn as_script(words: &[String]) -> String {
    format!("exec {}", words.iter().map(|word| quoted(word)).join(" "))
}

fn finds_program(word: &str) -> String {
    let test = r#"case $1 in */*) test -f "$1" && test -x "$1" ;; *) command -v "$1" ;; esac"#;
    format!(r#"set -- {}; {test} || {{ echo "cannot run $1" >&2; exit 127; }}"#, quoted(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(script: &str) -> std::process::Output {
        std::process::Command::new("sh").args(["-c", script]).env("NAMESPACE", "n s").output().unwrap()
    }

    #[test]
    fn a_command_has_its_variables_filled_in_and_nothing_else() {
        let words = words(r#"printf [%s] a-${NAMESPACE}b '$NAMESPACE; x' | '' $$X "$(id)""#, true).unwrap();
        assert!(without_shell(&words, Owner::Step).is_none());
        let expected = "[a-n sb][n s; x][|][][$X][$(id)][--namespace][n s]";
        assert_eq!(String::from_utf8(run(&as_script(&words)).stdout).unwrap(), expected);
    }

    #[test]
    fn only_an_operator_outside_quotes_starts_a_second_command() {
        for line in [
            "./a.sh && ./b.sh",
            "echo 'a' | grep b",
            "./a.sh x; ./b.sh",
            "echo a|grep b",
            "a&&b",
            "a;b",
            r#"test -n "$(a)""#,
        ] {
            assert!(has_operator(line), "{line}");
        }
        for line in
            ["sh -c 'a && b'", r#"sh -c "a \" | b""#, r"find -exec a {} \; b", "grep -E a|b", "a || true"]
        {
            assert!(!has_operator(line), "{line}");
        }
    }

    #[test]
    fn a_program_that_cannot_start_is_found_out() {
        let code = |word: &str| run(&finds_program(word)).status.code().unwrap();
        assert_eq!(["sh", "/bin/sh"].map(code), [0; 2]);
        assert_eq!(["no-such-program", "/bin", "/etc/passwd", "$UNSET_BY_ANYBODY"].map(code), [127; 4]);
    }
}
