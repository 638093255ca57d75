//! Runs a program. Each of its hooks does the work of the node that it stands for, and looks at its values.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cel::common::ast::operators;
use cel::common::types::{CelBool, CelInt, CelList, CelMap, CelString, Kind};
use cel::common::value::{CowVal, Val};
use cel::objects::Opaque;
use cel::{Context, ExecutionError, FunctionContext};
use itertools::Itertools;
use parking_lot::Mutex;
use serde_json::Value as Json;
use tokio_util::sync::CancellationToken;

use super::{Why, compare, kinds};
use crate::expr::error::is_mistake;
use crate::expr::library::{self, macros, opaque};
use crate::expr::outcome::{CelResult, Outcome, wrong_types};
use crate::expr::program::{Every, HOOK, Hook, Program};
use crate::expr::shared::Shared;
use crate::expr::{Expression, Value, functions};
use crate::model::DoubtKind;
use crate::object::kinds::is_built_in;
use crate::object::{self, Replicas};

#[derive(Debug)]
pub enum Sighting {
    Mistake(Why),
    Stale(Why),
    /// A claim about every item of an empty list, which starts from the variable `list`.
    Nothing {
        list: Option<String>,
        is_all: bool,
    },
    /// Of an operand.
    Error(ExecutionError),
}

type Function = Box<dyn for<'b, 'v> Fn(&mut FunctionContext<'b, 'v>) -> Outcome<'b, 'v> + Send + Sync>;

/// The error with which a node stands for "true or false, who knows".
pub fn unknown(node: u64) -> ExecutionError {
    ExecutionError::function_error("@unknown", node)
}

/// What a variable of `cel.bind` holds if its value could not be had.
#[derive(Clone, Debug, PartialEq)]
struct Failed(ExecutionError);

impl Eq for Failed {}

impl Opaque for Failed {
    fn runtime_type_name(&self) -> &str {
        "error"
    }
}

/// The nodes in `unknown` fail, where they would have been sighted.
pub fn run<'a>(
    expression: &Expression,
    values: impl Iterator<Item = (&'a str, &'a Value)>,
    unknown: Vec<u64>,
    stop: &CancellationToken,
) -> (CelResult<Value>, Vec<(u64, Sighting)>) {
    let (program, stop) = (Arc::clone(expression.program()), Some(stop.clone()));
    let matched = program.hooks.iter().map(|_| AtomicBool::new(false)).collect();
    let read = |name: &str| Err(ExecutionError::undeclared_reference(name));
    let hooks = Arc::new(Hooks { program, unknown, stop, read, sightings: Mutex::default(), matched });
    (hooks.resolve(values), hooks.finish())
}

/// Without doubts. It asks `read` for a name only when it gets there.
pub fn run_lazily(
    expression: &Expression,
    read: impl Fn(&str) -> CelResult<Value> + Send + Sync + 'static,
) -> CelResult<Value> {
    let (program, (unknown, stop, sightings, matched)) =
        (Arc::clone(expression.lazy_program()), Default::default());
    Arc::new(Hooks { program, unknown, stop, read, sightings, matched }).resolve(std::iter::empty())
}

/// Those of one run of a program.
struct Hooks<R> {
    program: Arc<Program>,
    unknown: Vec<u64>,
    stop: Option<CancellationToken>,
    /// Gives a lazy program the value of a name.
    read: R,
    /// The first of its sort for each node.
    sightings: Mutex<Vec<(u64, Sighting)>>,
    /// For each hook, whether it has compared two equal values. In a list of mixed types the others are no mistake.
    matched: Vec<AtomicBool>,
}

