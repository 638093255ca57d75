//! The story as plain text, for a pipe.

use std::io::{self, Write};

use super::contrast::Content;
use super::page::Page;
use super::playback::Playback;
use super::script::Scene;
use super::story::Reveal;
use super::{objects, slides, story};

/// Writes each beat as soon as it is known, to the end of the run. Blocks.
pub fn narrate(mut playback: Playback, out: &mut dyn Write) -> io::Result<()> {
    let mut table = Vec::new();
    loop {
        playback.skip_wait();
        if playback.is_playing() || playback.is_waiting() {
            playback.listen();
            continue;
        }
        let mut page = Page::pipe();
        match (&playback.beat().scene, playback.take()) {
            (Scene::About(scenario), _) => slides::about(&mut page, &playback.recording, scenario),
            (Scene::End, _) | (_, None) => slides::end(&mut page, &playback.recording),
            (Scene::Title, Some(take)) => slides::title(&mut page, &take.case),
            (Scene::Exhibit(step, exhibit), Some(take)) => {
                let mut inputs = take.case.steps[*step].command.iter().flat_map(|command| &command.inputs);
                let in_here_document =
                    matches!(exhibit.content, Content::Manifest(_)) && inputs.any(|it| it.stdin);
                if !in_here_document {
                    slides::exhibit(&mut page, exhibit, playback.recording.highlight(take));
                }
            }
            (Scene::Ask(_), _) => {}
            (Scene::Step(step), Some(take)) => {
                story::step(&mut page, take, *step, Reveal::Done);
                let mut objects = Page::screen(120);
                let (_, end) = playback.shown();
                objects::table(&mut objects, &take.case, (end, end), false);
                if objects.lines != table && !objects::standing(&take.case, (end, end)).is_empty() {
                    objects.lines.iter().for_each(|line| page.code("  | ".into(), line.spans.clone()));
                }
                table = objects.lines;
            }
            (Scene::Verdict, Some(take)) => slides::verdict(&mut page, take),
        }
        page.gap();
        for line in &page.lines {
            writeln!(out, "{}", line.to_string().trim_end())?;
        }
        if playback.is_over() {
            return Ok(());
        }
        playback.next();
    }
}
