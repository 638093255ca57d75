//! Says why a condition does not hold: which part of it, and with what values.

use std::ops::Range;

use itertools::Itertools;

use super::scan::Piece;
use super::{EvalError, Expression, Scope, Value, calls};

const MAX_DETAILS: usize = 8;
const MAX_ITEMS: usize = 4;
/// Definitions may use each other many times over, so the search needs an end of its own.
const MAX_DEPTH: usize = 6;

#[derive(Debug, PartialEq)]
pub struct Explanation {
    /// The part of the expression to underline.
    pub range: Range<usize>,
    /// What that part was: `was 1`.
    pub label: String,
    /// The values behind it, a line each.
    pub details: Vec<String>,
}

/// `hide` takes secrets out of a string before it is shown.
pub fn explain(condition: &Expression, scope: &Scope, hide: &dyn Fn(&str) -> String) -> Explanation {
    let mut explainer = Explainer { hide, details: Vec::new(), depth: 0 };
    let (piece, label) = explainer.why(Piece::new(condition.text()), scope, true);
    let mut details = explainer.details;
    details.dedup();
    details.truncate(MAX_DETAILS);
    Explanation { range: piece.range(), label, details }
}

struct Explainer<'a> {
    hide: &'a dyn Fn(&str) -> String,
    details: Vec<String>,
    /// Of the notes within each other.
    depth: usize,
}

fn value(piece: Piece, scope: &Scope) -> Result<Value, EvalError> {
    let expression =
        Expression::compile(piece.text).map_err(|_| EvalError::Invalid("not an expression".into()))?;
    scope.evaluate(&expression)
}

fn truth(piece: Piece, scope: &Scope) -> Option<bool> {
    value(piece, scope).ok()?.truth()
}

fn is_constant(piece: Piece) -> bool {
    Expression::compile(piece.text).is_ok_and(|expression| expression.references().is_empty())
}

fn one_line(piece: Piece) -> String {
    piece.text.split_whitespace().join(" ")
}

