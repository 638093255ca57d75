//! What a command's place among others says of its exit code: in a list, between `&&` and `||`, or in a pipe.

use super::super::found::Found;
use super::super::questions::TESTS;
use super::super::sites::{Context, Kind, Loop, Question, Use};
use super::super::{Expected, intent};
use super::{Marker, Origin};
use crate::spec::script::is_grep;
use crate::spec::script::tree::{Body, Command, Pipeline, Statement, Tree};

impl Marker<'_> {
    pub(super) fn list(&mut self, tree: &Tree, list: &[Statement], mut context: Context) {
        for (index, statement) in list.iter().enumerate() {
            let next = list.get(index + 1);
            let defines = |it: &Command| matches!(it.body, Body::Function { .. });
            let reader = next.filter(|it| !it.pipelines[0].commands.first().is_some_and(defines));
            let reads =
                |name| reader.is_some_and(|it| intent::starts_by_reading(&self.text[it.range.clone()], name));
            let later = &list[index + 1..];
            let only_prints = !self.found.facts.is_read
                && !self.shell.is_unseen
                && self.function.is_none()
                && next
                    .is_some_and(|it| it.pipelines.len() == 1 && self.last_name(&it.pipelines[0]) == "echo");
            let own = match next {
                _ if reads("PIPESTATUS") => context.at_least(Use::Waived),
                _ if (reads("$?") && !only_prints) || self.is_lenient => context.at_least(Use::Asked),
                Some(_) => context.at_most(Use::Needed),
                None => context,
            };
            let fails_later = later.last().is_some_and(|it| self.is_failure(it));
            let outer = std::mem::replace(&mut self.fails_later, fails_later);
            if statement.is_async {
                self.job(tree, statement, context);
            } else {
                self.statement(tree, statement, later, own);
            }
            self.fails_later = outer;
            // A subshell has one trap for its end, and the script's comes first.
            context.is_unseen &= self.last_name(&statement.pipelines[0]) != "trap";
        }
    }

    pub(super) fn statement(
        &mut self,
        tree: &Tree,
        statement: &Statement,
        later: &[Statement],
        context: Context,
    ) {
        let is_guard = self.is_guarded(tree, statement) && !self.decides_nothing(statement, later);
        for (index, pipeline) in statement.pipelines.iter().enumerate() {
            let later = &statement.pipelines[index + 1..];
            let fallback = later.iter().find(|it| it.follows_or);
            let is_waived = fallback.is_some_and(|it| self.is_waiver(it));
            let is_condition = |next: &Pipeline| {
                self.asks_before_deleting(pipeline, next) || is_guard || self.is_aside(pipeline, next)
            };
            let own = match fallback {
                Some(_) if is_waived => context.at_least(Use::Waived),
                None if !later.first().is_some_and(is_condition) => context,
                _ => context.at_least(Use::Asked),
            };
            // Its errors could satisfy the step's `fails`.
            let is_muted =
                self.found.facts.expected == Expected::Failure && (is_waived || self.is_remark(pipeline));
            if is_muted {
                self.insert(pipeline.range.start, "{ ");
            }
            if pipeline.is_negated {
                self.insert(pipeline.range.start, "{ ");
                self.pipeline(tree, pipeline, own.at_least(Use::Asked));
                let number = self.site(pipeline.range.start, Kind::Negation, Vec::new(), own);
                self.note(pipeline.range.end, number);
            } else {
                self.pipeline(tree, pipeline, own);
            }
            if is_muted {
                self.insert(pipeline.range.end, "; } 2>/dev/null");
            }
        }
    }

    /// Whether a test before `&&` claims nothing: it reads a switch, counts the rounds of a wait, or is in a trap.
    fn is_aside(&self, test: &Pipeline, next: &Pipeline) -> bool {
        let (text, found): (&str, &Found) = (&self.text[test.range.clone()], self.found);
        let waits =
            |number: &usize| matches!(found.sites[*number].kind, Kind::Loop(Loop { has_exits: true, .. }));
        let is_in_trap = self.function.is_some_and(|name| intent::is_trap_action(name, &found.code));
        TESTS.contains(&&*self.last_name(test))
            && ((is_in_trap && !text.contains("$("))
                || (self.origin != Origin::Container
                    && intent::reads_switches(text, &found.code, &found.env))
                || ((self.loops.iter().any(waits) || self.last_name(next) == "sleep")
                    && found.question_of_test(text) != Question::Look))
    }

    /// As in `kubectl get cm old >/dev/null && kubectl delete cm old`.
    fn asks_before_deleting(&self, first: &Pipeline, next: &Pipeline) -> bool {
        let [first, next] = [first, next].map(|it| &self.text[it.range.clone()]);
        first.contains(" get ")
            && first.contains("/dev/null")
            && !first.contains('|')
            && next.contains(" delete ")
    }

    /// Whether it only prints the script's own words, on the way to something other than a failure.
    fn is_remark(&self, pipeline: &Pipeline) -> bool {
        let text = &self.text[pipeline.range.clone()];
        let name = self.last_name(pipeline);
        let prints = match self.found.functions.get(&name) {
            Some(function) => !function.sees && !function.leaves,
            None => name == "echo" || name == "printf",
        };
        !self.fails_later
            && self.function.is_none()
            && pipeline.commands.len() == 1
            && prints
            && self.found.question_of_test(text) != Question::Look
    }

    /// Whether it is the `true` of `|| true`.
    pub(super) fn is_waiver(&self, pipeline: &Pipeline) -> bool {
        matches!(&*self.last_name(pipeline), "true" | ":")
    }

    fn pipeline(&mut self, tree: &Tree, pipeline: &Pipeline, context: Context) {
        let names: Vec<String> = pipeline.commands.iter().map(|it| self.name(it.words())).collect();
        // The `|| true` after a grep is there for the grep.
        let is_waived = context.how == Use::Waived && !names.last().is_some_and(|name| is_grep(name));
        for (index, command) in pipeline.commands.iter().enumerate() {
            let readers = &names[index + 1..];
            let outer = self.pipe_end;
            if names.len() > 1 && !self.found.code.contains("lastpipe") {
                self.pipe_end = Some(pipeline.range.end);
            }
            if readers.is_empty() {
                self.command(tree, command, context);
                self.pipe_end = outer;
                continue;
            }
            let asks = self.text[command.range.clone()].contains(" can-i ") && is_grep(&readers[0]);
            let own = Context {
                how: if is_waived { Use::Waived } else { Use::Needed },
                is_unseen: true,
                is_value: context.is_value
                    || context.how > Use::Needed
                    || asks
                    || readers.iter().any(|it| it == "wc"),
                may_be_cut_short: readers.iter().any(|name| name == "head" || is_grep(name)),
                ..context
            };
            // Old versions of bash run the trap only of a subshell that is written out.
            self.insert(command.range.start, " ( ");
            if self.found.functions.contains_key(&names[index]) {
                self.insert(command.range.start, "_kubelore_piped=y; ");
            }
            let number = self.found.sites.len();
            self.apart(own, |marker| marker.command(tree, command, own));
            self.pipe_end = outer;
            let refusals = self.sought_refusals(command, &pipeline.commands[index + 1]);
            if let Some(site) = self.found.sites.get_mut(number) {
                site.refusals = refusals;
            }
            self.insert(command.range.end, " )");
            // Or else a reader that has read enough would end it before its later commands.
            if own.may_be_cut_short
                && !is_waived
                && self.is_sequence(command)
                && !self.text[command.range.end..].trim_start().starts_with("|&")
            {
                self.insert(command.range.end, " | { cat 2>/dev/null || :; cat >/dev/null; }");
            }
        }
    }

    /// Those that `reader` looks for in the errors of `command`. A log may have any words.
    fn sought_refusals(&self, command: &Command, reader: &Command) -> Vec<String> {
        let Body::Simple(own) = &command.body else { return Vec::new() };
        let reads_errors = self.joins_errors(command) && !self.words(own).iter().any(|word| word == "logs");
        if reads_errors { intent::sought_refusals(&self.words(reader.words())) } else { Vec::new() }
    }

    pub(super) fn joins_errors(&self, command: &Command) -> bool {
        self.text[command.range.clone()].contains("2>&1")
            || self.text[command.range.end..].trim_start().starts_with("|&")
    }
}
