//! The Kubernetes versions that kubelore can start, and where each comes from.

use std::fmt::Display;

use anyhow::{Error, Result, anyhow};
use itertools::Itertools;

use crate::model::{Version, VersionRequest};

pub const DEFAULT_VERSION: VersionRequest = VersionRequest { major: 1, minor: 34, patch: None };

/// One minor version. Each source has its own patch number.
#[derive(Debug)]
struct Release {
    minor: u32,
    /// conda-forge's `kubernetes-server`, `-node` and `-client`, where it has them.
    packages: Option<u32>,
    /// The patch, and the `N` of the kind release 0.N, with which `kindest/node` of this digest was published.
    upstream: (u32, u32, &'static str),
    /// A patch of k3s, and the `N` of its `k3sN`. Not every patch has a `k3s1`.
    k3s: (u32, u32),
}

#[rustfmt::skip]
const RELEASES: &[Release] = &[
    Release { minor: 20, packages: Some(3), k3s: (15, 1), upstream: (15, 17, "a32bf55309294120616886b5338f95dd98a2f7231519c7dedcec32ba29699394") },
    Release { minor: 21, packages: Some(2), k3s: (14, 1), upstream: (14, 20, "8a4e9bb3f415d2bb81629ce33ef9c76ba514c14d707f9797a01e3216376ba093") },
    Release { minor: 22, packages: Some(4), k3s: (17, 1), upstream: (17, 20, "f5b2e5698c6c9d6d0adc419c0deae21a425c07d81bbf3b6a6834042f25d4fba2") },
    Release { minor: 23, packages: Some(6), k3s: (17, 1), upstream: (17, 20, "59c989ff8a517a93127d4a536e7014d28e235fb3529d9fba91b3951d461edfdb") },
    Release { minor: 24, packages: Some(3), k3s: (15, 1), upstream: (15, 20, "7db4f8bea3e14b82d12e044e25e34bd53754b7f2b0e9d56df21774e6f66a70ab") },
    Release { minor: 25, packages: Some(3), k3s: (16, 4), upstream: (16, 24, "6110314339b3b44d10da7d27881849a87e092124afab5956f2e10ecdb463b025") },
    Release { minor: 26, packages: None, k3s: (15, 1), upstream: (15, 25, "c79602a44b4056d7e48dc20f7504350f1e87530fe953428b792def00bc1076dd") },
    Release { minor: 27, packages: None, k3s: (16, 1), upstream: (16, 25, "2d21a61643eafc439905e18705b8186f3296384750a835ad7a005dceb9546d20") },
    Release { minor: 28, packages: None, k3s: (15, 1), upstream: (15, 25, "a7c05c7ae043a0b8c818f5a06188bc2c4098f6cb59ca7d1856df00375d839251") },
    Release { minor: 29, packages: Some(4), k3s: (14, 1), upstream: (14, 27, "8703bd94ee24e51b778d5556ae310c6c0fa67d761fae6379c8e0bb480e6fea29") },
    Release { minor: 30, packages: Some(3), k3s: (13, 1), upstream: (13, 29, "397209b3d947d154f6641f2d0ce8d473732bd91c87d9575ade99049aa33cd648") },
    Release { minor: 31, packages: Some(4), k3s: (14, 1), upstream: (14, 31, "6f86cf509dbb42767b6e79debc3f2c32e4ee01386f0489b3b2be24b0a55aac2b") },
    Release { minor: 32, packages: Some(3), k3s: (11, 1), upstream: (11, 31, "5fc52d52a7b9574015299724bd68f183702956aa4a2116ae75a63cb574b35af8") },
    Release { minor: 33, packages: Some(4), k3s: (7, 1), upstream: (7, 31, "d26ef333bdb2cbe9862a0f7c3803ecc7b4303d8cea8e814b481b09949d353040") },
    Release { minor: 34, packages: Some(3), k3s: (3, 1), upstream: (3, 31, "08497ee19eace7b4b5348db5c6a1591d7752b164530a36f855cb0f2bdcbadd48") },
    Release { minor: 35, packages: None, k3s: (0, 1), upstream: (0, 31, "452d707d4862f52530247495d180205e029056831160e22870e37e3f6c1ac31f") },
    Release { minor: 36, packages: None, k3s: (1, 1), upstream: (1, 32, "3489c7674813ba5d8b1a9977baea8a6e553784dab7b84759d1014dbd78f7ebd5") },
    Release { minor: 37, packages: None, k3s: (0, 1), upstream: (0, 33, "a1ed56cfb0e7b93589bdf97c8cd566405a265939e3620fc4f5de89adff580ae5") },
];

/// A `kindest/node` image.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Upstream {
    pub version: Version,
    /// Its name on Docker Hub, with the digest.
    pub image: String,
    /// The kind release that it was published with. Upstream promises nothing for an older one.
    pub kind: Version,
}

