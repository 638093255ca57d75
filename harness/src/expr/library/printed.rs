//! The text of a value that is none of CEL's own types.

use cel::objects::Opaque;

use super::call::{Call, Signature};
use super::formats::Format;
use super::network::{Cidr, Ip};
use super::url::Url;
use super::version::Version;
use super::{Entry, opaque};
use crate::expr::outcome::result;
use crate::expr::quantity::Quantity;

pub(super) const ENTRIES: &[Entry] = &[entry!("string(value)", |call| {
    let text = opaque::inner(call.any(0)).and_then(|it| printed(&*it));
    result(&text.ok_or_else(|| call.wrong_types())?.into())
})];

/// As it is printed and recorded, and as its function would read it again.
pub fn printed(value: &dyn Opaque) -> Option<String> {
    let texts = [
        value.downcast_ref().map(Quantity::to_string),
        value.downcast_ref().map(|Version(version)| version.to_string()),
        value.downcast_ref().map(Url::to_string),
        value.downcast_ref().map(|Ip(address)| address.to_string()),
        value.downcast_ref().map(|Cidr(network)| network.to_string()),
        value.downcast_ref().map(|Format(name)| (*name).to_owned()),
    ];
    texts.into_iter().flatten().next()
}
