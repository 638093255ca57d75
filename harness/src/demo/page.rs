//! Styled lines of a given width. All text enters through here, and is made harmless on the way.

use itertools::Itertools;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::report::text::plain;

/// Narrower pages are laid out as if this wide, and clipped.
const NARROWEST: usize = 20;

pub(super) struct Page {
    pub lines: Vec<Line<'static>>,
    pub width: usize,
    /// How many lines are in sight at once.
    pub height: usize,
    /// Long lines of code are broken. In a pipe they stay whole.
    pub folds: bool,
    /// The line at which what is new begins.
    pub focus: usize,
}

impl Page {
    pub fn screen(width: u16) -> Self {
        let width = usize::from(width).max(NARROWEST);
        Self { lines: Vec::new(), width, height: usize::MAX, folds: true, focus: 0 }
    }

    pub fn pipe() -> Self {
        Self { folds: false, ..Self::screen(100) }
    }

    /// An empty line, unless one is there already.
    pub fn gap(&mut self) {
        if self.lines.last().is_some_and(|line| line.width() > 0) {
            self.lines.push(Line::default());
        }
    }

    /// Narration, with `backticks` as code.
    pub fn prose(&mut self, lead: Span<'static>, text: &str, style: Style) {
        let parts = text.trim().split('`').zip([style, style.cyan()].into_iter().cycle());
        let tick = if self.folds { "" } else { "`" };
        let spans = parts.enumerate().map(|(index, (part, style))| match index {
            0 => Span::styled(part, style),
            _ => Span::styled(format!("{tick}{part}"), style),
        });
        self.flow(lead, spans);
    }

    /// Breaks `spans` between words. Lines after the first are indented as far as `lead` reaches.
    pub fn flow<'a>(&mut self, lead: Span<'static>, spans: impl IntoIterator<Item = Span<'a>>) {
        let mut cells = cells(spans);
        cells.iter_mut().filter(|(c, _)| *c == '\n').for_each(|(c, _)| *c = ' ');
        self.lay(lead, &cells, self.width);
    }

    /// One line, with its spaces kept.
    pub fn code<'a>(&mut self, lead: Span<'static>, spans: impl IntoIterator<Item = Span<'a>>) {
        let mut cells = cells(spans);
        cells.retain(|(c, _)| *c != '\n');
        self.lay(lead, &cells, if self.folds { self.width } else { usize::MAX });
    }

    /// Several lines of [`Self::code`].
    pub fn verbatim(&mut self, indent: &'static str, text: &str, style: Style) {
        for line in plain(text).trim_end().lines() {
            self.code(indent.into(), [Span::styled(line, style)]);
        }
    }

    /// What a program printed. A line that it repeats at once is shown once, with a count.
    pub fn output(&mut self, text: &str, style: Style) {
        for (times, line) in plain(text).trim_end().lines().dedup_with_count() {
            let count = (times > 1 && !line.is_empty()).then(|| format!(" ({times} times)").dim());
            self.code("  ".into(), [Span::styled(line, style)].into_iter().chain(count));
        }
    }

    fn lay(&mut self, mut lead: Span<'static>, mut cells: &[(char, Style)], width: usize) {
        let indent = lead.content.width();
        loop {
            let mut left = width.saturating_sub(indent).max(2);
            let fits = |(c, _): &&(char, Style)| {
                left.checked_sub(c.width().unwrap_or(0)).map(|rest| left = rest).is_some()
            };
            let fitting = cells.iter().take_while(fits).count();
            let space = cells.get(..=fitting).and_then(|line| line.iter().rposition(|(c, _)| *c == ' '));
            let (end, next) = match space {
                Some(space) if cells[..space].iter().any(|(c, _)| *c != ' ') => (space, space + 1),
                _ => (fitting, fitting),
            };
            let runs = cells[..end].chunk_by(|(_, a), (_, b)| a == b);
            let spans = runs.map(|run| Span::styled(String::from_iter(run.iter().map(|(c, _)| c)), run[0].1));
            self.lines.push([lead].into_iter().chain(spans).collect());
            (cells, lead) = (&cells[next..], " ".repeat(indent).into());
            if cells.is_empty() {
                return;
            }
        }
    }
}

fn cells<'a>(spans: impl IntoIterator<Item = Span<'a>>) -> Vec<(char, Style)> {
    let of = |span: Span| plain(&span.content).chars().map(|c| (c, span.style)).collect_vec();
    spans.into_iter().flat_map(of).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn flowed_text_fits_and_loses_only_spaces(text in "[ab界é \n]{0,200}", width in 20..60u16) {
            let mut page = Page::screen(width);
            page.flow("  ".into(), [text.as_str().into()]);
            prop_assert!(page.lines.iter().all(|line| line.width() <= width.into()));
            let shown: String = page.lines.iter().map(Line::to_string).collect();
            prop_assert_eq!(shown.replace(' ', ""), text.replace([' ', '\n'], ""));
        }
    }
}
