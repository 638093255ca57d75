//! Compiles and evaluates CEL, says why a result may be an accident, and explains a false one.

mod calls;
mod carried;
mod compile;
mod doubt;
mod error;
mod explain;
mod functions;
mod lazy;
mod library;
pub mod like;
mod quantity;
mod scan;
mod scope;
mod shared;
mod template;
mod value;

pub use carried::Carried;
pub use compile::{Expression, ExpressionId, Mistake};
pub use doubt::{Doubt, Shape, Shapes, fields, openapi};
pub use error::EvalError;
pub use explain::{Explanation, explain};
pub use lazy::LazyScope;
pub use quantity::Quantity;
pub use scope::{Definitions, Examined, Past, Scope};
pub use shared::{Key, Object};
pub use template::{Evaluate, Template};
pub use value::Value;

#[cfg(test)]
mod tests;
