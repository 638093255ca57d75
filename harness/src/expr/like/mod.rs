//! Whether an object is like an example, which is a partial manifest; and where it is not.

mod fields;
mod filled;
mod near;

use std::fmt;

use serde_json::{Map, Value as Json};

pub use self::fields::decoded;
use self::fields::selects_all;
pub use self::filled::has_blanks;
use crate::object::kinds::is_built_in;
use crate::object::{as_text, entries, items, word};

/// By which people tell the items of a list apart.
const IDENTITIES: [&str; 5] = ["name", "type", "key", "port", "containerPort"];

const NO_STATUS: &str = "it has no status yet";
const NO_BLOCK: &str = "nothing has written the block that the field is in";
const LEFT_OUT: &str = "the field is absent, which may or may not mean that value";
const TYPE: &str = "they differ only in their type";
const ORDER: &str = "they are all there, but in another order or form";
const FILLED_IN: &str = "that is what the cluster fills in for a blank";
const MAY_BE_FILLED_IN: &str = "the cluster may have filled that in for the blank";
const LETTER: &str = "only the form differs: KUTTL wants each list whole, and the same type and text";
const ANY_OR_NONE: &str = "`{}` may mean any entries, or none";
const WILDCARD: &str = "`*` stands for that too";
const OVERRIDDEN: &str = "a later variable of the same name overrides it";

#[derive(
    Clone, Copy, Debug, Default, PartialEq, serde::Serialize, schemars::JsonSchema, strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Lists {
    /// Each item needs an item of its own: in any order, unless the list's order has a meaning.
    #[default]
    Subset,
    /// There are as many items, in the same order.
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Likeness {
    /// By what the fields mean: a quantity has many spellings, and some fields are left out when they are zero.
    Meaning(Lists),
    /// As in KUTTL: each key is there, with the same type and text, and lists are exact.
    Letter,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Key(String),
    /// In the example's list.
    Index(usize),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path(pub Vec<Part>);

#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub path: Path,
    pub wanted: Json,
    /// Null if there is nothing.
    pub found: Json,
    /// Why the two may mean the same all the same. Then the object is not like the example, and not unlike it either.
    pub doubt: Option<&'static str>,
}

/// None if `object` is like `example`.
pub fn differences(object: &Json, example: &Json, likeness: Likeness) -> Vec<Difference> {
    differences_given(object, example, &Json::Null, true, likeness)
}

/// `stored` is what the server makes of `example`, or null if that is not known. Unless it `may_be_applied`, its blanks are claims.
pub fn differences_given(
    object: &Json,
    example: &Json,
    stored: &Json,
    may_be_applied: bool,
    likeness: Likeness,
) -> Vec<Difference> {
    let built_in = object["kind"].as_str().filter(|_| is_built_in(word(&object["apiVersion"])));
    let is_whole = object["apiVersion"].is_string();
    // The server takes almost any part of a custom resource, so that it took this one shows no whole file.
    let stored = if built_in.is_some() || object["spec"] == stored["spec"] { stored } else { &Json::Null };
    let is_its_file = may_be_applied
        && likeness != Likeness::Letter
        && filled::is_manifest(example)
        && (built_in.is_none() || filled::may_be_made_of(object, example));
    let mut comparison =
        Comparison { path: Path::default(), likeness, example, stored, built_in, is_whole, is_its_file };
    if built_in == Some("Secret") && likeness != Likeness::Letter {
        return comparison.of(object, &fields::as_stored(example.clone()), &Json::Null);
    }
    comparison.of(object, example, &Json::Null)
}

/// Where an object that KUTTL finds unlike an errors file has what that file says, in another form.
pub fn unlike_only_by_letter(object: &Json, example: &Json) -> Option<Difference> {
    let by_meaning = differences(object, example, Likeness::Meaning(Lists::Subset));
    // That a key is there, or is blank, is what an errors file can tell.
    let is_of_form = |it: &Difference| {
        it.path.is_field("creationTimestamp stringData") || !(it.found.is_null() || is_blank(&it.wanted))
    };
    let is_near = by_meaning.iter().all(|it| it.doubt.is_some() && is_of_form(it));
    let first = differences(object, example, Likeness::Letter).into_iter().find(is_of_form);
    first.filter(|_| is_near).map(|it| Difference { doubt: Some(LETTER), ..it })
}

/// The first of some differences, if none of them is sure.
pub fn undecided(differences: &[Difference]) -> Option<&Difference> {
    differences.first().filter(|_| differences.iter().all(|it| it.doubt.is_some()))
}

struct Comparison<'a> {
    path: Path,
    likeness: Likeness,
    example: &'a Json,
    stored: &'a Json,
    /// The kind, if it is a whole object of Kubernetes' own.
    built_in: Option<&'a str>,
    /// It is an object of any kind, and no part of one or other JSON, where an absent key may be a misspelt one.
    is_whole: bool,
    /// The example may be the file that the object was made of.
    is_its_file: bool,
}

