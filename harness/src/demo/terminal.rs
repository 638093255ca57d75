//! The real terminal: taking it over, reading its keys, and giving it back whatever happens.

use std::io::{self, IsTerminal, stdout};
use std::mem::ManuallyDrop;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{panic, thread};

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, event, execute};
use tokio_util::sync::CancellationToken;

use super::keys::{self, Action, Aside};
use super::playback::Playback;
use super::screen::Screen;

const FRAME: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// The story ended, was stopped, or its audience had enough.
    Left,
    /// By Ctrl-C, or because the window was closed, which may be noticed before its signal comes.
    Interrupted,
}

/// Plays on the terminal until a key, the end of an automatic demo or `cancel` stops it. Blocks.
pub fn present(playback: Playback, cancel: &CancellationToken) -> io::Result<Ending> {
    let taken = Takeover::begin()?;
    // Its `drop` prints if the terminal has gone, which then panics before the cluster is cleaned up.
    let mut terminal = ManuallyDrop::new(Terminal::new(CrosstermBackend::new(stdout()))?);
    let actions = taken.actions();
    let (mut screen, mut last) = (Screen::new(playback), Instant::now());
    while !cancel.is_cancelled() {
        if !terminal::is_raw_mode_enabled()? {
            return Err(io::Error::other("another thread panicked"));
        }
        if let Err(error) = terminal.draw(|frame| screen.draw(frame)) {
            return if stdout().is_terminal() { Err(error) } else { Ok(Ending::Interrupted) };
        }
        let action = actions.recv_timeout(FRAME);
        let passed = std::mem::replace(&mut last, Instant::now()).elapsed();
        if !screen.tick(passed.as_secs_f64()) {
            return Ok(Ending::Left);
        }
        match action {
            Ok(Action::Quit) => return Ok(Ending::Left),
            Ok(Action::Interrupt) => return Ok(Ending::Interrupted),
            Ok(action @ Action::Open(Aside::Command)) => {
                screen.act(action);
                screen.copy_with(super::copy::copy);
            }
            Ok(action) => screen.act(action),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) if !stdout().is_terminal() => return Ok(Ending::Interrupted),
            Err(RecvTimeoutError::Disconnected) => return Err(io::Error::other("cannot read the keyboard")),
        }
    }
    Ok(Ending::Left)
}

/// Raw mode and the alternate screen, until this is dropped or any thread panics.
struct Takeover(CancellationToken);

impl Takeover {
    fn begin() -> io::Result<Self> {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        terminal::enable_raw_mode()?;
        let taken = Self(CancellationToken::new());
        execute!(stdout(), EnterAlternateScreen)?;
        Ok(taken)
    }

    /// Keys are read on a thread that nobody waits for: on a closed terminal, crossterm's `poll` never returns.
    fn actions(&self) -> Receiver<Action> {
        let ((sender, actions), over) = (mpsc::channel(), self.0.clone());
        thread::spawn(move || -> io::Result<()> {
            while !over.is_cancelled() {
                if event::poll(FRAME)?
                    && let Some(action) = event::read()?.as_key_press_event().and_then(keys::action)
                {
                    sender.send(action).map_err(io::Error::other)?;
                }
            }
            Ok(())
        });
        actions
    }
}

impl Drop for Takeover {
    fn drop(&mut self) {
        self.0.cancel();
        restore();
    }
}

/// Errors mean that the terminal has gone, and with it anybody to tell.
fn restore() {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        let _ = terminal::disable_raw_mode();
        let _ = execute!(stdout(), LeaveAlternateScreen, cursor::Show);
    }
}
