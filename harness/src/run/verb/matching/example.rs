//! One partial manifest: where its objects are, whether a state has them, and what it lacks.

use itertools::Itertools;
use serde_json::{Value as Json, json};
use tokio::time::Instant;

use super::impossible;
use crate::expr::like::{
    Difference, Likeness, Lists, Path, differences, differences_given, has_blanks, undecided,
    unlike_only_by_letter,
};
use crate::expr::openapi;
use crate::model::{Doubt, DoubtKind, HIDDEN, shorten};
use crate::object::{Replicas, is_stale, items, kinds, name, word};
use crate::observe::{NotServed, State, Target};
use crate::run::fault::Fault;
use crate::run::fixture::Fixture;
use crate::run::verb::resource;
use crate::spec::verb::matching::Match;
use crate::spec::{Action, Case, Data, Located, Place, Step};

/// Of the differences of one object.
const SHOWN: usize = 12;

pub struct Example<'a> {
    fixture: &'a Fixture<'a>,
    verb: &'a Match,
    written: &'a Located<Data>,
    /// Without its kind and namespace, which `target` says.
    manifest: Json,
    /// What the server makes of it, or null.
    stored: Json,
    may_be_applied: bool,
    pub target: Target,
}

pub struct Judged<'a> {
    pub holds: bool,
    pub like: Vec<&'a Json>,
    /// That the answer rests on a status which is out of date, or on an object that may be like the example after all.
    pub doubt: Option<Doubt>,
}

impl<'a> Example<'a> {
    /// `None` for one that holds, since it claims that there is no object of a type that is not installed.
    pub async fn new(
        verb: &'a Match,
        written: &'a Located<Data>,
        mut manifest: Json,
        fixture: &'a Fixture<'a>,
        deadline: Instant,
    ) -> Result<Option<Self>, Fault> {
        let resource =
            resource(&manifest, fixture, if verb.count == Some(0) { Instant::now() } else { deadline }).await;
        let is_unserved = resource.as_ref().is_err_and(|error| error.is::<NotServed>());
        if is_unserved
            && verb.count == Some(0)
            && verb.likeness != Likeness::Letter
            && is_foreign(&manifest, fixture).await?
        {
            return Ok(None);
        }
        let resource = resource.map_err(|error| Fault::from(error).at(&written.place))?;
        let namespace = manifest["metadata"]["namespace"].as_str().filter(|it| !it.is_empty());
        let namespace = namespace.unwrap_or(&fixture.namespace);
        let namespace: String = form_urlencoded::byte_serialize(namespace.as_bytes()).collect();
        fixture.follow_secrets_in(Some(&namespace)).await;
        let mut target = Target::all(resource, Some(&namespace));
        // The case's own namespace is small, and another object in it may be the one that was meant.
        let is_own = target.resource.namespaced && namespace == fixture.namespace;
        target.name = manifest["metadata"]["name"].as_str().filter(|_| !is_own).map(str::to_owned);
        manifest["metadata"].as_object_mut().map(|metadata| metadata.shift_remove("namespace"));
        manifest.as_object_mut().into_iter().for_each(|fields| {
            fields.retain(|key, value| match key.as_str() {
                "kind" => false,
                // It tells the comparison that this may be a file that was applied.
                "apiVersion" => *value == target.resource.api_version.as_str(),
                "metadata" => !value.is_null(),
                _ => true,
            });
        });
        let is_asked = verb.likeness != Likeness::Letter && has_blanks(&manifest);
        let stored = if is_asked { dry_run(&manifest, &target, fixture).await } else { Json::Null };
        let may_be_applied = may_be_applied(verb, &written.place, &fixture.planned.case);
        let example = Self { fixture, verb, written, manifest, stored, may_be_applied, target };
        example.check().await.map(|()| Some(example))
    }

    pub fn place(&self) -> &Place {
        &self.written.place
    }

