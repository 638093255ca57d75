//! `cel.bind`, and the macros with two variables.
//!
//! These expand to loops of the same form as the interpreter's own macros, so that every look at the tree knows them.
//! The interpreter ignores a loop's second variable, so `lower` rewrites such a loop just before it runs.

use std::collections::HashMap;

use cel::common::ast::{
    CallExpr, ComprehensionExpr, EntryExpr, Expr, IdedEntryExpr, ListExpr, LiteralValue, MapEntryExpr,
    MapExpr, operators,
};
use cel::common::types::{CelInt, CelList, CelMap, CelMapKey, LIST_TYPE};
use cel::common::value::{CowVal, Val};
use cel::parser::{Macro, MacroExprHelper};
use cel::{DeclarationError, Env, ExecutionError, IdedExpr, ParseError};
use itertools::Itertools;

use crate::expr::outcome::{Outcome, wrong_types};

/// The variable of the loop of no rounds that `cel.bind` becomes.
pub const BIND: &str = "#bind";
/// Makes one map of a list of maps.
pub const MERGE: &str = "@merge";
pub const TRANSFORMS: [&str; 3] = ["transformList", "transformMap", "transformMapEntry"];
const RESULT: &str = "@result";
const PAIR: &str = "@pair";

pub(super) fn declare(env: &mut Env) -> Result<(), DeclarationError> {
    env.add_macro(Macro::receiver("bind", 3, |helper, target, args| {
        if !matches!(target, Some(IdedExpr { expr: Expr::Ident(name), .. }) if name == "cel") {
            return Ok(None);
        }
        let name = variable(helper, &args[0])?;
        let (body, value) = (args.remove(2), args.remove(1));
        Ok(Some(bind(&mut |expr| helper.next_expr(expr), name, value, body)))
    }))?;
    let questions = ["all", "exists", "exists_one", "existsOne"].map(|name| (name, 3));
    for (name, arity) in questions.into_iter().chain(TRANSFORMS.into_iter().cartesian_product([3, 4])) {
        env.add_macro(Macro::receiver(name, arity, move |helper, target, args| {
            let (key, value) = (variable(helper, &args[0])?, variable(helper, &args[1])?);
            if key == value {
                return Err(helper.new_error(args[1].id, "the two variables have the same name"));
            }
            let (range, body) = (target.take().unwrap_or_default(), args.remove(arity - 1));
            let filter = (arity == 4).then(|| args.remove(2));
            Ok(Some(expand(&mut |expr| helper.next_expr(expr), name, range, [key, value], filter, body)))
        }))?;
    }
    env.add_overload(MERGE, MERGE, vec![LIST_TYPE], merge)
}

fn variable(helper: &MacroExprHelper, node: &IdedExpr) -> Result<String, ParseError> {
    match &node.expr {
        Expr::Ident(name) if !name.starts_with('.') => Ok(name.clone()),
        _ => Err(helper.new_error(node.id, "argument must be a simple name")),
    }
}

/// Gives a node its number.
type Node<'a> = &'a mut dyn FnMut(Expr) -> IdedExpr;

fn call<const N: usize>(function: &str, args: [IdedExpr; N]) -> Expr {
    Expr::Call(CallExpr { func_name: function.to_owned(), target: None, args: args.into() })
}

fn truth(value: bool) -> Expr {
    Expr::Literal(LiteralValue::Boolean(value.into()))
}

fn int(value: i64) -> Expr {
    Expr::Literal(LiteralValue::Int(value.into()))
}

fn bind(node: Node, name: String, value: IdedExpr, body: IdedExpr) -> IdedExpr {
    let fold = ComprehensionExpr {
        iter_range: node(Expr::List(ListExpr::new(Vec::new()))),
        iter_var: BIND.to_owned(),
        iter_var2: None,
        accu_init: value,
        loop_cond: node(truth(false)),
        loop_step: node(Expr::Ident(name.clone())),
        accu_var: name,
        result: body,
    };
    node(Expr::Comprehension(Box::new(fold)))
}

