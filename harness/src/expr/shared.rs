//! Lists and maps that cost nothing to copy.
//!
//! The interpreter copies a value whenever it binds one: each variable, and each item of a macro. These are copied by
//! reference, and an object becomes CEL only when an expression first looks into it.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use cel::ExecutionError;
use cel::common::traits::{Adder, Container, Indexer, Iterable, Sizer, Zeroer};
use cel::common::types::{
    CelBool, CelDouble, CelInt, CelList, CelMap, CelMapKey, CelNull, CelString, Kind, Type,
};
use cel::common::value::{Builtin, BuiltinRef, CowVal, StaticVal, Val};
use serde_json::Value as Json;

/// An object's name, then its namespace.
pub type Key = (String, String);

/// A Kubernetes object, which is converted at most once however many states and expressions hold it.
#[derive(Clone, Debug)]
pub struct Object {
    json: Arc<Json>,
    pub(super) shared: Shared,
}

impl Object {
    pub fn new(json: Arc<Json>) -> Self {
        Self { shared: Shared::of(Source::Object(Arc::clone(&json))), json }
    }

    pub fn json(&self) -> &Json {
        &self.json
    }
}

#[derive(Clone, Debug)]
pub(super) struct Shared(Arc<(Source, OnceLock<Box<dyn Val>>)>);

#[derive(Debug)]
pub(super) enum Source {
    Converted(Box<dyn Val>),
    Object(Arc<Json>),
    Objects(Arc<BTreeMap<Key, Object>>),
}

impl Shared {
    pub fn of(source: Source) -> Self {
        Self(Arc::new((source, OnceLock::new())))
    }

    /// The object that it stands for, if it is one that a watch delivered.
    pub fn json(value: &dyn Val) -> Option<&Json> {
        match &value.as_any()?.downcast_ref::<Self>()?.0.0 {
            Source::Object(json) => Some(json),
            Source::Converted(_) | Source::Objects(_) => None,
        }
    }

    fn inner(&self) -> &(dyn Val + 'static) {
        let (source, converted) = &*self.0;
        match source {
            Source::Converted(value) => value.as_ref(),
            Source::Object(json) => converted.get_or_init(|| convert(json)).as_ref(),
            Source::Objects(objects) => {
                let item = |object: &Object| Box::new(object.shared.clone()) as Box<dyn Val>;
                converted
                    .get_or_init(|| Box::new(CelList::from(Vec::from_iter(objects.values().map(item)))))
                    .as_ref()
            }
        }
    }
}

/// The same value, cheap to copy if it is a list or a map.
pub(super) fn share(value: Box<dyn Val>) -> Box<dyn Val> {
    let is_shared = value.as_any().is_some_and(<dyn Any>::is::<Shared>);
    match value.get_type().kind() {
        Kind::List | Kind::Map if !is_shared => Box::new(Shared::of(Source::Converted(value))),
        _ => value,
    }
}

pub(super) fn convert(json: &Json) -> Box<dyn Val> {
    match json {
        Json::Null => Box::new(CelNull),
        Json::Bool(truth) => Box::new(CelBool::from(*truth)),
        // Always `int`, where the crate would choose `uint`, with which `replicas + 1` is a type error.
        Json::Number(number) => match number.as_i64() {
            Some(whole) => Box::new(CelInt::from(whole)),
            None => Box::new(CelDouble::from(number.as_f64().unwrap_or(f64::NAN))),
        },
        Json::String(text) => Box::new(CelString::from(text.clone())),
        Json::Array(items) => {
            Box::new(CelList::from(Vec::from_iter(items.iter().map(|item| share(convert(item))))))
        }
        Json::Object(map) => {
            let entry = |(key, item): (&String, &Json)| (CelMapKey::from(key.clone()), share(convert(item)));
            Box::new(CelMap::from(HashMap::from_iter(map.iter().map(entry))))
        }
    }
}

impl StaticVal for Shared {}

impl Val for Shared {
    fn get_type(&self) -> &Type {
        match &self.0.0 {
            Source::Converted(value) => value.get_type(),
            Source::Object(_) => CelMap::cel_type(),
            Source::Objects(_) => CelList::cel_type(),
        }
    }

    fn cel_type() -> &'static Type {
        CelMap::cel_type()
    }

    fn as_adder<'b, 'v>(&'b self) -> Option<&'b (dyn Adder + 'v)> {
        self.inner().as_adder()
    }

    fn as_container(&self) -> Option<&dyn Container> {
        self.inner().as_container()
    }

    fn as_indexer<'b, 'v>(&'b self) -> Option<&'b (dyn Indexer + 'v)> {
        self.inner().as_indexer()
    }

    fn into_indexer<'v>(self: Box<Self>) -> Option<Box<dyn Indexer + 'v>> {
        Some(self)
    }

    fn as_iterable<'b, 'v>(&'b self) -> Option<&'b (dyn Iterable + 'v)> {
        self.inner().as_iterable()
    }

    fn as_sizer(&self) -> Option<&dyn Sizer> {
        Some(self)
    }

    fn as_zeroer(&self) -> Option<&dyn Zeroer> {
        self.inner().as_zeroer()
    }

    fn equals(&self, other: &dyn Val) -> bool {
        other.get_type() == self.get_type() && self.inner().equals(other)
    }

    fn clone_as_boxed<'v>(&self) -> Box<dyn Val + 'v> {
        Box::new(self.clone())
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(self)
    }

    // With these two the crate's own functions, such as `sort` and `flatten`, take it for one of their lists.
    fn as_builtin<'b, 'v>(&'b self) -> BuiltinRef<'b, 'v> {
        self.inner().as_builtin()
    }

    fn into_builtin<'v>(self: Box<Self>) -> Option<Builtin<'v>> {
        self.inner().clone_as_boxed().into_builtin()
    }
}

impl Sizer for Shared {
    fn size(&self) -> CelInt {
        match &self.0.0 {
            Source::Objects(objects) => (objects.len() as i64).into(),
            Source::Converted(_) | Source::Object(_) => self.inner().as_sizer().map_or(0.into(), Sizer::size),
        }
    }
}

impl Indexer for Shared {
    fn get<'b, 'v>(&'b self, index: &dyn Val) -> Result<CowVal<'b, 'v>, ExecutionError> {
        self.inner().as_indexer().ok_or_else(|| ExecutionError::no_such_key(""))?.get(index)
    }

    fn steal<'v>(self: Box<Self>, index: &dyn Val) -> Result<Box<dyn Val + 'v>, ExecutionError> {
        self.get(index).map(CowVal::into_owned)
    }
}
