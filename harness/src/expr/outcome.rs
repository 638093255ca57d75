//! What a function gives back: a value, or why it has none.

use cel::ExecutionError;
use cel::common::value::{CowVal, Val};
use serde_json::Value as Json;

use super::shared;

/// The message of a function that needs an item.
pub const EMPTY_LIST: &str = "an empty list";

pub type CelResult<T> = Result<T, ExecutionError>;
pub type Outcome<'b, 'v> = CelResult<CowVal<'b, 'v>>;

pub fn result<'b, 'v>(json: impl Into<Json>) -> Outcome<'b, 'v> {
    Ok(CowVal::Owned(shared::share(shared::convert(&json.into()))))
}

pub fn wrong_types<'a>(function: &str, args: impl IntoIterator<Item = &'a (dyn Val + 'a)>) -> ExecutionError {
    let types = args.into_iter().map(|it| it.get_type().name().into());
    ExecutionError::no_such_overload(function, types.collect())
}
