//! The functions for quantities.

use std::cmp::Ordering;

use cel::common::functions::Function;
use cel::common::types::{CelInt, CelString, DYN_TYPE};
use cel::common::value::{CowVal, Val};
use cel::{DeclarationError, Env, ExecutionError};

use super::call::{Call, Signature};
use super::version::Version;
use super::{Entry, opaque};
use crate::expr::outcome::{Outcome, result, wrong_types};
use crate::expr::quantity::{BILLION, Quantity};

pub(super) const ENTRIES: &[Entry] = &[
    // Kubernetes documents a method, and declares a function.
    entry!("sign(quantity)", |call| result(&call.opaque::<Quantity>(0)?.sign().into())),
];

pub fn declare(env: &mut Env) -> Result<(), DeclarationError> {
    let make: Function = |args| match read(args[0].as_ref()) {
        Some(quantity) => opaque::outcome(quantity),
        None => Err(ExecutionError::function_error("quantity", "takes a text such as '250m' or '1Gi'")),
    };
    env.add_overload("quantity", "quantity", vec![DYN_TYPE], make)?;
    env.add_overload("isQuantity", "isQuantity", vec![DYN_TYPE], |args| {
        result(&read(args[0].as_ref()).is_some().into())
    })?;
    let methods: [(&str, usize, Function); 9] = [
        ("sign", 0, |args| result(&this("sign", &args)?.sign().into())),
        ("isInteger", 0, |args| result(&this("isInteger", &args)?.whole().is_some().into())),
        ("asInteger", 0, |args| match this("asInteger", &args)?.whole() {
            Some(whole) => result(&whole.into()),
            None => {
                Err(ExecutionError::function_error("asInteger", "the quantity is no whole number of 64 bits"))
            }
        }),
        ("asApproximateFloat", 0, |args| result(&(this("asApproximateFloat", &args)?.0 as f64 / 1e9).into())),
        ("compareTo", 1, |args| result(&(compare("compareTo", &args)? as i64).into())),
        ("isGreaterThan", 1, |args| result(&compare("isGreaterThan", &args)?.is_gt().into())),
        ("isLessThan", 1, |args| result(&compare("isLessThan", &args)?.is_lt().into())),
        ("add", 1, |args| calculate("add", &args, i128::checked_add)),
        ("sub", 1, |args| calculate("sub", &args, i128::checked_sub)),
    ];
    for (name, arity, function) in methods {
        env.add_member_overload(name, name, DYN_TYPE, (0..arity).map(|_| DYN_TYPE).collect(), function)?;
    }
    Ok(())
}

/// A custom resource may hold a quantity as a whole number.
fn read(value: &dyn Val) -> Option<Quantity> {
    value.downcast_ref::<CelString>().map_or_else(|| operand(value), |text| Quantity::parse(text.inner()))
}

fn operand(value: &dyn Val) -> Option<Quantity> {
    let whole = value.downcast_ref::<CelInt>().map(|whole| Quantity(i128::from(*whole.inner()) * BILLION));
    whole.or_else(|| opaque::read(value))
}

fn this(name: &str, args: &[CowVal<'_, '_>]) -> Result<Quantity, ExecutionError> {
    opaque::read(args[0].as_ref()).ok_or_else(|| wrong_types(name, args.iter().map(AsRef::as_ref)))
}

fn other(name: &str, args: &[CowVal<'_, '_>]) -> Result<Quantity, ExecutionError> {
    operand(args[1].as_ref()).ok_or_else(|| wrong_types(name, args.iter().map(AsRef::as_ref)))
}

/// Versions have these methods too.
fn compare(name: &str, args: &[CowVal<'_, '_>]) -> Result<Ordering, ExecutionError> {
    match order(args[0].as_ref(), args[1].as_ref()) {
        Some(order) => Ok(order),
        None => Ok(this(name, args)?.cmp(&other(name, args)?)),
    }
}

fn calculate<'b, 'v>(
    name: &str,
    args: &[CowVal<'_, '_>],
    operation: fn(i128, i128) -> Option<i128>,
) -> Outcome<'b, 'v> {
    let outcome = operation(this(name, args)?.0, other(name, args)?.0);
    opaque::outcome(Quantity(
        outcome.ok_or_else(|| ExecutionError::function_error(name, "the quantity is too large"))?,
    ))
}

/// Of two quantities or two versions. The interpreter orders the rest.
pub fn order(left: &dyn Val, right: &dyn Val) -> Option<Ordering> {
    let (left, right) = (opaque::inner(left)?, opaque::inner(right)?);
    let quantities: Option<(&Quantity, &Quantity)> = left.downcast_ref().zip(right.downcast_ref());
    let versions: Option<(&Version, &Version)> = left.downcast_ref().zip(right.downcast_ref());
    quantities.map(|(left, right)| left.cmp(right)).or(versions.map(|(left, right)| left.order(right)))
}
