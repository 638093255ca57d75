//! `kubelore demo` as a trainer runs it, in a pipe and in tmux.
//!
//! `recording.json` is the `--json` report of a real run of its four cases.

mod live;
mod pipe;
mod recorded;
mod replay;
mod tmux;

const RECORDING: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/harness/tests/demo/recording.json");
