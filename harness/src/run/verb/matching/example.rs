//! One partial manifest: where its objects are, whether a state has them, and what it lacks.

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use serde_json::{Value as Json, json};
use tokio::time::Instant;

use crate::expr::like::{Difference, Lists, differences};
use crate::model::{Doubt, DoubtKind, HIDDEN, shorten};
use crate::object::{is_stale, items, name, word};
use crate::observe::{Resource, State, Target};
use crate::run::fixture::{Fault, Fixture};
use crate::run::verb::resource;
use crate::spec::verb::matching::Match;
use crate::spec::{Data, Located, Place};

/// Of the differences of one object.
const SHOWN: usize = 12;

pub struct Example<'a> {
    fixture: &'a Fixture<'a>,
    verb: &'a Match,
    written: &'a Located<Data>,
    /// Without what `target` says.
    manifest: Json,
    pub target: Target,
}

pub struct Judged<'a> {
    pub holds: bool,
    pub like: Vec<&'a Json>,
    /// That the answer rests on a status which is out of date.
    pub doubt: Option<Doubt>,
}

impl<'a> Example<'a> {
    pub async fn new(
        verb: &'a Match,
        written: &'a Located<Data>,
        mut manifest: Json,
        fixture: &'a Fixture<'a>,
        deadline: Instant,
    ) -> Result<Self, Fault> {
        let resource =
            resource(&manifest, fixture, if verb.count == Some(0) { Instant::now() } else { deadline }).await;
        let resource: Resource = resource.map_err(|error| Fault::from(error).at(&written.place))?;
        let namespace: &str = manifest["metadata"]["namespace"].as_str().unwrap_or(&fixture.namespace);
        let namespace: String = form_urlencoded::byte_serialize(namespace.as_bytes()).collect();
        let mut target: Target = Target::all(resource, Some(&namespace));
        // The case's own namespace is small, and another object in it may be the one that was meant.
        let is_own: bool = target.resource.namespaced && namespace == fixture.namespace;
        target.name = manifest["metadata"]["name"].as_str().filter(|_| !is_own).map(str::to_owned);
        manifest["metadata"].as_object_mut().map(|metadata| metadata.shift_remove("namespace"));
        manifest.as_object_mut().into_iter().for_each(|fields| {
            fields.retain(|key, value| {
                !(["apiVersion", "kind"].contains(&key.as_str()) || (key == "metadata" && value.is_null()))
            });
        });
        if target.resource.kind == "Secret" && !target.resource.is_custom() {
            as_stored(&mut manifest);
        }
        let example: Self = Self { fixture, verb, written, manifest, target };
        example.check().await.map(|()| example)
    }

    pub fn place(&self) -> &Place {
        &self.written.place
    }

    /// What can never be there is never a match, and no reason for `no-match` to hold: in any format.
    async fn check(&self) -> Result<(), Fault> {
        let Fixture { runner, journal, api, .. } = self.fixture;
        let shape = runner.shape(&self.target.resource).await.unwrap_or_default();
        if let Some((path, why)) = shape.never_like(&self.manifest) {
            let place: &Place = self.written.value.place_of(&path.0).unwrap_or(self.place());
            // The rest of that advice is about CEL.
            let advice: &str = why.help.split(" for a ").next().unwrap_or_default().trim_end_matches(';');
            let help: &str = if why.kind == DoubtKind::Types {
                "write it as `kubectl get -o yaml` shows it"
            } else {
                advice
            };
            let doubt: Doubt = place.doubt(why.kind, why.message, help);
            journal.doubt(&doubt);
            return Err(Fault::of_doubt(doubt));
        }
        let other = self
            .target
            .namespace
            .as_ref()
            .filter(|it| self.target.resource.namespaced && **it != self.fixture.namespace);
        if let Some(namespace) = other.filter(|_| self.verb.count == Some(0))
            && let Ok(None) = api.get_if_there(&format!("/api/v1/namespaces/{namespace}")).await
        {
            let message: String = format!("there is no namespace `{namespace}`, so nothing in it can match");
            let help = "mend its name; to claim that it is gone, write `no-match` of the Namespace";
            self.fixture.judge.doubt(self.place().doubt(DoubtKind::Namespace, message, help))?;
        }
        Ok(())
    }

    /// Whether it has the example's name and labels.
    fn is_meant(&self, object: &Json) -> bool {
        ["name", "labels"].iter().all(|key| {
            let wanted: &Json = &self.manifest["metadata"][key];
            wanted.is_null()
                || differences(object, &json!({"metadata": {*key: wanted}}), Lists::Subset).is_empty()
        })
    }

