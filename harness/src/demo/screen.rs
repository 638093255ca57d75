//! The whole screen: what the keys do to it, and how it is laid out.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, Borders, Padding};

use super::keys::{Action, Aside};
use super::page::Page;
use super::playback::Playback;
use super::recording::{Access, CaseState};
use super::script::Scene;
use super::story::Reveal;
use super::{asides, objects, shell, slides, story};
use crate::report::text::{crop, line, number};

/// From this many columns on, the objects stand beside the story instead of under it.
const WIDE: u16 = 110;
/// Prose is hard to read in longer lines.
const MEASURE: u16 = 100;

pub(super) struct Screen {
    pub playback: Playback,
    aside: Option<Aside>,
    /// What has become of the command that `c` has copied.
    copied: String,
    /// Lines scrolled from where the beat opens.
    scroll: isize,
    /// The story's `scroll`, while an aside covers it.
    covered: isize,
    /// The beat that `scroll` belongs to.
    position: usize,
    /// As last drawn: the story's height, the lines hidden below it, and the new words in sight.
    height: usize,
    below: usize,
    words: usize,
    /// For how many seconds nothing has moved.
    rested: f64,
}

impl Screen {
    pub fn new(playback: Playback) -> Self {
        let (aside, copied, scroll, covered, position, height, below, words, rested) = Default::default();
        Self { playback, aside, copied, scroll, covered, position, height, below, words, rested }
    }

    pub fn act(&mut self, action: Action) {
        self.rested = 0.0;
        match action {
            Action::Scroll(lines) => self.scroll += lines,
            Action::Open(aside) if self.aside != Some(aside) => {
                if self.aside.replace(aside).is_none() {
                    self.covered = self.scroll;
                }
                self.scroll = 0;
            }
            Action::Next if self.aside == Some(Aside::Objects) && self.below > 0 => self.turn_page(),
            _ if self.aside.is_some() => (self.aside, self.scroll) = (None, self.covered),
            Action::Next if self.turns_page() => self.turn_page(),
            Action::Next => self.playback.next(),
            Action::Back => self.playback.back(),
            Action::SkipWait => self.playback.skip_wait(),
            Action::Faster => self.playback.shift_speed(),
            Action::NextCase => self.playback.next_case(),
            Action::PreviousCase => self.playback.previous_case(),
            Action::Auto => self.playback.pace.auto ^= true,
            Action::Open(_) | Action::Close | Action::Quit | Action::Interrupt => {}
        }
    }

    fn turn_page(&mut self) {
        self.scroll += self.height.saturating_sub(2).max(1) as isize;
    }

    /// Hands the command on show, if there is one, to `copy`, which returns the file that it has written.
    pub fn copy_with(&mut self, copy: impl FnOnce(&str) -> std::io::Result<std::path::PathBuf>) {
        let command = asides::last_command(&self.playback).filter(|_| self.aside == Some(Aside::Command));
        self.copied = match command.map(|it| copy(&shell::to_copy(it).map_err(std::io::Error::other)?)) {
            Some(Ok(path)) => format!("Sent to the clipboard, and saved as {}", path.display()),
            Some(Err(error)) => format!("It could not be copied: {error}"),
            None => String::new(),
        };
    }

    /// Lets time pass. Returns false once a demo that plays by itself is over.
    pub fn tick(&mut self, seconds: f64) -> bool {
        self.playback.tick(seconds);
        let busy = self.playback.is_playing() || self.playback.is_waiting() || self.aside.is_some();
        self.rested = if busy { 0.0 } else { self.rested + seconds * self.playback.pace.speed };
        if self.playback.pace.auto && self.rested > self.reading_time() {
            if self.playback.is_over() && !self.turns_page() {
                return false;
            }
            self.act(Action::Next);
        }
        true
    }

    fn reading_time(&self) -> f64 {
        let thinking = if matches!(self.playback.beat().scene, Scene::Ask(_)) { 4.0 } else { 0.0 };
        1.5 + thinking + self.words as f64 / 4.0
    }

