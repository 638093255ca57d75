//! Commands that a shell runs without complaint, and that do not check what they seem to.

use std::ops::Range;

use regex::regex;

use super::super::Expected;
use super::super::handover::takes_input;
use super::super::sites::{Context, Kind, Use, is_client};
use super::{Marker, Origin};
use crate::model::text::pattern;
use crate::spec::script::tree::{Command, Tree};

pub struct Slip {
    /// What is wrong, with the advice.
    pub reason: &'static str,
    /// A command that succeeds where it does no harm.
    pub unless: String,
}

impl Marker<'_> {
    pub(super) fn slip(&self, tree: &Tree, command: &Command, ranges: &[Range<usize>]) -> Option<Slip> {
        let filled = regex!(r"(?s)\$\(.*\)|`.*`|\$\{[^}]*\}");
        let (words, name) = (self.words(ranges), self.name(ranges));
        let operands: Vec<&String> =
            words.iter().skip(1).filter(|it| !["]", "]]", "!"].contains(&&***it)).collect();
        let is_test = ["[", "[[", "test"].contains(&&*name);
        let redirects =
            ranges.windows(2).any(|pair| self.text[pair[0].end..pair[1].start].contains(['<', '>']));
        let has_own_input = self.text[command.range.clone()].contains('<') || self.is_piped_to(command);
        let is_joint = |word: &&String| ["||", "&&", "-o", "-a"].contains(&&***word);
        let is_word = |part: &[&String]| matches!(part, [only] if only.starts_with(char::is_alphanumeric));
        let always = |reason: &'static str| Some(Slip { reason, unless: "false".into() });
        match operands[..] {
            _ if tree.unread.contains(&command.range.start) => {
                always("has a backslash in backquotes, which hides their text; write `$( )`")
            }
            [only] if is_test && filled.replace_all(only, "").contains('=') => {
                always("is true of any word; put spaces around the `=`")
            }
            [only] if is_test && only.starts_with('$') && !only.contains(['(', '`']) && only.len() > 1 => {
                Some(Slip {
                    reason: "is true of the word `false` too; write `= true`",
                    unless: format!(r#"[ "{only}" != false ]"#),
                })
            }
            [_, _, _, ..] if is_test && operands.split(is_joint).any(is_word) => always(
                "has a part that is only a word, and so is always true; write the comparison again there",
            ),
            _ if is_test && redirects => always("takes `<` or `>` for a file; write `-lt` or `-gt`"),
            [one, sign, other] if name == "[[" && ["<", ">"].contains(&&**sign) => {
                // A command must not run twice.
                let [one, other] = [one, other].map(|it| if it.contains(['(', '`']) { "" } else { it });
                let unless = format!(r#"[[ ! "{one}{other}" =~ ^[0-9]+$ ]]"#);
                Some(Slip { reason: "orders numbers as text; write `-lt` or `-gt`", unless })
            }
            _ if self.reads_lines && !has_own_input && is_client(&name) && takes_input(&words) => {
                always("takes the loop's remaining lines as its input; leave out `-i`")
            }
            _ => self.lost_assignment(command),
        }
    }

    fn is_piped_to(&self, command: &Command) -> bool {
        let before = self.text[..command.range.start].trim_end();
        before.ends_with('|') && !before.ends_with("||")
    }

    /// As in `a | while read ...; do failed=1; done; exit $failed`. Each part of a pipe has variables of its own.
    fn lost_assignment(&self, command: &Command) -> Option<Slip> {
        let setting =
            regex!(r#"^(?:(\w+)\+?="?(?:\w+"?$|\$\(\(|\(|\$\{?\w+\}? )|\(\( *(?:\+\+)?(\w+) *(?:\+|\)))"#);
        let found = setting.captures(&self.text[command.range.clone()])?;
        let name = found.get(1).or(found.get(2))?.as_str();
        let (after, indent, unless) = match self.pipe_end {
            Some(end) => (end, r"[ \t]*", r#"[ -n "${ZSH_VERSION-}" ]"#),
            None => (self.function.and(Some(command.range.end))?, "", r#"[ -z "${_kubelore_piped-}" ]"#),
        };
        let anywhere = if self.pipe_end.is_some() { format!(r"\$\{{?{name}\b|") } else { String::new() };
        let next_use = pattern(&format!(
            r"(?m)(?<set>\b{name}=|\b(?:for|read)(?: [^\n;]*)? {name}\b)|{anywhere}(?:^{indent}|\A *; *)(?:if +)?(?:! +)?(?:exit|return|test|\[|\(\()[^\n;]*\b{name}\b"
        ));
        let mut uses = next_use.captures_iter(&self.text[after..]);
        let is_read =
            uses.find(|it| self.pipe_end.is_some() || it.name("set").is_none())?.name("set").is_none();
        let is_local =
            self.pipe_end.is_none() && pattern(&format!(r"\blocal [^\n;]*\b{name}\b")).is_match(self.text);
        let reason =
            "is lost at the end of its pipe or job; `exit 1` there, or read from a file or from `< <( )`";
        (is_read && !is_local).then(|| Slip { reason, unless: unless.into() })
    }

    /// Without quotes, `[ -n $a ]` and `[ $a != $b ]` are true of empty values too.
    pub(super) fn quote_operands(&mut self, ranges: &[Range<usize>]) {
        let written: Vec<&str> = ranges.iter().map(|it| &self.text[it.clone()]).collect();
        let is_bare = |word: &str| {
            (word.starts_with("$(") && word.ends_with(')'))
                || (word.starts_with(['$', '`']) && !word.contains(['"', '\'']))
        };
        let bare: &[usize] = match written[..] {
            ["[", flag, one, "]"] | ["test", flag, one] if flag.starts_with('-') && is_bare(one) => &[2],
            ["[", one, sign, other, "]"] | ["test", one, sign, other]
                if sign != "=" && is_bare(one) && is_bare(other) =>
            {
                &[1, 3]
            }
            _ => &[],
        };
        for index in bare {
            self.insert(ranges[*index].start, "\"");
            self.insert(ranges[*index].end, "\"");
        }
    }

    /// Lets a function run a command that says "no", or does nothing, and still succeeds. Says whether it is one.
    pub(super) fn watch_answer(
        &mut self,
        command: &Command,
        ranges: &[Range<usize>],
        context: Context,
    ) -> bool {
        let (words, name) = (self.words(ranges), self.name(ranges));
        let has = |any: &[&str]| words.iter().any(|word| any.contains(&&**word));
        let is_shown = !self.found.facts.is_read && !context.is_unseen;
        let compares = words
            .iter()
            .any(|word| ["==", "!=", " > ", " < ", ">=", "<="].iter().any(|it| word.contains(it)));
        if context.how == Use::Waived
            || (context.how == Use::Asked && self.function.is_none())
            || self.origin == Origin::Container
            || self.found.facts.expected != Expected::Success
            || self.found.functions.contains_key(&name)
        {
            return false;
        }
        let is_question = has(&["-e", "-er", "-re", "--exit-status"]) || (is_shown && compares);
        let is_check = has(&["wait", "exec", "status", "grep", "test"]);
        let (function, reason) = match &*name {
            "jq" if !context.is_value && is_question => (
                "_kubelore_answer",
                "has printed `false`, or nothing of substance; if it may, write `|| true`",
            ),
            "xargs" if self.is_piped_to(command) && !has(&["-0"]) && is_check => {
                ("_kubelore_items", "had nothing to check; if it may, write `|| true`")
            }
            _ => return false,
        };
        let number = self.site(command.range.start, Kind::Unjudged(reason.into()), words, context);
        self.insert(ranges[0].start, format!("{function} {number} "));
        true
    }
}
