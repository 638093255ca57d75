//! Learns the Secrets of a cluster as they come, so that one which lives for a moment is known too.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use futures::{StreamExt, stream};
use parking_lot::Mutex;
use serde_json::Value as Json;
use tokio::sync::OnceCell;
use tokio_util::task::AbortOnDropHandle;

use super::Secrets;
use crate::object::{items, name, word};
use crate::observe::{Api, Feed, Resource, Target, Witness, refusal, was_lost, was_too_large};

/// Between the attempts to follow a server that has gone.
const PAUSE: Duration = Duration::from_secs(1);
/// Of the requests for single namespaces or Secrets.
const AT_ONCE: usize = 8;

/// A namespace, or all of them.
type Scope = Option<String>;
/// Nothing, if the user may not list the Secrets there.
type Watch = Option<AbortOnDropHandle<()>>;

/// Its watches end when it is dropped.
pub struct Lookout {
    reader: Reader,
    watches: Mutex<HashMap<Scope, Arc<OnceCell<Watch>>>>,
}

#[derive(Clone)]
struct Reader {
    secrets: Secrets,
    /// The versions of Secrets that have been learned.
    seen: Arc<Mutex<HashSet<String>>>,
}

impl Lookout {
    pub fn new(secrets: Secrets) -> Self {
        Self { reader: Reader { secrets, seen: Arc::default() }, watches: Mutex::default() }
    }

    /// Returns once those that exist are known, and says whether the user may list them.
    ///
    /// If the server cannot be reached, no command can read a Secret either; the next call tries again.
    pub async fn follow(&self, api: &Api, namespace: Option<&str>) -> bool {
        if self.watches.lock().get(&None).is_some_and(|all| matches!(all.get(), Some(Some(_)))) {
            return true;
        }
        let watch = Arc::clone(self.watches.lock().entry(namespace.map(str::to_owned)).or_default());
        let start = || async {
            // Its broken connections say nothing about a case.
            let (reader, api, target) =
                (self.reader.clone(), api.apart(), Target::all(resource(), namespace));
            match reader.open(&api, &target).await {
                Ok(feed) => Ok(Some(AbortOnDropHandle::new(tokio::spawn(reader.read_on(feed, api, target))))),
                Err(error) if is_lasting(&error) => Ok(None),
                Err(error) => Err(error),
            }
        };
        !matches!(watch.get_or_try_init(start).await, Ok(None))
    }

    /// In all namespaces at once or, for a user who may not, in each that is open to them.
    pub async fn follow_all(&self, api: &Api) {
        if !self.follow(api, None).await {
            let namespaces = api.apart().list_metadata("/api/v1/namespaces").await.unwrap_or_default();
            let names: Vec<String> = items(&namespaces["items"]).iter().map(name).collect();
            let follow = |name: String| async move { _ = self.follow(api, Some(&name)).await };
            stream::iter(names).for_each_concurrent(AT_ONCE, follow).await;
        }
    }

    pub fn was_asked_for_all(&self) -> bool {
        self.watches.lock().contains_key(&None)
    }

    /// For a user who may get a Secret, and not list it.
    pub async fn read(&self, api: &Api, namespace: &str, name: &str) {
        if let Ok(secret) = api.get(&format!("{}/{name}", resource().path(Some(namespace)))).await {
            self.reader.learn(&secret);
        }
    }

    /// Learns what the watches have yet to deliver: a quiet one may only be behind.
    pub async fn catch_up(&self, api: &Api) {
        let open = |(scope, watch): (&Scope, &Arc<OnceCell<Watch>>)| {
            (!matches!(watch.get(), Some(None))).then(|| scope.clone())
        };
        let mut scopes: Vec<Scope> = self.watches.lock().iter().filter_map(open).collect();
        if scopes.contains(&None) {
            scopes = vec![None];
        }
        let catch_up = |scope: Scope| async move {
            // With their data, those of a whole cluster are too much to fetch for each case.
            let listed =
                api.apart().list_metadata(&resource().path(scope.as_deref())).await.unwrap_or_default();
            let is_new = |it: &&Json| !self.reader.seen.lock().contains(&version(it));
            let new = items(&listed["items"]).iter().filter(is_new);
            let namespaces: HashSet<&str> = new.map(|it| word(&it["metadata"]["namespace"])).collect();
            for namespace in namespaces {
                let listing = Target::all(resource(), Some(namespace)).list(api).await.unwrap_or_default();
                listing.objects.iter().for_each(|secret| self.reader.learn(secret));
            }
        };
        stream::iter(scopes).for_each_concurrent(AT_ONCE, catch_up).await;
    }
}

impl Reader {
    fn learn(&self, secret: &Json) {
        let version = version(secret);
        // In this order, so that whoever finds it seen can count on its values.
        if !self.seen.lock().contains(&version) {
            self.secrets.learn_secret(secret);
            self.seen.lock().insert(version);
        }
    }

    async fn open(&self, api: &Api, target: &Target) -> Result<Feed> {
        let reader = self.clone();
        let witness: Witness = Arc::new(move |secret| reader.learn(secret));
        Feed::witnessed(api, target, witness).await
    }

    /// Until it is aborted, or the user turns out to lack the right to watch.
    async fn read_on(self, mut feed: Feed, api: Api, target: Target) {
        loop {
            match feed.advance().await {
                Err(error) if was_lost(&error) => {}
                // In the words of RBAC. A server that has restarted says so to everybody at first.
                Err(error) if error.to_string().contains("forbidden") && api.breaks() == 0 => return,
                Err(_) => tokio::time::sleep(PAUSE).await,
                Ok(_) => continue,
            }
            match self.open(&api, &target).await {
                Ok(new) => feed = new,
                Err(_) => tokio::time::sleep(PAUSE).await,
            }
        }
    }
}

fn resource() -> Resource {
    Resource::core("secrets", "Secret", true)
}

fn version(secret: &Json) -> String {
    format!("{}/{}", word(&secret["metadata"]["uid"]), word(&secret["metadata"]["resourceVersion"]))
}

/// Asking again would not help: the user may not, or there are too many for one watch.
fn is_lasting(error: &anyhow::Error) -> bool {
    matches!(refusal(error), Some(400..=405)) || was_too_large(error)
}
