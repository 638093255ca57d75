//! Works out the shape of every part of an expression, whether or not evaluation would reach it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use cel::IdedExpr;
use cel::common::ast::{CallExpr, ComprehensionExpr, Expr, LiteralValue, operators};

use super::compare::{self, Family};
use super::shape::{Map, Role, Shape};
use super::text::Text;
use super::tree::{self, EQUALITIES};
use super::{Doubt, Why, example, kinds, library};
use crate::expr::quantity::Quantity;
use crate::expr::{Definitions, Expression, ExpressionId, calls, functions};
use crate::model::DoubtKind;
use crate::object::listed;

const ARITHMETIC: [&str; 5] =
    [operators::ADD, operators::SUBSTRACT, operators::MULTIPLY, operators::DIVIDE, operators::MODULO];

/// The shapes of a case's names.
#[derive(Clone, Debug, Default)]
pub struct Shapes {
    definitions: Arc<Definitions>,
    names: HashMap<String, Shape>,
    /// The comparisons with a side that is rightly a number at one time and text at another.
    varying: HashSet<(ExpressionId, u64)>,
}

impl Shapes {
    pub fn new(definitions: Arc<Definitions>) -> Self {
        Self { definitions, ..Self::default() }
    }

    pub fn bind(&mut self, name: &str, shape: Shape) {
        self.names.insert(name.to_owned(), shape);
    }

    /// Adds the doubts of an expression, and of the definitions that it uses, and returns its shape.
    pub fn infer(&mut self, expression: &Expression, doubts: &mut Vec<Doubt>) -> Shape {
        let definitions = Arc::clone(&self.definitions);
        let used = definitions.used_by(expression);
        let mut asked = Vec::new();
        used.values().chain([&expression]).for_each(|it| asked_for(&it.tree, &mut asked));
        let mut one = |shapes: &mut Self, expression: &Expression| {
            Inference { shapes, expression, asked: &asked, locals: Vec::new(), doubts }
                .shape(&expression.tree)
        };
        for (name, body) in &used {
            let shape = one(self, body);
            self.bind(name, shape);
        }
        one(self, expression)
    }

    /// Whether the shapes show that a doubt which came up in evaluation is none.
    pub fn dispels(&self, doubt: &Doubt) -> bool {
        doubt.kind == DoubtKind::Types && self.varying.contains(&(doubt.expression, doubt.node))
    }
}

/// The fields in `'field' in object`. Whoever asks that knows that the field may not exist.
fn asked_for<'a>(node: &'a IdedExpr, fields: &mut Vec<&'a str>) {
    let asks = tree::call(node, operators::IN).filter(|call| !matches!(call.args[1].expr, Expr::List(_)));
    fields.extend(asks.and_then(|call| tree::text(&call.args[0])));
    tree::children(node).into_iter().for_each(|child| asked_for(child, fields));
}

struct Inference<'a> {
    shapes: &'a mut Shapes,
    expression: &'a Expression,
    asked: &'a [&'a str],
    locals: Vec<(&'a str, Shape)>,
    doubts: &'a mut Vec<Doubt>,
}

impl<'a> Inference<'a> {
    fn doubt(&mut self, node: &IdedExpr, why: Option<Why>) {
        self.doubts.extend(why.map(|why| why.at(self.expression, node.id)));
    }

