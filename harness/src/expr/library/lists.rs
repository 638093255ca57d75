//! Sums, extremes, positions and ends of lists.

use std::cmp::Ordering;

use cel::ExecutionError;
use cel::common::types::{CelList, CelOptional, Kind};
use cel::common::value::{CowVal, Val};
use itertools::Itertools;

use super::call::Call;
use super::{Entry, opaque, quantity};
use crate::expr::outcome::{CelResult, EMPTY_LIST, Outcome, result};
use crate::expr::quantity::Quantity;

pub(super) const ENTRIES: &[Entry] = &[
    entry!(".sum()", |call| sum(call)),
    entry!(".min()", |call| extreme(call, Ordering::Less)),
    entry!(".max()", |call| extreme(call, Ordering::Greater)),
    entry!(".isSorted()", |call| is_sorted(call)),
    entry!(".indexOf(item)", |call| position(call.list(0)?.iter().position(|it| it.equals(call.any(1))))),
    entry!(".lastIndexOf(item)", |call| position(
        call.list(0)?.iter().rposition(|it| it.equals(call.any(1)))
    )),
    entry!(".includes(item)", |call| includes(call.any(0), call.any(1))),
    entry!(".first()", |call| optional(call.list(0)?.first().cloned())),
    entry!(".last()", |call| optional(call.list(0)?.last().cloned())),
    entry!(".unwrapOpt()", |call| present(call)),
    entry!("optional.unwrap(list)", |call| present(call)),
];

pub(super) fn optional<'b, 'v>(value: Option<Box<dyn Val + 'v>>) -> Outcome<'b, 'v> {
    Ok(CowVal::owned(value.map_or_else(CelOptional::none, CelOptional::of)))
}

fn position<'b, 'v>(index: Option<usize>) -> Outcome<'b, 'v> {
    result(index.map_or(-1, |index| index as i64))
}

/// A value that is no list stands for a list of itself.
fn includes<'b, 'v>(subject: &dyn Val, item: &dyn Val) -> Outcome<'b, 'v> {
    let found = match subject.downcast_ref::<CelList>() {
        Some(list) => list.iter().any(|it| it.equals(item)),
        None => subject.equals(item),
    };
    result(found)
}

fn wrong_items(call: &Call, items: [&dyn Val; 2]) -> ExecutionError {
    let types = items.iter().map(|item| item.get_type().name()).dedup().join(" and ");
    ExecutionError::no_such_overload(call.signature.name(), vec![format!("list of {types}")])
}

fn sum<'b, 'v>(call: &Call<'_, 'b, 'v>) -> Outcome<'b, 'v> {
    let items = call.list(0)?;
    let Some(first) = items.first().map(AsRef::as_ref) else { return result(0) };
    if let Some(other) = items.iter().find(|item| item.get_type() != first.get_type()) {
        return Err(wrong_items(call, [first, other.as_ref()]));
    }
    if opaque::read::<Quantity>(first).is_some() {
        let total = Quantity::sum(items.iter().filter_map(|it| opaque::read::<Quantity>(it.as_ref())));
        return opaque::outcome(total.ok_or_else(|| call.refuse("the quantity is too large"))?);
    }
    // `+` would also join strings and lists.
    if !matches!(first.get_type().kind(), Kind::Int | Kind::UInt | Kind::Double | Kind::Duration) {
        return Err(wrong_items(call, [first, first]));
    }
    let mut total: Box<dyn Val + 'v> = first.clone_as_boxed();
    for item in &items[1..] {
        let next: Box<dyn Val + 'v> =
            total.as_adder().ok_or_else(|| call.wrong_types())?.add(item.as_ref())?.into_owned();
        total = next;
    }
    Ok(CowVal::Owned(total))
}

fn order(call: &Call, left: &dyn Val, right: &dyn Val) -> CelResult<Ordering> {
    quantity::order(left, right)
        .or_else(|| left.as_comparer()?.compare(right).ok())
        .ok_or_else(|| wrong_items(call, [left, right]))
}

fn extreme<'b, 'v>(call: &Call<'_, 'b, 'v>, wanted: Ordering) -> Outcome<'b, 'v> {
    let items = call.list(0)?;
    let mut best: &(dyn Val + 'v) = items.first().ok_or_else(|| call.refuse(EMPTY_LIST))?.as_ref();
    // The first meets itself too, so that one item without an order is refused like two.
    for item in items {
        if order(call, best, item.as_ref())? == wanted.reverse() {
            best = item.as_ref();
        }
    }
    Ok(CowVal::Owned(best.clone_as_boxed()))
}

fn is_sorted<'b, 'v>(call: &Call<'_, 'b, 'v>) -> Outcome<'b, 'v> {
    let items = call.list(0)?;
    for (earlier, later) in items.first().into_iter().chain(items).zip(items) {
        if order(call, earlier.as_ref(), later.as_ref())?.is_gt() {
            return result(false);
        }
    }
    result(true)
}

/// The values that a list of optionals holds.
fn present<'b, 'v>(call: &Call<'_, 'b, 'v>) -> Outcome<'b, 'v> {
    let mut values: Vec<Box<dyn Val + 'v>> = Vec::new();
    for item in call.list(0)? {
        let optional: &CelOptional<'v> =
            item.downcast_ref().ok_or_else(|| wrong_items(call, [item.as_ref(); 2]))?;
        values.extend(optional.option().map(|value| value.clone_as_boxed()));
    }
    Ok(CowVal::owned(CelList::from(values)))
}
