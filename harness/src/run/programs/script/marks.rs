//! Adds marks to a script, by which each command notes its exit code. Every line stays where it was.

use std::collections::HashMap;
use std::ops::Range;

use super::sites::{Context, Site, Use, is_grep};
use crate::spec::script::tree::{Body, Command, Pipeline, Statement, Tree, Unreadable, simple_commands};
use crate::spec::script::{Source, parse, program_name, shell_source, unquoted};

const PRELUDE: &str = r#". "$KUBELORE_SCRIPT/marks.sh"; "#;
const PRELUDE_IN_DOCUMENT: &str = r#". "\$KUBELORE_SCRIPT/marks.sh"; "#;
const PRELUDE_IN_QUOTES: &str = r#". \"\$KUBELORE_SCRIPT/marks.sh\"; "#;

/// The new text, and the commands by their numbers in it.
pub fn mark(text: &str) -> Result<(String, Vec<Site>), Unreadable> {
    let (edits, sites, functions, function, is_lenient, awaits, depth) = Default::default();
    let mut marker = Marker { text, edits, sites, functions, function, is_lenient, awaits, depth };
    marker.program(0..text.len(), PRELUDE, Context::default())?;
    // Those at one place stay in the order in which they were made.
    marker.edits.sort_by_key(|(range, _)| range.start);
    let (mut marked, mut at) = (String::new(), 0);
    for (range, new) in &marker.edits {
        marked.extend([&text[at..range.start.max(at)], new]);
        at = range.end.max(at);
    }
    Ok((marked + &text[at..], marker.sites))
}

struct Marker<'a> {
    text: &'a str,
    edits: Vec<(Range<usize>, String)>,
    sites: Vec<Site>,
    /// Those defined so far, and whether each ends by leaving.
    functions: HashMap<&'a str, bool>,
    /// The one whose body this is.
    function: Option<&'a str>,
    /// After `set +e`.
    is_lenient: bool,
    /// The script waits for all that it starts with `&`, and so never learns how that ended.
    awaits: bool,
    /// 1 outside all subshells and functions.
    depth: usize,
}

