//! What chooses a cluster. `flags` says what each option means.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::image::{ImageOptions, ImageSource};
use super::lease::Lifetime;
use crate::model::{ClusterSettings, Gates, ProviderName, VersionRequest, gate_list};

const DEFAULT_WORKERS: u8 = 3;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub provider: Option<ProviderName>,
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
    pub storage_class: Option<String>,
    pub registry: Option<String>,
    pub workers: Option<u8>,
    pub node_image: Option<String>,
    pub feature_gates: Vec<(String, bool)>,
    pub images: ImageOptions,
}

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub options: Options,
    /// Without one, a running cluster of any version fits, and a new one gets the default.
    pub version: Option<VersionRequest>,
    pub lifetime: Lifetime,
    /// What its cases ask for.
    pub declared: ClusterSettings,
    /// The versions that it will be upgraded to, if it is for a case that upgrades. Nobody shares such a cluster.
    pub upgrades: Option<Vec<VersionRequest>>,
    /// For what a provider has to ask a kubectl, instead of the one on the PATH.
    pub kubectl: Option<PathBuf>,
    /// That of a running cluster. No other fits, and none is made.
    pub name: Option<String>,
}

/// Why a request gets no cluster, where the machine is not at fault.
#[derive(Debug, thiserror::Error)]
pub enum Unserved {
    /// A component of Kubernetes does not start with its settings.
    #[error("{0}")]
    Refused(String),
    /// Its cases are skipped for this reason.
    #[error("{0}")]
    Lacking(String),
}

impl Request {
    /// Those of its cases, over those of the flags.
    pub fn settings(&self) -> ClusterSettings {
        ClusterSettings { feature_gates: self.options.gates(), ..ClusterSettings::default() }
            .with(self.declared.clone())
    }

    pub fn workers(&self) -> u8 {
        let zoned = u8::try_from(self.declared.zones.len()).ok().filter(|&count| count > 0);
        zoned.or(self.options.workers).unwrap_or(DEFAULT_WORKERS)
    }
}

impl Options {
    pub fn provider(&self) -> ProviderName {
        let implied = if self.names_a_cluster() { ProviderName::Existing } else { ProviderName::Kind };
        self.provider.unwrap_or(implied)
    }

    pub fn gates(&self) -> Gates {
        self.feature_gates.iter().cloned().collect()
    }

    pub(super) fn names_a_cluster(&self) -> bool {
        self.kubeconfig.is_some() || self.context.is_some()
    }

    /// Refuses bad values, and the `foreign` flags, which the provider would ignore.
    pub(super) fn check_values(&self, foreign: &[&str]) -> Result<()> {
        let provider = self.provider();
        for (flag, value) in self.given() {
            ensure!(!foreign.contains(&flag), "{flag} does not go with --provider {provider}");
            ensure!(!value.trim().is_empty(), "{flag} is empty");
            ensure!(
                !(matches!(flag, "--registry" | "--mirror") && value.contains("://")),
                "{flag} takes a host and an optional path, such as registry.example:5000/team, not `{value}`"
            );
        }
        let gates = self.gates();
        if let Some((name, _)) = self.feature_gates.iter().find(|(name, on)| gates[name] != *on) {
            bail!("--feature-gates has {name} both on and off");
        }
        if let Some(path) = &self.kubeconfig {
            ensure!(path.is_file(), "--kubeconfig: there is no file {}", path.display());
        }
        Ok(())
    }

    /// The arguments that choose the same cluster again.
    pub fn flags(&self) -> Vec<String> {
        self.given().flat_map(|(flag, value)| [flag.to_owned(), value]).collect()
    }

    fn given(&self) -> impl Iterator<Item = (&'static str, String)> {
        let flags = [
            ("--provider", self.provider.filter(|&p| p != ProviderName::Kind).map(|p| p.to_string())),
            ("--kubeconfig", self.kubeconfig.as_ref().map(|path| path.display().to_string())),
            ("--context", self.context.clone()),
            ("--storage-class", self.storage_class.clone()),
            ("--registry", self.registry.clone()),
            ("--workers", self.workers.filter(|&n| n != DEFAULT_WORKERS).map(|n| n.to_string())),
            ("--node-image", self.node_image.clone()),
            ("--feature-gates", Some(gate_list(&self.gates())).filter(|list| !list.is_empty())),
            ("--images", self.images.source.filter(|&s| s != ImageSource::Auto).map(|s| s.to_string())),
            ("--mirror", self.images.mirror.clone()),
            ("--engine", self.images.engine.map(|engine| engine.to_string())),
        ];
        flags.into_iter().filter_map(|(flag, value)| Some((flag, value?)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(options: Options) -> String {
        options.check().unwrap_err().to_string()
    }

    #[test]
    fn a_context_alone_means_an_existing_cluster() {
        let options = Options { context: Some("staging".into()), ..Options::default() };
        assert_eq!(options.provider(), ProviderName::Existing);
        options.check().unwrap();
        assert_eq!(options.flags(), ["--context", "staging"]);
    }

    #[test]
    fn defaults_are_left_out_of_the_flags() {
        let options = Options { provider: Some(ProviderName::Kind), workers: Some(3), ..Options::default() };
        assert!(options.flags().is_empty());
    }

    #[test]
    fn contradictions_are_refused() {
        let existing = Options { provider: Some(ProviderName::Existing), ..Options::default() };
        assert!(refusal(existing.clone()).contains("needs --kubeconfig or --context"));
        let named = Options { context: Some("staging".into()), ..existing };
        let kind = Options { provider: Some(ProviderName::Kind), ..named.clone() };
        assert_eq!(refusal(kind), "--context does not go with --provider kind");
        let sized = Options { workers: Some(2), ..named.clone() };
        assert_eq!(refusal(sized), "--workers does not go with --provider existing");
        assert_eq!(refusal(Options { context: Some(String::new()), ..named.clone() }), "--context is empty");
        assert!(
            refusal(Options { registry: Some("https://r.example".into()), ..named }).contains("takes a host")
        );
    }
}
