//! An expression's tree, with a call to a hook put in wherever a doubt can arise.

use cel::IdedExpr;
use cel::common::ast::{CallExpr, ComprehensionExpr, Expr, LiteralValue, operators};

use super::library::macros;
use super::tree::{self, EQUALITIES, ORDERINGS};
use super::{calls, functions};
use crate::object::listed;

pub const HOOK: &str = "@hook";

#[derive(Debug, Default)]
pub struct Program {
    pub tree: IdedExpr,
    /// Each with the node that it stands for. A call names its hook by the index.
    pub hooks: Vec<(u64, Hook)>,
    /// The loops that say "every item" in other words than `all`.
    universal: Vec<u64>,
    /// The variables of the macros around the node that is being visited.
    locals: Vec<(String, Local)>,
    /// It is for a `LazyScope`, and has only the hooks that bear on its value.
    pub is_lazy: bool,
}

#[derive(Debug)]
enum Local {
    Item,
    /// By `cel.bind`, to a value that starts from the variable `root`.
    Bound {
        root: Option<String>,
    },
}

#[derive(Debug)]
pub enum Hook {
    /// In place of `==`, `<`, `in` and their kin.
    Compare(String),
    /// In place of `ready` or `condition`.
    Status(String),
    /// Around the argument of `size`.
    Size,
    /// Around the list of `sort`, `min`, `max` or `isSorted`.
    Sort(String),
    /// In place of a function of `sets`.
    Sets(&'static str),
    /// Around a list about whose every item a function makes a claim. It starts from the variable `list`.
    Claim { list: Option<String> },
    /// In place of the value of `cel.bind`, whose error counts only where the variable is read.
    Bind(IdedExpr),
    /// Around such a variable.
    Bound,
    /// Around what a macro goes over, which starts from the variable `list`.
    Loop { every: Option<Every>, list: Option<String>, in_pairs: bool },
    /// In place of an operand whose error `&&`, `||`, `all` or `exists` could pass over.
    Operand(IdedExpr),
    /// In place of a name of a `LazyScope`.
    Name(String),
    /// In place of `matches`, which would compile its pattern at every call.
    Matches,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Every {
    All,
    InOtherWords,
}

impl Program {
    pub fn of(tree: &IdedExpr, is_lazy: bool) -> Self {
        let (mut program, mut tree) = (Self { is_lazy, ..Self::default() }, tree.clone());
        program.visit(&mut tree, 0);
        Self { tree, ..program }
    }

    /// `parent` is the node that this one is an operand of.
    fn visit(&mut self, node: &mut IdedExpr, parent: u64) {
        self.universal.extend(universal(node));
        let id = node.id;
        match &mut node.expr {
            Expr::Select(select) => self.visit(&mut select.operand, id),
            Expr::List(_) | Expr::Map(_) => {
                tree::items_mut(node).into_iter().for_each(|it| self.visit(it, id))
            }
            Expr::Comprehension(fold) if fold.iter_var == macros::BIND => self.bind(fold, id),
            Expr::Comprehension(fold) => self.fold(fold, id),
            Expr::Call(call) => self.call(call, id, parent),
            Expr::Ident(name) if matches!(self.local(name), Some(Local::Bound { .. })) => {
                self.wrap(node, id, Hook::Bound);
            }
            Expr::Ident(name)
                if self.is_lazy && self.local(name).is_none() && !listed(functions::TYPES, name) =>
            {
                let hook = Hook::Name(std::mem::take(name));
                node.expr = Expr::Call(self.hook(id, hook, Vec::new()));
            }
            Expr::Ident(_) | Expr::Literal(_) | Expr::Struct(_) | Expr::Unspecified => {}
        }
    }

    fn local(&self, name: &str) -> Option<&Local> {
        self.locals.iter().rfind(|(own, _)| own == name).map(|(_, local)| local)
    }

    /// The variable that a value starts from, also through `cel.bind`.
    fn root(&self, node: &IdedExpr) -> Option<String> {
        let name = tree::root(node)?;
        match self.local(name) {
            Some(Local::Bound { root }) => root.clone(),
            Some(Local::Item) | None => Some(name.to_owned()),
        }
    }

    fn bind(&mut self, fold: &mut ComprehensionExpr, id: u64) {
        let root = self.root(&fold.accu_init);
        self.visit(&mut fold.accu_init, id);
        let hook = Hook::Bind(std::mem::take(&mut fold.accu_init));
        fold.accu_init.expr = Expr::Call(self.hook(id, hook, Vec::new()));
        self.locals.push((fold.accu_var.clone(), Local::Bound { root }));
        self.visit(&mut fold.result, id);
        self.locals.pop();
    }

    fn fold(&mut self, fold: &mut ComprehensionExpr, id: u64) {
        let is_all = !tree::only_binds(fold) && tree::call(&fold.loop_step, operators::LOGICAL_AND).is_some();
        let every =
            is_all.then_some(Every::All).or(self.universal.contains(&id).then_some(Every::InOtherWords));
        let (list, outer) = (self.root(&fold.iter_range), self.locals.len());
        self.visit(&mut fold.iter_range, id);
        self.visit(&mut fold.accu_init, id);
        let names = [&fold.iter_var, &fold.accu_var].into_iter().chain(&fold.iter_var2);
        self.locals.extend(names.map(|name| (name.clone(), Local::Item)));
        self.visit(&mut fold.loop_step, id);
        self.visit(&mut fold.result, id);
        self.locals.truncate(outer);
        self.wrap(&mut fold.iter_range, id, Hook::Loop { every, list, in_pairs: fold.iter_var2.is_some() });
        macros::lower(fold);
    }

    fn call(&mut self, call: &mut CallExpr, id: u64, parent: u64) {
        let qualified = calls::qualified_call(call);
        // `math.greatest` has become a call with a name that nobody can type.
        let is_space =
            qualified.is_some() || (calls::space(call) == Some("math") && call.func_name.contains('@'));
        let claimed = if is_space { call.args.last() } else { call.target.as_deref() };
        let list = claimed.and_then(|list| self.root(list));
        let target = call.target.as_deref_mut().filter(|_| !is_space);
        target.into_iter().chain(&mut call.args).for_each(|it| self.visit(it, id));
        if self.is_lazy {
            return self.lazy_call(call, id);
        }
        if let Some(function) = qualified.filter(|function| function.starts_with("sets.")) {
            if function == "sets.contains" {
                self.wrap(&mut call.args[1], id, Hook::Claim { list });
            }
            *call = self.hook(id, Hook::Sets(function), std::mem::take(&mut call.args));
            return;
        }
        let (name, internal) = (call.func_name.clone(), call.args.iter().any(tree::is_internal));
        let first = call.target.as_deref_mut().or(call.args.first_mut());
        match (name.as_str(), first) {
            ("size", Some(subject)) => self.wrap(subject, id, Hook::Size),
            ("sort" | "min" | "max", Some(subject)) => self.wrap(subject, id, Hook::Sort(name)),
            ("isSorted", Some(subject)) => {
                self.wrap(subject, id, Hook::Sort(name));
                self.wrap(subject, id, Hook::Claim { list });
            }
            (operators::LOGICAL_AND | operators::LOGICAL_OR, _) => {
                // An error on the right always comes through, except in the step of a macro.
                let operand = &mut call.args[usize::from(internal)];
                let hook = Hook::Operand(std::mem::take(operand));
                operand.expr = Expr::Call(self.hook(if internal { parent } else { id }, hook, Vec::new()));
            }
            ("ready" | "condition" | functions::CONDITION_ENTRY, _) => {
                *call = self.hook(id, Hook::Status(name), std::mem::take(&mut call.args));
            }
            (operator, _) if !internal && tree::compares(operator) => {
                *call = self.hook(id, Hook::Compare(name), std::mem::take(&mut call.args));
            }
            _ => {}
        }
    }

    fn lazy_call(&mut self, call: &mut CallExpr, id: u64) {
        let hook = match call.func_name.as_str() {
            "matches" => Hook::Matches,
            operator if ORDERINGS.contains(&operator) => Hook::Compare(operator.to_owned()),
            _ => return,
        };
        let args = call.target.take().map(|it| *it).into_iter().chain(call.args.drain(..)).collect();
        *call = self.hook(id, hook, args);
    }

    fn wrap(&mut self, operand: &mut IdedExpr, id: u64, hook: Hook) {
        let args = vec![std::mem::take(operand)];
        operand.expr = Expr::Call(self.hook(id, hook, args));
    }

    fn hook(&mut self, id: u64, hook: Hook, mut args: Vec<IdedExpr>) -> CallExpr {
        args.push(IdedExpr { id, expr: Expr::Literal(LiteralValue::Int((self.hooks.len() as i64).into())) });
        self.hooks.push((id, hook));
        CallExpr { func_name: HOOK.into(), target: None, args }
    }
}

/// The loop in `l.exists(x, !P)`, `false in l.map(x, P)`, or an `l.filter(x, !P)` that is asked whether it is empty;
/// and in `size(l.filter(x, P)) == size(l)`. If a claim holds because such a loop had no round, it said "every item".
fn universal(node: &IdedExpr) -> Option<u64> {
    if let Some((_, step)) = looped(node, operators::LOGICAL_OR) {
        return denies(&step.args[1]).then_some(node.id);
    }
    let Expr::Call(CallExpr { func_name, args, .. }) = &node.expr else { return None };
    let (operator, [left, right]) = (func_name.as_str(), &args[..]) else { return None };
    if operator == operators::IN {
        return is_false(left).then_some(right.id);
    }
    [(left, right), (right, left)].into_iter().find_map(|(own, other)| {
        let filter = counted(own).unwrap_or(own);
        let (fold, step) = looped(filter, operators::CONDITIONAL)?;
        let is_equality = EQUALITIES.contains(&operator);
        let none = match &other.expr {
            Expr::Literal(LiteralValue::Int(bound)) if *bound.inner() == 1 => {
                let below = [
                    [operators::LESS, operators::GREATER_EQUALS],
                    [operators::GREATER, operators::LESS_EQUALS],
                ];
                below[usize::from(own.id == right.id)].contains(&operator)
            }
            Expr::Literal(LiteralValue::Int(bound)) => {
                *bound.inner() == 0 && (is_equality || ORDERINGS.contains(&operator))
            }
            Expr::List(list) => is_equality && list.elements.is_empty(),
            _ => false,
        };
        let whole = is_equality && counted(other).is_some_and(|list| tree::is_same(list, &fold.iter_range));
        (whole || (none && denies(&step.args[0]))).then_some(filter.id)
    })
}

fn is_false(node: &IdedExpr) -> bool {
    matches!(&node.expr, Expr::Literal(LiteralValue::Boolean(truth)) if !*truth.inner())
}

fn counted(node: &IdedExpr) -> Option<&IdedExpr> {
    tree::call(node, "size")?;
    tree::children(node).first().copied()
}

/// A macro whose step is this operator.
fn looped<'a>(node: &'a IdedExpr, operator: &str) -> Option<(&'a ComprehensionExpr, &'a CallExpr)> {
    let Expr::Comprehension(fold) = &node.expr else { return None };
    Some((fold, tree::call(&fold.loop_step, operator)?))
}

/// `!P`, `P == false` or `a != b`. Not `!terminating(p)`: a claim that all are going is as true once they have gone.
fn denies(body: &IdedExpr) -> bool {
    let negated = tree::call(body, operators::LOGICAL_NOT)
        .filter(|not| tree::call(&not.args[0], "terminating").is_none());
    let compared = tree::call(body, operators::EQUALS).filter(|equals| equals.args.iter().any(is_false));
    negated.or(compared).or(tree::call(body, operators::NOT_EQUALS)).is_some()
}