    fn place_of(&self, path: &Path) -> &Place {
        self.written.value.place_of(&path.0).unwrap_or(self.place())
    }

    /// Whether it needs an object that no other example takes. KUTTL asks for none, and a count says how many.
    pub fn needs_its_own(&self) -> bool {
        self.verb.count.is_none() && self.verb.likeness != Likeness::Letter
    }

    pub fn name(&self) -> Option<&str> {
        self.manifest["metadata"]["name"].as_str()
    }

    fn differences(&self, object: &Json) -> Vec<Difference> {
        differences_given(object, &self.manifest, &self.stored, self.may_be_applied, self.verb.likeness)
    }

    /// What can never be there is never a match, and no reason for `no-match` to hold.
    async fn check(&self) -> Result<(), Fault> {
        let (Fixture { runner, judge, api, namespace: own, .. }, target) = (self.fixture, &self.target);
        let shape = runner.shape(&target.resource).await.unwrap_or_default();
        if let Some((path, why)) = shape.never_like(&self.manifest) {
            let help = match why.kind {
                DoubtKind::Types => "write it as `kubectl get -o yaml` shows it",
                // The rest of that advice is about CEL.
                _ => why.help.split(" for a ").next().unwrap_or_default().trim_end_matches(';'),
            };
            return judge.doubt(self.place_of(&path).doubt(why.kind, why.message, help));
        } else if self.verb.count != Some(0) {
            return Ok(());
        }
        if let Some((path, message, help)) = impossible::value(&self.manifest, &target.resource) {
            judge.doubt(self.place_of(&path).doubt(DoubtKind::Schema, message, help))?;
        }
        if let Some(namespace) =
            target.namespace.as_ref().filter(|it| target.resource.namespaced && *it != own)
            && let Ok(None) = api.get_if_there(&format!("/api/v1/namespaces/{namespace}")).await
        {
            let message = format!("there is no namespace `{namespace}`, so nothing in it can match");
            let help = "mend its name; to claim that it is gone, write `no-match` of the Namespace";
            judge.doubt(self.place().doubt(DoubtKind::Namespace, message, help))?;
        }
        Ok(())
    }

    /// Whether it may have the example's name and labels.
    fn is_meant(&self, object: &Json) -> bool {
        ["name", "labels"].iter().all(|key| {
            let wanted = &self.manifest["metadata"][key];
            wanted.is_null()
                || differences(object, &json!({"metadata": {*key: wanted}}), Likeness::Meaning(Lists::Subset))
                    .iter()
                    .all(|it| it.doubt.is_some())
        })
    }

    fn is_stale(&self, object: &Json) -> bool {
        let status = &self.manifest["status"];
        if !self.target.resource.is_custom() && rests_on_uncounted(status, object) {
            return true;
        }
        let conditions = items(&status["conditions"]).iter().filter(|it| it["observedGeneration"].is_null());
        let is_unseen = !self.target.resource.is_custom()
            && kinds::has(&self.target.resource.kind, kinds::Trait::Observed)
            && object["status"]["observedGeneration"].is_null();
        status.as_object().is_some_and(|fields| !fields.is_empty())
            && status["observedGeneration"].is_null()
            && (is_unseen
                || conditions.map(|it| word(&it["type"])).chain([""]).any(|kind| is_stale(object, kind)))
    }

