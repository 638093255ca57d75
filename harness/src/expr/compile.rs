//! Text to a checked expression that knows which names it reads.

use std::ops::Range;
use std::panic::catch_unwind;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use cel::IdedExpr;
use cel::common::ast::{CallExpr, Expr, LiteralValue, operators};

use super::calls::{self, Refusal};
use super::program::Program;
use super::tree::{self, items_mut};
use super::{functions, scan};
use crate::object::listed;

pub const MAX_LENGTH: usize = 4096;
pub const MAX_BRACKETS: usize = 24;
/// Evaluation recurses once per level of the tree. The parser has the same limit, before macros are expanded.
const MAX_DEPTH: usize = 96;

/// Something wrong with a stretch of text.
#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    pub range: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

impl Mistake {
    pub fn new(range: Range<usize>, message: impl Into<String>, help: Option<&str>) -> Self {
        Self { range, message: message.into(), help: help.map(str::to_owned) }
    }
}

/// A variable that an expression reads.
#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub name: String,
    /// The field selected from it at that place.
    pub field: Option<String>,
}

#[derive(Debug)]
pub struct Expression {
    id: ExpressionId,
    text: String,
    pub(super) tree: IdedExpr,
    references: Vec<Reference>,
    program: OnceLock<Arc<Program>>,
    lazy_program: OnceLock<Arc<Program>>,
}

/// Tells one written expression from every other, so that a doubt finds its way back to the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ExpressionId(u64);

impl Expression {
    pub fn compile(text: &str) -> Result<Self, Vec<Mistake>> {
        let mut tree = parse(text).map_err(|mistake| vec![mistake])?;
        let mut walk = Walk { text, locals: Vec::new(), references: Vec::new(), mistakes: Vec::new() };
        walk.visit(&mut tree, None, 0);
        let Walk { references, mut mistakes, .. } = walk;
        mistakes.dedup();
        if !mistakes.is_empty() {
            return Err(mistakes);
        }
        static COMPILED: AtomicU64 = AtomicU64::new(0);
        let id = ExpressionId(COMPILED.fetch_add(1, Ordering::Relaxed));
        let (program, lazy_program) = Default::default();
        Ok(Self { id, text: text.to_owned(), tree, references, program, lazy_program })
    }

    pub fn id(&self) -> ExpressionId {
        self.id
    }

    pub(super) fn program(&self) -> &Arc<Program> {
        self.program.get_or_init(|| Arc::new(Program::of(&self.tree, false)))
    }

    pub(super) fn lazy_program(&self) -> &Arc<Program> {
        self.lazy_program.get_or_init(|| Arc::new(Program::of(&self.tree, true)))
    }

    /// Whether it reads this field of a variable, or takes the variable whole.
    pub fn reads(&self, name: &str, field: &str) -> bool {
        self.references.iter().any(|it| it.name == name && it.field.as_ref().is_none_or(|own| own == field))
    }

    /// Where its `//` comments are.
    pub fn comments(&self) -> impl Iterator<Item = Range<usize>> {
        scan::skipped(&self.text).filter(|range| self.text[range.clone()].starts_with("//"))
    }