impl Comparison<'_> {
    /// `block` is the map that has `found`, or null if that is absent as well.
    fn of(&mut self, found: &Json, wanted: &Json, block: &Json) -> Vec<Difference> {
        if self.likeness != Likeness::Letter && found != wanted {
            let (example, kind) = (self.example, self.built_in.unwrap_or_default());
            let is_default = self.path.was_filled_in(found, wanted, self.stored);
            let is_generated = self.path.is_status() && filled::has_generated_status(example, kind);
            if self.is_its_file && (is_default || is_generated) {
                return Vec::new();
            }
            // The rest of a custom resource is not the server's to fill in.
            let is_known = self.built_in.is_some() || !self.is_whole || self.path.has(1, "metadata");
            if is_known && self.path.is_filled_in(found, wanted, block, example, kind) {
                return Vec::from_iter((!self.is_its_file).then(|| self.unsure(found, wanted, FILLED_IN)));
            }
        }
        let is_like = match (found, wanted) {
            (Json::Array(all), Json::Array(wanted)) if self.is_exact() || wanted.is_empty() => {
                if all.len() == wanted.len() {
                    let pairs = all.iter().zip(wanted).enumerate();
                    return pairs.flat_map(|(index, (own, it))| self.item(index, own, it)).collect();
                }
                false
            }
            (Json::Object(_), Json::Object(fields)) if self.likeness == Likeness::Letter => {
                return self.fields(found, fields);
            }
            (_, Json::Null) if self.likeness == Likeness::Letter => {
                self.path.keys().next_back().is_none_or(|key| block.get(key).is_some()) && found.is_null()
            }
            (Json::Number(one), Json::Number(other)) if one.is_f64() || other.is_f64() => {
                one.as_f64() == other.as_f64()
            }
            _ if self.likeness == Likeness::Letter => found == wanted,
            (Json::Object(own), Json::Object(fields))
                if fields.is_empty()
                    && !own.is_empty()
                    && !self.is_its_file
                    && self.built_in.is_some_and(|kind| {
                        self.path.is_plain_map(kind) && !self.path.is_empty_on_purpose()
                    }) =>
            {
                return vec![self.unsure(found, wanted, ANY_OR_NONE)];
            }
            (Json::Object(_), Json::Object(fields)) if fields.is_empty() => {
                selects_all(found) || !self.path.is_empty_on_purpose()
            }
            (Json::Null, Json::Object(fields)) if fields.is_empty() => {
                self.built_in.is_some_and(|kind| self.path.is_plain_map(kind))
            }
            _ if self.path.is_empty_on_purpose() && selects_all(wanted) => selects_all(found),
            (Json::Null, Json::Object(_)) if self.path.is_status() => {
                let unsaid = self.unsure(found, wanted, NO_STATUS);
                return vec![if is_blank(wanted) { unsaid } else { self.difference(found, wanted) }];
            }
            (Json::Object(_) | Json::Null, Json::Object(fields)) => return self.fields(found, fields),
            // Generated manifests have this, and no stored object does.
            (_, Json::Null) if self.path.is_field("creationTimestamp") => true,
            (Json::Object(own), Json::Null) => own.is_empty() && self.path.is_always_there(),
            (Json::Array(_), Json::Array(wanted)) => return self.list(found, wanted),
            (Json::Null, Json::Null) => true,
            (Json::Null, _) if self.path.may_default_to(wanted) => {
                return vec![self.unsure(found, wanted, LEFT_OUT)];
            }
            (Json::Null, _) if is_zero(wanted) => return Vec::from_iter(self.absence(wanted, block)),
            _ => return Vec::from_iter(self.scalar(found, wanted)),
        };
        Vec::from_iter((!is_like).then(|| self.difference(found, wanted)))
    }

    fn is_exact(&self) -> bool {
        self.likeness != Likeness::Meaning(Lists::Subset)
    }

    fn difference(&self, found: &Json, wanted: &Json) -> Difference {
        Difference { path: self.path.clone(), wanted: wanted.clone(), found: found.clone(), doubt: None }
    }

    fn unsure(&self, found: &Json, wanted: &Json, why: &'static str) -> Difference {
        Difference { doubt: Some(why), ..self.difference(found, wanted) }
    }

    fn under(&mut self, part: Part, found: &Json, wanted: &Json, block: &Json) -> Vec<Difference> {
        self.path.0.push(part);
        let mut differences = self.of(found, wanted, block);
        if self.likeness != Likeness::Letter && self.path.may_be_filled_in(found, wanted, self.example) {
            differences.iter_mut().for_each(|it| it.doubt = it.doubt.or(Some(MAY_BE_FILLED_IN)));
        }
        self.path.0.pop();
        differences
    }

    fn item(&mut self, index: usize, found: &Json, wanted: &Json) -> Vec<Difference> {
        self.under(Part::Index(index), found, wanted, &Json::Null)
    }

    fn fields(&mut self, found: &Json, wanted: &Map<String, Json>) -> Vec<Difference> {
        // The server gives a new object a blank status, by which no controller has counted anything.
        let is_unsaid = self.likeness != Likeness::Letter && self.path.is_status() && is_blank(found);
        let block = if is_unsaid { &Json::Null } else { found };
        let mut differences: Vec<Difference> = Vec::new();
        for (key, it) in wanted {
            let own = self.under(Part::Key(key.clone()), &found[key], it, block);
            let is_pattern = self.likeness != Likeness::Letter
                && found[key].is_null()
                && entries(found).any(|(own, _)| near::fits_as_pattern(own, key));
            let doubt = is_pattern.then_some(near::PATTERN);
            differences.extend(own.into_iter().map(|it| Difference { doubt: it.doubt.or(doubt), ..it }));
        }
        differences
    }

    /// Of a field that is not there, from zero, `false`, `""` or `[]`.
    fn absence(&self, wanted: &Json, block: &Json) -> Option<Difference> {
        let is_meant = (wanted.is_array() && self.is_whole)
            || (self.built_in.is_some() && self.path.is_left_out_as(wanted, block));
        let doubt = match is_meant {
            true if block.is_object() => return None,
            true => Some(NO_BLOCK),
            false => (self.built_in.is_none() && !self.path.keeps_zero()).then_some(LEFT_OUT),
        };
        Some(Difference { doubt, ..self.difference(&Json::Null, wanted) })
    }

    fn scalar(&self, found: &Json, wanted: &Json) -> Option<Difference> {
        if found == wanted {
            return None;
        }
        let [one, other] = [found, wanted].map(as_text);
        let is_encoded = self.built_in.is_some_and(|kind| self.path.is_encoded(kind)) && found.is_string();
        if self.path.is_same_quantity([&one, &other], self.built_in.is_some())
            || (is_encoded && decoded(&one).is_some_and(|own| Some(own) == decoded(&other)))
        {
            return None;
        }
        let doubt = if found.is_null() {
            None
        } else if found.is_string() != wanted.is_string() && one.eq_ignore_ascii_case(&other) {
            Some(TYPE)
        } else if wanted.is_null() || found.is_object() || found.is_array() {
            None
        } else {
            self.path.why_near(&one, &other, self.is_whole)
        };
        Some(Difference { doubt, ..self.difference(found, wanted) })
    }

    fn list(&mut self, list: &Json, wanted: &[Json]) -> Vec<Difference> {
        let (found, unordered) = (items(list), self.subset(list, wanted));
        let is_unlike = !unordered.is_empty() && undecided(&unordered).is_none();
        let doubt = if self.path.is_words() {
            // A word that is skipped may be the value of the flag before it.
            if found.windows(wanted.len()).any(|run| {
                run.iter().zip(wanted).enumerate().all(|(index, (own, it))| self.may_fit(index, own, it))
            }) {
                return unordered;
            }
            near::may_have_words(found, wanted).then_some(ORDER)
        } else if is_unlike
            && self.path.is_field("verbs resources apiGroups operations")
            && found.contains(&"*".into())
        {
            Some(WILDCARD)
        } else if !is_unlike && self.path.is_sequence() && !self.has_in_order(found, wanted) {
            Some(ORDER)
        } else if !is_unlike && self.path.is_field("env") && !self.has_in_effect(found, wanted) {
            Some(OVERRIDDEN)
        } else {
            return unordered;
        };
        vec![Difference { doubt, ..self.difference(list, &wanted.into()) }]
    }

    fn has_in_order(&mut self, found: &[Json], wanted: &[Json]) -> bool {
        let mut rest = found.iter();
        wanted.iter().enumerate().all(|(index, it)| rest.any(|own| self.may_fit(index, own, it)))
    }

    fn has_in_effect(&mut self, found: &[Json], wanted: &[Json]) -> bool {
        in_effect(wanted).all(|(index, it)| in_effect(found).any(|(_, own)| self.may_fit(index, own, it)))
    }

    fn may_fit(&mut self, index: usize, found: &Json, wanted: &Json) -> bool {
        self.item(index, found, wanted).iter().all(|it| it.doubt.is_some())
    }

    /// Pairs off as many items as it can. Each one that is left is compared with the nearest that is free.
    fn subset(&mut self, list: &Json, wanted: &[Json]) -> Vec<Difference> {
        let found = items(list);
        let fits: Vec<Vec<usize>> = (wanted.iter().enumerate())
            .map(|(index, it)| {
                (0..found.len()).filter(|at| self.item(index, &found[*at], it).is_empty()).collect()
            })
            .collect();
        let owners = pair_off(&fits, found.len());
        let mut differences: Vec<Difference> = Vec::new();
        for (index, item) in wanted.iter().enumerate().filter(|(index, _)| !owners.contains(&Some(*index))) {
            let is_other = |it: &Json| {
                IDENTITIES.iter().find(|key| !item[key].is_null()).is_some_and(|key| it[key] != item[key])
            };
            let free = found.iter().zip(&owners).filter(|(_, owner)| owner.is_none());
            let compared = free.map(|(it, _)| (it, self.item(index, it, item)));
            let near = compared.filter(|(it, all)| it.is_object() || undecided(all).is_some());
            match near.min_by_key(|(it, all)| (undecided(all).is_none(), is_other(it), all.len())) {
                Some((_, nearest)) => differences.extend(nearest),
                None => return vec![self.difference(list, &wanted.into())],
            }
        }
        differences
    }
}