    pub fn judge<'s>(&self, state: &'s State) -> Judged<'s> {
        let meant: Vec<&Json> = state.objects().filter(|object| self.is_meant(object)).collect();
        let compared: Vec<(&Json, Vec<Difference>)> =
            meant.iter().map(|it| (*it, self.differences(it))).collect();
        let mut like: Vec<&Json> =
            compared.iter().filter(|(_, all)| all.is_empty()).map(|(it, _)| *it).collect();
        let (holds, stale) = match self.verb.count {
            Some(count) => (like.len() == count, meant.iter().find(|it| self.is_stale(it))),
            None => (!like.is_empty(), like.first().filter(|_| like.iter().all(|it| self.is_stale(it)))),
        };
        let doubt = stale.filter(|_| holds).map(|object| {
            let message = format!("the status of {} is older than its spec", self.title(object));
            let help = "if that is the point, name its `observedGeneration`";
            self.place().doubt(DoubtKind::Stale, message, help)
        });
        let unsure = || {
            compared.iter().find_map(|(object, all)| match self.verb.likeness {
                Likeness::Letter => self.unsure(object, &unlike_only_by_letter(object, &self.manifest)?),
                Likeness::Meaning(_) => self.unsure(object, undecided(all)?),
            })
        };
        let doubt = doubt.or_else(|| self.verb.count.filter(|_| holds).and_then(|_| unsure()));
        like.retain(|it| !self.is_stale(it) || !holds);
        Judged { holds: holds && doubt.is_none(), like, doubt }
    }

    fn unsure(&self, object: &Json, difference: &Difference) -> Option<Doubt> {
        let (title, line, why) = (self.title(object), self.line(difference), difference.doubt?);
        let place = self.place_of(&difference.path);
        let help =
            "write it as `kubectl get -o yaml` shows it, with `null` for an absent field; or claim it in CEL";
        Some(place.doubt(DoubtKind::Types, format!("{title} may be like this ({line}), since {why}"), help))
    }

    /// `None` if it holds. `when` ends the label.
    pub fn unmet(&self, state: &State, when: &str) -> Option<Fault> {
        let (Judged { holds, like, doubt }, kind) = (self.judge(state), &self.target.resource.kind);
        if holds {
            return None;
        } else if let Some(doubt) = doubt.clone().filter(|it| it.kind != DoubtKind::Stale) {
            return self.fixture.judge.doubt(doubt).err();
        } else if let Some(Doubt { message, help, .. }) = doubt {
            return Some(Fault::failed(message + when).at(self.place()).details([format!("help: {help}")]));
        }
        let titles = shorten::start(like.iter().map(|object| self.title(object)).join(", "), 200);
        let label = match (self.verb.count, like.len()) {
            (Some(0), 1) => format!("{titles} is like this{when}"),
            (Some(0), _) => format!("{titles} are like this{when}"),
            (_, 0) => format!("no {kind} is like this{when}"),
            (count, found) => {
                format!("the count is {found}, not {}{when}: {titles}", count.unwrap_or_default())
            }
        };
        let mut fault = Fault::failed(label);
        if self.verb.count.is_some_and(|count| count < like.len()) {
            return Some(fault.at(self.place()));
        }
        let compared = state.objects().map(|it| (it, self.differences(it)));
        let unlike = compared.filter(|(_, differences)| !differences.is_empty());
        let Some((nearest, differences)) = unlike.min_by_key(|(it, all)| (!self.is_meant(it), all.len()))
        else {
            let what =
                self.target.name.as_ref().map_or_else(|| kind.clone(), |name| format!("{kind} named {name}"));
            return Some(
                fault.at(self.place()).details(like.is_empty().then(|| format!("there is no {what}"))),
            );
        };
        let lines: Vec<String> = differences.iter().take(SHOWN).map(|it| self.line(it)).collect();
        fault.reason = format!("{}: in {}, {}", fault.reason, self.title(nearest), lines[0]);
        let more = (differences.len() > SHOWN).then(|| format!("and {} more", differences.len() - SHOWN));
        let table: String = lines.into_iter().chain(more).map(|line| format!("\n  {line}")).collect();
        let place = self.place_of(&differences[0].path);
        Some(fault.at(place).details([format!("the nearest is {}:{table}", self.title(nearest))]))
    }

    pub fn title(&self, object: &Json) -> String {
        format!("{}/{}", self.target.resource.kind.to_lowercase(), name(object))
    }

    fn line(&self, Difference { path, wanted, found, .. }: &Difference) -> String {
        let is_secret = self.target.resource.kind == "Secret"
            && path.keys().next() != Some("type")
            && !path.keys().any(|key| ["name", "labels"].contains(&key));
        let [wanted, found] = [wanted, found].map(|value| match value {
            Json::Null => "nothing".to_owned(),
            _ if is_secret => HIDDEN.to_owned(),
            _ => shorten::start(self.fixture.journal.secrets.hide(&value.to_string()), 160),
        });
        format!("{path}: wanted {wanted}, found {found}")
    }
}

