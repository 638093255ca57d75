mod generated;
mod measured;
mod search;
