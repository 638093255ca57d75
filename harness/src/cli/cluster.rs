//! `kubelore cluster`.

use std::io::{Write, stdout};

use anyhow::{Result, anyhow, bail, ensure};
use tokio_util::sync::CancellationToken;

use super::fail;
use crate::cluster::{self, Lifetime, Listed, Options, Record, Request};
use crate::model::{EventSink, Exit, VersionRequest};
use crate::report::{line, print};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Start a cluster that later runs use, unless one that fits is up
    Up {
        /// The Kubernetes version, such as 1.30 [default: that of a warm cluster, else 1.34]
        #[arg(long, env = "KUBELORE_K8S", value_name = "VERSION")]
        k8s: Option<VersionRequest>,
        #[command(flatten)]
        options: Box<Options>,
    },
    /// Delete warm clusters, and whatever killed runs left
    Down {
        /// A cluster's name or its version [default: all]
        #[arg(value_name = "NAME | VERSION")]
        which: Option<String>,
    },
    /// List the clusters that kubelore created
    List,
    /// Print the path of a cluster's kubeconfig
    #[command(after_help = "Example:\n  export KUBECONFIG=$(kubelore cluster kubeconfig)")]
    Kubeconfig {
        /// A cluster's name or its version, if there are several
        #[arg(value_name = "NAME | VERSION")]
        which: Option<String>,
    },
}

pub async fn run(command: Command, events: &EventSink, cancel: &CancellationToken) -> Result<Exit> {
    let chosen = async |which: Option<String>| anyhow::Ok(choose(cluster::list().await?, which.as_deref()));
    match command {
        Command::Up { k8s, options } => {
            if let Err(error) = check(&options) {
                return Ok(fail(Exit::BadInput, &error));
            }
            let request =
                Request { options: *options, version: k8s, lifetime: Lifetime::Warm, ..Request::default() };
            let cluster = cluster::acquire(&request, events, cancel).await?;
            cluster.release().await?;
            events.notice(format!("{} is up; `kubelore cluster down` deletes it", cluster.info));
            print(&format!("{}\n", cluster.name()));
        }
        Command::Down { which } => match chosen(which).await? {
            Ok(clusters) => {
                let lasting = clusters.into_iter().filter(|cluster| cluster.record.lifetime != Lifetime::Run);
                cluster::delete(&lasting.map(|cluster| cluster.name).collect::<Vec<_>>(), events).await?;
            }
            Err(error) => return Ok(fail(Exit::BadInput, &error)),
        },
        Command::List => write!(stdout(), "{}", table(&cluster::list().await?))?,
        Command::Kubeconfig { which } => match chosen(which).await?.and_then(only_usable) {
            Ok(cluster) => writeln!(stdout(), "{}", cluster.kubeconfig.display())?,
            Err(error) => return Ok(fail(Exit::BadInput, &error)),
        },
    }
    Ok(Exit::Success)
}

fn check(options: &Options) -> Result<()> {
    ensure!(options.makes_clusters(), "an existing cluster is up already; give its flags to `run`");
    options.check()
}

fn choose(mut clusters: Vec<Listed>, which: Option<&str>) -> Result<Vec<Listed>> {
    let Some(which) = which else { return Ok(clusters) };
    let wanted = which.parse::<VersionRequest>().ok();
    clusters.retain(|cluster| {
        cluster.name == which
            || wanted.zip(cluster.record.version.parse().ok()).is_some_and(|(w, own)| w.accepts(own))
    });
    ensure!(!clusters.is_empty(), "there is no cluster `{which}`; see `kubelore cluster list`");
    Ok(clusters)
}

fn only_usable(mut clusters: Vec<Listed>) -> Result<Listed> {
    clusters.retain(|it| it.record.ready.is_some() && (it.in_use || matches!(state(it), "warm" | "retired")));
    if clusters.len() > 1 {
        bail!("there are several clusters; name one:\n{}", table(&clusters).trim_end());
    }
    clusters.pop().ok_or_else(|| anyhow!("no cluster is up; `kubelore cluster up` starts one"))
}

fn state(cluster: &Listed) -> &'static str {
    match (&cluster.record, cluster.in_use) {
        (Record { retired: true, discarded: false, .. }, _) => "retired",
        (Record { ready: None, .. }, true) => "starting",
        (Record { lifetime: Lifetime::Warm, discarded: false, .. }, true) => "warm, in use",
        (_, true) => "in use",
        (Record { ready: Some(_), lifetime: Lifetime::Warm, discarded: false, .. }, _) => "warm",
        (Record { ready: Some(_), lifetime: Lifetime::Shared, discarded: false, .. }, _) => "idle",
        _ => "abandoned",
    }
}

fn table(clusters: &[Listed]) -> String {
    let row = |[name, provider, version, workers, state]: [&str; 5]| {
        format!("{name:19}{provider:10}{version:9}{workers:9}{state}\n")
    };
    let rows = clusters.iter().map(|it| {
        let Record { provider, version, workers, settings, .. } = &it.record;
        let with = (!settings.is_empty()).then(|| format!(", with {}", line(&settings.to_string())));
        let state = state(it).to_owned() + &with.unwrap_or_default();
        row([&it.name, &provider.to_string(), version, &workers.to_string(), &state])
    });
    row(["NAME", "PROVIDER", "VERSION", "WORKERS", "STATE"]) + &rows.collect::<String>()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clusters() -> Vec<Listed> {
        let listed = |name: &str, version: &str, lifetime, ready: bool, in_use| {
            let mut record = Record { version: version.into(), ..cluster::ready_record(lifetime) };
            record.ready.take_if(|_| !ready);
            Listed { name: name.into(), record, in_use, kubeconfig: name.into() }
        };
        vec![
            listed("kubelore-0a1b2c3d", "1.34.3", Lifetime::Warm, true, false),
            listed("kubelore-11111111", "1.30.3", Lifetime::Warm, true, true),
            listed("kubelore-22222222", "1.25", Lifetime::Shared, false, true),
            listed("kubelore-33333333", "1.34.3", Lifetime::Run, true, false),
        ]
    }

    #[test]
    fn the_list_says_what_each_cluster_is_doing() {
        insta::assert_snapshot!(table(&clusters()), @r"
        NAME               PROVIDER  VERSION  WORKERS  STATE
        kubelore-0a1b2c3d  kind      1.34.3   3        warm
        kubelore-11111111  kind      1.30.3   3        warm, in use
        kubelore-22222222  kind      1.25     3        starting
        kubelore-33333333  kind      1.34.3   3        abandoned
        ");
    }

    #[test]
    fn a_kubeconfig_is_that_of_exactly_one_usable_cluster() {
        let pick = |which| choose(clusters(), which).and_then(only_usable).map(|cluster| cluster.name);
        assert_eq!(pick(Some("1.34")).unwrap(), "kubelore-0a1b2c3d");
        assert_eq!(pick(Some("kubelore-11111111")).unwrap(), "kubelore-11111111");
        assert!(pick(None).unwrap_err().to_string().starts_with("there are several clusters"));
        assert!(pick(Some("kind")).unwrap_err().to_string().starts_with("there is no cluster `kind`"));
    }
}