    fn shape(&mut self, node: &'a IdedExpr) -> Shape {
        if let Expr::Comprehension(fold) = &node.expr {
            return self.fold(node, fold);
        }
        let mut operands: Vec<Shape> =
            tree::children(node).into_iter().map(|child| self.shape(child)).collect();
        match &node.expr {
            Expr::Literal(LiteralValue::String(text)) => Shape::written(text.inner()),
            Expr::Literal(LiteralValue::Boolean(_)) => Shape::BOOL,
            Expr::Literal(LiteralValue::Bytes(_)) => Shape::Plain(Family::Bytes),
            Expr::Literal(LiteralValue::Null) => Shape::Plain(Family::Null),
            Expr::Literal(_) => Shape::NUMBER,
            Expr::Ident(name) if listed(functions::TYPES, name) => Shape::Plain(Family::Type),
            Expr::Ident(name) => {
                let local = self.locals.iter().rfind(|(own, _)| own == name).map(|(_, shape)| shape);
                local.or(self.shapes.names.get(name)).cloned().unwrap_or_default()
            }
            Expr::Select(select) => {
                let field = self.select(node, &operands[0], &Shape::written(&select.field));
                if select.test { Shape::BOOL } else { field }
            }
            Expr::List(list) => {
                list.optional_indices.iter().for_each(|index| operands[*index] = operands[*index].item());
                Shape::list(operands.into_iter().fold(Shape::Nothing, Shape::or))
            }
            Expr::Map(_) => {
                let keys = tree::children(node).into_iter().step_by(2).map(tree::text);
                let entries = keys.zip(operands.into_iter().skip(1).step_by(2));
                // The value of `{?key: optional}` is what the optional holds.
                let known = entries.filter(|(_, shape)| !matches!(shape, Shape::Optional(_)));
                Shape::written_map(known.filter_map(|(key, shape)| Some((key?.to_owned(), shape))))
            }
            Expr::Call(call) => self.call(node, call, &operands),
            Expr::Comprehension(_) | Expr::Struct(_) | Expr::Unspecified => Shape::Unknown,
        }
    }

    fn fold(&mut self, node: &IdedExpr, fold: &'a ComprehensionExpr) -> Shape {
        let (items, first) = (self.shape(&fold.iter_range), self.shape(&fold.accu_init));
        self.doubt(node, is_whole(&items).then(kinds::keys_visited));
        let outer = self.locals.len();
        self.locals.push((&fold.accu_var, first.clone()));
        match &fold.iter_var2 {
            Some(second) => {
                self.locals.extend([fold.iter_var.as_str(), second].into_iter().zip(library::pair(&items)))
            }
            None => self.locals.push((&fold.iter_var, items.item())),
        }
        let last = first.or(self.shape(&fold.loop_step));
        self.locals.truncate(outer);
        self.locals.push((&fold.accu_var, last));
        let result = self.shape(&fold.result);
        self.locals.pop();
        result
    }

    /// `subject.key` or `subject[key]`.
    fn select(&mut self, node: &IdedExpr, subject: &Shape, key: &Shape) -> Shape {
        let names = if let Shape::Text(Text::Written(names)) = key { &names[..] } else { &[] };
        match (subject, names) {
            (Shape::Optional(inner), _) => Shape::optional(self.select(node, inner, key)),
            (Shape::List(_), []) => subject.item(),
            (Shape::Map(map), []) if map.fields.is_empty() => map.others.clone().unwrap_or_default(),
            (Shape::Map(map), [name]) => map.field(name).unwrap_or_else(|why| {
                self.doubt(node, Some(why).filter(|_| !self.asked.contains(&name.as_str())));
                Shape::Unknown
            }),
            (_, [name]) if let Some(family) = subject.family().filter(|family| *family != Family::Null) => {
                let help = if family == Family::List {
                    "read it of an item: `l[0]`, or `l.exists(x, ...)`"
                } else {
                    "read the value itself"
                };
                let message = format!("{family} has no field `{name}`");
                self.doubt(node, Some(Why::new(DoubtKind::Schema, message, help)));
                Shape::Unknown
            }
            _ => Shape::Unknown,
        }
    }

