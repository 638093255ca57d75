//! Adds marks to a script, by which each command notes its exit code. Every line stays where it was.

mod exits;
mod inner;
mod loops;

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::sites::{Context, Site, Use, is_grep};
use super::sourced::Sourced;
use super::{Expected, intent};
use crate::spec::script::tree::{Body, Command, Pipeline, Statement, Tree, Unreadable, simple_commands};
use crate::spec::script::{parse, program_name, unquoted};

const PRELUDE: &str = r#". "$KUBELORE_SCRIPT/marks.sh"; "#;

/// What a script and the files that it sources have in common.
#[derive(Default)]
pub struct Found {
    /// The commands, by their numbers in the marks.
    pub sites: Vec<Site>,
    pub files: Vec<Sourced>,
    paths: Vec<PathBuf>,
    /// Where the script starts, where it changes to, and where its files are.
    folders: Vec<PathBuf>,
    /// Those defined so far, and whether each ends by leaving its caller.
    functions: HashMap<String, bool>,
    /// The words of each that stands for kubectl or helm.
    aliases: HashMap<String, Vec<String>>,
    expected: Expected,
    /// All the text so far, without comments.
    code: String,
}

/// The new text of a script that runs in `folder`, with the variables `env`.
pub fn mark(
    text: &str,
    folder: &Path,
    env: &[&str],
    expected: Expected,
) -> Result<(String, Found), Unreadable> {
    let mut found = Found { folders: vec![folder.to_owned()], expected, ..Found::default() };
    let marked = Marker::new(text, None, env, &mut found).finish(PRELUDE, Context::default())?;
    Ok((marked, found))
}

struct Marker<'a> {
    text: &'a str,
    /// The name of a sourced one.
    file: Option<&'a str>,
    env: &'a [&'a str],
    edits: Vec<(Range<usize>, String)>,
    found: &'a mut Found,
    /// The one whose body this is.
    function: Option<&'a str>,
    /// After `set +e`.
    is_lenient: bool,
    /// The list that is being marked ends by leaving with a failure.
    fails_later: bool,
    /// Those around this place, each with its statements that go by the number of rounds.
    loops: Vec<(usize, Vec<Range<usize>>)>,
    /// 1 outside all subshells and functions.
    depth: usize,
}