fn expand(
    node: Node,
    name: &str,
    range: IdedExpr,
    [key, value]: [String; 2],
    filter: Option<IdedExpr>,
    body: IdedExpr,
) -> IdedExpr {
    let so_far = || Expr::Ident(RESULT.to_owned());
    let add_if = |node: Node, condition: Option<IdedExpr>, more: Expr| {
        let added = call(operators::ADD, [node(so_far()), node(more)]);
        match condition {
            Some(condition) => call(operators::CONDITIONAL, [condition, node(added), node(so_far())]),
            None => added,
        }
    };
    let (first, goes_on, step, result): (Expr, Expr, Expr, Expr) = match name {
        "all" => {
            let goes_on = call(operators::NOT_STRICTLY_FALSE, [node(so_far())]);
            (truth(true), goes_on, call(operators::LOGICAL_AND, [node(so_far()), body]), so_far())
        }
        "exists" => {
            let not_yet = call(operators::LOGICAL_NOT, [node(so_far())]);
            let goes_on = call(operators::NOT_STRICTLY_FALSE, [node(not_yet)]);
            (truth(false), goes_on, call(operators::LOGICAL_OR, [node(so_far()), body]), so_far())
        }
        "exists_one" | "existsOne" => {
            let is_one = call(operators::EQUALS, [node(so_far()), node(int(1))]);
            (int(0), truth(true), add_if(node, Some(body), int(1)), is_one)
        }
        _ => {
            let item = if name == "transformMap" { entry(node, &key, body) } else { body };
            let step = add_if(node, filter, Expr::List(ListExpr::new(vec![item])));
            (Expr::List(ListExpr::new(Vec::new())), truth(true), step, so_far())
        }
    };
    let fold = ComprehensionExpr {
        iter_range: range,
        iter_var: key,
        iter_var2: Some(value),
        accu_var: RESULT.to_owned(),
        accu_init: node(first),
        loop_cond: node(goes_on),
        loop_step: node(step),
        result: node(result),
    };
    let fold = node(Expr::Comprehension(Box::new(fold)));
    if name.starts_with("transformMap") { node(call(MERGE, [fold])) } else { fold }
}

/// `{key: value}`.
fn entry(node: Node, key: &str, value: IdedExpr) -> IdedExpr {
    let entry = MapEntryExpr { key: node(Expr::Ident(key.to_owned())), value, optional: false };
    node(Expr::Map(MapExpr { entries: vec![IdedEntryExpr { id: 0, expr: EntryExpr::MapEntry(entry) }] }))
}

fn merge<'b, 'v>(args: Vec<CowVal<'b, 'v>>) -> Outcome<'b, 'v> {
    // The maps of `transformMap` cannot be wrong.
    const NAME: &str = "transformMapEntry";
    let mut merged: HashMap<CelMapKey<'v>, Box<dyn Val + 'v>> = HashMap::new();
    for item in args[0].downcast_ref::<CelList>().map_or(&[][..], CelList::inner) {
        let map: &CelMap<'v> = item.downcast_ref().ok_or_else(|| wrong_types(NAME, [item.as_ref()]))?;
        for (key, value) in map.inner() {
            if merged.insert(key.clone(), value.clone()).is_some() {
                return Err(ExecutionError::function_error(NAME, "two entries have the same key"));
            }
        }
    }
    Ok(CowVal::owned(CelMap::from(merged)))
}

/// A list's items with their indexes, or a map's values with their keys, sorted by those.
pub fn pairs<'v>(range: &(dyn Val + 'v)) -> Option<Vec<[Box<dyn Val + 'v>; 2]>> {
    if let Some(list) = range.downcast_ref::<CelList>() {
        let index = |index: usize| -> Box<dyn Val + 'v> { Box::new(CelInt::from(index as i64)) };
        return Some(list.inner().iter().enumerate().map(|(at, item)| [index(at), item.clone()]).collect());
    }
    let entries = range.downcast_ref::<CelMap>()?.inner().iter().sorted_by_key(|(key, _)| *key);
    Some(entries.map(|(key, value)| [key.inner().clone_as_boxed(), value.clone()]).collect())
}

/// Makes a loop with two variables one that goes over its range's `pairs`.
pub fn lower(fold: &mut ComprehensionExpr) {
    if let Some(value) = fold.iter_var2.take() {
        let key = std::mem::replace(&mut fold.iter_var, PAIR.to_owned());
        bind_pair(&mut fold.loop_step, [&key, &value]);
    }
}

/// Around each part of a step that the author wrote. The step keeps its form, by which the interpreter knows when to
/// pass over an error and when to append in place.
fn bind_pair(part: &mut IdedExpr, names: [&str; 2]) {
    let is_result = |node: &IdedExpr| matches!(&node.expr, Expr::Ident(name) if name == RESULT);
    let Expr::Call(step) = &mut part.expr else { return };
    let written = match &mut step.args[..] {
        [condition, then, _] => {
            bind_pair(then, names);
            Some(condition)
        }
        [_, IdedExpr { expr: Expr::List(added), .. }] => added.elements.first_mut(),
        [so_far, body] if is_result(so_far) && step.func_name != operators::ADD => Some(body),
        _ => None,
    };
    let Some(written) = written else { return };
    let node = &mut |expr| IdedExpr { id: 0, expr };
    for (index, name) in (0..).zip(names) {
        let half = call(operators::INDEX, [node(Expr::Ident(PAIR.to_owned())), node(int(index))]);
        let half = node(half);
        *written = bind(node, name.to_owned(), half, std::mem::take(written));
    }
}