    /// Where its string literals are.
    pub fn strings(&self) -> impl Iterator<Item = Range<usize>> {
        scan::skipped(&self.text).filter(|range| !self.text[range.clone()].starts_with("//"))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Without the variables that macros bind.
    pub fn references(&self) -> &[Reference] {
        &self.references
    }

    /// Where a variable first stands in the text.
    pub fn find(&self, name: &str) -> Range<usize> {
        scan::word(&self.text, name, false)
    }

    /// Where a field is first selected in the text.
    pub fn find_field(&self, name: &str) -> Range<usize> {
        scan::word(&self.text, name, true)
    }

    /// Whether a name can stand for a value in an expression.
    pub fn is_name(name: &str) -> bool {
        const RESERVED: &str = "true false null in as break const continue else for function if import let loop \
            package namespace return var void while";
        name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && !listed(RESERVED, name)
            && !listed(functions::TYPES, name)
    }
}

fn too_deep() -> String {
    format!("the expression chains more than the limit of {MAX_DEPTH} operations")
}

fn parse(text: &str) -> Result<IdedExpr, Mistake> {
    let whole = |message: &str| Mistake::new(0..text.len(), message, None);
    let too_much = |message: String| Mistake::new(0..text.len(), message, Some("name its parts in `define`"));
    if text.trim().is_empty() {
        return Err(whole("the expression is empty"));
    }
    if text.len() > MAX_LENGTH {
        return Err(too_much(format!("the expression is longer than the limit of {MAX_LENGTH} bytes")));
    }
    if scan::code(text).any(|mark| mark.depth > MAX_BRACKETS) {
        return Err(too_much(format!(
            "the expression nests deeper than the limit of {MAX_BRACKETS} brackets"
        )));
    }
    if let Some(mark) = scan::code(text).find(|mark| text[mark.at..].starts_with("${{")) {
        let help = Some("this is CEL already: write the name alone");
        return Err(Mistake::new(mark.at..mark.at + 3, "`${{` inside an expression", help));
    }
    // The parser has panicked on malformed input.
    let parsed = catch_unwind(|| functions::ENV.parser().parse(text));
    parsed.map_err(|_| whole("this is not a CEL expression"))?.map_err(|errors| {
        if errors.errors.iter().any(|error| error.msg.contains("Recursion limit")) {
            return too_much(too_deep());
        }
        // After bad syntax the parser also complains of its own unfinished tree.
        let Some(error) = errors.errors.iter().min_by_key(|error| !error.msg.starts_with("Syntax error"))
        else {
            return whole("this is not a CEL expression");
        };
        let [line, column] = [error.pos.0, error.pos.1].map(|n| usize::try_from(n - 1).unwrap_or(0));
        let line_start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        let at = text[line_start..].char_indices().nth(column).map_or(text.len(), |(at, _)| line_start + at);
        let (message, help) = reword(&error.msg, &text[at..]);
        Mistake::new(at..at, format!("bad CEL: {message}"), help)
    })
}

/// The parser's message, which speaks of its grammar, in the author's terms. `rest` is where it points.
fn reword(message: &str, rest: &str) -> (String, Option<&'static str>) {
    let Some(syntax) = message.strip_prefix("Syntax error: ") else { return (message.to_owned(), None) };
    let word = rest.split(|c| !scan::is_word(c)).next().unwrap_or_default();
    let token = if word.is_empty() { &rest[..rest.ceil_char_boundary(1)] } else { word };
    let help = match token {
        "" => return ("it ends too early".into(), None),
        "'" | "\"" if syntax.starts_with("token recognition") => {
            let help = "in a pattern, write each backslash twice, or start the string with r'";
            return match rest.contains('\\') {
                true => ("this string has an unknown escape, or is never closed".into(), Some(help)),
                false => ("this string is never closed".into(), None),
            };
        }
        "=" => Some("compare with `==`"),
        "and" | "&" => Some("write `&&`"),
        "or" | "|" => Some("write `||`"),
        _ => None,
    };
    (format!("unexpected `{token}`"), help)
}

/// One pass over the tree, which collects references, checks calls and puts in the internal functions.
struct Walk<'a> {
    text: &'a str,
    locals: Vec<String>,
    references: Vec<Reference>,
    mistakes: Vec<Mistake>,
}

