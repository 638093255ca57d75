//! Commands that run a further text: another shell, `eval`, `.` and `trap`. A [helper](super::super::helper) marks it when it is known.

use std::ops::Range;

use super::super::found::Found;
use super::super::handover::{Handover, is_told_by_its_code};
use super::super::sites::{Context, Kind};
use super::{Marker, Origin, mark};
use crate::spec::script::Source;

const HELPER: &str = r#"env "$_kubelore_order" "$_kubelore_self" run"#;

impl Marker<'_> {
    /// That of the command `number` at `start`, if it has one. Says whether it has.
    pub(super) fn inner_program(
        &mut self,
        number: usize,
        start: usize,
        ranges: &[Range<usize>],
        context: Context,
    ) -> bool {
        let (words, name) = (self.words(ranges), self.name(ranges));
        let is_own = self.found.functions.contains_key(&name) || self.found.aliases.contains_key(&name);
        let is_sent = !is_own
            && !["echo", "printf"].contains(&&*name)
            && !words.first().is_some_and(|it| it.starts_with('$'));
        let handover = Handover::of(&words).filter(|_| is_sent);
        match (&*name, ranges) {
            ("trap", _) => self.trap(ranges, &words),
            // There is no helper.
            _ if self.origin == Origin::Container => {
                let text = match handover.and_then(|it| it.source) {
                    Some(Source::Argument(index)) => Some(words[index].clone()),
                    Some(Source::Input) => Some("$".into()),
                    None => (name == "eval").then(|| words[1..].join(" ")),
                };
                if text.is_some_and(|text| text.starts_with('$') || !is_told_by_its_code(&text)) {
                    let reason =
                        "has a text whose failures cannot be seen; give that to `kubectl exec` itself";
                    let own = self.site(ranges[0].start, Kind::Unjudged(reason.into()), words, context);
                    self.insert(start, format!("_kubelore_note '{own} 1'; "));
                }
            }
            ("eval", [_, first, ..]) => {
                self.through_helper("eval", number, first.start..ranges[ranges.len() - 1].end)
            }
            ("." | "source", [_, path, ..]) => {
                self.learn_definitions(&words[1]);
                self.through_helper("source", number, path.clone());
            }
            _ => {
                let Some(handover) = handover else { return false };
                // BusyBox runs only programs of its own.
                let is_applet = handover.program > 0 && words[handover.program - 1].ends_with("busybox");
                let at = ranges[handover.program - usize::from(is_applet)].start;
                self.insert(at, format!("{HELPER} {number} "));
            }
        }
        true
    }

    fn through_helper(&mut self, task: &str, number: usize, words: Range<usize>) {
        self.insert(words.start, format!(r#""$(_kubelore_mark {task} {number} "#));
        self.insert(words.end, r#")""#);
    }

    /// Its own `exit` would replace the code with which its shell has ended.
    fn trap(&mut self, ranges: &[Range<usize>], words: &[String]) {
        let Some(action) = action_at_failure(words).map(|index| ranges[index].start) else { return };
        let number = self.site(ranges[0].start, Kind::Trap, Vec::new(), self.shell);
        self.insert(action, format!(r"_kubelore\ {number}\ \&\&\ :\;\ "));
    }

    /// Those of a file that `word` may mean, since what a later call means depends on them.
    fn learn_definitions(&mut self, word: &str) {
        // Of a path with a variable in it, only the end is known.
        let known = match word.rfind(['$', ')', '}', '`']) {
            Some(at) => word[at..].split_once('/').map_or("", |(_, rest)| rest),
            None => word,
        };
        let path = self.found.folder.ancestors().map(|it| it.join(known)).find(|it| it.is_file());
        let Some(text) = path.and_then(|path| std::fs::read_to_string(path).ok()) else { return };
        // With no folder, it follows no further file.
        let mut other = Found::default();
        if !self.found.folder.as_os_str().is_empty() && mark(&text, Origin::Eval, None, &mut other).is_ok() {
            self.found.functions.extend(other.functions);
            self.found.aliases.extend(other.aliases);
            self.found.assignments.extend(other.assignments);
            self.found.code += &other.code;
        }
    }
}

/// Which word of a `trap` is its action, if it sets one for a failure or for the shell's end.
fn action_at_failure(words: &[String]) -> Option<usize> {
    let index: usize = if words.get(1)? == "--" { 2 } else { 1 };
    let (action, events) = words[index..].split_first()?;
    let is_meant = |event: &String| {
        event.starts_with('$') || ["0", "EXIT", "SIGEXIT", "ERR", "ZERR"].contains(&&*event.to_uppercase())
    };
    // These reset or ignore the signals.
    let is_none = action.is_empty() || action.starts_with('-') || action.parse::<u8>().is_ok();
    (!is_none && events.iter().any(is_meant)).then_some(index)
}
