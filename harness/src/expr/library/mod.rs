//! What Kubernetes' own CEL has beyond the interpreter's library, with the behaviour that it has there.

/// An [`Entry`], whose body reads its arguments from a [`call::Call`].
macro_rules! entry {
    ($signature:literal, |$call:pat_param| $body:expr) => {
        Entry {
            signature: super::Signature($signature),
            run: |args| {
                let $call = &super::call::Call { signature: super::Signature($signature), args: &args };
                $body
            },
        }
    };
}

mod call;
mod conversion;
mod formats;
mod lists;
pub mod macros;
mod manifests;
mod network;
pub mod opaque;
mod printed;
mod quantity;
mod sets;
mod text;
mod url;
mod version;

use cel::common::functions::Function;
use cel::common::types::DYN_TYPE;
use cel::{DeclarationError, Env};

pub use self::call::Signature;
pub use self::conversion::{as_json, json, to_json};
pub use self::quantity::order;
pub use self::text::{YAML_DECODE, regex};

struct Entry {
    signature: Signature,
    run: Function,
}

fn entries() -> impl Iterator<Item = &'static Entry> {
    [
        formats::ENTRIES,
        lists::ENTRIES,
        manifests::ENTRIES,
        network::ENTRIES,
        printed::ENTRIES,
        quantity::ENTRIES,
        sets::ENTRIES,
        text::ENTRIES,
        url::ENTRIES,
        version::ENTRIES,
    ]
    .into_iter()
    .flatten()
}

pub fn signatures() -> impl Iterator<Item = Signature> {
    entries().map(|entry| entry.signature)
}

/// Each function takes any type and checks for itself. Of two with one name the first declared that fits is called, so
/// the interpreter's own `indexOf` and `string` have to be there already.
pub fn declare(env: &mut Env) -> Result<(), DeclarationError> {
    for Entry { signature, run } in quantity::UNLISTED.iter().chain(entries()) {
        let parameters: Vec<_> = (0..signature.arity()).map(|_| DYN_TYPE).collect();
        match signature.is_method() {
            true => env.add_member_overload(signature.name(), signature.0, DYN_TYPE, parameters, *run)?,
            false => env.add_overload(signature.name(), signature.0, parameters, *run)?,
        }
    }
    macros::declare(env)
}