    /// A slide that is taller than the screen is read to its end first. A step's long output is not.
    fn turns_page(&self) -> bool {
        self.below > 0 && !matches!(self.playback.beat().scene, Scene::Step(_))
    }

    pub fn draw(&mut self, frame: &mut Frame) {
        if std::mem::replace(&mut self.position, self.playback.position()) != self.position {
            (self.scroll, self.covered, self.rested) = (0, 0, 0.0);
        }
        let rows = [Constraint::Length(2), Constraint::Fill(1), Constraint::Length(1)];
        let [top, mut body, bottom] = Layout::vertical(rows).areas(frame.area());
        let rule = Block::new().borders(Borders::BOTTOM).border_style(Style::new().dim());
        frame.render_widget(rule, top);
        ends(frame, top, self.place(), self.origin());

        let mut page = Page::screen(body.width);
        if let Some(aside) = self.aside {
            if aside == Aside::Command && !self.copied.is_empty() {
                page.flow("".into(), [self.copied.as_str().green()]);
                page.gap();
            }
            aside.write(&mut page, &self.playback);
        } else {
            body = self.draw_objects(frame, body);
            page = self.story(body);
        }
        self.draw_page(frame, body, page);
        let more = if self.below > 0 { "↓ more  " } else { "" };
        ends(frame, bottom, self.status(), Line::from_iter([more.bold(), "? keys  q quit".dim()]));
    }

    fn story(&self, Rect { width, height, .. }: Rect) -> Page {
        let (playback, mut page) = (&self.playback, Page::screen(width));
        match (&playback.beat().scene, playback.take()) {
            (Scene::About(scenario), _) => {
                page = Page::screen(width.min(MEASURE));
                slides::about(&mut page, &playback.recording, scenario);
            }
            (Scene::Exhibit(step, exhibit), Some(take)) => {
                story::introduction(&mut page, &take.case.steps[*step]);
                page.height = height.into();
                slides::exhibit(&mut page, exhibit, playback.recording.highlight(take));
            }
            (_, None) => slides::end(&mut page, &playback.recording),
            (scene, Some(take)) => {
                slides::title(&mut page, &take.case);
                if let Scene::Ask(step) | Scene::Step(step) = *scene {
                    let (from, to) = playback.shown();
                    let reveal = match scene {
                        Scene::Ask(_) => Reveal::Question,
                        _ if playback.is_playing() => Reveal::Running(to - from),
                        _ => Reveal::Done,
                    };
                    story::past(&mut page, take, step);
                    story::step(&mut page, take, step, reveal);
                } else if matches!(scene, Scene::Verdict) {
                    story::past(&mut page, take, take.steps().len());
                    slides::verdict(&mut page, take);
                }
            }
        }
        page
    }

    /// Shows the end of the page, unless that would hide the start of what is new.
    fn draw_page(&mut self, frame: &mut Frame, area: Rect, mut page: Page) {
        page.lines.pop_if(|line| line.width() == 0);
        self.height = area.height.into();
        let last = page.lines.len().saturating_sub(self.height);
        let home = page.focus.min(last);
        let first = home.saturating_add_signed(self.scroll).min(last);
        (self.scroll, self.below) = (first as isize - home as isize, last - first);
        let new = page.lines.iter().take(first + self.height).skip(first.max(page.focus));
        self.words = new.map(|line| line.to_string().split_whitespace().count()).sum();
        frame.render_widget(Text::from_iter(page.lines.into_iter().skip(first).take(self.height)), area);
    }

