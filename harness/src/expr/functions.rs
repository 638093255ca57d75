//! The functions that an expression may call.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use cel::common::functions::Function;
use cel::common::types::{CelBytes, CelString, DYN_TYPE};
use cel::common::value::CowVal;
use cel::{DeclarationError, Env, ExecutionError, extensions};
use serde_json::{Value as Json, json};

use super::library::{self, as_json, to_json};
use super::like::{Likeness, Lists, differences, undecided};
use super::outcome::{CelResult, Outcome, result, wrong_types};
use crate::object;

/// What `condition(o, type)` becomes when a field is selected from it.
pub const CONDITION_ENTRY: &str = "@condition";
pub const DECODE: &str = "json.decode";
/// Starts the message of a `like` that is neither true nor false.
pub const UNDECIDED: &str = "cannot tell";

/// kubelore's own functions, with their parameters.
pub const OWN: [(&str, &[&str]); 8] = [
    ("ready", &["object"]),
    ("running", &["pod"]),
    ("terminating", &["object"]),
    ("condition", &["object", "type"]),
    ("rolledOut", &["object"]),
    ("like", &["object", "example"]),
    ("quantity", &["text"]),
    ("isQuantity", &["text"]),
];

// The crate cannot list its functions, and finds an unknown one only when evaluation reaches it.
pub const GLOBAL: &str = "bool bytes double duration dyn int matches size string timestamp type uint \
    optional.none optional.of optional.ofNonZeroValue lists.range strings.quote base64.decode base64.encode json.decode \
    math.abs math.ceil math.floor math.round math.sign math.sqrt math.trunc math.isFinite math.isInf math.isNaN \
    math.bitAnd math.bitNot math.bitOr math.bitXor math.bitShiftLeft math.bitShiftRight";
pub const METHODS: &str = "contains endsWith matches size startsWith charAt format indexOf join lastIndexOf \
    lowerAscii replace reverse split substring trim upperAscii distinct flatten slice sort hasValue or orValue value \
    getDate getDayOfMonth getDayOfWeek getDayOfYear getFullYear getHours getMilliseconds getMinutes getMonth getSeconds \
    add sub sign compareTo isGreaterThan isLessThan isInteger asInteger asApproximateFloat";
pub const MACROS: &str = "all exists exists_one existsOne filter map sortBy optMap optFlatMap";
pub const TYPES: &str = "bool bytes double int list map null_type optional_type string type uint";

pub fn is_own(function: &str) -> bool {
    OWN.iter().any(|(own, _)| *own == function)
}

pub static ENV: LazyLock<Arc<Env>> =
    LazyLock::new(|| Arc::new(declare().expect("no two functions share a name")));

fn declare() -> Result<Env, DeclarationError> {
    let mut env = Env::stdlib();
    for extension in [extensions::strings, extensions::lists, extensions::math, extensions::encoders] {
        env.add_extension(extension)?;
    }
    let own: [(&str, usize, Function); 8] = [
        ("ready", 1, |args| result(object::ready(&*object("ready", &args)?))),
        ("running", 1, |args| running(&*object("running", &args)?)),
        ("terminating", 1, |args| result(object::terminating(&*object("terminating", &args)?))),
        ("rolledOut", 1, |args| rolled_out(&*object("rolledOut", &args)?)),
        ("condition", 2, |args| result(condition(&args)?["status"] == "True")),
        (CONDITION_ENTRY, 2, |args| result(condition(&args)?)),
        ("like", 2, like),
        (DECODE, 1, decode),
    ];
    for (name, arity, function) in own {
        env.add_overload(name, name, (0..arity).map(|_| DYN_TYPE).collect(), function)?;
    }
    library::declare(&mut env)?;
    Ok(env)
}

/// The first argument. A list is refused, or `!ready(pods)` would be true for ever.
pub fn object<'a>(function: &str, args: &'a [CowVal<'_, '_>]) -> CelResult<Cow<'a, Json>> {
    let value = args[0].as_ref();
    let json = as_json(value);
    if json.is_null() || json["metadata"].is_object() {
        return Ok(json);
    }
    let hint = json.is_array().then(|| format!("; for a list, write LIST.all(o, {function}(o))"));
    let message = format!("takes a Kubernetes object, not this {}", value.get_type().name());
    Err(ExecutionError::function_error(function, message + &hint.unwrap_or_default()))
}

fn wrong_kind(function: &str, wanted: &str, object: &Json) -> ExecutionError {
    let kind = object["kind"].as_str().unwrap_or("object without a kind");
    ExecutionError::function_error(function, format!("takes {wanted}, not a {kind}"))
}

fn running<'b, 'v>(pod: &Json) -> Outcome<'b, 'v> {
    if !pod.is_null() && pod["kind"] != "Pod" {
        return Err(wrong_kind("running", "a Pod", pod));
    }
    result(object::running(pod))
}

fn rolled_out<'b, 'v>(object: &Json) -> Outcome<'b, 'v> {
    let wanted = "a Deployment, StatefulSet, DaemonSet or ReplicaSet";
    result(object::rolled_out(object).ok_or_else(|| wrong_kind("rolledOut", wanted, object))?)
}

/// The condition's entry, in which `status`, `reason` and `message` are at least empty.
fn condition(args: &[CowVal<'_, '_>]) -> CelResult<Json> {
    let object = object("condition", args)?;
    let Json::String(kind) = to_json(args[1].as_ref()) else {
        return Err(ExecutionError::function_error("condition", "takes the condition's type as a string"));
    };
    let mut entry = json!({"type": kind, "status": "", "reason": "", "message": ""});
    for (key, value) in object::entries(object::condition(&object, &kind)) {
        entry[key] = value.clone();
    }
    Ok(entry)
}

/// Any two maps; or null, which is like nothing.
fn like<'b, 'v>(args: Vec<CowVal<'b, 'v>>) -> Outcome<'b, 'v> {
    let (found, example) = (as_json(args[0].as_ref()), as_json(args[1].as_ref()));
    if !(found.is_object() || found.is_null()) || example.as_object().is_none_or(|fields| fields.is_empty()) {
        let wanted = "takes one object, and a map with at least one field; for a list, write LIST.exists(o, like(o, ...))";
        return Err(ExecutionError::function_error("like", wanted));
    }
    if found.is_null() {
        return result(false);
    }
    let differences = differences(&found, &example, Likeness::Meaning(Lists::Subset));
    // As for a missing key: `!` must not turn it into a pass, and a later state may settle it.
    if let Some((path, why)) = undecided(&differences).and_then(|it| Some((&it.path, it.doubt?))) {
        return Err(ExecutionError::function_error("like", format!("{UNDECIDED} of {path}: {why}")));
    }
    result(differences.is_empty())
}

fn decode<'b, 'v>(args: Vec<CowVal<'b, 'v>>) -> Outcome<'b, 'v> {
    let text = args[0].downcast_ref::<CelString>().map(|text| text.inner().as_bytes());
    let Some(bytes) = text.or_else(|| args[0].downcast_ref::<CelBytes>().map(CelBytes::inner)) else {
        return Err(wrong_types(DECODE, [args[0].as_ref()]));
    };
    result(
        serde_json::from_slice::<Json>(bytes)
            .map_err(|error| ExecutionError::function_error(DECODE, error))?,
    )
}
