//! Whether a call names a function that exists, with arguments for it, and what to write if not.

use cel::common::ast::{CallExpr, Expr};
use itertools::Itertools;

use super::functions::{GLOBAL, MACROS, METHODS, OWN, is_own};
use super::library::{self, Signature, macros};
use crate::model::did_you_mean;
use crate::object::listed;

/// A message, and help.
pub type Refusal = (String, Option<String>);

fn signatures(is_method: bool) -> impl Iterator<Item = Signature> {
    library::signatures().filter(move |signature| signature.is_method() == is_method)
}

fn functions() -> impl Iterator<Item = &'static str> {
    let own = OWN.iter().map(|(own, _)| *own);
    own.chain(GLOBAL.split(' ')).chain(signatures(false).map(Signature::name))
}

fn methods() -> impl Iterator<Item = &'static str> {
    METHODS
        .split(' ')
        .chain(MACROS.split(' '))
        .chain(macros::TRANSFORMS)
        .chain(signatures(true).map(Signature::name))
}

/// The function that `space.name(...)` calls, unless that is a method of a variable.
///
/// With one argument, `sets.contains` asks a text that is named `sets`.
pub fn qualified(space: &str, name: &str, arity: usize) -> Option<&'static str> {
    let is_named = |function: &&str| function.split_once('.') == Some((space, name));
    functions().find(is_named).filter(|function| (*function, arity) != ("sets.contains", 1))
}

pub fn qualified_call(call: &CallExpr) -> Option<&'static str> {
    qualified(space(call)?, &call.func_name, call.args.len())
}

/// The name before the dot, if a name is all that stands there.
pub fn space(call: &CallExpr) -> Option<&str> {
    if let Expr::Ident(name) = &call.target.as_deref()?.expr { Some(name) } else { None }
}

fn wrong_number(name: &str, forms: impl IntoIterator<Item = String>) -> Option<Refusal> {
    let help = format!("write `{}`", forms.into_iter().join("` or `"));
    Some((format!("wrong number of arguments for `{name}`"), Some(help)))
}

fn unknown(name: &str, help: Option<String>) -> Option<Refusal> {
    Some((format!("unknown function `{name}`"), help))
}

fn check_arity(name: &str, forms: &[Signature], arity: usize) -> Option<Refusal> {
    let fits = forms.iter().any(|form| form.arity() == arity);
    if fits { None } else { wrong_number(name, forms.iter().map(Signature::to_string)) }
}

fn forms(name: &str, is_method: bool) -> Vec<Signature> {
    signatures(is_method).filter(|signature| signature.name() == name).collect()
}

pub fn check_function(name: &str, arity: usize) -> Option<Refusal> {
    if let Some((_, parameters)) = OWN.iter().find(|(own, _)| *own == name) {
        let form = format!("{name}({})", parameters.join(", "));
        return if parameters.len() == arity { None } else { wrong_number(name, [form]) };
    } else if listed(GLOBAL, name) {
        return None;
    } else if let forms @ [_, ..] = &forms(name, false)[..] {
        return check_arity(name, forms, arity);
    }
    let help = match name {
        "len" | "length" | "count" => Some("did you mean `size`?".to_owned()),
        _ if methods().contains(name) => Some(format!("it is a method: `value.{name}(...)`")),
        _ => did_you_mean(name, functions().chain(["has"])),
    };
    unknown(name, help)
}

pub fn check_method(space: Option<&str>, name: &str, arity: usize) -> Option<Refusal> {
    // A macro with the right arguments is no call any more.
    if listed(MACROS, name) {
        return wrong_number(name, [format!("list.{name}(item, expression)")]);
    } else if macros::TRANSFORMS.contains(&name) {
        return wrong_number(name, [format!("value.{name}(key, item, expression)")]);
    } else if (space, name) == (Some("cel"), "bind") {
        return wrong_number("cel.bind", ["cel.bind(name, value, expression)".to_owned()]);
    } else if listed(METHODS, name) {
        return None;
    } else if let forms @ [_, ..] = &forms(name, true)[..] {
        return check_arity(name, forms, arity);
    }
    let dotted = || functions().chain(["cel.bind"]).filter_map(|function| function.split_once('.'));
    let beside = dotted().filter(|(own, _)| Some(*own) == space).map(|(_, member)| member);
    let as_function = signatures(false).find(|it| it.name().rsplit('.').next() == Some(name));
    let help = match name {
        "any" => Some("did you mean `exists`?".to_owned()),
        _ if is_own(name) => Some(format!("write `{name}(object)`")),
        _ => did_you_mean(name, beside)
            .or(as_function.filter(|_| name != "decode").map(|signature| format!("write `{signature}`")))
            .or_else(|| did_you_mean(name, methods())),
    };
    unknown(name, help)
}
