//! One run of kustomize, on a kustomization of our own.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::file::NAMES;
use super::given::given;
use crate::check::input::{Input, Literals, Manifest, documents};
use crate::host::process::{Exec, Output};
use crate::model::Problem;

/// `folder` is a temporary one. As for Flux, a kustomization may name files above its own.
pub async fn run(folder: &Path, kustomization: &Json, has_charts: bool) -> Result<Output> {
    let program = (which::which("kustomize").map(|it| Exec::new(it).arg("build")))
        .or_else(|_| which::which("kubectl").map(|it| Exec::new(it).arg("kustomize")))
        .ok()
        .context("it is a kustomization, and neither kustomize nor kubectl is on the PATH")?;
    std::fs::write(folder.join(NAMES[0]), kustomization.to_string())?;
    let flags =
        ["--load-restrictor=LoadRestrictionsNone"].into_iter().chain(has_charts.then_some("--enable-helm"));
    program.args(flags).arg(folder).ended().await
}

/// Applies a kustomization's `patches` and `images` to what a chart has rendered. `file` is where those are written.
pub async fn post_render(input: &mut Input, changes: &Json, file: &str) {
    const NUMBER: &str = "kubelore/number";
    let numbered =
        input.manifests.iter().enumerate().filter(|(_, it)| it.unmasked.is_none()).map(|(at, it)| {
            let mut json = Json::clone(&it.json);
            crate::check::path::set(
                &mut json,
                &crate::check::path::keys(&["metadata", "annotations", NUMBER]),
                at.to_string().into(),
            );
            json
        });
    let text = numbered.into_iter().join("\n---\n");
    let built = async {
        let folder = tempfile::tempdir()?;
        let objects = folder.path().join("objects.yaml");
        std::fs::write(&objects, format!("---\n{text}"))?;
        let mut kustomization = changes.clone();
        kustomization["resources"] = json!(["objects.yaml"]);
        let output = run(folder.path(), &kustomization, false).await?;
        let refusal = || given(&[objects], changes).clear(&output.stderr, &Literals::default());
        anyhow::Ok(if output.code() == Some(0) { Ok(output.stdout.clone()) } else { Err(refusal()) })
    };
    let rendered = std::mem::take(&mut input.manifests);
    match built.await {
        Err(error) => {
            input.failures.push(Problem::new(format!("cannot apply the patches of {file}: {error:#}")))
        }
        Ok(Err(said)) => {
            input.problems.push(Problem::new(format!("kustomize cannot apply the patches of {file}:{said}")))
        }
        Ok(Ok(printed)) => {
            for mut patched in documents(&printed, &Manifest::default(), None, &mut input.problems) {
                let annotations = Arc::make_mut(&mut patched.json).pointer_mut("/metadata/annotations");
                let number = annotations.and_then(Json::as_object_mut).and_then(|it| it.shift_remove(NUMBER));
                let own = number.and_then(|it| rendered.get(it.as_str()?.parse::<usize>().ok()?));
                // A patch may have replaced all annotations.
                let own =
                    own.or_else(|| rendered.iter().find(|it| it.identity().name == patched.identity().name));
                input
                    .manifests
                    .extend(own.or(rendered.first()).map(|it| Manifest { json: patched.json, ..it.clone() }));
            }
            input.manifests.extend(rendered.into_iter().filter(|it| it.unmasked.is_some()));
        }
    }
}
