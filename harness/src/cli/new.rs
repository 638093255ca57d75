//! `kubelore new`: a scenario to start from.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::model::{Problem, did_you_mean};
use crate::report::plain;
use crate::spec;

const STARTER: &str = include_str!("starter.yaml");
const SCHEMA: &str = "scenario.schema.json";

/// Write a small scenario that passes, or a copy of a built-in one
#[derive(clap::Args, Debug)]
#[command(after_help = "\
Examples:
  kubelore new my-app
  kubelore new tests/scenarios/slow-stop --from rollout-status

No file is overwritten. The schema for editors is written beside the scenario, unless it is there.")]
pub struct Args {
    /// The scenario's name, with a folder before it if you like
    name: PathBuf,
    /// Copy this built-in scenario, with its manifests
    #[arg(long, value_name = "SCENARIO")]
    from: Option<String>,
}

pub fn run(args: &Args) -> Result<String, Problem> {
    let given = args.name.file_name().unwrap_or_default().to_string_lossy();
    let (name, extension) = match given.rsplit_once('.') {
        Some((name, extension @ ("yaml" | "yml"))) => (name, extension),
        _ => (&*given, "yaml"),
    };
    // The name goes into kubectl lines and ids as it is.
    if !name.starts_with(char::is_alphanumeric)
        || !name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
    {
        let help = "use letters, digits and `-_.`, as in `my-app`".to_owned();
        return Err(Problem::new(format!("`{}` cannot name a scenario", args.name.display())).help(help));
    }
    let folder = args.name.parent().unwrap_or(Path::new(""));
    let (text, manifests) = match &args.from {
        Some(original) => copy(original, name)?,
        None => (STARTER.to_owned(), Vec::new()),
    };
    let scenario = folder.join(format!("{name}.{extension}"));
    let mut files = vec![(scenario.clone(), text)];
    files.extend(manifests.into_iter().map(|(path, text)| (folder.join(path), text)));
    if let Some((path, _)) = files.iter().find(|(path, _)| is_taken(path)) {
        let help = "choose another name".to_owned();
        return Err(Problem::new(format!("{} exists already", path.display())).help(help));
    }
    if !is_taken(&folder.join(SCHEMA)) {
        files.push((folder.join(SCHEMA), spec::schema()));
    }
    let mut out = String::new();
    for (path, text) in &files {
        create(path, text)
            .map_err(|error| Problem::new(format!("cannot write {}: {error}", path.display())))?;
        out += &format!("wrote {}\n", path.display());
    }
    out += &format!("\nRun it with: kubelore run {}\n", shell_words::quote(&scenario.to_string_lossy()));
    Ok(plain(&out).into_owned())
}

/// The scenario's text and its manifests, which move to `manifests/NAME/` beside it.
fn copy(original: &str, name: &str) -> Result<(String, Vec<(String, String)>), Problem> {
    let is_built_in = spec::built_ins().any(|name| name == original);
    let Some(Ok(found)) = is_built_in.then(|| spec::find(&[original.to_owned()])) else {
        let help = did_you_mean(original, spec::built_ins());
        let help = help.unwrap_or_else(|| "`kubelore list` names them".to_owned());
        return Err(Problem::new(format!("no built-in scenario is named `{original}`")).help(help));
    };
    let (old, new) = (format!("../../manifests/{original}"), format!("manifests/{name}"));
    let manifests =
        spec::built_in_manifests(original).into_iter().map(|(path, text)| (format!("{new}/{path}"), text));
    let text = found[0].text().replace(&old, &new).replace(&format!("../../docs/{SCHEMA}"), SCHEMA);
    Ok((text, manifests.collect()))
}

fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(text.as_bytes())
}