impl<R: Fn(&str) -> CelResult<Value> + Send + Sync + 'static> Hooks<R> {
    fn resolve<'a>(self: &Arc<Self>, values: impl Iterator<Item = (&'a str, &'a Value)>) -> CelResult<Value> {
        let mut context = Context::with_env(Arc::clone(&functions::ENV));
        values.for_each(|(name, value)| context.add_variable_as_val(name, value.0.clone_as_boxed()));
        let hooks = Arc::clone(self);
        let hook: Function = Box::new(move |call| hooks.call(call));
        context.add_function(HOOK, hook).expect("no function has a name that nobody can type");
        let resolve = || {
            cel::Value::resolve_val(&self.program.tree, &context).map(|value| Value::new(value.into_owned()))
        };
        catch_unwind(AssertUnwindSafe(resolve)).unwrap_or_else(|_| {
            Err(ExecutionError::InternalError("the CEL interpreter could not evaluate this".into()))
        })
    }

    fn finish(&self) -> Vec<(u64, Sighting)> {
        let mut seen = std::mem::take(&mut *self.sightings.lock());
        for ((node, _), _) in
            self.program.hooks.iter().zip(&self.matched).filter(|(_, it)| it.load(Ordering::Relaxed))
        {
            seen.retain(|(own, it)| {
                own != node || !matches!(it, Sighting::Mistake(why) if why.kind == DoubtKind::Types)
            });
        }
        seen
    }

    /// Fails if the node is among the `unknown`.
    fn accident(&self, node: u64, sighting: Sighting) -> CelResult<()> {
        if self.unknown.contains(&node) {
            return Err(unknown(node));
        }
        self.note(node, sighting);
        Ok(())
    }

    fn note(&self, node: u64, sighting: Sighting) {
        let mut seen = self.sightings.lock();
        let repeats = |(own, earlier): &(u64, Sighting)| match (earlier, &sighting) {
            // It passes through each operator above it.
            (Sighting::Error(earlier), Sighting::Error(error)) => earlier == error,
            _ => *own == node && std::mem::discriminant(earlier) == std::mem::discriminant(&sighting),
        };
        if !seen.iter().any(repeats) {
            seen.push((node, sighting));
        }
    }

    fn mistake(&self, node: u64, why: Option<Why>) {
        why.into_iter().for_each(|why| self.note(node, Sighting::Mistake(why)));
    }

    fn call<'b, 'v>(&self, call: &mut FunctionContext<'b, 'v>) -> Outcome<'b, 'v> {
        // Every loop and every comparison comes through here.
        if self.stop.as_ref().is_some_and(CancellationToken::is_cancelled) {
            return Err(ExecutionError::InternalError("stopped".into()));
        }
        let mut args = std::mem::take(&mut call.args);
        let index = args.pop().and_then(|index| Some(*index.downcast_ref::<CelInt>()?.inner() as usize));
        let index = index.expect("a hook's last argument is its index");
        let (node, hook) = &self.program.hooks[index];
        match hook {
            Hook::Compare(operator) => {
                let truth = self.compare(*node, operator, args[0].as_ref(), args[1].as_ref())?;
                if !self.program.is_lazy && truth == (operator != operators::NOT_EQUALS) {
                    self.matched[index].store(true, Ordering::Relaxed);
                }
                Ok(boolean(truth))
            }
            Hook::Status(function) => {
                self.status(*node, function, &args)?;
                pass_on(function, args)
            }
            Hook::Size => {
                self.mistake(*node, is_object(args[0].as_ref()).then(kinds::keys_counted));
                Ok(args.remove(0))
            }
            Hook::Sort(function) => {
                self.mistake(*node, compare::sorted(function, args[0].as_ref()));
                Ok(args.remove(0))
            }
            Hook::Sets(function) => {
                self.sets(index, args[0].as_ref(), args[1].as_ref());
                pass_on(function, args)
            }
            Hook::Claim { list } => {
                if args[0].downcast_ref::<CelList>().is_some_and(|items| items.is_empty()) {
                    self.accident(*node, Sighting::Nothing { list: list.clone(), is_all: false })?;
                }
                Ok(args.remove(0))
            }
            Hook::Bind(tree) => match cel::Value::resolve_val(tree, call.ptx) {
                Ok(value) => Ok(CowVal::Owned(value.into_owned())),
                Err(error) => opaque::outcome(Failed(error)),
            },
            Hook::Bound => match opaque::read(args[0].as_ref()) {
                Some(Failed(error)) => Err(error),
                None => Ok(args.remove(0)),
            },
            Hook::Loop { every, list, in_pairs } => {
                let items = args.remove(0);
                if !self.program.is_lazy {
                    self.mistake(*node, is_object(items.as_ref()).then(kinds::keys_visited));
                    if every.is_some() && is_empty(items.as_ref()) {
                        let is_all = *every == Some(Every::All);
                        self.accident(*node, Sighting::Nothing { list: list.clone(), is_all })?;
                    }
                }
                Ok(if *in_pairs { paired(items) } else { in_order(items) })
            }
            Hook::Name(name) => Ok(CowVal::Owned((self.read)(name)?.0.clone_as_boxed())),
            Hook::Matches => {
                let texts = args.iter().filter_map(|it| it.downcast_ref::<CelString>()).collect_tuple();
                let (text, pattern) =
                    texts.ok_or_else(|| wrong_types("matches", args.iter().map(AsRef::as_ref)))?;
                let regex = library::regex(pattern.inner())
                    .map_err(|why| ExecutionError::function_error("matches", why))?;
                Ok(boolean(regex.is_match(text.inner())))
            }
            Hook::Operand(tree) => {
                let outcome =
                    cel::Value::resolve_val(tree, call.ptx).map(|value| CowVal::Owned(value.into_owned()));
                let error = match &outcome {
                    Ok(value) if value.get_type().kind() == Kind::Boolean => None,
                    Ok(value) => Some(ExecutionError::UnexpectedType {
                        got: value.get_type().name().into(),
                        want: "bool".into(),
                    }),
                    Err(error) => Some(error.clone()),
                };
                // A name without a value may be a definition with a mistake in it.
                let error = error.filter(|error| {
                    is_mistake(error) || matches!(error, ExecutionError::UndeclaredReference(_))
                });
                error.into_iter().for_each(|error| self.note(*node, Sighting::Error(error)));
                outcome
            }
        }
    }

    fn compare(&self, node: u64, operator: &str, left: &dyn Val, right: &dyn Val) -> CelResult<bool> {
        let mismatch = || wrong_types(operator, [left, right]);
        if let operators::EQUALS | operators::NOT_EQUALS = operator {
            let equal = left.equals(right);
            self.mistake(node, (!equal).then(|| compare::unequal(left, right)).flatten());
            return Ok(equal == (operator == operators::EQUALS));
        } else if operator == operators::IN {
            let found = right.as_container().ok_or_else(mismatch)?.contains(left)?;
            self.mistake(node, (!found).then(|| compare::missing(left, right)).flatten());
            return Ok(found);
        }
        self.mistake(node, compare::ordered(left, right));
        let order = match library::order(left, right) {
            Some(order) => order,
            None => left.as_comparer().ok_or_else(mismatch)?.compare(right).map_err(|error| match error {
                ExecutionError::NoSuchOverload(_) => mismatch(),
                other => other,
            })?,
        };
        Ok(match operator {
            operators::LESS => order.is_lt(),
            operators::LESS_EQUALS => order.is_le(),
            operators::GREATER => order.is_gt(),
            _ => order.is_ge(),
        })
    }

    /// Looks for each item of `other` as `in` does.
    fn sets(&self, index: usize, list: &dyn Val, other: &dyn Val) {
        let Some((own, other)) = list.downcast_ref::<CelList>().zip(other.downcast_ref::<CelList>()) else {
            return;
        };
        for item in other.iter().map(AsRef::as_ref) {
            match own.iter().any(|it| it.equals(item)) {
                true => self.matched[index].store(true, Ordering::Relaxed),
                false => self.mistake(self.program.hooks[index].0, compare::missing(item, list)),
            }
        }
    }

    fn status(&self, node: u64, function: &str, args: &[CowVal<'_, '_>]) -> CelResult<()> {
        // The function itself refuses what is no object.
        let Ok(object) = functions::object(function, args) else { return Ok(()) };
        let wanted = args.get(1).and_then(|kind| kind.downcast_ref::<CelString>()).map(CelString::inner);
        let [version, kind] = ["apiVersion", "kind"].map(|field| object[field].as_str().unwrap_or_default());
        let built_in = is_built_in(version).then_some(kind);
        let lacking = built_in.and_then(|kind| kinds::lacks(kind, wanted));
        self.mistake(node, lacking.or_else(|| other_case(&object, wanted?)));
        // A workload is not `ready` while its status is old. That is an accident only if its counters say otherwise.
        let counted = Replicas::of(&object).filter(|_| wanted.is_none());
        if object::is_stale(&object, wanted.unwrap_or("Ready"))
            && counted.is_none_or(|it| it.ready >= it.wanted)
        {
            let why = Why::new(
                DoubtKind::Stale,
                "this status is older than the object's spec: its `observedGeneration` is behind",
                "wait for it with `eventually`; to judge the old status, read the field itself in `status`",
            );
            self.accident(node, Sighting::Stale(why))?;
        }
        Ok(())
    }
}

