//! Reads the past: the paths of `--against`, or the commit of `--since`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::target::Target;
use crate::check::environment::{Environment, Past};
use crate::check::input::{Earlier, Input, Reading, helm, real, shown};
use crate::check::project::{self, Project};
use crate::check::request::Request;
use crate::host::home::file_name;
use crate::model::{Gap, NotJudged, Problem};

pub async fn against(paths: &[PathBuf], target: &Target<'_>, now: &[Environment], input: &mut Input) -> Past {
    if paths.is_empty() {
        return Past::default();
    }
    let mut old = Input::default();
    let before = Target { paths: paths.into(), declared: None, ..target.clone() }.read(&mut old).await;
    if before.is_empty() && old.is_empty() {
        input.problems.push(Problem::new("--against: no Kubernetes object was found"));
    }
    input.problems.append(&mut old.problems);
    input.failures.append(&mut old.failures);
    take_remarks(input, old, "in --against", str::to_owned);
    // Each of those paths stands for the one of today's in its place.
    let pairs = paths.iter().map(|it| real(it)).zip(target.paths.iter().map(|it| real(it)));
    let pairs = pairs.filter(|_| paths.len() == target.paths.len()).collect_vec();
    let today = |home: &str| {
        let moved =
            pairs.iter().find_map(|(old, new)| Some(new.join(Path::new(home).strip_prefix(old).ok()?)));
        moved.map_or(home.to_owned(), |it| it.components().collect::<PathBuf>().to_string_lossy().into())
    };
    Past::new(now, before, today, &mut input.not_judged)
}

pub async fn since(
    commit: &str,
    request: &Request,
    plain: &Reading,
    now: &[Environment],
    input: &mut Input,
) -> Past {
    let targets = request.targets(plain, &request.project);
    let Ok(git) = which::which("git") else {
        input.failures.push(Problem::new("--since needs git, which is not on the PATH"));
        return Past::default();
    };
    let paths: Vec<PathBuf> = targets.iter().flat_map(|it| it.paths.clone()).collect();
    let earlier = Earlier::at(&git, commit, &paths).await;
    let refused = |error| input.problems.push(Problem::new(format!("--since: {error:#}")));
    let Some(earlier) = earlier.map_err(refused).ok().flatten() else { return Past::default() };
    input.notices.extend(earlier.notice.clone());
    for name in earlier.lacking.iter().map(|it| shown(it)) {
        let why = format!("the submodule lacks its commit of {commit}: fetch that");
        input.not_judged.push(Gap::Past.of(format!("the change of {name}"), &name, why));
    }
    let (mut old, mut before): (Input, Vec<Environment>) = Default::default();
    let file = earlier.then(&request.project.folder.join(project::NAME)).filter(|_| request.is_declared());
    let project = file.map(|it| Project::read(&it)).transpose().map_err(|it| old.problems.push(it));
    let project = project.ok().flatten().unwrap_or_default();
    let declared = request.targets(plain, &project);
    // Only if one is gone may a new one be that, under another name.
    let is_none_gone = !project.environments.is_empty()
        && project.environments.keys().all(|it| request.project.environments.contains_key(it));
    let lenders = helm::with_their_folders(input.charts.iter().chain(&input.deployed_folders).cloned());
    let as_it_was = targets.iter().filter_map(|own| {
        let namesake = declared.iter().find(|it| it.declared.map(|it| it.0) == own.declared.map(|it| it.0));
        namesake.or((!is_none_gone).then_some(own)).map(|it| it.at(&earlier, &lenders))
    });
    for target in as_it_was {
        if !target.paths.is_empty() {
            before.extend(target.read(&mut old).await);
        }
        if target.declared.is_some() {
            continue;
        }
        let is_outside = |it: &PathBuf| {
            !target.paths.iter().any(|path| it.starts_with(path)) && !target.reading.excluded.has(it)
        };
        let paths: Vec<PathBuf> = earlier.gone().into_iter().filter(is_outside).collect();
        if !paths.is_empty() {
            // Most of that has nothing to do with what is checked, so its faults are nobody's concern.
            before.extend(Target { paths, ..target }.read(&mut Input::default()).await);
        }
    }
    take_remarks(input, old, &format!("at {commit}"), |text| earlier.shown(text));
    let today = |home: &str| earlier.now(Path::new(home)).to_string_lossy().into();
    Past::new(now, before, today, &mut input.not_judged)
}

/// What cannot be read of the past is no mistake, since the change may be the one that mends it.
fn take_remarks(input: &mut Input, old: Input, when: &str, shown: impl Fn(&str) -> String) {
    // What fails today too is said once. The paths of the past start elsewhere.
    let key = |it: &NotJudged| (it.gap, file_name(Path::new(&it.file)), file_name(Path::new(&it.what)));
    let lacks_today: HashSet<_> = input.not_judged.iter().map(key).collect();
    let is_unrendered = |it: &&NotJudged| {
        [Gap::Dependencies, Gap::Unrendered].contains(&it.gap) && !lacks_today.contains(&key(it))
    };
    let unrendered = old.not_judged.iter().filter(is_unrendered);
    let is_sound_today = input.problems.is_empty() && input.failures.is_empty();
    let faults =
        old.problems.iter().chain(&old.failures).filter(|_| is_sound_today).map(|it| it.message.clone());
    let what = format!("the change from what was {when}");
    let whys = faults.chain(unrendered.map(|it| format!("{}: {}", it.what, it.why)));
    input.not_judged.extend(whys.map(|why| Gap::Past.of(&what, ".", shown(&why))).collect_vec());
    input.hidden.extend(old.hidden);
}