pub fn packaged() -> impl Iterator<Item = Version> {
    RELEASES.iter().filter_map(|it| Some(Version { major: 1, minor: it.minor, patch: it.packages? }))
}

pub fn to_build(wanted: VersionRequest) -> Result<Version> {
    packaged().find(|&it| wanted.accepts(it)).ok_or_else(|| unavailable(wanted, "from packages", packaged()))
}

/// With the patch number of the cluster that would be started for it, if it has none.
pub fn newest_patch(wanted: VersionRequest) -> VersionRequest {
    upstream().find(|it| wanted.accepts(it.version)).map_or(wanted, |it| it.version.into())
}

pub fn upstream() -> impl Iterator<Item = Upstream> {
    RELEASES.iter().map(|&Release { minor, upstream: (patch, kind, digest), .. }| {
        let version = Version { major: 1, minor, patch };
        let image = format!("kindest/node:v{version}@sha256:{digest}");
        Upstream { version, image, kind: Version { major: 0, minor: kind, patch: 0 } }
    })
}

/// The tag of `rancher/k3s`. A patch that is not listed here is taken to have had one release.
pub fn k3s_tag(wanted: VersionRequest) -> Result<String> {
    let known = || {
        RELEASES.iter().map(|&Release { minor, k3s: (patch, n), .. }| (Version { major: 1, minor, patch }, n))
    };
    match known().find(|(version, _)| wanted.accepts(*version)) {
        Some((version, release)) => Ok(format!("v{version}-k3s{release}")),
        None if wanted.patch.is_some() => Ok(format!("v{wanted}-k3s1")),
        None => {
            Err(unavailable(wanted, "for k3s without a patch number", known().map(|(version, _)| version)))
        }
    }
}

/// Says that `wanted` cannot be had from `source`, and what can.
pub fn unavailable(wanted: VersionRequest, source: &str, those: impl Iterator<Item = impl Display>) -> Error {
    anyhow!("Kubernetes {wanted} cannot be had {source}; these can: {}", those.format(", "))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_minor_from_20_has_a_digest_of_its_own() {
        assert!(RELEASES.iter().zip(20..).all(|(release, minor)| release.minor == minor));
        let digests: HashSet<_> = RELEASES.iter().map(|release| release.upstream.2).collect();
        assert_eq!(digests.len(), RELEASES.len());
        assert!(
            digests.iter().all(|digest| digest.len() == 64 && digest.bytes().all(|b| b.is_ascii_hexdigit()))
        );
    }

    #[test]
    fn each_minor_has_a_tag_that_k3s_released() {
        let tag = |wanted: &str| k3s_tag(wanted.parse().unwrap()).unwrap_or_else(|error| error.to_string());
        assert_eq!(
            ["1.25", "1.25.16", "1.25.9", "1.34"].map(tag),
            ["v1.25.16-k3s4", "v1.25.16-k3s4", "v1.25.9-k3s1", "v1.34.3-k3s1"]
        );
        assert!(tag("1.19").contains("cannot be had for k3s"));
    }

    #[test]
    fn a_bare_minor_is_the_same_patch_on_k3s_and_on_kind() {
        for release in RELEASES {
            assert_eq!(release.k3s.0, release.upstream.0, "1.{}", release.minor);
        }
    }

    #[test]
    fn the_default_version_needs_no_registry() {
        assert!(packaged().any(|version| DEFAULT_VERSION.accepts(version)));
    }
}
