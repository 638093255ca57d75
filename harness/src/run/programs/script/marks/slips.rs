//! Commands that a shell runs without complaint, and that do not check what they seem to.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::super::handover::takes_input;
use super::super::sites::is_client;
use super::Marker;
use crate::model::text::pattern;
use crate::spec::script::tree::{Command, Tree};

impl Marker<'_> {
    /// What is wrong with it, with the advice.
    pub(super) fn slip(
        &self,
        tree: &Tree,
        command: &Command,
        ranges: &[Range<usize>],
    ) -> Option<&'static str> {
        static FILLED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)\$\(.*\)|`.*`|\$\{[^}]*\}"));
        let (words, name) = (self.words(ranges), self.name(ranges));
        let (written, before) =
            (&self.text[command.range.clone()], self.text[..command.range.start].trim_end());
        let operands: Vec<&String> =
            words.iter().skip(1).filter(|it| !["]", "]]", "!"].contains(&&***it)).collect();
        let is_test: bool = ["[", "[[", "test"].contains(&&*name);
        let is_number = |word: &str| word.parse::<i64>().is_ok();
        let redirects =
            ranges.windows(2).any(|pair| self.text[pair[0].end..pair[1].start].contains(['<', '>']));
        let has_own_input: bool = written.contains('<') || (before.ends_with('|') && !before.ends_with("||"));
        match operands[..] {
            _ if tree.unread.contains(&command.range.start) => {
                Some("has a backslash in backquotes, which hides their text; write `$( )`")
            }
            [only] if is_test && FILLED.replace_all(only, "").contains('=') => {
                Some("is true of any word; put spaces around the `=`")
            }
            _ if is_test && redirects => Some("takes `<` or `>` for a file; write `-lt` or `-gt`"),
            [one, sign, other]
                if name == "[[" && ["<", ">"].contains(&&**sign) && (is_number(one) || is_number(other)) =>
            {
                Some("orders numbers as text; write `-lt` or `-gt`")
            }
            _ if self.reads_lines && !has_own_input && is_client(&name) && takes_input(&words) => {
                Some("takes the loop's remaining lines as its input; leave out `-i`")
            }
            _ => None,
        }
    }

    /// Without quotes, `[ -n $value ]` is true of an empty value too.
    pub(super) fn quote_operand(&mut self, ranges: &[Range<usize>]) {
        let written: Vec<&str> = ranges.iter().map(|it| &self.text[it.clone()]).collect();
        if let ["[", flag, operand, "]"] | ["test", flag, operand] = written[..]
            && flag.starts_with('-')
            && (operand.starts_with("$(") && operand.ends_with(')')
                || operand.starts_with(['$', '`']) && !operand.contains(['"', '\'']))
        {
            self.insert(ranges[2].start, "\"");
            self.insert(ranges[2].end, "\"");
        }
    }
}