    fn call(&mut self, node: &IdedExpr, call: &CallExpr, operands: &[Shape]) -> Shape {
        let qualified = calls::qualified_call(call);
        let operands = &operands[usize::from(qualified.is_some())..];
        match (qualified.unwrap_or(&call.func_name), operands) {
            (name, [left, right]) if tree::compares(name) => {
                self.compare(node, name, left, right);
                Shape::BOOL
            }
            (operators::LOGICAL_AND | operators::LOGICAL_OR | operators::LOGICAL_NOT, _) => Shape::BOOL,
            (operators::CONDITIONAL, [_, then, otherwise]) => then.clone().or(otherwise.clone()),
            (operators::INDEX, [subject, key]) => self.select(node, subject, key),
            (operators::OPT_INDEX | operators::OPT_SELECT, [subject, key]) => {
                match self.select(node, subject, key) {
                    optional @ Shape::Optional(_) => optional,
                    value => Shape::optional(value),
                }
            }
            (operators::ADD, [left @ Shape::List(_), right]) => left.clone().or(right.clone()),
            (name, [left, right]) if ARITHMETIC.contains(&name) => match (left.family(), right.family()) {
                (Some(Family::Timestamp), Some(Family::Timestamp)) => Shape::Plain(Family::Duration),
                (Some(Family::Timestamp), Some(Family::Duration)) => Shape::TIMESTAMP,
                (Some(family @ (Family::Number | Family::Text)), _)
                | (_, Some(family @ (Family::Number | Family::Text))) => library::plain(family),
                _ => Shape::Unknown,
            },
            ("like", [subject, wanted]) => {
                let example = call.args.last().map(example::written).filter(|it| !it.is_null());
                let example = example.unwrap_or_else(|| wanted.example());
                self.doubt(node, subject.never_like(&example).map(|(_, why)| why));
                Shape::BOOL
            }
            ("size", [subject]) => {
                self.doubt(node, is_whole(subject).then(kinds::keys_counted));
                Shape::NUMBER
            }
            (
                name @ ("ready" | "running" | "rolledOut" | "condition" | functions::CONDITION_ENTRY),
                [subject, rest @ ..],
            ) => {
                let subject = if let Shape::Optional(_) = subject { subject.item() } else { subject.clone() };
                self.doubt(node, misfit(name, &subject, rest.first()));
                if name == functions::CONDITION_ENTRY { condition_entry(&subject) } else { Shape::BOOL }
            }
            ("sort" | "@sortByAssociatedKeys", [list, keys @ ..]) => {
                let by_text = matches!(keys.first().unwrap_or(list).item(), Shape::Text(Text::Quantity));
                self.doubt(node, by_text.then(|| compare::sorted_as_text("sort")));
                list.clone()
            }
            (name @ ("min" | "max" | "isSorted"), [list]) => {
                let by_text = matches!(list.item(), Shape::Text(Text::Quantity));
                self.doubt(node, by_text.then(|| compare::sorted_as_text(name)));
                library::result(name, operands)
            }
            (name @ ("indexOf" | "lastIndexOf" | "includes"), [list @ Shape::List(_), item]) => {
                self.compare(node, operators::IN, item, list);
                if name == "includes" { Shape::BOOL } else { Shape::NUMBER }
            }
            ("includes", [value, item]) if value.family().is_some() => {
                self.compare(node, operators::EQUALS, value, item);
                Shape::BOOL
            }
            (name, [list @ Shape::List(_), other @ Shape::List(_)]) if name.starts_with("sets.") => {
                self.compare(node, operators::IN, &other.item(), list);
                Shape::BOOL
            }
            ("distinct" | "slice" | "reverse", [list @ Shape::List(_), ..]) => list.clone(),
            ("flatten", [Shape::List(item)]) if matches!(**item, Shape::List(_)) => item.as_ref().clone(),
            ("split", _) => Shape::list(Shape::TEXT),
            ("lists.range", _) => Shape::list(Shape::NUMBER),
            ("optional.none", _) => Shape::optional(Shape::Nothing),
            ("optional.of" | "optional.ofNonZeroValue", [value]) => Shape::optional(value.clone()),
            ("value", [optional]) => optional.item(),
            // A default of another type does not change what the field is.
            ("orValue", [optional, other]) => match (optional.item().family(), other.family()) {
                (Some(own), Some(default)) if own != default => optional.item(),
                _ => optional.item().or(other.clone()),
            },
            ("or", [optional, other]) => optional.clone().or(other.clone()),
            (name, _) => library::result(name, operands),
        }
    }

