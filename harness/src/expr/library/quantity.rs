//! The functions for quantities.

use std::cmp::Ordering;

use cel::common::types::{CelInt, CelString};
use cel::common::value::Val;

use super::call::Call;
use super::version::Version;
use super::{Entry, opaque};
use crate::expr::outcome::{CelResult, Outcome, result};
use crate::expr::quantity::{BILLION, Quantity};

pub(super) const ENTRIES: &[Entry] = &[
    // Kubernetes documents a method, and declares a function.
    entry!("sign(quantity)", |call| result(call.opaque::<Quantity>(0)?.sign())),
];

/// The checks of calls and of shapes know these from their own lists, so they are not among the `signatures`.
pub(super) const UNLISTED: &[Entry] = &[
    entry!("quantity(text)", |call| {
        opaque::outcome(read(call.any(0)).ok_or_else(|| call.refuse("takes a text such as '250m' or '1Gi'"))?)
    }),
    entry!("isQuantity(text)", |call| result(read(call.any(0)).is_some())),
    entry!(".sign()", |call| result(call.opaque::<Quantity>(0)?.sign())),
    entry!(".isInteger()", |call| result(call.opaque::<Quantity>(0)?.whole().is_some())),
    entry!(".asInteger()", |call| {
        let whole = call.opaque::<Quantity>(0)?.whole();
        result(whole.ok_or_else(|| call.refuse("the quantity is no whole number of 64 bits"))?)
    }),
    entry!(".asApproximateFloat()", |call| result(call.opaque::<Quantity>(0)?.0 as f64 / 1e9)),
    entry!(".compareTo(other)", |call| result(compare(call)? as i64)),
    entry!(".isGreaterThan(other)", |call| result(compare(call)?.is_gt())),
    entry!(".isLessThan(other)", |call| result(compare(call)?.is_lt())),
    entry!(".add(other)", |call| calculate(call, i128::checked_add)),
    entry!(".sub(other)", |call| calculate(call, i128::checked_sub)),
];

/// A custom resource may hold a quantity as a whole number.
fn read(value: &dyn Val) -> Option<Quantity> {
    value.downcast_ref::<CelString>().map_or_else(|| operand(value), |text| Quantity::parse(text.inner()))
}

fn operand(value: &dyn Val) -> Option<Quantity> {
    let whole = value.downcast_ref::<CelInt>().map(|whole| Quantity(i128::from(*whole.inner()) * BILLION));
    whole.or_else(|| opaque::read(value))
}

fn operands(call: &Call) -> CelResult<(Quantity, Quantity)> {
    opaque::read(call.any(0)).zip(operand(call.any(1))).ok_or_else(|| call.wrong_types())
}

/// Versions have these methods too.
fn compare(call: &Call) -> CelResult<Ordering> {
    order(call.any(0), call.any(1)).map_or_else(|| operands(call).map(|(own, other)| own.cmp(&other)), Ok)
}

fn calculate<'b, 'v>(call: &Call, operation: fn(i128, i128) -> Option<i128>) -> Outcome<'b, 'v> {
    let (Quantity(own), Quantity(other)) = operands(call)?;
    opaque::outcome(Quantity(operation(own, other).ok_or_else(|| call.refuse("the quantity is too large"))?))
}

/// Of two quantities or two versions. The interpreter orders the rest.
pub fn order(left: &dyn Val, right: &dyn Val) -> Option<Ordering> {
    let (left, right) = (opaque::inner(left)?, opaque::inner(right)?);
    let quantities: Option<(&Quantity, &Quantity)> = left.downcast_ref().zip(right.downcast_ref());
    let versions: Option<(&Version, &Version)> = left.downcast_ref().zip(right.downcast_ref());
    quantities.map(|(left, right)| left.cmp(right)).or(versions.map(|(left, right)| left.order(right)))
}