/// What the server would store of a manifest. Null if it refuses, as it does a partial one.
async fn dry_run(manifest: &Json, target: &Target, fixture: &Fixture<'_>) -> Json {
    let mut body = manifest.clone();
    body["kind"] = target.resource.kind.as_str().into();
    // Its own name may be taken, by the object that is sought.
    body["metadata"]["name"] = format!("dry-run-{}", fixture.runner.id).into();
    let path = format!("{}?dryRun=All", target.resource.path(target.namespace.as_deref()));
    fixture.api.create(&path, &body).await.unwrap_or_default()
}

/// Whether `status` wants none unavailable, and the object says so only because it has yet to count its new pods.
/// A controller writes the new `observedGeneration` before that.
fn rests_on_uncounted(status: &Json, object: &Json) -> bool {
    let is_none = |count: &Json| count.is_null() || *count == 0;
    let both_say_none = |key: &&str| status.get(key).is_some_and(is_none) && is_none(&object["status"][key]);
    ["unavailableReplicas", "numberUnavailable"].iter().any(both_say_none)
        && Replicas::of(object).is_some_and(|it| it.available < it.wanted)
}

/// Whether a type that is not served belongs to an extension that the cluster lacks, and is no slip for one that it has.
async fn is_foreign(manifest: &Json, fixture: &Fixture<'_>) -> anyhow::Result<bool> {
    let (version, kind) = (word(&manifest["apiVersion"]), word(&manifest["kind"]));
    let Some((group, _)) = version.split_once('/').filter(|_| !openapi::is_built_in(version)) else {
        return Ok(false);
    };
    // It has a group whose own server is down too.
    let served = fixture.api.get("/apis").await?;
    let is_slip = |it: &Json| strsim::osa_distance(word(&it["name"]), group) <= 2;
    let elsewhere = fixture.runner.catalog.resolve(kind).await;
    Ok(!items(&served["groups"]).iter().any(is_slip) && elsewhere.is_err_and(|error| error.is::<NotServed>()))
}

/// One that is written in the step itself was not, unless a `merge` has it too, by an alias.
fn may_be_applied(verb: &Match, example: &Place, case: &Case) -> bool {
    let steps = case.all_steps();
    let is_its_step =
        |step: &&&Step| matches!(&step.action, Action::Match(it) if std::ptr::eq(&raw const **it, verb));
    let merges = steps.iter().filter(|step| matches!(step.action, Action::Merge(_)));
    !steps.iter().find(is_its_step).is_some_and(|step| step.place.shares_file_with(example))
        || merges.flat_map(|it| it.action.manifests()).any(|it| it.place.source() == example.source())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn none_is_unavailable_only_once_all_are_counted() {
        let none = json!({"unavailableReplicas": 0});
        for (wanted, replicas, status, is_early) in [
            (&none, 1, json!({}), true),
            (&none, 2, json!({"replicas": 1, "availableReplicas": 1}), true),
            (&none, 1, json!({"replicas": 1, "availableReplicas": 1}), false),
            (&none, 1, json!({"unavailableReplicas": 1}), false),
            (&none, 0, json!({}), false),
            (&json!({"readyReplicas": 0}), 1, json!({}), false),
        ] {
            let object = json!({"kind": "Deployment", "spec": {"replicas": replicas}, "status": status});
            assert_eq!(rests_on_uncounted(wanted, &object), is_early, "{wanted} of {object}");
        }
    }
}
