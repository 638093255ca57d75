//! The values that are none of CEL's own types: quantities, versions, URLs, addresses, networks and formats.

use std::cmp::Ordering;
use std::sync::Arc;

use cel::common::types::{CelOptional, Kind};
use cel::common::value::{CowVal, Val};
use cel::objects::Opaque;

use super::Entry;
use super::call::{Call, Signature};
use super::formats::Format;
use super::network::{Cidr, Ip};
use super::url::Url;
use super::version::Version;
use crate::expr::functions::{Outcome, result};
use crate::expr::quantity::Quantity;

pub(super) const ENTRIES: &[Entry] = &[
    entry!("string(value)", |call| {
        let text = inner(call.any(0)).and_then(|it| text(&*it));
        result(&text.ok_or_else(|| call.wrong_types())?.into())
    }),
    // Kubernetes documents a method, and declares a function.
    entry!("sign(quantity)", |call| result(&call.opaque::<Quantity>(0)?.sign().into())),
];

fn inner(value: &dyn Val) -> Option<Arc<dyn Opaque>> {
    // To convert an optional would copy all that it holds.
    let is_ours = value.get_type().kind() == Kind::Opaque && value.downcast_ref::<CelOptional>().is_none();
    match is_ours.then(|| cel::Value::try_from(value))? {
        Ok(cel::Value::Opaque(opaque)) => Some(opaque),
        _ => None,
    }
}

pub fn read<T: Opaque + Clone>(value: &dyn Val) -> Option<T> {
    inner(value)?.downcast_ref().cloned()
}

pub fn outcome<'b, 'v>(value: impl Opaque) -> Outcome<'b, 'v> {
    Ok(CowVal::Owned(cel::Value::Opaque(Arc::new(value)).try_into()?))
}

/// As it is printed and recorded, and as its function would read it again.
pub fn text(value: &dyn Opaque) -> Option<String> {
    let printed = [
        value.downcast_ref().map(Quantity::to_string),
        value.downcast_ref().map(|Version(version)| version.to_string()),
        value.downcast_ref().map(Url::to_string),
        value.downcast_ref().map(|Ip(address)| address.to_string()),
        value.downcast_ref().map(|Cidr(network)| network.to_string()),
        value.downcast_ref().map(|Format(name)| (*name).to_owned()),
    ];
    printed.into_iter().flatten().next()
}

/// Of two quantities or two versions. The interpreter orders the rest.
pub fn order(left: &dyn Val, right: &dyn Val) -> Option<Ordering> {
    let (left, right) = (inner(left)?, inner(right)?);
    let quantities: Option<(&Quantity, &Quantity)> = left.downcast_ref().zip(right.downcast_ref());
    let versions: Option<(&Version, &Version)> = left.downcast_ref().zip(right.downcast_ref());
    quantities.map(|(left, right)| left.cmp(right)).or(versions.map(|(left, right)| left.order(right)))
}
