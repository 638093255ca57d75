//! Which of a cluster's Secrets are read for an attempt.
//!
//! On a cluster that kubelore started, all. On the user's, those of its own namespace and of the namespaces that its
//! commands, watches and manifests name; and all only once it may read where its words do not show.

use std::path::Path;

use super::{Origin, Secrets};
use crate::host;
use crate::run::fixture::Fixture;
use crate::run::programs::Invocation;

impl Fixture<'_> {
    /// Before its first step.
    pub async fn follow_secrets(&self) {
        let Self { runner, journal, .. } = self;
        let all = async {
            // What a `before-all` has started serves every namespace, and logs what it reads.
            if !runner.cluster.is_users() || !self.prepared.is_empty() {
                runner.lookout.follow_all(&runner.api).await;
            }
        };
        tokio::join!(all, journal.lookout.follow(&runner.api, Some(&self.namespace)));
        for namespace in self.watches.namespaces() {
            self.follow_secrets_in(namespace).await;
        }
        self.exchange_secrets();
    }

    /// Before objects there are read, since one may quote a Secret. `None` is every namespace.
    pub async fn follow_secrets_in(&self, namespace: Option<&str>) {
        let Self { runner, .. } = self;
        match namespace {
            Some(name) if name == self.namespace => {}
            Some(_) => _ = runner.lookout.follow(&runner.api, namespace).await,
            None => runner.lookout.follow_all(&runner.api).await,
        }
    }

    /// Before a command, which may delete the Secret that it has read.
    pub async fn follow_secrets_of(&self, invocation: &Invocation<'_>) {
        self.exchange_secrets();
        let (Self { runner, .. }, arguments) = (self, &invocation.arguments);
        if !runner.cluster.is_users() {
            return;
        }
        // Whatever the verb: an event, a status or a log may quote a Secret of its namespace.
        let named = names(arguments.values(&["-n", "--namespace"]), invocation);
        let is_elsewhere = arguments.namespace().is_some_and(|name| name != self.namespace);
        if !invocation.is_kubectl()
            || invocation.is_plugin()
            || arguments.reaches_unnamed_namespaces()
            || (arguments.reaches_into_pods() && is_elsewhere)
        {
            runner.lookout.follow_all(&runner.api).await;
        }
        let secrets = names(arguments.secret_names(), invocation);
        for namespace in named.iter().chain([&self.namespace]) {
            let lookout = if *namespace == self.namespace { &self.journal.lookout } else { &runner.lookout };
            if !lookout.follow(&runner.api, Some(namespace)).await {
                for name in &secrets {
                    lookout.read(&runner.api, namespace, name).await;
                }
            }
        }
    }

    /// After a command, and before its output is cut: half a value would not be recognised.
    pub async fn learn_secrets_of(&self, invocation: &Invocation<'_>) {
        let Self { runner, journal, .. } = self;
        if !may_print_secrets(invocation) {
            return;
        }
        let others = async {
            // A command may run five times a second, which is too often to ask for all of a user's cluster.
            if !runner.cluster.is_users() || !runner.lookout.was_asked_for_all() {
                runner.lookout.catch_up(&runner.api).await;
            }
        };
        tokio::join!(others, journal.lookout.catch_up(&runner.api));
        self.exchange_secrets();
    }

    /// All that there is to know by now, before a result leaves.
    pub async fn learn_secrets(&self) {
        let Self { runner, journal, .. } = self;
        let others = async {
            if runner.lookout.was_asked_for_all() {
                runner.lookout.follow_all(&runner.api).await;
            }
            runner.lookout.catch_up(&runner.api).await;
        };
        tokio::join!(others, journal.lookout.catch_up(&runner.api));
        self.programs.backgrounds.learn();
        self.exchange_secrets();
    }

    /// With the other processes that use one of its `before-all`s.
    fn exchange_secrets(&self) {
        for folder in self.prepared.iter().map(|it| it.learned()) {
            self.exchange(&self.journal.secrets, &folder);
        }
    }

    /// For the keeper of a `before-all`, which has seen Secrets that were gone before a later process began.
    pub fn pass_secrets_on(&self, folder: &Path) {
        let origin = if self.runner.cluster.is_users() { Origin::Cases } else { Origin::Elsewhere };
        self.exchange(&self.journal.secrets.with(origin), folder);
    }

    fn exchange(&self, secrets: &Secrets, folder: &Path) {
        if let Err(error) = secrets.exchange(folder) {
            self.journal.warn(&format!("other runs are not told what is secret here: {error:#}"));
        }
    }
}

/// A pod may print what a Secret gave it.
fn may_print_secrets(invocation: &Invocation) -> bool {
    let arguments = &invocation.arguments;
    !invocation.is_kubectl()
        || invocation.is_plugin()
        || arguments.reaches_into_pods()
        || arguments.names_secrets()
        || arguments.reads_named_in_files()
}

/// Those of some words that can be the names of objects. A script may have one in a variable.
fn names<'a>(words: impl IntoIterator<Item = &'a str>, invocation: &Invocation) -> Vec<String> {
    let meant = words.into_iter().filter_map(|word| {
        let word = word.trim_end_matches([')', ';', '`']);
        let Some(variable) = word.strip_prefix('$') else { return Some(word.to_owned()) };
        let variable = variable.trim_matches(['{', '}']);
        let given = invocation.env.iter().find(|(name, _)| *name == variable);
        given.map(|(_, value)| value.clone()).or_else(|| host::text_variable(variable))
    });
    let is_name = |word: &String| {
        word.starts_with(|c: char| c.is_ascii_alphanumeric())
            && word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "-.".contains(c))
    };
    meant.filter(is_name).collect()
}