impl Walk<'_> {
    /// `field` is what the parent selects from this node.
    fn visit(&mut self, node: &mut IdedExpr, field: Option<&str>, depth: usize) {
        if depth > MAX_DEPTH {
            return self.mistakes.push(Mistake::new(0..self.text.len(), too_deep(), None));
        }
        let depth = depth + 1;
        match &mut node.expr {
            Expr::Ident(name) => {
                let reference = Reference { name: name.clone(), field: field.map(str::to_owned) };
                let free = !self.locals.contains(name) && !listed(functions::TYPES, name);
                if free && !self.references.contains(&reference) {
                    self.references.push(reference);
                }
            }
            Expr::Select(select) => self.visit(&mut select.operand, Some(&select.field), depth),
            Expr::Call(call) => self.call(call, field, depth),
            Expr::List(_) | Expr::Map(_) => {
                items_mut(node).into_iter().for_each(|it| self.visit(it, None, depth))
            }
            Expr::Comprehension(fold) => {
                self.visit(&mut fold.iter_range, None, depth);
                self.visit(&mut fold.accu_init, None, depth);
                let outer = self.locals.len();
                self.locals.extend([fold.iter_var.clone(), fold.accu_var.clone()]);
                self.locals.extend(fold.iter_var2.clone());
                for part in [&mut fold.loop_cond, &mut fold.loop_step, &mut fold.result] {
                    self.visit(part, None, depth);
                }
                self.locals.truncate(outer);
            }
            Expr::Struct(object) => {
                let message = format!("unknown type `{}`", object.type_name);
                self.check(&object.type_name, false, Some((message, None)));
            }
            Expr::Literal(_) | Expr::Unspecified => {}
        }
    }

    fn call(&mut self, call: &mut CallExpr, field: Option<&str>, depth: usize) {
        let name = call.func_name.clone();
        // Operators and what macros expand to have names that nobody can type.
        let typed = !name.contains('@') && name.starts_with(char::is_alphabetic);
        let (space, arity) = (calls::space(call).map(str::to_owned), call.args.len());
        let function = calls::qualified_call(call);
        match &mut call.target {
            Some(_) if let Some(function) = function => {
                self.check(&name, true, calls::check_function(function, arity));
            }
            Some(_) if space.as_deref() == Some("math") && !typed => {}
            Some(target) => {
                self.visit(target, None, depth);
                if (space.as_deref(), name.as_str()) == (Some("sets"), "contains") {
                    // The interpreter would take it for the function, whatever its arguments.
                    let args = vec![std::mem::take(&mut **target)];
                    target.expr = Expr::Call(CallExpr { func_name: "dyn".into(), target: None, args });
                }
                if typed {
                    self.check(&name, true, calls::check_method(space.as_deref(), &name, arity));
                }
            }
            None if typed => self.check(&name, false, calls::check_function(&name, arity)),
            None => self.check_comparison(call),
        }
        if name == "condition" && field.is_some() {
            call.func_name = functions::CONDITION_ENTRY.into();
        }
        let selected = call.args.get(1).filter(|_| name == operators::OPT_SELECT);
        let selected = selected.and_then(tree::text).map(str::to_owned);
        call.args.iter_mut().for_each(|arg| self.visit(arg, selected.as_deref(), depth));
    }

    /// CEL lets a boolean be unequal to anything, so `condition(o, t) != null` would always hold.
    fn check_comparison(&mut self, call: &CallExpr) {
        let other =
            |arg: &IdedExpr| matches!(arg.expr, Expr::Literal(LiteralValue::String(_) | LiteralValue::Null));
        let is_condition = |arg: &IdedExpr| tree::call(arg, "condition").is_some();
        let compares = tree::EQUALITIES.contains(&call.func_name.as_str());
        if compares && call.args.iter().any(is_condition) && call.args.iter().any(other) {
            let help = "select a field to compare it: `condition(object, type).status`".to_owned();
            self.check("condition", false, Some(("`condition` alone is true or false".into(), Some(help))));
        }
    }

    fn check(&mut self, word: &str, dotted: bool, refusal: Option<Refusal>) {
        let Some((message, help)) = refusal else { return };
        self.mistakes.push(Mistake { range: scan::word(self.text, word, dotted), message, help });
    }
}
