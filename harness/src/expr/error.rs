//! What an error of evaluation means.

use cel::ExecutionError;

use super::outcome::EMPTY_LIST;
use super::{functions, library};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum EvalError {
    /// A missing key, an index out of range or a field of null: another state may mend it.
    #[error("{0}")]
    Absent(String),
    /// The step that would have bound this name has not run.
    #[error("`{0}` has no value")]
    Unbound(String),
    /// The expression is wrong, whatever the state.
    #[error("{0}")]
    Invalid(String),
}

/// The crate's own messages print whole values, which may be long or secret, so these name only types.
pub(super) fn classify(error: &ExecutionError) -> EvalError {
    use ExecutionError as E;
    let mismatch = |what: &str, a: &cel::Value, b: &cel::Value| {
        EvalError::Invalid(format!("type error: cannot {what} {} and {}", a.type_of(), b.type_of()))
    };
    match error {
        E::UndeclaredReference(name) => EvalError::Unbound(name.to_string()),
        E::NoSuchKey(key) => EvalError::Absent(format!("no such key: {key}")),
        E::IndexOutOfBounds(index) => EvalError::Absent(format!("no item at index {}", library::json(index))),
        E::NoSuchOverload(overload) => {
            let types = overload.argument_types();
            if ["_._", "_[_]"].contains(&overload.function())
                && types.first().is_some_and(|t| t == "null_type")
            {
                return EvalError::Absent("a field of null: the object does not exist".into());
            }
            let function = overload.function().trim_matches(['_', '@']);
            EvalError::Invalid(format!("type error: `{function}` does not take ({})", types.join(", ")))
        }
        E::FunctionError { function, message } => EvalError::Absent(match function.as_str() {
            _ if message.contains("optional.none()") => format!("`{function}` of an absent optional"),
            // What a command prints may not be whole yet.
            functions::DECODE => format!("`{function}` of text that is no JSON: {message}"),
            library::YAML_DECODE => format!("`{function}` of text that is not one YAML document: {message}"),
            _ if message.starts_with(functions::UNDECIDED) => format!("`{function}` {message}"),
            _ if message == EMPTY_LIST => format!("`{function}` of {message}"),
            _ => return EvalError::Invalid(format!("`{function}`: {message}")),
        }),
        E::UnsupportedBinaryOperator(operator, a, b) => mismatch(operator, a, b),
        E::ValuesNotComparable(a, b) => mismatch("compare", a, b),
        E::UnsupportedIndex(a, b) => mismatch("index with", a, b),
        E::UnsupportedTargetType { target } | E::UnsupportedKeyType(target) => {
            EvalError::Invalid(format!("type error: a {} cannot be used here", target.type_of()))
        }
        E::UnexpectedType { got, want } => {
            EvalError::Invalid(format!("type error: expected {want}, found {got}"))
        }
        _ => EvalError::Invalid(error.to_string()),
    }
}

/// Whether the expression is at fault, and not a value that happens to be null or unreadable.
pub(super) fn is_mistake(error: &ExecutionError) -> bool {
    let converts = |function: &str| function == "quantity" || !functions::is_own(function);
    match (error, classify(error)) {
        (ExecutionError::FunctionError { function, .. }, _) => {
            ["matches", "find", "findAll"].contains(&function.as_str()) || !converts(function)
        }
        (_, EvalError::Invalid(why)) => why.starts_with("type error") && !why.contains("null"),
        (_, EvalError::Absent(_) | EvalError::Unbound(_)) => false,
    }
}
