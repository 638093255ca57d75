//! Lists compared without regard to order or repetition.

use cel::common::value::Val;

use super::Entry;
use super::call::Items;
use crate::expr::outcome::result;

pub(super) const ENTRIES: &[Entry] = &[
    entry!("sets.contains(list, sublist)", |call| result(covers(call.list(0)?, call.list(1)?))),
    entry!("sets.equivalent(list, other)", |call| {
        let (list, other) = (call.list(0)?, call.list(1)?);
        result(covers(list, other) && covers(other, list))
    }),
    entry!("sets.intersects(list, other)", |call| {
        let (list, other) = (call.list(0)?, call.list(1)?);
        result(other.iter().any(|item| has(list, item.as_ref())))
    }),
];

fn has(list: Items, item: &dyn Val) -> bool {
    list.iter().any(|own| own.equals(item))
}

fn covers(list: Items, sublist: Items) -> bool {
    sublist.iter().all(|item| has(list, item.as_ref()))
}
