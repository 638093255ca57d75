//! The scenario engine on a real cluster, which these tests share.

mod doubts;
mod mended;
mod namespace;
mod own_work;
mod prepared;
mod red;
mod released;
mod scripts;
mod secrets;
mod sharing;
mod stopping;
mod support;
mod timeline;
mod types;
mod verbs;
mod watch;
