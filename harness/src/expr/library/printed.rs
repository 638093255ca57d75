//! The type's name and the text of a value that is none of CEL's own types.

use cel::objects::Opaque;

use super::formats::Format;
use super::network::{Cidr, Ip};
use super::url::Url;
use super::version::Version;
use super::{Entry, opaque};
use crate::expr::outcome::result;
use crate::expr::quantity::Quantity;

pub(super) const ENTRIES: &[Entry] = &[entry!("string(value)", |call| {
    let text = opaque::inner(call.any(0)).and_then(|it| printed(&*it));
    result(text.ok_or_else(|| call.wrong_types())?)
})];

macro_rules! opaque_types {
    ($($type:ty: $name:literal, $text:expr;)*) => {
        $(impl Opaque for $type {
            fn runtime_type_name(&self) -> &str {
                $name
            }
        })*

        /// As it is printed and recorded, and as its function would read it again.
        pub fn printed(value: &dyn Opaque) -> Option<String> {
            None$(.or_else(|| value.downcast_ref::<$type>().map($text)))*
        }
    };
}

opaque_types! {
    Quantity: "quantity", Quantity::to_string;
    Version: "semver", |Version(version)| version.to_string();
    Url: "url", Url::to_string;
    Ip: "ip", |Ip(address)| address.to_string();
    Cidr: "cidr", |Cidr(network)| network.to_string();
    Format: "format", |Format(name)| (*name).to_owned();
}