fn boolean<'b, 'v>(truth: bool) -> CowVal<'b, 'v> {
    CowVal::Borrowed(if truth { &CelBool::TRUE } else { &CelBool::FALSE })
}

fn pass_on<'b, 'v>(function: &str, args: Vec<CowVal<'b, 'v>>) -> Outcome<'b, 'v> {
    let overload = functions::ENV.find_overload(function, &args);
    overload.ok_or_else(|| ExecutionError::undeclared_reference(function))?(args)
}

fn other_case(object: &Json, wanted: &str) -> Option<Why> {
    let types =
        object::items(&object["status"]["conditions"]).iter().filter_map(|entry| entry["type"].as_str());
    let alike: Vec<&str> = types.filter(|own| own.eq_ignore_ascii_case(wanted)).collect();
    let own = alike.first().filter(|_| !alike.contains(&wanted))?;
    let message = format!("this object spells the condition `{own}`, so it never has `{wanted}`");
    Some(Why::new(DoubtKind::Function, message, format!("write `'{own}'`")))
}

fn is_empty(items: &dyn Val) -> bool {
    items.as_iterable().and(items.as_sizer()).is_some_and(|it| *it.size().inner() == 0)
}

fn is_object(value: &dyn Val) -> bool {
    let has =
        |key: &str| value.as_container().is_some_and(|map| map.contains(&CelString::from(key)) == Ok(true));
    Shared::json(value).is_some()
        || (value.get_type().kind() == Kind::Map && ["apiVersion", "kind", "metadata"].into_iter().all(has))
}

fn paired<'b, 'v>(items: CowVal<'b, 'v>) -> CowVal<'b, 'v> {
    let Some(pairs) = macros::pairs(items.as_ref()) else { return items };
    let list =
        |pair: [Box<dyn Val + 'v>; 2]| -> Box<dyn Val + 'v> { Box::new(CelList::from(Vec::from(pair))) };
    CowVal::owned(CelList::from(pairs.into_iter().map(list).collect_vec()))
}

/// A map's keys come sorted, so that results are repeatable.
fn in_order<'b, 'v>(items: CowVal<'b, 'v>) -> CowVal<'b, 'v> {
    let Some(map) = items.downcast_ref::<CelMap>() else { return items };
    CowVal::owned(CelList::from(map.keys().sorted().map(|key| key.inner().clone_as_boxed()).collect_vec()))
}
