//! `kubectl`, `command` and `script`: a program, and what is claimed of it.

use std::time::Duration;

use regex::Regex;

use super::read::{apart, needs};
use super::{Cel, Data, Located, Place, Problems, Site, Text, Verb, WrittenStep};
use crate::expr::Template;
use crate::model::Doubt;
use crate::spec::script::{self, Source};
use crate::spec::{Arguments, line_doubts};

const BY_ENV: &str =
    "give the value in `env`, as in `env: {NAME: \"${{ name }}\"}`, and write \"$NAME\": it then stays text";

#[derive(Debug, Default)]
pub struct Command {
    pub program: Program,
    /// None for a script.
    pub args: Vec<Template>,
    pub env: Vec<(String, Text)>,
    pub background: bool,
    pub stdin: Option<Stdin>,
    pub fails: Option<Located<Regex>>,
    pub may_fail: bool,
    pub repeat: Option<Repeat>,
    /// No report shows what it prints.
    pub hides_output: bool,
    /// Its exit code alone decides, a bare kubectl works in `default`, and `may_fail` covers a timeout.
    pub is_kuttl: bool,
    /// About its text.
    pub doubt: Option<Doubt>,
}

#[derive(Debug, Default, PartialEq)]
pub enum Program {
    #[default]
    Kubectl,
    /// The first of the arguments.
    Named,
    /// `sh`, or what its first line names after `#!`, with this text.
    Script(String),
    /// KUTTL's: `sh -c` with this text, and nothing more.
    Plain(String),
}

#[derive(Debug)]
pub enum Stdin {
    Text(Text),
    /// Sent as JSON.
    Object(Data),
    /// All texts are replaced in one pass, so a replacement is never searched.
    File {
        path: Text,
        replace: Vec<(Located<String>, Text)>,
    },
}

#[derive(Debug)]
pub enum Repeat {
    Until(Cel),
    While(Cel, Duration),
}

impl Command {
    /// One that runs once, and must succeed.
    pub fn new(program: Program, args: Vec<Template>) -> Self {
        Self { program, args, ..Self::default() }
    }

    /// Those of a `command`. One with an expression in it is empty.
    fn literal_words(&self) -> Vec<String> {
        let args = self.args.iter().filter(|_| self.program == Program::Named);
        args.map(|word| word.literal().unwrap_or_default()).collect()
    }

    /// As in `bash -c 'echo ${{ name }}'`, or with that text as the input of a shell that has no file to run.
    fn pastes_into_a_shell(&self) -> bool {
        let words = self.literal_words();
        let name = words.first().map_or("", |program| script::program_name(program));
        let is_shell = ["sh", "bash", "dash", "zsh", "ksh"].contains(&name);
        match (script::source(&words, 0).filter(|_| is_shell), &self.stdin) {
            (Some(Source::Argument(index)), _) => self.args[index].holes().next().is_some(),
            (Some(Source::Input), Some(Stdin::Text(text))) => text.value.holes().next().is_some(),
            _ => false,
        }
    }

    fn doubt_of_shell_text(&self, place: &Place) -> Option<Doubt> {
        let words = self.literal_words();
        match (script::shell_source(&words)?, &self.stdin) {
            (Source::Argument(index), _) => line_doubts::of_shell_text(&words[index], place),
            (Source::Input, Some(Stdin::Text(text))) => {
                line_doubts::of_script(&text.place.holding(text.value.literal()?))
            }
            _ => None,
        }
    }

    /// What its words say, given those of `args`. A script's are a guess.
    pub fn arguments(&self, words: Vec<String>) -> Arguments {
        let (Program::Script(text) | Program::Plain(text)) = &self.program else { return Arguments(words) };
        let words: Vec<String> =
            shell_words::split(text).unwrap_or_else(|_| text.split_whitespace().map(str::to_owned).collect());
        Arguments(words.into_iter().filter(|word| word != "--").collect())
    }
}

fn script(Located { value: text, place }: Located<String>, problems: &mut Problems) -> Program {
    if let Some(at) = text.find("${{") {
        let place = place.within(&text, at..at + 3);
        problems.advise(&place, "`${{ }}` is not filled in inside a script", BY_ENV);
    } else if text.trim().is_empty() {
        problems.add(&place, "the script is empty");
    }
    Program::Script(text)
}

