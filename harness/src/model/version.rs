//! Kubernetes versions, requests for one, and ranges of them.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

/// A server's version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
    pub patch: u32,
}

impl Version {
    /// From the `gitVersion` of a server or a client, whose suffix may be anything.
    pub fn of_build(text: &str) -> Result<Self> {
        text.split(['+', '-']).next().unwrap_or(text).parse()
    }
}

impl FromStr for Version {
    type Err = anyhow::Error;

    /// Reads `1.30.2`, `v1.30.2+k3s1` or `1.30.2-gke.100`.
    fn from_str(text: &str) -> Result<Self> {
        let VersionRequest { major, minor, patch } = text.parse()?;
        let patch = patch.with_context(|| format!("`{text}` has no patch number"))?;
        Ok(Self { major, minor, patch })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}.{}.{}", self.major, self.minor, self.patch))
    }
}

/// A version as people write it: without a patch number it means any patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VersionRequest {
    pub major: u32,
    pub minor: u32,
    pub patch: Option<u32>,
}

impl VersionRequest {
    pub fn accepts(self, version: Version) -> bool {
        self.place(version).is_eq()
    }

    /// Where `version` lies from this one, at this one's precision.
    fn place(self, version: Version) -> Ordering {
        let patch = self.patch.map(|_| version.patch);
        (version.major, version.minor, patch).cmp(&(self.major, self.minor, self.patch))
    }
}

impl From<Version> for VersionRequest {
    fn from(Version { major, minor, patch }: Version) -> Self {
        Self { major, minor, patch: Some(patch) }
    }
}

impl FromStr for VersionRequest {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let bare = text.strip_prefix('v').unwrap_or(text);
        let (core, suffix) = bare.split_once(['+', '-']).unzip();
        let numbers: Option<Vec<u32>> =
            core.unwrap_or(bare).split('.').map(|part| part.parse().ok()).collect();
        // `1.24-1.29` is a range in other tools; it must not be read as 1.24 with a suffix.
        let suffix_is_word = suffix
            .is_none_or(|s| s.trim_start_matches('v').starts_with(char::is_alphabetic) && !s.contains(' '));
        match numbers.as_deref() {
            Some(&[major, minor]) if suffix.is_none() => Ok(Self { major, minor, patch: None }),
            Some(&[major, minor, patch]) if suffix_is_word => Ok(Self { major, minor, patch: Some(patch) }),
            _ => bail!("`{text}` is not a Kubernetes version such as 1.34 or 1.34.3"),
        }
    }
}

impl fmt::Display for VersionRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let patch = self.patch.map(|patch| format!(".{patch}")).unwrap_or_default();
        f.pad(&format!("{}.{}{patch}", self.major, self.minor))
    }
}

/// Comma-joined comparisons, all of which must hold: `>=1.24, <1.29`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VersionRange(Vec<(&'static str, VersionRequest)>);

/// Longer signs come first, and the empty one, which matches anything, last.
const SIGNS: [&str; 6] = [">=", "<=", ">", "<", "=", ""];

impl VersionRange {
    pub fn contains(&self, version: Version) -> bool {
        self.0.iter().all(|&(sign, bound)| match bound.place(version) {
            Ordering::Less => sign.starts_with('<'),
            Ordering::Equal => !matches!(sign, "<" | ">"),
            Ordering::Greater => sign.starts_with('>'),
        })
    }

    /// Whether any version that `request` accepts is in the range.
    pub fn may_contain(&self, request: VersionRequest) -> bool {
        let VersionRequest { major, minor, patch } = request;
        let own = Version { major, minor, patch: patch.unwrap_or(0) };
        self.corners().chain([own]).any(|version| request.accepts(version) && self.contains(version))
    }

    /// Whether no version at all is in the range.
    pub fn is_empty(&self) -> bool {
        !self.corners().any(|version| self.contains(version))
    }

    /// The versions in both ranges.
    pub fn and(&self, other: &Self) -> Self {
        Self([self.0.as_slice(), other.0.as_slice()].concat())
    }

    /// The versions at which the range could begin.
    fn corners(&self) -> impl Iterator<Item = Version> {
        let at_bounds = self.0.iter().flat_map(|&(_, VersionRequest { major, minor, patch })| {
            let patch = patch.unwrap_or(0);
            [(minor, patch), (minor, patch.saturating_add(1)), (minor.saturating_add(1), 0)]
                .map(|(minor, patch)| Version { major, minor, patch })
        });
        at_bounds.chain([Version { major: 0, minor: 0, patch: 0 }])
    }
}

impl FromStr for VersionRange {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut bounds = Vec::new();
        for part in text.split(',').map(str::trim) {
            let bound = SIGNS.iter().find_map(|&sign| Some((sign, part.strip_prefix(sign)?.parse().ok()?)));
            bounds.push(bound.with_context(|| {
                format!("`{part}` is not a comparison; write a range such as \">=1.24, <1.29\"")
            })?);
        }
        let range = Self(bounds);
        ensure!(!range.is_empty(), "no version is in `{range}`: a comma means \"and\"");
        Ok(range)
    }
}

impl fmt::Display for VersionRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.iter().map(|(sign, bound)| format!("{sign}{bound}")).join(", "))
    }
}
