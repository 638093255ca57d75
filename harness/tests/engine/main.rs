//! The scenario engine on a real cluster, which these tests share.

mod doubts;
mod kuttl;
mod matching;
mod mended;
mod namespace;
mod own_work;
mod prepared;
mod pulls;
mod red;
mod released;
mod scripts;
mod secrets;
mod sharing;
mod stopping;
mod storage;
mod support;
mod timeline;
mod types;
mod verbs;
mod watch;
