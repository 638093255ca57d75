//! Values that cost nothing until an expression reads them: for rules, which can read a hundred thousand objects.

use std::cell::Cell;
use std::sync::Arc;

use cel::ExecutionError;
use cel::common::traits::{Adder, Container, Indexer, Iterable, Sizer};
use cel::common::types::{CelInt, CelList, CelMap, CelString, Type};
use cel::common::value::{BuiltinRef, CowVal, Val};

use super::Value;
use super::shared::{Deferred, Shared, Source};

/// Makes values by their numbers, each time that an expression looks into one.
#[derive(Clone)]
pub struct Maker(Deferred);

impl Maker {
    pub fn of_maps(make: impl Fn(usize) -> Value + Send + Sync + 'static) -> Self {
        Self(Deferred {
            kind: CelMap::cel_type(),
            make: Arc::new(move |at| make(at).0.clone_as_boxed()),
            at: 0,
        })
    }

    pub fn of_lists(make: impl Fn(usize) -> Value + Send + Sync + 'static) -> Self {
        Self(Deferred { kind: CelList::cel_type(), ..Self::of_maps(make).0 })
    }

    pub fn value(&self, at: usize) -> Value {
        Value(Arc::new(Shared::of(Source::Deferred(Deferred { at, ..self.0.clone() }))))
    }
}

/// A list of which an expression may have the size and single items, and no more.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("it would go through {size} {what}, and the limit is {limit}")]
pub struct TooLong {
    pub size: usize,
    pub what: &'static str,
    pub limit: usize,
}

#[derive(Clone, Copy, Default)]
struct Refusals {
    walked: Option<TooLong>,
    /// The interpreter asks for the whole list also just before it takes one item.
    asked: Option<TooLong>,
}

thread_local! {
    /// An error would not do, since some functions pass over a list that they cannot read.
    static REFUSALS: Cell<Refusals> = Cell::default();
}

impl TooLong {
    /// Fails if `evaluate` needed the whole of such a list, for then its result means nothing.
    pub fn guard<T>(evaluate: impl FnOnce() -> T) -> Result<T, Self> {
        let outer = REFUSALS.take();
        let result = evaluate();
        let Refusals { walked, asked } = REFUSALS.replace(outer);
        walked.or(asked).map_or(Ok(result), Err)
    }

    pub fn value(self, item: impl Fn(usize) -> Option<Value> + Send + Sync + 'static) -> Value {
        let get = move |index: &dyn Val| {
            let index = *index.downcast_ref::<CelInt>().ok_or_else(|| wrong_index(index, "int"))?.inner();
            let found = usize::try_from(index).ok().and_then(&item);
            found.ok_or_else(|| ExecutionError::IndexOutOfBounds(index.into()))
        };
        Value(Arc::new(Indexed { list: Some(self), get: Arc::new(get) }))
    }
}

impl Value {
    /// A map with a value for every text. It can only be indexed.
    pub fn table(find: impl Fn(&str) -> Self + Send + Sync + 'static) -> Self {
        let get = move |key: &dyn Val| {
            Ok(find(key.downcast_ref::<CelString>().ok_or_else(|| wrong_index(key, "string"))?.inner()))
        };
        Self(Arc::new(Indexed { list: None, get: Arc::new(get) }))
    }
}

fn wrong_index(index: &dyn Val, want: &str) -> ExecutionError {
    ExecutionError::UnexpectedType { got: index.get_type().name().into(), want: want.into() }
}

type Get = dyn Fn(&dyn Val) -> Result<Value, ExecutionError> + Send + Sync;

#[derive(Clone)]
struct Indexed {
    /// None for a table.
    list: Option<TooLong>,
    get: Arc<Get>,
}

impl Indexed {
    fn refuse<T>(&self) -> Option<T> {
        REFUSALS.set(Refusals { walked: self.list.or(REFUSALS.get().walked), ..REFUSALS.get() });
        None
    }
}

impl std::fmt::Debug for Indexed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Indexed({:?})", self.list)
    }
}

impl Val for Indexed {
    fn get_type(&self) -> &Type {
        if self.list.is_some() { CelList::cel_type() } else { CelMap::cel_type() }
    }

    fn cel_type() -> &'static Type {
        CelMap::cel_type()
    }

    fn as_adder<'b, 'v>(&'b self) -> Option<&'b (dyn Adder + 'v)> {
        self.refuse()
    }

    fn as_container(&self) -> Option<&dyn Container> {
        self.refuse()
    }

    fn as_indexer<'b, 'v>(&'b self) -> Option<&'b (dyn Indexer + 'v)> {
        Some(self)
    }

    fn as_iterable<'b, 'v>(&'b self) -> Option<&'b (dyn Iterable + 'v)> {
        self.refuse()
    }

    fn as_sizer(&self) -> Option<&dyn Sizer> {
        self.list.as_ref().map(|it| it as &dyn Sizer)
    }

    fn equals(&self, _: &dyn Val) -> bool {
        self.refuse().unwrap_or(false)
    }

    fn clone_as_boxed<'v>(&self) -> Box<dyn Val + 'v> {
        Box::new(self.clone())
    }

    fn as_builtin<'b, 'v>(&'b self) -> BuiltinRef<'b, 'v> {
        let Refusals { walked, asked } = REFUSALS.get();
        REFUSALS.set(Refusals { walked, asked: self.list.or(asked) });
        BuiltinRef::Other
    }
}

impl Sizer for TooLong {
    fn size(&self) -> CelInt {
        (self.size as i64).into()
    }
}

impl Indexer for Indexed {
    fn get<'b, 'v>(&'b self, index: &dyn Val) -> Result<CowVal<'b, 'v>, ExecutionError> {
        let Refusals { walked, asked } = REFUSALS.get();
        REFUSALS.set(Refusals { walked, asked: asked.filter(|_| self.list.is_none()) });
        Ok(CowVal::Owned((self.get)(index)?.0.clone_as_boxed()))
    }

    fn steal<'v>(self: Box<Self>, index: &dyn Val) -> Result<Box<dyn Val + 'v>, ExecutionError> {
        self.get(index).map(CowVal::into_owned)
    }
}