impl Explainer<'_> {
    /// The smallest part to blame for `piece` not being `wanted`, and what that part was.
    fn why<'p>(&mut self, piece: Piece<'p>, scope: &Scope, wanted: bool) -> (Piece<'p>, String) {
        let whole = (piece, self.was(piece, scope));
        if self.depth > MAX_DEPTH || self.details.len() > MAX_DETAILS {
            return whole;
        }
        if let Some([condition, then, otherwise]) = piece.branches() {
            let taken =
                truth(condition, scope).map_or(condition, |truth| if truth { then } else { otherwise });
            return self.why(taken, scope, wanted);
        }
        for (operator, one_decides) in [("||", !wanted), ("&&", wanted)] {
            let operands = piece.split(operator);
            if operands.len() > 1 {
                let mut guilty =
                    operands.into_iter().filter(|operand| truth(*operand, scope) != Some(wanted));
                if one_decides {
                    return guilty.next().map_or(whole, |operand| self.why(operand, scope, wanted));
                }
                guilty.for_each(|operand| self.note("", operand, scope, wanted));
                return whole;
            }
        }
        for operator in ["==", "!=", "<=", ">=", "<", ">", " in "] {
            if let [left, right] = piece.split(operator)[..] {
                let swap = is_constant(left) || (value(left, scope).is_ok() && value(right, scope).is_err());
                let (subject, other) = if swap { (right, left) } else { (left, right) };
                self.show_counted(subject, scope);
                self.show(other, scope);
                return (subject, self.was(subject, scope));
            }
        }
        if piece.text.starts_with('!') {
            return self.why(piece.slice(1..piece.text.len()), scope, !wanted);
        }
        if let Some(definition) = scope.definitions.0.get(piece.text).filter(|_| !scope.is_local(piece.text))
        {
            let prefix = format!("in {}: ", piece.text);
            self.note(&prefix, Piece::new(definition.text()), &scope.without_locals(), wanted);
        } else if let Some((target, name, arguments)) = piece.call() {
            match (target, name, &arguments[..]) {
                (Some(list), "all" | "exists" | "exists_one" | "existsOne", [variables @ .., body]) => {
                    self.items(list, variables, *body, scope, wanted);
                }
                (Some(Piece { text: "cel", .. }), "bind", [variable, bound, body]) => {
                    return self.binding([*variable, *bound, *body], scope, wanted).unwrap_or(whole);
                }
                _ => {
                    let is_value = |it: &Piece| calls::qualified(it.text, name, arguments.len()).is_none();
                    let target = target.filter(is_value);
                    target.iter().chain(&arguments).for_each(|operand| self.show(*operand, scope));
                }
            }
        }
        whole
    }

    /// Looks into the body of `cel.bind`, unless its variable has no value.
    fn binding<'p>(
        &mut self,
        [variable, bound, body]: [Piece<'p>; 3],
        scope: &Scope,
        wanted: bool,
    ) -> Option<(Piece<'p>, String)> {
        let Ok(value) = value(bound, scope) else {
            self.show(bound, scope);
            return None;
        };
        let inner = scope.with_local(variable.text, value);
        let (part, label) = self.why(body, &inner, wanted);
        match truth(variable, &inner) {
            Some(truth) if part.text == variable.text => return Some(self.why(bound, scope, !truth)),
            _ if part.text == variable.text || is_constant(bound) => {}
            _ if self.details.iter().any(|line| line.starts_with(&format!("{} was ", variable.text))) => {}
            _ => self.show(variable, &inner),
        }
        Some((part, label))
    }

    /// Names the items for which a macro's body was not `wanted`.
    fn items(&mut self, list: Piece, variables: &[Piece], body: Piece, scope: &Scope, wanted: bool) {
        let rounds: Vec<Vec<Value>> = match (value(list, scope), variables) {
            (Ok(list), [_]) => list.items().into_iter().map(|item| vec![item]).collect(),
            (Ok(list), _) => list.pairs().into_iter().map(Vec::from).collect(),
            (Err(_), _) => Vec::new(),
        };
        let Some(condition) = Expression::compile(body.text).ok().filter(|_| !rounds.is_empty()) else {
            return self.show(list, scope);
        };
        let names = || variables.iter().map(|variable| variable.text);
        let bind = |round: &Vec<Value>| {
            names().zip(round).fold(scope.clone(), |scope, (name, it)| scope.with_local(name, it.clone()))
        };
        let truth = |scope: &Scope| scope.evaluate(&condition).ok()?.truth();
        let bound = rounds.iter().map(|round| (round, bind(round)));
        for (round, scope) in bound.filter(|(_, scope)| truth(scope) != Some(wanted)).take(MAX_ITEMS) {
            let values =
                names().zip(round).map(|(name, it)| format!("{name} = {}", it.brief(self.hide))).join(", ");
            self.note(&format!("for {values}: "), body, &scope, wanted);
            self.details.retain(|line| !names().any(|name| line.starts_with(&format!("{name} was "))));
        }
    }

    /// Explains `piece` in a line of the details, followed by the lines behind that one.
    fn note(&mut self, prefix: &str, piece: Piece, scope: &Scope, wanted: bool) {
        let place = self.details.len();
        self.depth += 1;
        let (part, label) = self.why(piece, scope, wanted);
        self.depth -= 1;
        self.details.insert(place.min(self.details.len()), format!("{prefix}{} {label}", one_line(part)));
    }

    /// Behind a count or a sum, the things counted say more than the number.
    fn show_counted(&mut self, piece: Piece, scope: &Scope) {
        match piece.call() {
            Some((Some(list), "size" | "sum" | "min" | "max", _)) => self.show(list, scope),
            Some((None, "size", arguments)) => self.show(arguments[0], scope),
            _ => {}
        }
    }

    fn show(&mut self, piece: Piece, scope: &Scope) {
        // An object is shown by its name, and `web was web` tells nothing.
        let is_named_object = Expression::is_name(piece.text)
            && value(piece, scope).is_ok_and(|value| value.to_json()["metadata"].is_object());
        if !piece.text.is_empty() && !is_constant(piece) && !is_named_object {
            self.details.push(format!("{} {}", one_line(piece), self.was(piece, scope)));
        }
    }

    fn was(&self, piece: Piece, scope: &Scope) -> String {
        match value(piece, scope) {
            Ok(value) => format!("was {}", value.brief(self.hide)),
            Err(error) => format!("had no value ({error})"),
        }
    }
}
