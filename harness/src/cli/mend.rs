//! `kubelore check --diff` and `--fix`.

use crate::check::{self, Checked, Request, mend};
use crate::host::output::print;
use crate::model::{Problem, Safety};
use crate::report::{FindingFiles, aside, count, plain};

#[derive(clap::Args, Debug)]
#[group(skip)]
#[command(group = clap::ArgGroup::new("mends").args(["diff", "fix"]))]
pub struct Mending {
    /// Print the safe edits as a patch for `git apply`, in place of the findings
    #[arg(long, help_heading = "Edits", conflicts_with = "prove")]
    pub diff: bool,
    /// Make the safe edits in the files, and report what is left
    #[arg(long, help_heading = "Edits")]
    fix: bool,
    /// With either, also the edits that are decisions or may cause another pitfall
    #[arg(long, help_heading = "Edits", requires = "mends")]
    unsafe_fixes: bool,
}

impl Mending {
    /// Refuses reports that would mix with the patch.
    pub fn allows(&self, files: &FindingFiles) -> Result<(), Problem> {
        let mut named = [&files.json, &files.sarif, &files.junit, &files.markdown].into_iter().flatten();
        match self.diff && named.any(|it| *it == *"-" || *it == *"/dev/stdout") {
            true => Err(Problem::new("--diff takes standard output: write the report to a file")),
            false => Ok(()),
        }
    }

    /// As `check::check`, with an `edit` for each finding that has one. After `--fix`, it is a fresh check.
    pub async fn check(&self, request: &Request) -> Result<Checked, Vec<Problem>> {
        let mut read = request.paths.iter().chain(&request.against).chain(&request.values.files);
        if let Some(stream) = read.find(|it| self.fix && mend::is_a_stream(it)) {
            let message = format!("--fix edits files and reads them again, and {} is none", stream.display());
            return Err(vec![Problem::new(message).help("name the files, or use --diff".to_owned())]);
        }
        let mut checked = check::check(request).await?;
        let outsiders = mend::Outsiders::default();
        if self.fix {
            let (mut findings, written, failures) = save(self.mend(&checked, request, &outsiders).await);
            if written > 0 {
                let before = mend::Reported::of(&checked);
                drop(checked);
                checked = check::check(request).await?;
                findings = findings.min(before.gone_in(&mend::Reported::of(&checked)));
            }
            aside(&format!("mended {} in {}", count(findings, "finding"), count(written, "file")));
            checked.failures.extend(failures);
        }
        let by_hand = mend::offer(&mut checked, request, &outsiders).await;
        if self.fix {
            tell(&by_hand);
        }
        if self.diff {
            let mended = self.mend(&checked, request, &outsiders).await;
            let is_unsafe =
                |it: &&check::Found| it.finding.edit.as_ref().is_some_and(|it| it.safety == Safety::Unsafe);
            let left_out = if self.unsafe_fixes { 0 } else { checked.found.iter().filter(is_unsafe).count() };
            show(&mended, &by_hand, left_out).map_err(|error| vec![Problem::of(error)])?;
            checked.failures.extend(mended.failures);
        }
        Ok(checked)
    }

    async fn mend(&self, checked: &Checked, request: &Request, outsiders: &mend::Outsiders) -> mend::Mended {
        let allowed = if self.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
        let mended = mend::mend(checked, request, outsiders, allowed).await;
        if mended.is_cut_short {
            aside(&format!("notice: the edits stop after {} rounds, and more may be left", mend::ROUNDS));
        }
        mended
    }
}

/// Returns how many findings were mended, how many files were written, and why the others were not.
fn save(mend::Mended { files, mut failures, .. }: mend::Mended) -> (usize, usize, Vec<Problem>) {
    let (mut findings, mut written) = (0, 0);
    for file in &files {
        match mend::write(file) {
            Ok(()) => (findings, written) = (findings + file.findings, written + 1),
            Err(error) => {
                failures.push(Problem::new(format!("cannot write {}: {error}", file.path.display())))
            }
        }
    }
    (findings, written, failures)
}

fn tell(by_hand: &[String]) {
    by_hand.iter().for_each(|it| aside(&format!("by hand: {}", plain(it))));
}

fn show(mended: &mend::Mended, by_hand: &[String], left_out: usize) -> anyhow::Result<()> {
    let here = std::env::current_dir()?.canonicalize()?;
    let (patch, base) = mend::patch(&mended.files, &here);
    print(&patch);
    tell(&[by_hand, &mended.by_hand].concat());
    if base != here {
        aside(&plain(&format!("notice: apply the patch in {}, which holds all its files", base.display())));
    }
    let findings = count(mended.files.iter().map(|it| it.findings).sum(), "finding");
    let more = if left_out > 0 { format!("; --unsafe-fixes adds {left_out}") } else { String::new() };
    aside(&format!("the patch mends {findings} in {}{more}", count(mended.files.len(), "file")));
    Ok(())
}
