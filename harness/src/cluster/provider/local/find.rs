//! Finds the entry of a cluster that fits a request, or adds one.

use std::time::Duration;

use anyhow::Result;

use crate::cluster::engine::{Image, ImageOrigin};
use crate::cluster::image::ImageSource;
use crate::cluster::image::versions::DEFAULT_VERSION;
use crate::cluster::lease::{Lease, Ledger, Lifetime, Record};
use crate::cluster::options::{Options, Request};
use crate::host::helper::Job;
use crate::host::lock::Mode;
use crate::model::{EventSink, VersionRequest};

/// The version of the running cluster that a request without one would join.
pub async fn warm_version(options: &Options) -> Option<VersionRequest> {
    let request = Request { options: options.clone(), ..Request::default() };
    let records = Ledger::open().await.ok()?.entries().into_iter().filter_map(|entry| entry.read().ok());
    let mut ready = records.filter(|record| record.ready.is_some());
    ready.find(|record| fits(&request, record))?.version.parse().ok()
}

/// Says too whether the cluster has yet to be made.
pub async fn lease(request: &Request, events: &EventSink) -> Result<(Lease, bool)> {
    let mut announced = false;
    loop {
        let ledger = Ledger::open().await?;
        let mut starting = None;
        for entry in ledger.entries() {
            let is_wanted = |record: &Record| match &request.name {
                Some(name) => *name == entry.name && !record.discarded,
                None => fits(request, record),
            };
            let Some(record) = entry.read().ok().filter(is_wanted) else { continue };
            if record.ready.is_none() {
                starting = starting.or(ledger.is_in_use(&entry)?.then_some(entry));
            } else if let Some(lock) = ledger.lease(&entry, Mode::Shared)? {
                return Ok((Lease::new(entry, lock), false));
            }
        }
        if let Some(name) = &request.name {
            anyhow::bail!("the cluster {name} is gone");
        }
        let Some(starting) = starting else { return Ok((add(&ledger, request)?, true)) };
        drop(ledger);
        if !std::mem::replace(&mut announced, true) {
            events.progress(format!("waiting for {}, which another run is starting", starting.name));
        }
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
}

fn add(ledger: &Ledger, request: &Request) -> Result<Lease> {
    let (entry, lock) = ledger.add(Record {
        provider: request.options.provider(),
        lifetime: request.lifetime,
        version: request.version.unwrap_or(DEFAULT_VERSION).to_string(),
        workers: request.workers(),
        settings: request.settings(),
        retired: request.upgrades.is_some(),
        ..Record::default()
    })?;
    if request.lifetime == Lifetime::Shared {
        Job::Reap(entry.dir.clone()).detach()?;
    }
    Ok(Lease::new(entry, lock))
}

/// Whether a cluster serves the request, or may once it is ready.
fn fits(request @ Request { options, version, .. }: &Request, record: &Record) -> bool {
    let has_version = version.is_none_or(|wanted| match record.version.parse() {
        Ok(exact) => wanted.accepts(exact),
        Err(_) => wanted.to_string() == record.version,
    });
    let has_engine = options.images.engine.zip(record.engine.as_ref()).is_none_or(|(kind, e)| kind == e.kind);
    let has_image = |image: &Image| match (&options.node_image, options.images.source()) {
        (Some(name), _) => *name == image.name,
        (None, ImageSource::Auto) => true,
        (None, source) => (source == ImageSource::Packages) == (image.origin == ImageOrigin::Packages),
    };
    let is_usable = record.lifetime != Lifetime::Run
        && !record.discarded
        && !record.retired
        && record.ready.as_ref().is_none_or(|ready| ready.has_audit.is_some() && has_image(&ready.image))
        && request.upgrades.is_none();
    let has_shape = record.provider == options.provider()
        && record.workers == request.workers()
        && record.settings == request.settings();
    is_usable && has_shape && has_version && has_engine
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::lease::ready;
    use crate::model::{ClusterSettings, ProviderName};

    fn request(version: Option<&str>, options: Options) -> Request {
        Request { options, version: version.map(|text| text.parse().unwrap()), ..Request::default() }
    }

    #[test]
    fn a_warm_cluster_fits_its_own_version_or_none() {
        let fit = |version| fits(&request(version, Options::default()), &ready(Lifetime::Warm));
        assert_eq!([None, Some("1.34"), Some("1.34.3")].map(fit), [true; 3]);
        assert_eq!([Some("1.30"), Some("1.34.1")].map(fit), [false; 2]);
    }

    #[test]
    fn it_must_have_what_the_flags_ask_for() {
        let fit = |options| fits(&request(None, options), &ready(Lifetime::Warm));
        assert!(!fit(Options { workers: Some(2), ..Options::default() }));
        assert!(!fit(Options { provider: Some(ProviderName::K3s), ..Options::default() }));
        assert!(!fit(Options { node_image: Some("other".into()), ..Options::default() }));
        let mut upstream = Options::default();
        upstream.images.source = Some(ImageSource::Upstream);
        assert!(!fit(upstream));
    }

    #[test]
    fn it_must_have_the_same_settings_however_they_were_asked_for() {
        let gated = ClusterSettings { feature_gates: [("A".into(), true)].into(), ..Default::default() };
        let by_flag =
            request(None, Options { feature_gates: vec![("A".into(), true)], ..Options::default() });
        let by_case = Request { declared: gated.clone(), ..Request::default() };
        let upgrading = Request { upgrades: Some(Vec::new()), ..Request::default() };
        let requests = [by_flag, by_case, Request::default(), upgrading];
        let fitting = |settings| {
            let record = Record { settings, ..ready(Lifetime::Warm) };
            requests.each_ref().map(|it| fits(it, &record))
        };
        assert_eq!(fitting(gated), [true, true, false, false]);
        assert_eq!(fitting(ClusterSettings::default()), [false, false, true, false]);
    }

    #[test]
    fn the_record_of_an_earlier_release_opens_and_fits_nobody() {
        let mut stored = serde_json::to_value(ready(Lifetime::Warm)).unwrap();
        stored["ready"].as_object_mut().unwrap().remove("has_audit").unwrap();
        assert!(!fits(&request(None, Options::default()), &serde_json::from_value(stored).unwrap()));
    }

    #[test]
    fn a_private_or_discarded_cluster_fits_nobody() {
        let any = Request::default();
        assert!(!fits(&any, &ready(Lifetime::Run)));
        assert!(!fits(&any, &Record { retired: true, ..ready(Lifetime::Warm) }));
        assert!(!fits(&any, &Record { discarded: true, ..ready(Lifetime::Warm) }));
    }
}
