mod generated;
mod measured;
mod search;
mod upkeep;
