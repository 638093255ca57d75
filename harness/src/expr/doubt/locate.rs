//! Where a node is written. The tree keeps no ranges, so it is walked in step with the text.

use std::iter::Peekable;
use std::ops::Range;

use cel::IdedExpr;
use cel::common::ast::{Expr, operators};

use crate::expr::library::macros;
use crate::expr::{Expression, functions, scan, tree};
use crate::object::listed;

const LOOPS: [&str; 7] = ["all", "exists", "exists_one", "existsOne", "filter", "map", "sortBy"];
/// The functions that a doubt may be about, besides kubelore's own.
const CALLS: &str = "size sort min max isSorted indexOf lastIndexOf includes contains equivalent intersects";

/// The node's operator, field or function; failing that, the whole expression.
pub fn range(expression: &Expression, node: u64) -> Range<usize> {
    let text = expression.text();
    let starts: Vec<usize> = scan::code(text).map(|mark| mark.at).collect();
    let mut search = Search { text, starts: starts.iter().peekable(), wanted: node, found: None };
    search.visit(&expression.tree);
    search.found.unwrap_or(0..text.len())
}

struct Search<'a> {
    text: &'a str,
    /// Where a token may start, from the last one that was found.
    starts: Peekable<std::slice::Iter<'a, usize>>,
    wanted: u64,
    found: Option<Range<usize>>,
}

impl Search<'_> {
    fn visit(&mut self, node: &IdedExpr) {
        let children = tree::children(node);
        // How many operands come before the node's own token, and what that token may be.
        let (before, tokens): (usize, Vec<&str>) = match &node.expr {
            Expr::Select(select) => (1, vec![&select.field]),
            Expr::Comprehension(fold) if !tree::only_binds(fold) => {
                (1, [&LOOPS[..], &macros::TRANSFORMS].concat())
            }
            Expr::Call(call) if !call.args.iter().any(tree::is_internal) => match call.func_name.as_str() {
                operators::OPT_SELECT => (1, tree::text(&call.args[1]).into_iter().collect()),
                operators::INDEX | operators::OPT_INDEX => (1, vec!["["]),
                operators::IN => (1, vec!["in"]),
                name @ (operators::LOGICAL_AND | operators::LOGICAL_OR) => (1, vec![name.trim_matches('_')]),
                name if tree::compares(name) => (1, vec![name.trim_matches('_')]),
                functions::CONDITION_ENTRY => (0, vec!["condition"]),
                name if listed(CALLS, name) || functions::is_own(name) => {
                    (usize::from(call.target.is_some()), vec![name])
                }
                _ => (0, Vec::new()),
            },
            _ => (0, Vec::new()),
        };
        children[..before].iter().for_each(|child| self.visit(child));
        let token = self.next(&tokens);
        if node.id == self.wanted {
            self.found = token;
        }
        children[before..].iter().for_each(|child| self.visit(child));
    }

    fn next(&mut self, tokens: &[&str]) -> Option<Range<usize>> {
        let text = self.text;
        let starts_at = |at: usize, token: &str| {
            let after = text[at..].strip_prefix(token)?;
            let is_whole = match token.starts_with(scan::is_word) {
                true => !text[..at].ends_with(scan::is_word) && !after.starts_with(scan::is_word),
                false => !after.starts_with('='),
            };
            is_whole.then(|| at..at + token.len())
        };
        let found =
            self.starts.clone().find_map(|at| tokens.iter().find_map(|token| starts_at(*at, token)))?;
        while self.starts.next_if(|at| **at < found.end).is_some() {}
        Some(found)
    }
}
