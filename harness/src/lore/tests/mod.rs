mod generated;
mod measured;
mod recordings;
mod search;
