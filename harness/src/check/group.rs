//! One environment, indexed so that no rule has to search it. Each index is made when it is first needed.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::entries::{Entries, Entry};
use super::environment::Environment;
use super::relations::{Relations, Set, scale_target};
use crate::expr::{Maker, TooLong, Value};
pub use crate::object::Identity;
use crate::object::kinds::WORKLOAD;
use crate::object::{items, pod, word};

/// The longest list of related objects that a rule may go through. It keeps the time of a check in step with the number
/// of objects. `docs/rules.md` states the same figure.
pub const MOST_RELATED: usize = 500;

/// Of one namespace: the entries of each kind, and the map that rules read.
type Space = (HashMap<String, Vec<usize>>, OnceLock<Value>);

pub struct Group {
    pub entries: Arc<Entries>,
    maker: Maker,
    /// The kinds that have a map even if no object is of them.
    kinds: Arc<[String]>,
    has_scopes: bool,
    relations: OnceLock<Relations>,
    spaces: OnceLock<HashMap<String, Space>>,
    everywhere: OnceLock<Value>,
    /// By namespace, and then by `Kind/name`.
    scalers: OnceLock<HashMap<(String, String), Set>>,
    /// Each workload with the key that it reads.
    readers: OnceLock<HashMap<usize, Vec<(usize, String)>>>,
}

impl Group {
    pub fn new(environment: &Environment, kinds: Arc<[String]>) -> Self {
        let entries = Arc::new(Entries::new(environment));
        let own = Arc::clone(&entries);
        let maker = Maker::of_maps(move |at| Some(&own.object(at)).into());
        let (relations, spaces, everywhere, scalers, readers) = Default::default();
        let has_scopes = environment.is_inferred;
        Self { entries, maker, kinds, has_scopes, relations, spaces, everywhere, scalers, readers }
    }

    pub fn relations(&self) -> &Relations {
        self.relations.get_or_init(|| Relations::new(&self.entries, self.has_scopes))
    }

    /// `what` names its items, for when they are too many.
    pub fn list(&self, set: Set, what: &'static str) -> Value {
        let (size, maker) = (set.len() as usize, self.maker.clone());
        if size <= MOST_RELATED {
            return Value::list(set.iter().map(|at| maker.value(at as usize)));
        }
        let item = move |index: usize| Some(maker.value(set.select(index.try_into().ok()?)? as usize));
        TooLong { size, what, limit: MOST_RELATED }.value(item)
    }

    /// By kind and name, with the cluster-wide ones.
    pub fn objects(&self, namespace: &str) -> Value {
        let spaces = self.spaces.get_or_init(|| {
            let mut spaces: HashMap<String, Space> = HashMap::new();
            for (kind, at, entry) in self.by_kind() {
                let (kinds, _) = spaces.entry(entry.identity.namespace.clone()).or_default();
                kinds.entry(kind.to_owned()).or_default().push(at);
            }
            spaces
        });
        let named = |&at: &usize| (self.entries.all[at].identity.name.as_str(), self.maker.value(at));
        let Some((kinds, made)) = spaces.get(namespace) else { return self.with_empty([]) };
        let make = || {
            let own = kinds.iter().map(|(kind, all)| (kind.as_str(), Value::map(all.iter().map(named))));
            // The maps of the cluster-wide kinds are shared by all namespaces.
            let wide =
                spaces.get("").filter(|_| !namespace.is_empty()).map(|(kinds, _)| (kinds, self.objects("")));
            let wide = wide
                .iter()
                .flat_map(|(kinds, all)| kinds.keys().filter_map(|it| Some((it.as_str(), all.field(it)?))));
            self.with_empty(wide.chain(own))
        };
        made.get_or_init(make).clone()
    }

    /// By kind and name, as lists.
    pub fn everywhere(&self) -> Value {
        let by_name = |all: Vec<(&str, usize)>| {
            let list = |all: Vec<usize>| Value::list(all.into_iter().map(|at| self.maker.value(at)));
            Value::map(all.into_iter().into_group_map().into_iter().map(|(name, all)| (name, list(all))))
        };
        let make = || {
            let kinds =
                self.by_kind().map(|(kind, at, it)| (kind, (it.identity.name.as_str(), at))).into_group_map();
            self.with_empty(kinds.into_iter().map(|(kind, all)| (kind, by_name(all))))
        };
        self.everywhere.get_or_init(make).clone()
    }

    /// The autoscalers of `target`, which is `Kind/name`, and the Rollouts that take their template from it.
    pub fn scalers(&self, namespace: &str, target: &str) -> Set {
        let all = self.scalers.get_or_init(|| {
            let mut all: HashMap<(String, String), Set> = HashMap::new();
            for (at, Entry { json, identity, .. }) in self.entries.current() {
                let field =
                    if identity.kind == "Rollout.argoproj.io" { "workloadRef" } else { "scaleTargetRef" };
                let Some((kind, name)) = json["spec"].get(field).map(scale_target) else { continue };
                let target = format!("{}/{name}", kind.split('.').next().unwrap_or_default());
                all.entry((identity.namespace.clone(), target)).or_default().insert(at as u32);
            }
            all
        });
        all.get(&(namespace.to_owned(), target.to_owned())).cloned().unwrap_or_default()
    }

    /// The workloads whose variables come from this ConfigMap or Secret.
    pub fn readers(&self, at: usize) -> Json {
        let all = self.readers.get_or_init(|| {
            self.entries
                .current()
                .flat_map(|(at, entry)| self.sources(entry).map(move |(source, key)| (source, (at, key))))
                .into_group_map()
        });
        let reader = |(at, key): &(usize, String)| {
            let name = self.entries.all[*at].name();
            json!({"kind": name.kind, "name": name.name, "key": key})
        };
        all.get(&self.entries.all[at].current).into_iter().flatten().unique().map(reader).collect()
    }

    /// Each with the key that is read.
    fn sources(&self, workload: &Entry) -> impl Iterator<Item = (usize, String)> {
        let spec = &workload.pod()["spec"];
        let containers = ["containers", "initContainers"].into_iter().flat_map(|list| items(&spec[list]));
        containers.flat_map(|it| pod::env_sources(&it["envFrom"], &it["env"])).filter_map(|source| {
            let [kind, name, key] = ["kind", "name", "key"].map(|field| word(&source[field]).to_owned());
            Some((
                self.entries.find(&Identity {
                    kind,
                    name,
                    namespace: workload.identity.namespace.clone(),
                })?,
                key,
            ))
        })
    }

    /// A workload is there twice: under its kind, and as a `Workload`.
    fn by_kind(&self) -> impl Iterator<Item = (&str, usize, &Entry)> {
        self.entries.current().flat_map(|(at, entry)| {
            let kinds = [Some(entry.identity.kind.as_str()), entry.is_workload.then_some(WORKLOAD)];
            kinds.into_iter().flatten().map(move |kind| (kind, at, entry))
        })
    }

    fn with_empty<'a>(&'a self, maps: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
        let empty = Value::map([]);
        Value::map(self.kinds.iter().map(|kind| (kind.as_str(), empty.clone())).chain(maps))
    }
}
