//! Marks the programs that a command hands to a shell: in an argument, a here-document, a file or a trap.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::super::sites::{Context, UNREAD, Use};
use super::super::sourced::{self, Sourced};
use super::{Marker, PRELUDE};
use crate::spec::script::tree::{Statement, Tree};
use crate::spec::script::{Source, program_index, shell_source, unquoted};

/// The characters from which the outer shell takes a backslash away.
const IN_QUOTES: [char; 4] = ['\\', '$', '`', '"'];
const IN_DOCUMENT: [char; 3] = ['\\', '$', '`'];

impl Marker<'_> {
    /// That of the command at `start`, if it has one.
    pub(super) fn inner_program(
        &mut self,
        tree: &Tree,
        start: usize,
        ranges: &[Range<usize>],
        context: Context,
    ) {
        let (words, name) = (self.words(ranges), self.name(ranges));
        let filled: Vec<Range<usize>> = self.substitutions(tree, start);
        // The code of an inner program is that of this command, and is judged here.
        let inner =
            Context { is_unseen: name != "eval" || context.is_unseen, ..context.at_least(Use::Asked) };
        match (shell_source(&words), ranges, tree.documents.get(&start)) {
            // Some versions of xargs have no room for marks.
            (Some(Source::Argument(index)), ..) => {
                let is_marked: bool =
                    name != "xargs" && self.quoted(ranges[index].clone(), &filled, PRELUDE, inner);
                if !is_marked {
                    self.insert(ranges[index].start, r"set\ -eu\;\ ");
                }
            }
            (Some(Source::Input), _, Some((range, is_literal))) if !range.is_empty() => {
                let is_marked: bool = match is_literal {
                    true => self.program(range.clone(), PRELUDE, inner).is_ok(),
                    false => self.filled_in(range.clone(), &filled, &IN_DOCUMENT, PRELUDE, inner),
                };
                if !is_marked {
                    self.insert(range.start, "set -eu; ");
                }
            }
            // After `xargs` it runs a file, and `command -v` only looks for it.
            (Some(Source::Input), ..) if name != "xargs" && words.get(1).is_none_or(|it| it != "-v") => {
                let shell: usize = program_index(&words).unwrap_or_default();
                // bash takes its long options only before the others.
                let long = words[shell + 1..].iter().take_while(|it| it.starts_with("--") && *it != "--");
                self.insert(ranges[shell + long.count()].end, " -eu");
            }
            // Its own `exit` would replace the code with which the script has ended.
            _ if name == "trap" && self.depth == 1 + usize::from(self.function.is_some()) => {
                let Some(action) = action_at_exit(&words).map(|index| &ranges[index]) else { return };
                let number = self.site(start, vec![name.clone()], Context::default());
                self.insert(action.start, format!(r"_kubelore\ {number}\ \&\&\ :\;\ "));
            }
            (_, [_, path, ..], _) if name == "." || name == "source" => self.source(path, context, inner),
            (_, [_, _], _) if name == "cd" || name == "pushd" => {
                let folders: Vec<PathBuf> = self.found.folders.iter().map(|it| it.join(&words[1])).collect();
                self.found.folders.extend(folders.into_iter().rfind(|it| it.is_dir()));
            }
            (_, [_, text], _) if name == "eval" => _ = self.quoted(text.clone(), &filled, "", inner),
            _ => {}
        }
    }

    /// Where those of the command at `start` are, with what opens and closes them.
    fn substitutions(&self, tree: &Tree, start: usize) -> Vec<Range<usize>> {
        let whole = |list: &Vec<Statement>| {
            let before: &str = self.text[..list.first()?.range.start].trim_end();
            let after: &str = self.text[list.last()?.range.end..].trim_start_matches([' ', '\t', '\n', ';']);
            let before: &str = before.strip_suffix("$(").or(before.strip_suffix('`'))?;
            Some(before.len()..self.text.len() - after.strip_prefix([')', '`'])?.len())
        };
        tree.substitutions.get(&start).into_iter().flatten().filter_map(whole).collect()
    }

    /// Marks each file that `word` may mean, and lets the shell choose among the copies.
    fn source(&mut self, word: &Range<usize>, context: Context, inner: Context) {
        for path in sourced::candidates(&unquoted(&self.text[word.clone()]), &self.found.folders) {
            let is_new = !self.found.paths.contains(&path);
            let Some(written) = std::fs::read_to_string(&path).ok().filter(|_| is_new) else { continue };
            let (text, prelude) = sourced::with_own_path(&written, &path, self.found.paths.len());
            self.found.paths.push(path.clone());
            self.found.folders.extend(path.parent().map(Path::to_owned));
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let marker = Marker::new(&text, Some(&name), self.env, self.found);
            if let Ok(marked) = marker.finish(&prelude, Context { is_unseen: context.is_unseen, ..inner }) {
                self.found.files.push(Sourced { written, marked });
            }
        }
        let number = self.site(word.start, vec![UNREAD.into()], context);
        self.insert(word.start, format!(r#""$(_kubelore_copy {number} "#));
        self.insert(word.end, r#")""#);
    }

    /// Marks the program that a word in quotes is. Says whether that could be done.
    fn quoted(
        &mut self,
        word: Range<usize>,
        filled: &[Range<usize>],
        prelude: &str,
        context: Context,
    ) -> bool {
        let written: &str = &self.text[word.clone()];
        let between = |quote: char| written.strip_prefix(quote)?.strip_suffix(quote);
        let range = word.start + 1..word.end - 1;
        match between('\'') {
            Some(text) => !text.contains('\'') && self.program(range, prelude, context).is_ok(),
            None => between('"').is_some() && self.filled_in(range, filled, &IN_QUOTES, prelude, context),
        }
    }

    /// Likewise for a text that the outer shell fills in. It is read as the inner one gets it, and its marks are escaped.
    fn filled_in(
        &mut self,
        range: Range<usize>,
        filled: &[Range<usize>],
        special: &[char],
        prelude: &str,
        context: Context,
    ) -> bool {
        let mut written: String = self.text[range.clone()].to_owned();
        // What they print is as unknown as a variable's value.
        for it in filled.iter().filter(|it| range.start <= it.start && it.end <= range.end) {
            written.replace_range(
                it.start - range.start..it.end - range.start,
                &format!("${}", "_".repeat(it.len() - 1)),
            );
        }
        let Some((own, offsets)) = unescaped(&written, special) else { return false };
        // So that its lines have their numbers in the script.
        let skipped: usize = self.text[..range.start].matches('\n').count();
        let text: String = "\n".repeat(skipped) + &own;
        let mut marker = Marker {
            text: &text,
            edits: Vec::new(),
            found: &mut *self.found,
            loops: self.loops.iter().map(|(number, _)| (*number, Vec::new())).collect(),
            ..*self
        };
        let is_marked: bool = marker.program(skipped..text.len(), prelude, context).is_ok();
        let outer = |at: usize| range.start + offsets[at - skipped];
        let escape = |c: char| special.contains(&c).then_some('\\').into_iter().chain([c]);
        for (place, new) in marker.edits {
            self.edits.push((outer(place.start)..outer(place.end), new.chars().flat_map(escape).collect()));
        }
        is_marked
    }
}

/// With the offset in `written` of each byte, and of the end. `None` if what is filled in may change its structure.
fn unescaped(written: &str, special: &[char]) -> Option<(String, Vec<usize>)> {
    let (mut text, mut offsets) = (String::new(), Vec::new());
    let mut chars = written.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        let is_quote: bool = c == '"' && special.contains(&c);
        if is_quote || c == '`' || (written[at..].starts_with("$(") && !written[at..].starts_with("$((")) {
            return None;
        }
        let escaped = chars.next_if(|(_, next)| c == '\\' && special.contains(next));
        text.push(escaped.map_or(c, |(_, next)| next));
        offsets.resize(text.len(), at);
    }
    offsets.push(written.len());
    (!written.lines().any(|line| line.trim().starts_with('$'))).then_some((text, offsets))
}

/// Which word of a `trap` is its action, if it sets one for the script's end.
fn action_at_exit(words: &[String]) -> Option<usize> {
    let index: usize = if words.get(1)? == "--" { 2 } else { 1 };
    let (action, events) = words[index..].split_first()?;
    let is_exit = |event: &String| ["0", "EXIT", "SIGEXIT"].contains(&&*event.to_uppercase());
    // These reset or ignore the signals.
    let is_none: bool = action.is_empty() || action.starts_with('-') || action.parse::<u8>().is_ok();
    (!is_none && events.iter().any(is_exit)).then_some(index)
}
