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
use serde_json::{Map, Value as Json};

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
    /// A map two levels down in an object, by its places there.
    Within(Arc<Json>, [usize; 2]),
    Objects(Arc<BTreeMap<Key, Object>>),
    Deferred(Deferred),
}

/// A list or a map that is made when an expression looks into it. Only the copy that was looked into keeps it, so a
/// large map of these stays small however many of them are read.
#[derive(Clone)]
pub(super) struct Deferred {
    pub kind: &'static Type,
    pub make: Arc<dyn Fn(usize) -> Box<dyn Val> + Send + Sync>,
    pub at: usize,
}

impl std::fmt::Debug for Deferred {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Deferred({})", self.at)
    }
}

impl Shared {
    pub fn of(source: Source) -> Self {
        Self(Arc::new((source, OnceLock::new())))
    }

    /// The object that it stands for, if it is one that a watch delivered.
    pub fn json(value: &dyn Val) -> Option<&Json> {
        match &value.as_any()?.downcast_ref::<Self>()?.0.0 {
            Source::Object(json) => Some(json),
            Source::Converted(_) | Source::Within(..) | Source::Objects(_) | Source::Deferred(_) => None,
        }
    }

    fn unmade(&self) -> Option<&Deferred> {
        match &*self.0 {
            (Source::Deferred(deferred), made) if made.get().is_none() => Some(deferred),
            _ => None,
        }
    }

    fn inner(&self) -> &(dyn Val + 'static) {
        let (source, converted) = &*self.0;
        match source {
            Source::Converted(value) => value.as_ref(),
            Source::Object(json) => converted.get_or_init(|| convert_top(json)).as_ref(),
            Source::Within(object, places) => {
                let within =
                    || places.iter().try_fold(&**object, |json, &at| json.as_object()?.values().nth(at));
                converted.get_or_init(|| convert(within().unwrap_or(&Json::Null))).as_ref()
            }
            Source::Deferred(Deferred { make, at, .. }) => converted.get_or_init(|| make(*at)).as_ref(),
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
        Json::Object(map) => convert_map(map, |_, item| convert(item)),
    }
}

fn convert_map(map: &Map<String, Json>, value: impl Fn(usize, &Json) -> Box<dyn Val>) -> Box<dyn Val> {
    let entry =
        |(at, (key, item)): (usize, (&String, &Json))| (CelMapKey::from(key.clone()), share(value(at, item)));
    Box::new(CelMap::from(HashMap::from_iter(map.iter().enumerate().map(entry))))
}

/// Leaves such maps as `spec.template` for later, since most are never read.
fn convert_top(object: &Arc<Json>) -> Box<dyn Val> {
    // To find one takes time by its place.
    const FIRST: usize = 32;
    let Json::Object(map) = &**object else { return convert(object) };
    convert_map(map, |outer, part| match part {
        Json::Object(map) if outer < FIRST => convert_map(map, |inner, item| match item {
            Json::Object(_) if inner < FIRST => {
                Box::new(Shared::of(Source::Within(Arc::clone(object), [outer, inner])))
            }
            _ => convert(item),
        }),
        _ => convert(part),
    })
}

impl StaticVal for Shared {}

impl Val for Shared {
    fn get_type(&self) -> &Type {
        match &self.0.0 {
            Source::Converted(value) => value.get_type(),
            Source::Object(_) | Source::Within(..) => CelMap::cel_type(),
            Source::Objects(_) => CelList::cel_type(),
            Source::Deferred(deferred) => deferred.kind,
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
        if self.unmade().is_some() { Some(self) } else { self.inner().as_indexer() }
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
        Box::new(self.unmade().map_or_else(|| self.clone(), |it| Self::of(Source::Deferred(it.clone()))))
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
            Source::Converted(_) | Source::Object(_) | Source::Within(..) | Source::Deferred(_) => {
                self.inner().as_sizer().map_or(0.into(), Sizer::size)
            }
        }
    }
}

impl Indexer for Shared {
    fn get<'b, 'v>(&'b self, index: &dyn Val) -> Result<CowVal<'b, 'v>, ExecutionError> {
        let absent = || ExecutionError::no_such_key("");
        match self.unmade() {
            Some(Deferred { make, at, .. }) => {
                Ok(CowVal::Owned(make(*at).as_indexer().ok_or_else(absent)?.get(index)?.into_owned()))
            }
            None => self.inner().as_indexer().ok_or_else(absent)?.get(index),
        }
    }

    fn steal<'v>(self: Box<Self>, index: &dyn Val) -> Result<Box<dyn Val + 'v>, ExecutionError> {
        self.get(index).map(CowVal::into_owned)
    }
}