    /// Returns what is left of `area` for the story.
    fn draw_objects(&self, frame: &mut Frame, area: Rect) -> Rect {
        let wide = area.width >= WIDE;
        let needs_room = !wide && matches!(self.playback.beat().scene, Scene::Exhibit(..));
        let watching = self.playback.take().filter(|take| !take.case.watches.is_empty());
        let Some(take) = watching.filter(|_| !needs_room) else { return area };
        let shown = self.playback.shown();
        let table = |width, roomy| {
            let mut page = Page::screen(width);
            objects::table(&mut page, &take.case, shown, roomy);
            page.lines
        };
        let is_present = take.state == CaseState::Running && shown.1 >= take.now;
        let time = if is_present { "now".to_owned() } else { format!("at {:.0}s", shown.1) };
        let heading = format!("The cluster {time} ");
        let block = Block::new().border_style(Style::new().dim());

        let (rest, pane, block, mut lines) = if wide {
            let columns = [Constraint::Fill(1), Constraint::Length((area.width / 5 * 2).clamp(48, 72))];
            let [rest, pane] = Layout::horizontal(columns).spacing(1).areas(area);
            let block = block.borders(Borders::LEFT).padding(Padding::new(1, 0, 1, 0));
            let inner = block.inner(pane);
            let roomy = Some(table(inner.width, true)).filter(|lines| lines.len() < inner.height.into());
            let lines = roomy.unwrap_or_else(|| table(inner.width, false));
            (rest, pane, block.title(format!(" {heading}").dim()), lines)
        } else {
            let lines = table(area.width, false);
            let height = (lines.len() + 1).min(usize::from(area.height) / 2) as u16;
            let [rest, pane] =
                Layout::vertical([Constraint::Fill(1), Constraint::Length(height)]).areas(area);
            (rest, pane, block.borders(Borders::TOP).title(heading.dim()), lines)
        };
        let inner = block.inner(pane);
        let room = usize::from(inner.height);
        if lines.len() > room && room > 0 {
            let hidden = lines.drain(room - 1..).count();
            lines.push(format!("{hidden} more: press o").dim().into());
        }
        frame.render_widget(block, pane);
        frame.render_widget(Text::from(lines), inner);
        rest
    }

    fn place(&self) -> Line<'static> {
        let (beat, total) = (self.playback.beat(), self.playback.recording.total());
        match (self.playback.take(), &beat.scene) {
            (Some(take), _) => Line::from_iter([
                slides::badge(take.case.role),
                format!(" {}/{total} ", beat.take + 1).dim(),
                line(&take.case.id).bold(),
            ]),
            (None, Scene::About(scenario)) => line(scenario).bold().into(),
            (None, _) => "The end".bold().into(),
        }
    }

    fn origin(&self) -> Line<'static> {
        let recording = &self.playback.recording;
        let cluster = self.playback.take().map_or(&recording.cluster, |take| &take.cluster);
        let word = if matches!(recording.access, Access::Saved { .. }) { "recording" } else { "live" };
        Line::from_iter([word.yellow().bold(), format!(" {}", line(&cluster.to_string())).into()])
    }

    fn status(&self) -> Line<'static> {
        let Playback { recording, pace, .. } = &self.playback;
        let mut spans: Vec<Span> = Vec::new();
        spans.extend(pace.auto.then(|| "auto  ".yellow().bold()));
        spans.extend((pace.speed != 1.0).then(|| format!("{}×  ", number(pace.speed)).yellow().bold()));
        spans.push(match () {
            () if self.aside == Some(Aside::Objects) && self.below > 0 => {
                "space: more  esc: back to the story".dim()
            }
            () if self.aside.is_some() => "space: back to the story".dim(),
            () if self.playback.is_over() => "← back".dim(),
            () if self.playback.is_waiting() => {
                format!("waiting: {}", crop(&recording.activity(), 200)).yellow()
            }
            () if self.playback.is_playing() => "s skip the wait  f faster".dim(),
            () if matches!(recording.access, Access::Starting) => line(&recording.activity()).dim(),
            () => "space next  ← back  n next case".dim(),
        });
        spans.into()
    }
}

/// Writes at both ends of the first row of `area`. The left end gives way.
fn ends(frame: &mut Frame, area: Rect, left: Line, right: Line) {
    let width = u16::try_from(right.width()).unwrap_or(u16::MAX);
    let [start, end] =
        Layout::horizontal([Constraint::Fill(1), Constraint::Length(width)]).spacing(2).areas(area);
    frame.render_widget(left, start);
    frame.render_widget(right, end);
}