impl Marker<'_> {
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
        // After a mark, `$!` is a subshell, and to kill that would leave the program running.
        let awaits =
            simple_commands(&tree.list).iter().any(|words| words.len() == 1 && self.name(words) == "wait")
                && !self.text[range].contains("kill");
        let outer = std::mem::replace(&mut self.awaits, awaits);
        self.apart(|marker| marker.list(&tree, &tree.list, context));
        self.awaits = outer;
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
            let next: Option<&str> = list.get(index + 1).map(|next| &self.text[next.range.clone()]);
            let reads = |name: &str| next.is_some_and(|next| next.contains(name));
            let own = match next {
                _ if statement.is_async => Context { is_unseen: true, ..context.at_most(Use::Needed) },
                _ if reads("PIPESTATUS") => context.at_least(Use::Waived),
                _ if reads("$?") || self.is_lenient => context.at_least(Use::Asked),
                Some(_) => context.at_most(Use::Needed),
                None => context,
            };
            if !statement.is_async || self.awaits {
                self.statement(tree, statement, own);
            }
            // A subshell has one trap for its end, and the script's comes first.
            context.is_unseen &= self.last_name(&statement.pipelines[0]).as_deref() != Some("trap");
        }
    }

    fn statement(&mut self, tree: &Tree, statement: &Statement, context: Context) {
        let is_guard: bool = self.is_guarded(tree, statement);
        for (index, pipeline) in statement.pipelines.iter().enumerate() {
            let later: &[Pipeline] = &statement.pipelines[index + 1..];
            let own = match later.iter().find(|it| it.follows_or).map(|it| self.last_name(it)) {
                Some(Some(name)) if name == "true" || name == ":" => context.at_least(Use::Waived),
                Some(_) => context.at_least(Use::Asked),
                None if is_guard && !later.is_empty() => context.at_least(Use::Asked),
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

    /// Whether it ends by leaving or by setting a variable, so that the commands before are its condition.
    fn is_guarded(&self, tree: &Tree, statement: &Statement) -> bool {
        let last = statement.pipelines.last().and_then(|it| it.commands.last());
        last.is_some_and(|command| match &command.body {
            Body::Simple(words) if words.is_empty() => !tree.substitutions.contains_key(&command.range.start),
            _ => self.leaves(command),
        })
    }

    fn leaves(&self, command: &Command) -> bool {
        match &command.body {
            Body::Simple(words) => {
                let name = self.name(words);
                ["exit", "return", "break", "continue", "false"].contains(&&*name)
                    || self.functions.get(&*name) == Some(&true)
            }
            Body::Group(list) => list
                .last()
                .and_then(|it| it.pipelines.last()?.commands.last())
                .is_some_and(|it| self.leaves(it)),
            _ => false,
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
            self.apart(|marker| marker.command(tree, command, own));
            self.insert(command.range.end, " )");
        }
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
            Body::Loop { condition, body } => {
                self.list(tree, condition, Context { is_retried: true, ..context.at_least(Use::Asked) });
                let is_retried =
                    context.is_retried || simple_commands(body).iter().any(|it| self.ends_loop(it));
                self.list(tree, body, Context { is_retried, ..context.at_most(Use::Needed) });
            }
            Body::Function { name, body } => {
                let name: &str = &self.text[name.clone()];
                let leaves = self.leaves(body);
                self.functions.insert(name, leaves);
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
        let words: Vec<String> = ranges.iter().map(|word| unquoted(&self.text[word.clone()])).collect();
        let (name, start) = (self.name(ranges), command.range.start);
        let number = self.site(start, words.clone(), context);
        self.insert(start, "{ ");
        if context.is_unseen && name != "trap" {
            self.insert(start, format!("{{ _kubelore_begin {number} && :; }} 2>/dev/null; "));
        }
        let may_be_client = words.first().is_some_and(|word| word.starts_with('$'))
            || (["kubectl", "helm", "timeout", "env", "xargs"].contains(&&*name)
                && !self.functions.contains_key(&*name));
        if context.how == Use::Asked && may_be_client && ranges[0].start == start {
            self.insert(start, format!("_kubelore_listen {number} "));
        }
        // The code of an inner program is that of this command, and is judged here.
        let inner =
            Context { is_unseen: name != "eval" || context.is_unseen, ..context.at_least(Use::Asked) };
        match (shell_source(&words), ranges, tree.documents.get(&start)) {
            // Some versions of xargs have no room for marks.
            (Some(Source::Argument(index)), ..) => {
                let is_marked: bool = name != "xargs" && self.quoted(ranges[index].clone(), false, inner);
                if !is_marked {
                    self.insert(ranges[index].start, r"set\ -eu\;\ ");
                }
            }
            (Some(Source::Input), _, Some((range, is_literal))) if !range.is_empty() => {
                let prelude = if *is_literal { PRELUDE } else { PRELUDE_IN_DOCUMENT };
                let is_readable = *is_literal || is_plain(&self.text[range.clone()]);
                if !is_readable || self.program(range.clone(), prelude, inner).is_err() {
                    self.insert(range.start, "set -eu; ");
                }
            }
            // Its own `exit` would replace the code with which the script has ended.
            (_, [_, action, ..], _) if name == "trap" && self.depth == 1 && is_for_exit(&words) => {
                let number = self.site(start, vec![name.clone()], Context::default());
                self.insert(action.start, format!(r"_kubelore\ {number}\ \&\&\ :\;\ "));
            }
            (_, [_, text], _) if name == "eval" => _ = self.quoted(text.clone(), true, inner),
            _ => {}
        }
        self.note(command.range.end, number);
        for (index, word) in words.iter().enumerate().filter(|_| name == "set") {
            let names_it = words.get(index + 1).is_some_and(|next| next == "errexit");
            if word.starts_with(['+', '-']) && (word.contains('e') || names_it) {
                self.is_lenient = word.starts_with('+');
            }
        }
    }

    /// Marks the program that a word in quotes is. Says whether that could be done.
    fn quoted(&mut self, word: Range<usize>, is_same_shell: bool, context: Context) -> bool {
        let written: &str = &self.text[word.clone()];
        let between =
            |quote: char| written.strip_prefix(quote)?.strip_suffix(quote).filter(|it| !it.contains(quote));
        let prelude = (between('\'').map(|_| PRELUDE))
            .or(between('"').filter(|text| is_plain(text)).map(|_| PRELUDE_IN_QUOTES))
            .map(|prelude| if is_same_shell { "" } else { prelude });
        prelude.is_some_and(|prelude| self.program(word.start + 1..word.end - 1, prelude, context).is_ok())
    }

    fn site(&mut self, start: usize, words: Vec<String>, context: Context) -> usize {
        self.sites.push(Site { start, words, context, function: self.function.map(str::to_owned) });
        self.sites.len() - 1
    }

    /// The redirection keeps the mark out of what `set -x` shows.
    fn note(&mut self, at: usize, number: usize) {
        self.insert(at, format!("; {{ _kubelore {number}; }} 2>/dev/null; }}"));
    }

    fn ends_loop(&self, words: &[Range<usize>]) -> bool {
        let code: Option<&str> = words.get(1).map(|word| &self.text[word.clone()]);
        match &*self.name(words) {
            "break" => true,
            "exit" | "return" => matches!(code, None | Some("0")),
            _ => false,
        }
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

/// Whether a text keeps its structure when the outer shell fills it in.
fn is_plain(text: &str) -> bool {
    !text.contains(['\\', '`'])
        && !text.contains("$(")
        && !text.lines().any(|line| line.trim().starts_with('$'))
}

/// Whether a `trap` of these words sets an action for the script's end, and for no signal.
fn is_for_exit(words: &[String]) -> bool {
    matches!(words, [_, action, event] if !action.starts_with('-') && (event == "EXIT" || event == "0"))
}