impl<'a> Marker<'a> {
    fn new(text: &'a str, file: Option<&'a str>, env: &'a [&'a str], found: &'a mut Found) -> Self {
        let (edits, function, is_lenient, fails_later, loops, depth) = Default::default();
        Self { text, file, env, edits, found, function, is_lenient, fails_later, loops, depth }
    }

    fn finish(mut self, prelude: &str, context: Context) -> Result<String, Unreadable> {
        let (text, mut at) = (self.text, 0);
        for comment in parse(text, 0..text.len())?.comments {
            self.found.code += &text[at..comment.start.max(at)];
            at = comment.end.max(at);
        }
        self.found.code.extend([&text[at..], "\n"]);
        self.program(0..text.len(), prelude, context)?;
        // Those at one place stay in the order in which they were made.
        self.edits.sort_by_key(|(range, _)| range.start);
        let (mut marked, mut at) = (String::new(), 0);
        for (range, new) in &self.edits {
            marked.extend([&text[at..range.start.max(at)], new]);
            at = range.end.max(at);
        }
        Ok(marked + &text[at..])
    }

    fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.edits.push((at..at, text.into()));
    }

    fn program(&mut self, range: Range<usize>, prelude: &str, context: Context) -> Result<(), Unreadable> {
        let tree = parse(self.text, range.clone())?;
        self.insert(range.start, prelude);
        for redirection in &tree.joint_redirections {
            // dash would run the command in the background, and take that for success.
            self.edits.push((redirection.start..redirection.start + 1, " ".into()));
            self.insert(redirection.end, " 2>&1");
        }
        self.apart(|marker| marker.list(&tree, &tree.list, context));
        Ok(())
    }

    /// For what has a `set +e` to itself.
    fn apart(&mut self, mark: impl FnOnce(&mut Self)) {
        let was_lenient = self.is_lenient;
        self.depth += 1;
        mark(self);
        self.depth -= 1;
        self.is_lenient = was_lenient;
    }

    fn list(&mut self, tree: &Tree, list: &[Statement], mut context: Context) {
        for (index, statement) in list.iter().enumerate() {
            let next: Option<&Statement> = list.get(index + 1);
            let reads = |name: &str| {
                next.is_some_and(|next| {
                    !matches!(
                        next.pipelines[0].commands.first().map(|it| &it.body),
                        Some(Body::Function { .. })
                    ) && intent::starts_by_reading(&self.text[next.range.clone()], name)
                })
            };
            let later: &[Statement] = &list[index + 1..];
            let next_job: Option<usize> = later.iter().find(|it| it.is_async).map(|it| it.range.start);
            let own = match next {
                _ if statement.is_async => {
                    let is_named = next_job.is_none_or(|next| {
                        intent::may_name_job(&self.found.code, &self.text[statement.range.end..next])
                    });
                    Context { is_unseen: true, is_job: true, is_named, ..context.at_most(Use::Needed) }
                }
                _ if reads("PIPESTATUS") => context.at_least(Use::Waived),
                _ if reads("$?") || self.is_lenient => context.at_least(Use::Asked),
                Some(_) => context.at_most(Use::Needed),
                None => context,
            };
            let end = next_job.unwrap_or(list[list.len() - 1].range.end);
            // After a mark, `$!` is a subshell, and to kill that would leave the program running.
            if !statement.is_async
                || !intent::may_kill(&self.found.code, &self.text[statement.range.end..end])
                || intent::outwaits(&self.found.code, &self.text[statement.range.end..])
            {
                let outer = self.fails_later;
                self.fails_later = later.last().is_some_and(|it| self.is_failure(it));
                self.statement(tree, statement, later, own);
                self.fails_later = outer;
            }
            if statement.is_async {
                self.await_forgotten(statement);
            }
            // A subshell has one trap for its end, and the script's comes first.
            context.is_unseen &= self.last_name(&statement.pipelines[0]).as_deref() != Some("trap");
        }
    }

    /// Or else its failure would count only if it came before the script's end.
    fn await_forgotten(&mut self, job: &Statement) {
        let is_forgotten =
            |words: &&[Range<usize>]| intent::is_forgotten(&self.words(words), &self.found.code);
        let is_alone = job.pipelines.len() == 1 && job.pipelines[0].commands.len() == 1;
        let commands = simple_commands(std::slice::from_ref(job));
        if is_alone
            && commands.iter().all(is_forgotten)
            && let Some(gap) = self.text[job.range.end..].find('&')
        {
            self.edits.push((job.range.end + gap..job.range.end + gap + 1, ";".into()));
        }
    }

    fn statement(&mut self, tree: &Tree, statement: &Statement, later: &[Statement], context: Context) {
        let is_guard: bool = self.is_guarded(tree, statement) && !self.decides_nothing(statement, later);
        for (index, pipeline) in statement.pipelines.iter().enumerate() {
            let later: &[Pipeline] = &statement.pipelines[index + 1..];
            let own = match later.iter().find(|it| it.follows_or).map(|it| self.last_name(it)) {
                Some(Some(name)) if name == "true" || name == ":" => context.at_least(Use::Waived),
                Some(_) => context.at_least(Use::Asked),
                None if is_guard && !later.is_empty() => context.at_least(Use::Asked),
                None if !later.is_empty()
                    && intent::reads_switches(
                        &self.text[pipeline.range.clone()],
                        &self.found.code,
                        self.env,
                    ) =>
                {
                    context.at_least(Use::Asked)
                }
                None => context,
            };
            if pipeline.is_negated {
                self.insert(pipeline.range.start, "{ ");
                self.pipeline(tree, pipeline, own.at_least(Use::Asked));
                let number = self.site(pipeline.range.start, vec!["!".into()], own);
                self.note(pipeline.range.end, number);
            } else {
                self.pipeline(tree, pipeline, own);
            }
        }
    }

    fn pipeline(&mut self, tree: &Tree, pipeline: &Pipeline, context: Context) {
        let names: Vec<String> =
            pipeline.commands.iter().map(|it| self.name_of(it).unwrap_or_default()).collect();
        // The `|| true` after a grep is there for the grep.
        let is_waived = context.how == Use::Waived && !names.last().is_some_and(|name| is_grep(name));
        for (index, command) in pipeline.commands.iter().enumerate() {
            let readers: &[String] = &names[index + 1..];
            if readers.is_empty() {
                self.command(tree, command, context);
                continue;
            }
            let own = Context {
                how: if is_waived { Use::Waived } else { Use::Needed },
                is_unseen: true,
                is_value: context.is_value
                    || context.how > Use::Needed
                    || readers.iter().any(|it| it == "wc"),
                may_be_cut_short: readers.iter().any(|name| name == "head" || is_grep(name)),
                ..context
            };
            // Old versions of bash run the trap only of a subshell that is written out.
            self.insert(command.range.start, " ( ");
            let number = self.found.sites.len();
            self.apart(|marker| marker.command(tree, command, own));
            let refusals = self.sought_refusals(command, &pipeline.commands[index + 1]);
            if let Some(site) = self.found.sites.get_mut(number) {
                site.refusals = refusals;
            }
            self.insert(command.range.end, " )");
        }
    }

    /// Those that `reader` looks for in the errors of `command`. A log may have any words.
    fn sought_refusals(&self, command: &Command, reader: &Command) -> Vec<String> {
        match (&command.body, &reader.body) {
            (Body::Simple(own), Body::Simple(words))
                if self.joins_errors(command) && !self.words(own).iter().any(|word| word == "logs") =>
            {
                intent::sought_refusals(&self.words(words))
            }
            _ => Vec::new(),
        }
    }

    fn joins_errors(&self, command: &Command) -> bool {
        self.text[command.range.clone()].contains("2>&1")
            || self.text[command.range.end..].trim_start().starts_with("|&")
    }

    fn command(&mut self, tree: &Tree, command: &Command, context: Context) {
        let substitutions = tree.substitutions.get(&command.range.start).map_or(&[][..], Vec::as_slice);
        match &command.body {
            // `$(< file)` is no command.
            Body::Simple(words) if words.is_empty() && self.text[command.range.clone()].starts_with('<') => {}
            Body::Simple(words) => self.simple(tree, command, words, context),
            Body::Group(list) if self.text[command.range.clone()].starts_with('(') => {
                self.apart(|marker| marker.list(tree, list, context));
            }
            Body::Group(list) => self.list(tree, list, context),
            Body::Branches { conditions, branches } => {
                conditions.iter().for_each(|list| self.list(tree, list, context.at_least(Use::Asked)));
                branches.iter().for_each(|list| self.list(tree, list, context));
            }
            Body::Loop { condition, body } => self.rounds(tree, command, [condition, body], context),
            Body::Function { name, body } => {
                let name: &str = &self.text[name.clone()];
                let leaves = self.leaves_caller(body);
                self.found.functions.insert(name.to_owned(), leaves);
                let outer = self.function.replace(name);
                // Its last code is that of the call, and is judged there.
                self.apart(|marker| marker.command(tree, body, Context::default().at_least(Use::Asked)));
                self.function = outer;
            }
        }
        // An assignment has the code of its last substitution.
        let is_assignment = matches!(&command.body, Body::Simple(words) if words.is_empty());
        for (index, list) in substitutions.iter().enumerate() {
            let is_code: bool = is_assignment && index + 1 == substitutions.len();
            let own = if is_code { context.at_least(Use::Asked) } else { context.at_most(Use::Needed) };
            let own = Context { is_value: true, is_unseen: true, ..own };
            self.apart(|marker| marker.list(tree, list, own));
        }
    }

    fn simple(&mut self, tree: &Tree, command: &Command, ranges: &[Range<usize>], context: Context) {
        let words: Vec<String> = self.words(ranges);
        let (name, start) = (self.name(ranges), command.range.start);
        let meant: Option<Vec<String>> =
            words.first().and_then(|it| self.found.aliases.get(it)).map(|it| [it, &words[1..]].concat());
        let is_alias: bool = meant.is_some();
        let number = self.site(start, meant.unwrap_or_else(|| words.clone()), context);
        self.insert(start, "{ ");
        if context.is_unseen && name != "trap" {
            self.insert(start, format!("{{ _kubelore_begin {number} && :; }} 2>/dev/null; "));
        }
        if self.ends_loop(ranges) {
            self.note_leaving(start, &words);
        }
        if self.needs_errors(command, &words, context) {
            if is_alias {
                self.insert(start, format!("{{ _kubelore_at {number} && :; }} 2>/dev/null; "));
                self.insert(ranges[0].start, "_kubelore_aliased ");
            } else if self.may_be_client(&name, &words) {
                self.insert(ranges[0].start, format!("_kubelore_listen {number} "));
            }
        }
        for (alias, text) in words.iter().filter(|_| name == "alias").filter_map(|it| it.split_once('=')) {
            let meant: Vec<String> = text.split_whitespace().map(str::to_owned).collect();
            if meant.first().is_some_and(|it| is_client(it)) {
                self.found.aliases.insert(alias.to_owned(), meant);
            }
        }
        self.inner_program(tree, start, ranges, context);
        self.note(command.range.end, number);
        for (index, word) in words.iter().enumerate().filter(|_| name == "set") {
            let names_it = words.get(index + 1).is_some_and(|next| next == "errexit");
            if word.starts_with(['+', '-']) && (word.contains('e') || names_it) {
                self.is_lenient = word.starts_with('+');
            }
        }
    }

    /// Whether its errors tell how to judge its failure.
    fn needs_errors(&self, command: &Command, words: &[String], context: Context) -> bool {
        // Its errors would wait for its end, which may never come.
        let may_last = words.iter().any(|word| ["logs", "port-forward", "-w", "--watch"].contains(&&**word));
        match context.how {
            Use::Asked => true,
            _ if may_last => false,
            Use::Needed if context.may_be_cut_short && self.joins_errors(command) => true,
            Use::Needed => !context.is_job && self.found.expected != Expected::Success,
            Use::Waived => !context.is_job && self.found.expected == Expected::Failure,
        }
    }

    fn may_be_client(&self, name: &str, words: &[String]) -> bool {
        words.first().is_some_and(|word| word.starts_with('$'))
            || (["command", "nice", "nohup"].contains(&name) && words.get(1).is_some_and(|it| is_client(it)))
            || (["kubectl", "helm", "jq", "timeout", "env", "xargs"].contains(&name)
                && !self.found.functions.contains_key(name))
    }

    fn site(&mut self, start: usize, words: Vec<String>, context: Context) -> usize {
        let line = self.text[..start].matches('\n').count() + 1;
        let place = self.file.map_or_else(|| format!("line {line}"), |file| format!("line {line} of {file}"));
        let (function, number) = (self.function.map(str::to_owned), self.found.sites.len());
        self.found.sites.push(Site { place, end: number, refusals: Vec::new(), words, context, function });
        number
    }

    /// The redirection keeps the mark out of what `set -x` shows.
    fn note(&mut self, at: usize, number: usize) {
        self.insert(at, format!("; {{ _kubelore {number}; }} 2>/dev/null; }}"));
    }

    fn words(&self, ranges: &[Range<usize>]) -> Vec<String> {
        ranges.iter().map(|word| unquoted(&self.text[word.clone()])).collect()
    }

    fn name(&self, words: &[Range<usize>]) -> String {
        let first = words.first().map(|word| unquoted(&self.text[word.clone()]));
        program_name(&first.unwrap_or_default()).to_owned()
    }

    fn name_of(&self, command: &Command) -> Option<String> {
        if let Body::Simple(words) = &command.body { Some(self.name(words)) } else { None }
    }

    fn last_name(&self, pipeline: &Pipeline) -> Option<String> {
        self.name_of(pipeline.commands.last()?)
    }
}

fn is_client(word: &str) -> bool {
    ["kubectl", "helm"].contains(&program_name(word))
}
