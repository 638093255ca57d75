//! A run told as a story, at the pace of whoever tells it.
//!
//! The cases never wait for the audience. Their events grow a [`Recording`], the `script` cuts that into beats, and
//! the `playback` moves through the beats. A saved report is a recording that has stopped growing.

mod asides;
mod contrast;
mod copy;
mod highlight;
mod keys;
mod markdown;
mod objects;
mod page;
mod playback;
mod recording;
mod screen;
mod script;
mod shell;
mod slides;
mod story;
mod terminal;
mod transcript;

pub use playback::{LiveRun, Pace, Playback};
pub use recording::Recording;
pub use terminal::{Ending, present};
pub use transcript::narrate;

#[cfg(test)]
mod tests;
