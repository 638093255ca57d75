//! Whether an object is like an example, which is a partial manifest; and where it is not.

mod fields;

use std::fmt;

use serde_json::{Map, Value as Json};

pub use self::fields::decoded;
use super::openapi;
use crate::object::{items, word};

/// By which people tell the items of a list apart.
const IDENTITIES: [&str; 5] = ["name", "type", "key", "port", "containerPort"];

const NO_STATUS: &str = "it has no status yet";
const NO_BLOCK: &str = "nothing has written the block that the field is in";
const LEFT_OUT: &str = "the field is absent, which may or may not mean that value";
const ENCODING: &str = "one is the base64 of the other";
const TYPE: &str = "they differ only in their type";
const ORDER: &str = "the flags are all there, but not side by side in this order";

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

#[derive(Clone, Debug, PartialEq)]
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
    let built_in: Option<&str> =
        object["kind"].as_str().filter(|_| openapi::is_built_in(word(&object["apiVersion"])));
    let mut comparison =
        Comparison { path: Path::default(), likeness, built_in, is_whole: object["apiVersion"].is_string() };
    if built_in == Some("Secret") && likeness != Likeness::Letter {
        return comparison.of(object, &fields::as_stored(example.clone()), &Json::Null);
    }
    comparison.of(object, example, &Json::Null)
}

/// The first of some differences, if none of them is sure.
pub fn undecided(differences: &[Difference]) -> Option<&Difference> {
    differences.first().filter(|_| differences.iter().all(|it| it.doubt.is_some()))
}

struct Comparison<'a> {
    path: Path,
    likeness: Likeness,
    /// The kind, if it is a whole object of Kubernetes' own.
    built_in: Option<&'a str>,
    /// It is an object of any kind, and no part of one or other JSON, where an absent key may be a misspelt one.
    is_whole: bool,
}

impl Comparison<'_> {
    /// `block` is the map that has `found`, or null if that is absent as well.
    fn of(&mut self, found: &Json, wanted: &Json, block: &Json) -> Vec<Difference> {
        let is_like: bool = match (found, wanted) {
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
            (Json::Object(own), Json::Object(fields)) if fields.is_empty() => {
                own.is_empty() || !self.path.is_empty_on_purpose()
            }
            (Json::Null, Json::Object(fields)) if fields.is_empty() => {
                self.built_in.is_some_and(|kind| self.path.is_plain_map(kind))
            }
            (Json::Null, Json::Object(_)) if self.path.is_status() => {
                let unsaid = Difference { doubt: Some(NO_STATUS), ..self.difference(found, wanted) };
                return vec![if is_blank(wanted) { unsaid } else { self.difference(found, wanted) }];
            }
            (Json::Object(_) | Json::Null, Json::Object(fields)) => return self.fields(found, fields),
            // Generated manifests have this, and no stored object does.
            (_, Json::Null) if self.path.is_field("creationTimestamp") => true,
            (Json::Object(own), Json::Null) => own.is_empty() && self.path.is_always_there(),
            (Json::Array(_), Json::Array(wanted)) => return self.list(found, wanted),
            (Json::Null, Json::Null) => true,
            (Json::Null, Json::Bool(truth)) if self.path.may_default_to(*truth) => {
                return vec![Difference { doubt: Some(LEFT_OUT), ..self.difference(found, wanted) }];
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

    fn under(&mut self, part: Part, found: &Json, wanted: &Json, block: &Json) -> Vec<Difference> {
        self.path.0.push(part);
        let differences: Vec<Difference> = self.of(found, wanted, block);
        self.path.0.pop();
        differences
    }

    fn item(&mut self, index: usize, found: &Json, wanted: &Json) -> Vec<Difference> {
        self.under(Part::Index(index), found, wanted, &Json::Null)
    }

    fn fields(&mut self, found: &Json, wanted: &Map<String, Json>) -> Vec<Difference> {
        // The server gives a new object a blank status, by which no controller has counted anything.
        let is_unsaid: bool = self.likeness != Likeness::Letter && self.path.is_status() && is_blank(found);
        let block: &Json = if is_unsaid { &Json::Null } else { found };
        wanted
            .iter()
            .flat_map(|(key, it)| self.under(Part::Key(key.clone()), &found[key], it, block))
            .collect()
    }

    /// Of a field that is not there, from zero, `false`, `""` or `[]`.
    fn absence(&self, wanted: &Json, block: &Json) -> Option<Difference> {
        let is_meant: bool = (wanted.is_array() && self.is_whole)
            || (self.built_in.is_some() && self.path.is_left_out_as(wanted, block));
        let doubt: Option<&str> = match is_meant {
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
        let [one, other] =
            [found, wanted].map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned));
        let doubt: Option<&str> = if self.path.is_same_quantity([&one, &other], self.built_in.is_some()) {
            return None;
        } else if self.built_in.is_some_and(|kind| self.path.is_encoded(kind)) && found.is_string() {
            let [own, meant] = [&one, &other].map(|text| decoded(text));
            if own.is_some() && own == meant {
                return None;
            }
            let is_mixed_up: bool =
                own.as_deref() == Some(other.as_bytes()) || meant.as_deref() == Some(one.as_bytes());
            is_mixed_up.then_some(ENCODING)
        } else {
            let is_same_word: bool =
                found.is_string() != wanted.is_string() && one.eq_ignore_ascii_case(&other);
            (is_same_word && !found.is_null()).then_some(TYPE)
        };
        Some(Difference { doubt, ..self.difference(found, wanted) })
    }

    fn list(&mut self, list: &Json, wanted: &[Json]) -> Vec<Difference> {
        let (found, unordered): (&[Json], Vec<Difference>) = (items(list), self.subset(list, wanted));
        if !unordered.is_empty() && undecided(&unordered).is_none() {
            return unordered;
        }
        let is_in_order: bool = if self.path.is_words() {
            // A word that is skipped may be the value of the flag before it.
            found.windows(wanted.len()).any(|run| {
                run.iter().zip(wanted).enumerate().all(|(index, (own, it))| self.may_fit(index, own, it))
            })
        } else if self.path.is_sequence() {
            let mut rest = found.iter();
            wanted.iter().enumerate().all(|(index, it)| rest.any(|own| self.may_fit(index, own, it)))
        } else {
            true
        };
        if is_in_order {
            return unordered;
        }
        let are_flags: bool = wanted.iter().all(|it| word(it).starts_with('-'));
        vec![Difference { doubt: are_flags.then_some(ORDER), ..self.difference(list, &wanted.into()) }]
    }

    fn may_fit(&mut self, index: usize, found: &Json, wanted: &Json) -> bool {
        self.item(index, found, wanted).iter().all(|it| it.doubt.is_some())
    }

    /// Pairs off as many items as it can. Each one that is left is compared with the nearest that is free.
    fn subset(&mut self, list: &Json, wanted: &[Json]) -> Vec<Difference> {
        let found: &[Json] = items(list);
        let fits: Vec<Vec<usize>> = (wanted.iter().enumerate())
            .map(|(index, it)| {
                (0..found.len()).filter(|at| self.item(index, &found[*at], it).is_empty()).collect()
            })
            .collect();
        let owners: Vec<Option<usize>> = pair_off(&fits, found.len());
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
    let mut owners: Vec<Option<usize>> = vec![None; count];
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
