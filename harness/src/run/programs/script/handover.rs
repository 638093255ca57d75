//! A command that hands its work on: to a shell, here or in a container, or to whatever `find` runs.

use regex::bytes::regex;

use super::sites::is_client;
use crate::spec::Arguments;
use crate::spec::script::tree::{Body, Pipeline, Statement};
use crate::spec::script::{Source, is_grep, parse, program_name, shell_index, shell_source};

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Here,
    /// Through `kubectl exec`.
    Container,
    /// As the command of a new container, to which kubectl attaches. That is part of an object, and stays as it is.
    NewContainer,
    /// `find -exec ... ;`, which drops each code.
    Find,
}

pub struct Handover {
    pub target: Target,
    /// Which word starts the shell, or kubectl.
    pub program: usize,
    pub source: Option<Source>,
}

impl Handover {
    pub fn of(words: &[String]) -> Option<Self> {
        let checks =
            |word: &String| is_client(word) || is_grep(word) || word.ends_with("sh") || word == "test";
        if words.last().is_some_and(|last| last == ";")
            && words.iter().any(|word| program_name(word) == "find")
            && words.windows(2).any(|pair| pair[0].starts_with("-exec") && checks(&pair[1]))
        {
            return Some(Self { target: Target::Find, program: 0, source: None });
        }
        if let Some(program) = shell_index(words) {
            let source = Some(shell_source(words)?);
            // `command -v` only looks for it, and after `xargs` it runs a file.
            let reads_none = source == Some(Source::Input)
                && words[..program].iter().any(|it| ["-v", "-V", "xargs"].contains(&&**it));
            return (!reads_none).then_some(Self { target: Target::Here, program, source });
        }
        let program = words.iter().position(|word| program_name(word) == "kubectl")?;
        let inner = words.iter().position(|word| word == "--").filter(|at| *at > program)? + 1;
        // In a container, whatever comes before a shell with a text is there to start it.
        let text = (inner..words.len()).find_map(|at| match shell_source(&words[at..]) {
            Some(Source::Argument(index)) => Some(Source::Argument(at + index)),
            _ if ["su", "runuser"].contains(&program_name(&words[at])) => {
                (at + 2..words.len()).find(|index| words[index - 1] == "-c").map(Source::Argument)
            }
            _ => None,
        });
        let source = text.or_else(|| shell_source(&words[inner..]));
        let arguments = Arguments(words[program + 1..].to_vec());
        let is_attached = takes_input(words) || arguments.own().iter().any(|it| is_on(it, "--attach"));
        let target = match arguments.verb()? {
            "exec" if source.is_some() => Target::Container,
            "run" if is_attached => Target::NewContainer,
            _ => return None,
        };
        Some(Self { target, program, source })
    }

    /// Why its exit code would not tell whether all went well, with the advice.
    pub fn objection(&self, words: &[String], text: &str) -> Option<&'static str> {
        let arguments = Arguments(words[self.program + 1..].to_vec());
        let has_more = |index: usize| {
            words.get(index + 1).is_some_and(|it| !["sh", "bash", "_", "--", ";"].contains(&&**it))
        };
        match self.target {
            _ if matches!(self.source, Some(Source::Argument(index)) if has_more(index) && !text.contains([' ', '$'])) => {
                Some("gives its shell only the first word after `-c`; put them all in quotes")
            }
            Target::Here => None,
            Target::Find => Some("drops the exit code of what `-exec` runs; pipe the names to `xargs -n1`"),
            _ if self.source == Some(Source::Input) && !text.is_empty() && !takes_input(words) => {
                Some("gives the container no input; add `-i`")
            }
            Target::Container => None,
            Target::NewContainer if arguments.values(&["--restart"]).last() != Some("Never") => {
                Some("does not report how the container has ended; add `--restart=Never`")
            }
            Target::NewContainer => (!is_told_by_its_code(text)).then_some(
                "has a shell that can pass over a failure unseen; join its commands with `&&` and keep other pipes than one into `grep` outside, or start the pod and use `exec`",
            ),
        }
    }
}

pub fn takes_input(words: &[String]) -> bool {
    let is_short = |word: &str| {
        word.len() <= 4 && !word.starts_with("--") && word.starts_with('-') && word.contains('i')
    };
    words.iter().take_while(|word| *word != "--").any(|word| is_on(word, "--stdin") || is_short(word))
}

fn is_on(word: &str, flag: &str) -> bool {
    word.trim_end_matches("=true") == flag
}

/// Whether any failure in a text makes the shell fail, with no marks.
pub fn is_told_by_its_code(text: &str) -> bool {
    let Ok(tree) = parse(text) else { return false };
    let words = |pipeline: &Pipeline| match pipeline.commands.last().map(|it| &it.body) {
        Some(Body::Simple(words)) => Some(words.iter().map(|word| &text[word.clone()]).collect::<Vec<_>>()),
        _ => None,
    };
    // What a grep finds in the output of a program is there, however that has ended.
    let is_plain = |pipeline: &Pipeline| {
        words(pipeline).is_some_and(|words| {
            let finds = words.first().is_some_and(|it| is_grep(it))
                && !words.iter().any(|it| it.starts_with('-') && it.contains('v'))
                && !pipeline.is_negated
                && !text[pipeline.range.clone()].contains('&');
            shell_index(&words).is_none()
                && words.first() != Some(&"eval")
                && (pipeline.commands.len() == 1 || finds)
        })
    };
    let stops = text.trim_start().starts_with("set -e");
    let is_seen = |statement: &Statement| match &statement.pipelines[..] {
        [only] if !only.is_negated => {
            let is_harmless =
                |words: Vec<&str>| words.first().is_none_or(|it| ["echo", "sleep"].contains(it));
            stops || (!text[only.range.clone()].contains('>') && words(only).is_some_and(is_harmless))
        }
        _ => false,
    };
    tree.substitutions.is_empty()
        && tree.unread.is_empty()
        && tree.list.iter().all(|it| !it.is_async && it.pipelines.iter().all(is_plain))
        && tree.list.iter().rev().skip(1).all(is_seen)
}

/// What a container has printed on standard error, and the notes that were among that.
pub fn without_notes(stderr: &[u8]) -> (Vec<u8>, String) {
    let note = regex!(r"kubelore-note: (\d+ (?-u:[^\n])*?)\r?\n");
    let notes = note.captures_iter(stderr).map(|it| String::from_utf8_lossy(&it[1]).into_owned() + "\n");
    (note.replace_all(stderr, &b""[..]).into_owned(), notes.collect())
}
