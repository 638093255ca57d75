//! What each key does.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

/// A page that covers the story until the next key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Aside {
    Keys,
    Cluster,
    Command,
    Objects,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    Next,
    Back,
    SkipWait,
    Faster,
    NextCase,
    PreviousCase,
    Auto,
    Scroll(isize),
    Open(Aside),
    Close,
    Quit,
    Interrupt,
}

pub(super) const HELP: [(&str, &str); 13] = [
    ("space → PgDn", "next; during a wait, skip it"),
    ("← PgUp", "back"),
    ("s", "skip the wait"),
    ("f", "fast-forward: 1×, 4×, 16×"),
    ("n", "next case"),
    ("p", "start of this case, then the previous one"),
    ("a", "play by itself, or stop doing so"),
    ("↑ ↓", "scroll"),
    ("c", "copy the last command, with its manifest"),
    ("o", "the watched objects, in full"),
    ("k", "the kubeconfig and the namespace"),
    ("?", "these keys"),
    ("q", "quit, and clean up"),
];

pub(super) fn action(key: KeyEvent) -> Option<Action> {
    if key.modifiers.contains(KeyModifiers::CONTROL) {
        return (key.code == KeyCode::Char('c')).then_some(Action::Interrupt);
    }
    Some(match key.code {
        // Presenters' clickers send the page keys.
        KeyCode::Char(' ') | KeyCode::Right | KeyCode::Enter | KeyCode::PageDown => Action::Next,
        KeyCode::Left | KeyCode::Backspace | KeyCode::PageUp => Action::Back,
        KeyCode::Up => Action::Scroll(-1),
        KeyCode::Down => Action::Scroll(1),
        KeyCode::Esc => Action::Close,
        KeyCode::Char('s') => Action::SkipWait,
        KeyCode::Char('f') => Action::Faster,
        KeyCode::Char('n') => Action::NextCase,
        KeyCode::Char('p') => Action::PreviousCase,
        KeyCode::Char('a') => Action::Auto,
        KeyCode::Char('c') => Action::Open(Aside::Command),
        KeyCode::Char('o') => Action::Open(Aside::Objects),
        KeyCode::Char('k') => Action::Open(Aside::Cluster),
        KeyCode::Char('?' | 'h') => Action::Open(Aside::Keys),
        KeyCode::Char('q') => Action::Quit,
        _ => return None,
    })
}
