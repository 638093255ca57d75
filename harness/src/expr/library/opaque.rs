//! The values that are none of CEL's own types: quantities, versions, URLs, addresses, networks and formats.

use std::sync::Arc;

use cel::common::types::{CelOptional, Kind};
use cel::common::value::{CowVal, Val};
use cel::objects::Opaque;

use crate::expr::outcome::Outcome;

pub(super) fn inner(value: &dyn Val) -> Option<Arc<dyn Opaque>> {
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
