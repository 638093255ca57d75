//! This machine: kubelore's folders, its locks, its child processes and its output.

pub mod group;
pub mod helper;
pub mod home;
pub mod lock;
pub mod output;
pub mod parallel;
pub mod process;
pub mod program;
pub mod proxy;
pub mod retry;

use std::ffi::OsString;

/// An environment variable. CI systems pass one that has no value as empty, so that counts as unset.
pub fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

/// As `variable`, for one that holds text.
pub fn text_variable(name: &str) -> Option<String> {
    variable(name).map(|value| value.to_string_lossy().into_owned())
}