    fn compare(&mut self, node: &IdedExpr, operator: &str, left: &Shape, right: &Shape) {
        let is_quantity = |side: &Shape| match side {
            Shape::Text(Text::Written(words)) => words.iter().any(|word| Quantity::has_unit(word)),
            side => matches!(side, Shape::Text(Text::Quantity)),
        };
        let why = match operator {
            operators::IN => left.unequal(&right.item()),
            _ if EQUALITIES.contains(&operator) => left.unequal(right),
            _ if is_quantity(left) || is_quantity(right) => Some(compare::ordered_as_text()),
            _ => left
                .family()
                .zip(right.family())
                .and_then(|(left, right)| compare::never_ordered(left, right)),
        };
        if why.is_none() && (left.varies() || right.varies()) {
            self.shapes.varying.insert((self.expression.id(), node.id));
        }
        self.doubt(node, why);
    }
}

fn is_whole(shape: &Shape) -> bool {
    matches!(shape, Shape::Map(map) if matches!(map.role, Role::Object(_) | Role::Result))
}

/// The shape of an entry of `status.conditions`, unless there is no such list.
fn conditions(object: &Shape) -> Option<Shape> {
    let field = |shape: &Shape, name: &str| {
        if let Shape::Map(map) = shape { map.field(name).ok() } else { Some(Shape::Unknown) }
    };
    Some(field(&field(object, "status")?, "conditions")?.item())
}

/// Why one of kubelore's functions cannot describe its subject.
fn misfit(function: &str, subject: &Shape, wanted: Option<&Shape>) -> Option<Why> {
    let refuse = |message: String, help: &str| Some(Why::new(DoubtKind::Function, message, help));
    let function = function.trim_start_matches('@');
    let kind = match subject {
        Shape::List(_) => {
            return refuse(
                format!("`{function}` takes one object, and this is a list"),
                "ask it of each item, with `all` or `exists`",
            );
        }
        Shape::Map(map) if let Role::Object(kind) = &map.role => kind.as_deref(),
        _ => None,
    };
    let by_kind = kind.and_then(|kind| match (function, wanted) {
        ("running", _) if kind != "Pod" => {
            refuse(format!("`running` takes a Pod, not a {kind}"), "watch its pods")
        }
        ("rolledOut", _) if !kinds::is_workload(kind) => {
            refuse(format!("a {kind} has no rollout"), "watch the workload")
        }
        ("ready", _) => kinds::lacks(kind, None),
        (_, Some(Shape::Text(Text::Written(types)))) => {
            types.iter().find_map(|wanted| kinds::lacks(kind, Some(wanted)))
        }
        _ => None,
    });
    let needs_conditions = function == "condition" || (function == "ready" && kind.is_none());
    by_kind.or_else(|| match subject {
        Shape::Map(map) if needs_conditions && conditions(subject).is_none() => refuse(
            format!("{} has no `status.conditions`, so this is never true", map.name),
            "read the field that says how it is",
        ),
        _ => None,
    })
}

fn condition_entry(subject: &Shape) -> Shape {
    let mut map = match conditions(subject) {
        Some(Shape::Map(map)) => map.as_ref().clone(),
        _ => Map { others: Some(Shape::Unknown), ..Map::default() },
    };
    let status = Shape::Text(Text::listed("True False Unknown", false));
    for (name, shape) in
        [("type", Shape::TEXT), ("status", status), ("reason", Shape::TEXT), ("message", Shape::TEXT)]
    {
        map.fields.entry(name.to_owned()).or_insert(shape);
    }
    map.into()
}
