//! What `kubelore run` takes. Other commands take parts of it, and `testing` reads its variables.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use clap::builder::{BoolishValueParser, PossibleValue};
use strum::{EnumMessage, VariantArray};

use super::flags;
use crate::cluster::{ClientChoice, EngineKind, ImageOptions, ImageSource, Options};
use crate::model::{Level, PodSecurity, ProviderName, Role, Severity, is_switch_name};

/// Lets each be the value of a flag. A variant's doc comment is its help.
macro_rules! values {
    ($($name:ty),*) => {$(
        impl clap::ValueEnum for $name {
            fn value_variants<'a>() -> &'a [Self] {
                Self::VARIANTS
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                let help = self.get_documentation().map(|text| text.trim_end_matches('.'));
                Some(PossibleValue::new(*self.get_serializations().first()?).help(help))
            }
        }
    )*};
}

values!(EngineKind, ImageSource, Level, PodSecurity, ProviderName, Role, Severity);

flags!(plan::Filter {
    /// Only cases with one of these tags
    #[arg(long = "tag", env = "KUBELORE_TAG", value_name = "TAGS", value_delimiter = ',')]
    tags: Vec<String>,
    /// No case with one of these tags
    #[arg(long = "skip-tag", env = "KUBELORE_SKIP_TAG", value_name = "TAGS", value_delimiter = ',')]
    skipped: Vec<String>,
    /// Only cases with one of these roles
    #[arg(long = "role", env = "KUBELORE_ROLE", value_name = "ROLES", value_delimiter = ',')]
    roles: Vec<Role>,
});

flags!(plan::Sharding {
    /// Run the Kth of N parts of about equal length. `kubelore report` joins their JSON reports
    #[arg(long, env = "KUBELORE_SHARD", value_name = "K/N", value_parser = fraction)]
    shard: Option<(usize, usize)>,
    /// Balance the shards by the times in this JSON report [default: by the cases' steps]
    #[arg(long, env = "KUBELORE_DURATIONS", value_name = "REPORT.json")]
    durations: Option<PathBuf>,
});

flags!(run::Settings {
    /// How many cases run side by side [default: four for each core]
    #[arg(long, short, env = "KUBELORE_JOBS", value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Run each case N times
    #[arg(long, env = "KUBELORE_REPEAT", value_name = "N", value_parser = repeats)]
    repeat: Option<NonZeroU32>,
    /// Override one of a scenario's vars
    #[arg(long = "set", env = "KUBELORE_SET", value_name = "NAME=VALUE", value_delimiter = '\n')]
    #[arg(value_parser = assignment, hide_env_values = true)]
    vars: Vec<(String, String)>,
    /// Leave the cluster warm, and the cases' namespaces in it until the next run
    #[arg(long, env = "KUBELORE_KEEP", value_parser = BoolishValueParser::new())]
    keep: bool,
    /// Let other runs join a new cluster, which is deleted soon after the last one ends
    #[arg(long = "share", env = "KUBELORE_SHARE", value_parser = BoolishValueParser::new())]
    shared: bool,
    /// Run cases outside their `versions` too
    #[arg(long, env = "KUBELORE_IGNORE_VERSIONS", value_parser = BoolishValueParser::new())]
    ignore_versions: bool,
    /// Save the objects, events and logs of failures in this folder
    #[arg(long, env = "KUBELORE_ARTIFACTS", value_name = "DIR")]
    artifacts: Option<PathBuf>,
    /// Keep the watched objects whole in the report, for the key `o` of a replay
    #[arg(long, env = "KUBELORE_OBJECTS", value_parser = BoolishValueParser::new())]
    objects: bool,
    /// The kubectl to use: a version, or a program's path. `matrix` takes several [default: the server's version]
    #[arg(
        long,
        env = "KUBELORE_KUBECTL",
        value_name = "VERSION|PATH",
        value_delimiter = ',',
        help_heading = "Cluster"
    )]
    #[arg(value_parser = |text: &str| text.parse::<ClientChoice>().map_err(|error| error.to_string()))]
    kubectl: Vec<ClientChoice>,
    /// Have each case's namespace enforce this Pod Security level [default: the cluster's]
    #[arg(long, env = "KUBELORE_POD_SECURITY", value_name = "LEVEL", help_heading = "Cluster")]
    pod_security: Option<PodSecurity>,
    /// On an existing cluster, run `before-all`, and let `merge` write outside a case's namespace
    #[arg(long, env = "KUBELORE_ALLOW_CLUSTER_WIDE", help_heading = "Cluster")]
    #[arg(value_parser = BoolishValueParser::new())]
    allow_cluster_wide: bool,
    #[command(flatten)]
    cluster: Options,
});

