//! Compiles and evaluates CEL, says why a result may be an accident, and explains a false one.
//!
//! Each part imports only those before it:
//!
//! 1. What needs no function: `scan`, `quantity`, `shared` and `outcome`.
//! 2. Values and functions: Kubernetes' `library`, `value`, `deferred`, `like`, kubelore's own `functions`, `error` and `calls`.
//! 3. Expressions: the parser's `tree`, that tree as a `program` with hooks, `compile` and `definitions`.
//! 4. `doubt` looks at an expression, and runs its program; `carried` keeps a doubt with a value.
//! 5. Evaluation in a `scope` or a `lazy` one, and then `template` and `explain`.

mod calls;
mod carried;
mod compile;
mod deferred;
mod definitions;
mod doubt;
mod error;
mod explain;
mod functions;
mod lazy;
mod library;
pub mod like;
mod outcome;
mod program;
mod quantity;
mod scan;
mod scope;
mod shared;
mod template;
mod tree;
mod value;

pub use carried::Carried;
pub use compile::{Expression, ExpressionId, Mistake};
pub use deferred::{Maker, TooLong};
pub use definitions::Definitions;
pub use doubt::{Doubt, Shape, Shapes, fields, openapi};
pub use error::EvalError;
pub use explain::{Explanation, explain};
pub use lazy::LazyScope;
pub use quantity::Quantity;
pub use scope::{Examined, Past, Scope};
pub use shared::{Key, Object};
pub use template::{Evaluate, Template};
pub use value::Value;

#[cfg(test)]
mod tests;
