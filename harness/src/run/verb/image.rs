//! `image`.

use super::{Fields, Step, Steps, in_time};
use crate::run::fault::Fault;
use crate::run::fixture::Fixture;
use crate::spec::verb::image::Image;

pub async fn play(verb: &Image, step: &Step, steps: &mut Steps<'_>) -> Result<Fields, Fault> {
    steps.begin(step);
    let (Fixture { runner, namespace, .. }, variables) = (steps.fixture, &steps.variables);
    let registry = runner.cluster.registry.get()?;
    let in_registry = |name: &str| format!("{}/{namespace}/{name}", registry.prefix);
    let (digest, reference) = match verb {
        Image::Push { reference, files } => {
            let reference = in_registry(&variables.render(reference)?);
            let files =
                files.iter().map(|(path, text)| Ok((variables.render(path)?, variables.render(text)?)));
            let files = files.collect::<Result<_, Fault>>()?;
            (in_time(step, registry.push(&reference, &files)).await?, reference)
        }
        Image::Load(local) => {
            let local = variables.render(local)?;
            let name = local.split('@').next().and_then(|name| name.rsplit('/').next());
            let reference = in_registry(name.unwrap_or(&local));
            (in_time(step, registry.load(&local, &reference)).await?, reference)
        }
    };
    steps.tell(format!("digest: {digest}"));
    Ok(Fields::of([("digest", digest.as_str().into()), ("ref", reference.as_str().into())]))
}
