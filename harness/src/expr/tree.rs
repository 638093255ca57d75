//! Reading the parser's tree, in which macros are already loops.

use cel::IdedExpr;
use cel::common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, LiteralValue, operators};

use super::library::macros;

pub const EQUALITIES: [&str; 2] = [operators::EQUALS, operators::NOT_EQUALS];
pub const ORDERINGS: [&str; 4] =
    [operators::LESS, operators::LESS_EQUALS, operators::GREATER, operators::GREATER_EQUALS];

/// The operands of a node, in the order of the text.
pub fn children(node: &IdedExpr) -> Vec<&IdedExpr> {
    match &node.expr {
        Expr::Select(select) => vec![&select.operand],
        Expr::Call(call) => call.target.as_deref().into_iter().chain(&call.args).collect(),
        Expr::List(list) => list.elements.iter().collect(),
        Expr::Map(map) => {
            let pairs = map.entries.iter().filter_map(|entry| match &entry.expr {
                EntryExpr::MapEntry(entry) => Some([&entry.key, &entry.value]),
                EntryExpr::StructField(_) => None,
            });
            pairs.flatten().collect()
        }
        Expr::Comprehension(fold) => vec![&fold.iter_range, &fold.accu_init, &fold.loop_step, &fold.result],
        Expr::Ident(_) | Expr::Literal(_) | Expr::Struct(_) | Expr::Unspecified => Vec::new(),
    }
}

/// Those of a list or a map that is written out.
pub fn items_mut(node: &mut IdedExpr) -> Vec<&mut IdedExpr> {
    let entries = match &mut node.expr {
        Expr::List(list) => return list.elements.iter_mut().collect(),
        Expr::Map(map) => &mut map.entries[..],
        _ => &mut [],
    };
    let pairs = entries.iter_mut().filter_map(|entry| match &mut entry.expr {
        EntryExpr::MapEntry(entry) => Some([&mut entry.key, &mut entry.value]),
        EntryExpr::StructField(_) => None,
    });
    pairs.flatten().collect()
}

pub fn compares(operator: &str) -> bool {
    operator == operators::IN || EQUALITIES.contains(&operator) || ORDERINGS.contains(&operator)
}

/// Whether they are written alike. `==` would also compare the numbers of their nodes.
pub fn is_same(left: &IdedExpr, right: &IdedExpr) -> bool {
    let (own, other) = (children(left), children(right));
    let heads = match (&left.expr, &right.expr) {
        (Expr::Select(left), Expr::Select(right)) => (&left.field, left.test) == (&right.field, right.test),
        (Expr::Call(left), Expr::Call(right)) => left.func_name == right.func_name,
        (left, right) if own.is_empty() => left == right,
        (left, right) => std::mem::discriminant(left) == std::mem::discriminant(right),
    };
    heads && own.len() == other.len() && own.into_iter().zip(other).all(|(left, right)| is_same(left, right))
}

pub fn call<'a>(node: &'a IdedExpr, name: &str) -> Option<&'a CallExpr> {
    if let Expr::Call(call) = &node.expr { (call.func_name == name).then_some(call) } else { None }
}

pub fn text(node: &IdedExpr) -> Option<&str> {
    if let Expr::Literal(LiteralValue::String(text)) = &node.expr { Some(text.inner()) } else { None }
}

/// A variable that a macro made for itself.
pub fn is_internal(node: &IdedExpr) -> bool {
    matches!(&node.expr, Expr::Ident(name) if name.starts_with('@'))
}

/// A loop of no rounds, with which `cel.bind`, `sortBy` and `optMap` give a value a name.
pub fn only_binds(fold: &ComprehensionExpr) -> bool {
    fold.iter_var.starts_with('#')
}

/// The variable that a chain such as `pods.filter(...).map(...)` starts from.
pub fn root(node: &IdedExpr) -> Option<&str> {
    match &node.expr {
        Expr::Ident(name) => Some(name),
        Expr::Comprehension(fold) if fold.iter_var == macros::BIND => root(&fold.result)
            .and_then(|name| if name == fold.accu_var { root(&fold.accu_init) } else { Some(name) }),
        Expr::Comprehension(fold) if only_binds(fold) => root(&fold.accu_init),
        Expr::List(_) | Expr::Map(_) => None,
        _ => root(children(node).first()?),
    }
}