    fn is_stale(&self, object: &Json) -> bool {
        let status: &Json = &self.manifest["status"];
        let conditions = items(&status["conditions"]).iter().filter(|it| it["observedGeneration"].is_null());
        !status.is_null()
            && status["observedGeneration"].is_null()
            && conditions.map(|it| word(&it["type"])).chain([""]).any(|kind| is_stale(object, kind))
    }

    pub fn judge<'s>(&self, state: &'s State) -> Judged<'s> {
        let meant: Vec<&Json> = state.objects().filter(|object| self.is_meant(object)).collect();
        let like =
            meant.iter().copied().filter(|it| differences(it, &self.manifest, self.verb.lists).is_empty());
        let like: Vec<&Json> = like.collect();
        let (holds, stale): (bool, Option<&&Json>) = match self.verb.count {
            Some(count) => (like.len() == count, meant.iter().find(|it| self.is_stale(it))),
            None => (!like.is_empty(), like.first().filter(|_| like.iter().all(|it| self.is_stale(it)))),
        };
        let doubt: Option<Doubt> = stale.filter(|_| holds).map(|object| {
            let message: String = format!("the status of {} is older than its spec", self.title(object));
            self.place().doubt(
                DoubtKind::Stale,
                message,
                "if that is the point, name its `observedGeneration`",
            )
        });
        Judged { holds: holds && doubt.is_none(), like, doubt }
    }

    /// `None` if it holds. `when` ends the label.
    pub fn unmet(&self, state: &State, when: &str) -> Option<Fault> {
        let (Judged { holds, like, doubt }, kind) = (self.judge(state), &self.target.resource.kind);
        if holds {
            return None;
        } else if let Some(Doubt { message, help, .. }) = doubt {
            return Some(Fault::failed(message + when).at(self.place()).details([format!("help: {help}")]));
        }
        let titles: String = shorten::start(like.iter().map(|object| self.title(object)).join(", "), 200);
        let label: String = match (self.verb.count, like.len()) {
            (Some(0), 1) => format!("{titles} is like this{when}"),
            (Some(0), _) => format!("{titles} are like this{when}"),
            (_, 0) => format!("no {kind} is like this{when}"),
            (count, found) => {
                format!("the count is {found}, not {}{when}: {titles}", count.unwrap_or_default())
            }
        };
        let mut fault: Fault = Fault::failed(label);
        if self.verb.count.is_some_and(|count| count < like.len()) {
            return Some(fault.at(self.place()));
        }
        let compared = state.objects().map(|it| (it, differences(it, &self.manifest, self.verb.lists)));
        let unlike = compared.filter(|(_, differences)| !differences.is_empty());
        let Some((nearest, differences)) = unlike.min_by_key(|(it, all)| (!self.is_meant(it), all.len()))
        else {
            let what: String =
                self.target.name.as_ref().map_or_else(|| kind.clone(), |name| format!("{kind} named {name}"));
            return Some(
                fault.at(self.place()).details(like.is_empty().then(|| format!("there is no {what}"))),
            );
        };
        let lines: Vec<String> = differences.iter().take(SHOWN).map(|it| self.line(it)).collect();
        fault.reason = format!("{}: in {}, {}", fault.reason, self.title(nearest), lines[0]);
        let more = (differences.len() > SHOWN).then(|| format!("and {} more", differences.len() - SHOWN));
        let table: String = lines.into_iter().chain(more).map(|line| format!("\n  {line}")).collect();
        let place: &Place = self.written.value.place_of(&differences[0].path.0).unwrap_or(self.place());
        Some(fault.at(place).details([format!("the nearest is {}:{table}", self.title(nearest))]))
    }

    fn title(&self, object: &Json) -> String {
        format!("{}/{}", self.target.resource.kind.to_lowercase(), name(object))
    }

    fn line(&self, Difference { path, wanted, found }: &Difference) -> String {
        let is_secret: bool = self.target.resource.kind == "Secret"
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

/// The server turns a Secret's `stringData` into `data`.
fn as_stored(secret: &mut Json) {
    let is_fit: bool =
        secret["stringData"].is_object() && (secret["data"].is_object() || secret["data"].is_null());
    let written =
        secret.as_object_mut().filter(|_| is_fit).and_then(|fields| fields.shift_remove("stringData"));
    for (key, value) in written.iter().filter_map(Json::as_object).flatten() {
        secret["data"][key] =
            value.as_str().map_or_else(|| value.clone(), |text| BASE64_STANDARD.encode(text).into());
    }
}