flags!(cluster::Options {
    /// Where the cluster comes from [default: kind]
    #[arg(long, env = "KUBELORE_PROVIDER", help_heading = "Cluster")]
    provider: Option<ProviderName>,
    /// Use the existing cluster of this kubeconfig
    #[arg(long, env = "KUBELORE_KUBECONFIG", value_name = "FILE", help_heading = "Cluster")]
    kubeconfig: Option<PathBuf>,
    /// Use the existing cluster of this kubeconfig context
    #[arg(long, env = "KUBELORE_CONTEXT", value_name = "NAME", help_heading = "Cluster")]
    context: Option<String>,
    /// On an existing cluster, the class of ReadWriteOnce block volumes for `disk` steps
    #[arg(long, env = "KUBELORE_STORAGE_CLASS", value_name = "NAME", help_heading = "Cluster")]
    storage_class: Option<String>,
    /// On an existing cluster, where `image` steps push and nodes pull
    #[arg(long, env = "KUBELORE_REGISTRY", value_name = "HOST[/PATH]", help_heading = "Cluster")]
    registry: Option<String>,
    /// The number of worker nodes [default: 3]
    #[arg(long, env = "KUBELORE_WORKERS", value_name = "N", help_heading = "Cluster")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=16))]
    workers: Option<u8>,
    /// Run the nodes from this image, whatever its version
    #[arg(long, env = "KUBELORE_NODE_IMAGE", value_name = "IMAGE", help_heading = "Cluster")]
    node_image: Option<String>,
    /// Set feature gates in every component
    #[arg(long, env = "KUBELORE_FEATURE_GATES", value_name = "NAME=BOOL,...", help_heading = "Cluster")]
    #[arg(value_parser = gate, value_delimiter = ',')]
    feature_gates: Vec<(String, bool)>,
    #[command(flatten)]
    images: ImageOptions,
});

flags!(cluster::ImageOptions {
    /// Where node images come from [default: auto]
    #[arg(long = "images", env = "KUBELORE_IMAGES", value_name = "SOURCE", help_heading = "Cluster")]
    source: Option<ImageSource>,
    /// Pull from this registry instead of docker.io
    #[arg(long, env = "KUBELORE_MIRROR", value_name = "HOST[/PATH]", help_heading = "Cluster")]
    mirror: Option<String>,
    /// The container engine [default: the first that works]
    #[arg(long, env = "KUBELORE_ENGINE", help_heading = "Cluster")]
    engine: Option<EngineKind>,
});

flags!(report::Outputs {
    /// Write the whole report as JSON, which `report`, `--baseline` and `demo --replay` read
    #[arg(long, env = "KUBELORE_JSON", value_name = "FILE", help_heading = "Reports")]
    json: Option<PathBuf>,
    /// Write JUnit XML
    #[arg(long, env = "KUBELORE_JUNIT", value_name = "FILE", help_heading = "Reports")]
    junit: Option<PathBuf>,
    /// Write Markdown, fit for a CI job's summary
    #[arg(long, env = "KUBELORE_MARKDOWN", value_name = "FILE", help_heading = "Reports")]
    markdown: Option<PathBuf>,
    /// Write one self-contained web page, with every step and timeline
    #[arg(long, env = "KUBELORE_HTML", value_name = "FILE", help_heading = "Reports")]
    html: Option<PathBuf>,
    /// Exit 1 if a case of this JSON report has changed, is missing or is newly skipped
    #[arg(long, env = "KUBELORE_BASELINE", value_name = "REPORT.json", help_heading = "Reports")]
    baseline: Option<PathBuf>,
});

fn fraction(text: &str) -> Result<(usize, usize), String> {
    const MOST: usize = 1000;
    let numbers = text.split_once('/').and_then(|(k, n)| k.parse().ok().zip(n.parse().ok()));
    let fitting = numbers.filter(|&(number, count)| (1..=count).contains(&number) && count <= MOST);
    fitting.ok_or_else(|| format!("write K/N, such as 2/4, with K from 1 to N and N at most {MOST}"))
}

fn repeats(text: &str) -> Result<NonZeroU32, String> {
    const MOST: u32 = 1000;
    let count = text.parse::<NonZeroU32>().ok().filter(|count| count.get() <= MOST);
    count.ok_or_else(|| format!("give a number from 1 to {MOST}"))
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}

fn gate(text: &str) -> Result<(String, bool), &'static str> {
    let gate = text
        .split_once('=')
        .and_then(|(name, on)| Some((name.trim(), on.trim().to_lowercase().parse().ok()?)));
    let (name, on) = gate.filter(|(name, _)| is_switch_name(name)).ok_or("write NAME=true or NAME=false")?;
    Ok((name.to_owned(), on))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fraction_names_one_of_the_shards() {
        assert_eq!(fraction("2/4"), Ok((2, 4)));
        for text in ["0/4", "5/4", "1/0", "1", "1/2/3", "-1/2", "a/b", "1/1001"] {
            assert!(fraction(text).is_err(), "{text}");
        }
    }
}
