//! The checks in a KUTTL script whose failure its shell would pass over, since only the last command decides.

use crate::spec::script::tree::{Body, Command, Pipeline, Statement};
use crate::spec::script::{is_grep, parse, program_name, unquoted};

/// What kubectl does only to tell whether something is so.
const QUESTIONS: [&str; 5] = ["get", "wait", "status", "can-i", "diff"];

/// The script, made to end at a failed check that stands alone. In an assert, kubectl's questions are checks too.
pub fn enforced(script: &str, is_assert: bool) -> String {
    let Some(tree) = parse(script).ok().filter(|_| !script.contains("set +e")) else {
        return script.to_owned();
    };
    let mut search = Search { script, is_assert, ..Search::default() };
    let last = tree.list.last();
    search.has_no_verdict = is_assert
        && last.is_some_and(|it| matches!(&it.pipelines[..], [only] if search.always_succeeds(only)));
    search.list(&tree.list, None);
    // The last one decides as it is, with its own code.
    search.ends.retain(|end| Some(*end) != last.map(|it| it.range.end));
    let mut text = script.to_owned();
    for end in search.ends.into_iter().rev() {
        let line = script[..end].matches('\n').count() + 1;
        let message = format!("the check in line {line} failed; if it may, end it with || true");
        text.insert_str(end, &format!(" || {{ echo '{message}' >&2; exit 1; }}"));
    }
    text
}

#[derive(Default)]
struct Search<'a> {
    script: &'a str,
    is_assert: bool,
    /// It ends in something like `echo ok`, so what could be there only to be read has to be its claim.
    has_no_verdict: bool,
    /// The script's own that end in a check.
    functions: Vec<String>,
    /// Of the checks, in order.
    ends: Vec<usize>,
}

impl Search<'_> {
    /// `after` is the statement that follows the list.
    fn list(&mut self, list: &[Statement], after: Option<&Statement>) {
        for (index, statement) in list.iter().enumerate() {
            let next = list.get(index + 1).or(after);
            let is_asked = next.is_some_and(|it| self.script[it.range.clone()].contains("$?"));
            if statement.is_async {
                continue;
            } else if self.only_checks(statement) {
                self.ends.extend((!is_asked).then_some(statement.range.end));
            } else if let [Pipeline { commands, is_negated: false, .. }] = &statement.pipelines[..]
                && let [command] = &commands[..]
            {
                match &command.body {
                    Body::Group(body) | Body::Loop { body, .. } => self.list(body, next),
                    Body::Branches { branches, .. } => branches.iter().for_each(|it| self.list(it, next)),
                    // Whoever calls it may ask how it ended, so the call is the check.
                    Body::Function { name, body } => {
                        if matches!(&body.body, Body::Group(own) if own.last().is_some_and(|it| self.only_checks(it)))
                        {
                            self.functions.push(self.script[name.clone()].to_owned());
                        }
                    }
                    Body::Simple(_) => {}
                }
            }
        }
    }

    /// `CHECK && echo found` asks how the check ended, unless the script has no way to fail.
    fn only_checks(&self, Statement { pipelines, .. }: &Statement) -> bool {
        let cannot_fail = self.has_no_verdict && !self.script.replace("exit 0", "").contains("exit");
        let is_part = |it: &Pipeline| self.is_check(it) || (cannot_fail && self.always_succeeds(it));
        pipelines.first().is_some_and(|it| self.is_check(it))
            && pipelines.iter().all(|it| !it.follows_or && is_part(it))
    }

    /// Those of the command that gives it its code.
    fn words(&self, pipeline: &Pipeline) -> Vec<String> {
        let words = pipeline.commands.last().into_iter().flat_map(Command::words);
        words.map(|it| unquoted(&self.script[it.clone()])).collect()
    }

    fn is_check(&self, pipeline: &Pipeline) -> bool {
        let words = self.words(pipeline);
        let Some((program, arguments)) = words.split_first() else { return false };
        let is_quiet = |word: &String| {
            word == "--quiet" || (word.starts_with('-') && !word.starts_with("--") && word.contains('q'))
        };
        let text = &self.script[pipeline.range.clone()];
        let is_unread = text.replace(' ', "").replace("2>/dev/null", "").ends_with(">/dev/null");
        match program_name(program) {
            "test" | "[" | "[[" => true,
            name if is_grep(name) => {
                arguments.iter().any(is_quiet) || is_unread || pipeline.is_negated || self.has_no_verdict
            }
            "jq" | "yq" => self.is_assert && arguments.iter().any(|it| it == "-e" || it == "--exit-status"),
            "diff" | "cmp" | "false" => self.is_assert,
            "kubectl" if self.is_assert => arguments
                .iter()
                .any(|it| QUESTIONS.contains(&it.as_str()) || (it == "exec" && self.has_no_verdict)),
            "curl" | "wget" => self.has_no_verdict,
            _ => self.functions.contains(program),
        }
    }

    fn always_succeeds(&self, pipeline: &Pipeline) -> bool {
        let words = self.words(pipeline);
        words == ["exit", "0"]
            || words.first().is_some_and(|it| ["echo", "printf", "true", ":", "sleep"].contains(&it.as_str()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(script: &str, is_assert: bool) -> bool {
        let text = format!("kubectl() {{ return 1; }}\n{}", enforced(script, is_assert));
        let output = std::process::Command::new("sh").args(["-c", &text]).output().unwrap();
        assert!(output.status.code().is_some_and(|code| code < 2), "{text}");
        output.status.success()
    }

    #[test]
    fn a_failed_check_that_stands_alone_fails_the_script() {
        for script in [
            "kubectl get cm a\necho ok",
            "kubectl -n a wait pod/b >/dev/null 2>&1 # ready\ntest a = a",
            "echo a | grep b; exit 0",
            "! test a = a\ntrue",
            "has() { kubectl get cm $1; }\nhas a\necho ok",
            "kubectl get cm a && echo found\necho ok",
            "[ a = b ] && [ a = a ]\ntrue",
            "for n in 1 2; do test $n = 2; done",
            "if true; then echo a | grep -q b; echo ok; fi",
            "grep -q b <<END\na\nEND\necho ok",
        ] {
            assert!(!passes(script, true), "{script}");
        }
        assert!(!passes("test a = b\necho ok", false));
    }

    #[test]
    fn a_failure_that_is_asked_about_or_no_check_is_passed_over() {
        for script in [
            "kubectl get cm a\ntest $? = 1",
            "kubectl get cm a || true\necho ok",
            "kubectl get cm a && exit 1\necho ok",
            "kubectl delete cm a; true",
            "! kubectl get cm a\necho ok",
            "echo a | grep b\ntest a = a",
            "set +e\ntest a = b\ntrue",
            "has() { test a = b; }\nif has; then exit 1; fi",
            "grep -q a <<END\na\nEND\necho ok",
        ] {
            assert!(passes(script, true), "{script}");
        }
        assert!(passes("kubectl get cm a\necho ok", false));
    }
}
