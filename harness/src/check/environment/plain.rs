//! Which plain files belong together.
//!
//! From each file upwards, the parts of a folder are joined. A part that contradicts another stays an environment of
//! its own, and is joined with all those that contradict none.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::Value as Json;

use super::Environment;
use crate::check::input::Manifest;
use crate::model::{Gap, NotJudged, VersionRequest};
use crate::object::{Identity, kinds};
use crate::spec::shortened;

/// Beyond one for each object, how many more times objects may be judged for being shared.
const MOST_REPEATS: usize = 20_000;

/// An identity, and which of its forms this is, by their numbers.
type Claim = (usize, usize);

#[derive(Clone, Default)]
struct Part {
    /// Indexes of manifests.
    members: Vec<usize>,
    /// Only of identities that have several forms.
    claims: Vec<Claim>,
    /// If it has contradicted another.
    name: Option<String>,
    /// The highest folder that holds nothing else.
    whole: Option<String>,
}

struct Joining<'a> {
    manifests: &'a [Manifest],
    claims: Vec<Option<Claim>>,
    repeats_left: usize,
    not_judged: &'a mut Vec<NotJudged>,
}

pub fn environments(
    mut manifests: Vec<Manifest>,
    version: VersionRequest,
    not_judged: &mut Vec<NotJudged>,
) -> Vec<Environment> {
    manifests.sort_by(|a, b| Path::new(&*a.home).cmp(Path::new(&*b.home)));
    let (claims, repeats_left) = (claims(&manifests), MOST_REPEATS + manifests.len());
    let mut joining = Joining { manifests: &manifests, claims, repeats_left, not_judged };
    let all: Vec<usize> = (0..manifests.len()).collect();
    let parts = if all.is_empty() { Vec::new() } else { joining.within(&all, 0) };
    let names: Vec<String> = parts.iter().map(|it| joining.name(it)).collect();
    let environment = |name: &str, manifests| Environment {
        is_inferred: true,
        ..Environment::new(name, manifests, version)
    };
    if let [name] = &names[..] {
        return vec![environment(name, manifests)];
    }
    let mut taken: HashMap<&str, usize> = HashMap::new();
    let each = parts.iter().zip(&names).map(|(part, name)| {
        let number = *taken.entry(name).and_modify(|it| *it += 1).or_insert(1);
        let name = if number == 1 { name.clone() } else { format!("{name} ({number})") };
        environment(&name, part.members.iter().sorted().map(|&at| manifests[at].clone()).collect())
    });
    each.collect()
}

/// A workload's copy in another folder is another form too: what scales or protects it there may differ.
fn claims(manifests: &[Manifest]) -> Vec<Option<Claim>> {
    let named = manifests.iter().enumerate().filter(|(_, it)| it.json["metadata"]["name"].is_string());
    let by_identity: HashMap<Identity, Vec<usize>> =
        named.map(|(at, it)| (it.identity(), at)).into_group_map();
    let mut claims: Vec<Option<Claim>> = vec![None; manifests.len()];
    for (identity, copies) in by_identity.iter().filter(|(_, it)| it.len() > 1) {
        let is_workload = kinds::template_path(&identity.kind).is_some();
        let mut forms: HashMap<(&Json, Option<&Path>), usize> = HashMap::new();
        for &at in copies {
            let folder = Path::new(&*manifests[at].home).parent().filter(|_| is_workload);
            claims[at] = Some((copies[0], *forms.entry((&manifests[at].json, folder)).or_insert(at)));
        }
    }
    claims
}

impl Joining<'_> {
    /// `all` are the manifests under one path of so many parts.
    fn within(&mut self, all: &[usize], depth: usize) -> Vec<Part> {
        let manifests = self.manifests;
        let home = |at: &usize| Path::new(&*manifests[*at].home);
        if home(&all[0]) == home(&all[all.len() - 1]) {
            return self.of_file(all);
        }
        let children = all.chunk_by(|a, b| home(a).iter().nth(depth) == home(b).iter().nth(depth));
        let mut parts: Vec<Part> = Vec::new();
        for child in children {
            let mut own = self.within(child, depth + 1);
            if let [only] = &mut own[..] {
                let up = home(&child[0]).iter().count().saturating_sub(depth + 1);
                only.whole = Path::new(&manifests[child[0]].file).ancestors().nth(up).map(shortened);
            }
            parts.extend(own);
        }
        self.join(parts)
    }

    /// The second form of each object that it has in several goes with the second of the others.
    fn of_file(&mut self, all: &[usize]) -> Vec<Part> {
        let mut numbers: HashMap<Claim, usize> = HashMap::new();
        let mut counts: HashMap<usize, usize> = HashMap::new();
        for claim in all.iter().filter_map(|&at| self.claims[at]) {
            numbers
                .entry(claim)
                .or_insert_with(|| *counts.entry(claim.0).and_modify(|it| *it += 1).or_insert(1));
        }
        let mut parts: Vec<Part> = vec![Part::default(); counts.values().max().map_or(1, |it| it + 1)];
        for &at in all {
            let contested = self.claims[at].filter(|it| counts[&it.0] > 1);
            let part = &mut parts[contested.map_or(0, |it| numbers[&it])];
            part.members.push(at);
            part.claims.extend(self.claims[at]);
        }
        parts.retain(|it| !it.members.is_empty());
        self.join(parts)
    }

    fn join(&mut self, parts: Vec<Part>) -> Vec<Part> {
        if parts.len() == 1 {
            return parts;
        }
        let forms = parts.iter().flat_map(|it| &it.claims).unique().counts_by(|(identity, _)| *identity);
        let contradicts = |part: &Part| part.claims.iter().any(|(identity, _)| forms[identity] > 1);
        let (mut apart, others): (Vec<Part>, Vec<Part>) = parts.into_iter().partition(contradicts);
        let mut shared = Part::default();
        for Part { members, claims, .. } in others {
            shared.members.extend(members);
            shared.claims.extend(claims);
        }
        for part in &mut apart {
            part.name = Some(part.whole.take().unwrap_or_else(|| self.name(part)));
        }
        match self.repeats_left.checked_sub(shared.members.len() * apart.len().saturating_sub(1)) {
            Some(left) if !apart.is_empty() => self.repeats_left = left,
            left => {
                if left.is_none() {
                    let folder = self.name(&shared);
                    let why =
                        "so many objects in it contradict others that those are judged without the rest";
                    self.not_judged.push(Gap::Apart.of(&folder, &folder, why));
                }
                apart.push(shared);
                return apart;
            }
        }
        for part in &mut apart {
            part.members.extend(&shared.members);
            part.claims.extend(&shared.claims);
        }
        apart
    }

    /// The file or folder that has all of it.
    fn name(&self, part: &Part) -> String {
        part.name.clone().unwrap_or_else(|| {
            let files = part.members.iter().map(|&at| &self.manifests[at].file).dedup().map(PathBuf::from);
            let shared = |a: PathBuf, b: PathBuf| {
                a.iter().zip(&b).take_while(|(a, b)| a == b).map(|it| it.0).collect()
            };
            shortened(&files.reduce(shared).unwrap_or_default())
        })
    }
}