impl Verb for Command {
    fn read(step: WrittenStep, place: &Place, problems: &mut Problems) -> Option<Self> {
        let keys = &step.keys;
        for pair in [["stdin", "stdin-file"], ["until", "while"], ["fails", "may-fail"]] {
            apart(keys, pair, problems);
        }
        needs(keys, "replace", "stdin-file", problems);
        needs(keys, "while", "for", problems);
        needs(keys, "for", "while", problems);
        let background = step.background.unwrap_or(false);
        for other in ["fails", "while"].into_iter().filter(|_| background) {
            apart(keys, ["background", other], problems);
        }
        let (program, args, doubt) = match (step.kubectl, step.command) {
            (Some(line), _) => (Program::Kubectl, line.0, None),
            (_, Some(line)) if line.words.first()?.literal().as_deref() == Some("kubectl") => {
                (Program::Kubectl, line.words[1..].to_vec(), line.doubt)
            }
            (_, Some(line)) => (Program::Named, line.words, line.doubt),
            _ => {
                let text = step.script?;
                let doubt = line_doubts::of_script(&text);
                (script(text, problems), Vec::new(), doubt)
            }
        };
        // To wait for an exit code is to expect others before it.
        let mut reads = step.until.iter().flat_map(|it| it.value.references());
        let awaits_code =
            !background && reads.any(|it| it.name == "result" && it.field.as_deref() == Some("code"));
        let replace = step.replace.unwrap_or_default().0;
        let stdin = match step.stdin {
            Some(Data::Text(text)) => Some(Stdin::Text(text)),
            Some(Data::Scalar(_)) => {
                let help = "put the text in quotes";
                problems.advise(&keys["stdin"].key, "`stdin` takes text or an object", help);
                None
            }
            Some(object) => Some(Stdin::Object(object)),
            None => step.stdin_file.map(|path| Stdin::File { path, replace }),
        };
        let duration = step.duration.map(|span| span.0).unwrap_or_default();
        let mut command = Self {
            env: step.env.unwrap_or_default().0.into_iter().map(|(name, value)| (name.0, value)).collect(),
            background,
            stdin,
            fails: step.fails.map(|pattern| pattern.place.holding(pattern.value.0)),
            may_fail: step.may_fail.unwrap_or(awaits_code),
            repeat: step.until.map(Repeat::Until).or(step.during.map(|it| Repeat::While(it, duration))),
            doubt,
            ..Self::new(program, args)
        };
        command.doubt = command.doubt.take().or_else(|| command.doubt_of_shell_text(place));
        if command.pastes_into_a_shell() {
            problems.advise(place, "this would paste a value into a shell's program", BY_ENV);
        }
        let has = |key| keys.contains_key(key);
        let whole = command.fails.is_some() == has("fails")
            && command.stdin.is_some() == (has("stdin") || has("stdin-file"));
        whole.then_some(command)
    }

    fn fields(&self) -> &'static [&'static str] {
        &["code", "stdout", "stderr", "started", "ended"]
    }

    fn holes<'a>(&'a self, place: &'a Place) -> Vec<Site<'a>> {
        let input = match &self.stdin {
            Some(Stdin::Text(text)) => vec![text],
            Some(Stdin::Object(data)) => data.texts(),
            Some(Stdin::File { path, replace }) => {
                replace.iter().map(|(_, with)| with).chain([path]).collect()
            }
            None => Vec::new(),
        };
        let texts = input.into_iter().chain(self.env.iter().map(|(_, value)| value));
        self.args.iter().flat_map(|word| Site::holes(word, place)).chain(Site::in_texts(texts)).collect()
    }

    fn claim(&self) -> Option<&Cel> {
        self.repeat.as_ref().map(|(Repeat::Until(condition) | Repeat::While(condition, _))| condition)
    }

    fn is_assertion(&self) -> bool {
        // A program of the user's is often a check itself, which its exit code reports.
        let is_check = self.program != Program::Kubectl && !self.may_fail && !self.background;
        self.fails.is_some() || self.repeat.is_some() || is_check
    }

    fn command(&self) -> Option<&Self> {
        Some(self)
    }

    fn lasts(&self) -> Option<Duration> {
        if let Some(Repeat::While(_, duration)) = self.repeat { Some(duration) } else { None }
    }

    fn likely_time(&self) -> Duration {
        self.lasts().unwrap_or(Duration::from_secs(if self.repeat.is_some() { 3 } else { 1 }))
    }

    fn options(&self) -> Vec<(&'static str, String)> {
        let fails = self.fails.iter().map(|pattern| ("fails", pattern.value.to_string()));
        let key = self.lasts().map_or("until", |_| "while");
        fails.chain(self.claim().map(|condition| (key, condition.value.text().to_owned()))).collect()
    }
}