/// Of variables with one name, only the last.
fn in_effect(variables: &[Json]) -> impl Iterator<Item = (usize, &Json)> {
    variables.iter().enumerate().filter(|(index, it)| {
        it["name"].is_null() || variables[index + 1..].iter().all(|later| later["name"] != it["name"])
    })
}

fn is_zero(value: &Json) -> bool {
    *value == false
        || *value == ""
        || value.as_f64() == Some(0.0)
        || value.as_array().is_some_and(Vec::is_empty)
}

/// It has nothing but zeros.
fn is_blank(value: &Json) -> bool {
    value.is_null() || is_zero(value) || value.as_object().is_some_and(|fields| fields.values().all(is_blank))
}

/// Which wanted thing each of `count` things goes to, so that as many as can be have one of those that fit them.
pub fn pair_off(fits: &[Vec<usize>], count: usize) -> Vec<Option<usize>> {
    let mut owners = vec![None; count];
    for index in 0..fits.len() {
        assign(index, fits, &mut owners, &mut vec![false; count]);
    }
    owners
}

/// Gives the wanted item `index` one that fits, and moves earlier items to others if it must.
fn assign(index: usize, fits: &[Vec<usize>], owners: &mut [Option<usize>], tried: &mut [bool]) -> bool {
    let free = fits[index].iter().find(|at| owners[**at].is_none()).copied();
    let taken = free.or_else(|| {
        fits[index].iter().copied().find(|&at| {
            !std::mem::replace(&mut tried[at], true)
                && owners[at].is_some_and(|owner| assign(owner, fits, owners, tried))
        })
    });
    taken.inspect(|at| owners[*at] = Some(index)).is_some()
}

impl Path {
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().filter_map(|part| if let Part::Key(key) = part { Some(key.as_str()) } else { None })
    }
}

/// As CEL would have it: `spec.ports[0].name`, `metadata.labels['a.b/c']`.
impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, part)| match part {
            Part::Index(index) => write!(f, "[{index}]"),
            Part::Key(key) if !key.chars().all(|c| c.is_alphanumeric() || c == '_') => write!(f, "['{key}']"),
            Part::Key(key) => write!(f, "{}{key}", if position == 0 { "" } else { "." }),
        })
    }
}
