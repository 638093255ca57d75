//! Reads what the marks have noted: a line for each command that has ended, and for each turn of a loop.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::sites::Site;

/// What follows may be tried again.
pub const TRY: &str = "try";
/// What failed since the loop's last note was only an early try.
pub const AGAIN: &str = "again";
pub const BREAK: &str = "break";
/// Its counter or its time has ended it. This is read as any other code of a failure.
pub const GIVE_UP: &str = "1";
/// The end of a loop that only `break` ends well.
pub const END: &str = "end";

/// The number and the code of each failure that counts, in their order.
pub fn failures(notes: &str, sites: &[Site]) -> Vec<(usize, i32)> {
    let mut failures: Vec<Option<(usize, i32)>> = Vec::new();
    let (mut tries, mut left) = (HashMap::new(), HashSet::new());
    for (number, note) in notes.lines().filter_map(|line| line.split_once(' ')) {
        let Some(number) = number.parse().ok().filter(|it: &usize| *it < sites.len()) else { continue };
        match note {
            TRY | AGAIN => {
                let since = tries.insert(number, failures.len()).filter(|_| note == AGAIN);
                // A background job, or the other end of a pipe, may have failed meanwhile.
                let is_own = |failed: usize| {
                    (number..sites[number].end).contains(&failed) || sites[failed].function.is_some()
                };
                for failure in failures.iter_mut().skip(since.unwrap_or(usize::MAX)) {
                    failure.take_if(|(failed, _)| is_own(*failed));
                }
                left.remove(&number);
            }
            BREAK => _ = left.insert(number),
            END => failures.push((!left.remove(&number)).then_some((number, 1))),
            code => failures.push(code.parse().ok().filter(|code| *code != 0).map(|code| (number, code))),
        }
    }
    failures.into_iter().flatten().unique().collect()
}
