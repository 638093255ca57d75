//! This kubelore against that of an earlier commit. Each has a home of its own, and only one has a cluster at a time.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::json;

use crate::bench::{Bench, percentile};
use crate::suites::FIVE;

const COMMIT: &str = "61db92d";
/// Names the program that was built from it. Otherwise that is the one which `install` has left.
const PROGRAM: &str = "KUBELORE_BASELINE_PROGRAM";
const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Earlier,
    Now,
}

/// Where `install` puts the program of each side.
fn install_root(side: Side) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(if side == Side::Earlier { COMMIT } else { "now" })
}

fn compare(what: &str, most: f64, seconds: impl Fn(&Bench, Side) -> Result<f64>) -> Result<()> {
    let program = std::env::var_os(PROGRAM)
        .map_or_else(|| install_root(Side::Earlier).join("bin/kubelore"), PathBuf::from);
    let program = fs::canonicalize(program)
        .with_context(|| format!("set {PROGRAM} to a kubelore of {COMMIT}, or run `install` first"))?;
    let then = seconds(&Bench::of(program)?, Side::Earlier)?;
    let now = seconds(&Bench::new()?, Side::Now)?;
    print_ratio(what, now, then, most);
    Ok(())
}

fn print_ratio(what: &str, now: f64, then: f64, most: f64) {
    let figure = format!("{:.2} ({now:.1} s, {then:.1} s)", now / then);
    print_row(what, &figure, &most.to_string(), now / then <= most);
}

fn print_row(what: &str, figure: &str, most: &str, is_met: bool) {
    println!("| {what} | {figure} | {most}{} |", if is_met { "" } else { ", missed" });
}

/// The files of the earlier commit.
fn earlier_source(bench: &Bench) -> Result<PathBuf> {
    let (archive, folder) = (bench.path("earlier.tar"), bench.path("earlier"));
    bench.cost(Command::new("git").args(["-C", ROOT, "archive", COMMIT, "--output"]).arg(&archive))?;
    tar::Archive::new(fs::File::open(archive)?).unpack(&folder)?;
    Ok(folder)
}

fn source(bench: &Bench, side: Side) -> Result<PathBuf> {
    if side == Side::Earlier { earlier_source(bench) } else { Ok(ROOT.into()) }
}

pub fn five() -> Result<()> {
    compare(&format!("the five scenarios of {COMMIT}, on a warm cluster"), 0.65, |bench, _| {
        let folder = earlier_source(bench)?.join("scenarios");
        bench.kubeconfig()?;
        Ok(bench
            .cost(bench.kubelore(&["run"]).args(FIVE.map(|it| folder.join(format!("{it}.yaml")))))?
            .seconds)
    })
}

pub fn up() -> Result<()> {
    // The earlier start of 1.20 takes minutes, and one of them is enough.
    [("1.34", 0.5, 3), ("1.20", 0.4, 1)].into_iter().try_for_each(|(version, most, times)| {
        compare(&format!("`cluster up` on {version}, with the image built"), most, |bench, _| {
            bench.cost(&mut bench.kubelore(&["images", "build", "--k8s", version]))?;
            let start = |_: u8| -> Result<f64> {
                let seconds = bench.cost(&mut bench.kubelore(&["cluster", "up", "--k8s", version]))?.seconds;
                bench.cost(&mut bench.kubelore(&["cluster", "down"])).map(|_| seconds)
            };
            Ok(percentile((0..times).map(start).collect::<Result<_>>()?, 50))
        })
    })
}

/// With nothing compiled, and everything downloaded.
fn cargo(bench: &Bench, folder: &Path) -> Result<Command> {
    bench.cost(Command::new("cargo").arg("fetch").current_dir(folder))?;
    let mut cargo = Command::new("cargo");
    cargo
        .current_dir(folder)
        .env("CARGO_TARGET_DIR", bench.path("target"))
        .env("KUBELORE_HOME", bench.path(""));
    Ok(cargo)
}

pub fn install() -> Result<()> {
    let seconds = |side: Side| -> Result<f64> {
        let bench = Bench::new()?;
        let mut install = cargo(&bench, &source(&bench, side)?)?;
        install.args(["install", "--locked", "--force", "--path", ".", "--root"]).arg(install_root(side));
        Ok(bench.cost(&mut install)?.seconds)
    };
    let (then, now) = (seconds(Side::Earlier)?, seconds(Side::Now)?);
    print_ratio("`cargo install --locked`, from nothing", now, then, 0.5);
    Ok(())
}

pub fn dependent() -> Result<()> {
    compare("a dependent's first `cargo test`, with one step on a warm cluster", 0.6, |bench, side| {
        let (source, shop) = (source(bench, side)?, bench.path("shop"));
        // As the manual of each side advises.
        let manual = fs::read_to_string(source.join("docs/cargo-test.md"))?;
        let advice =
            manual.split("```").find_map(|it| it.strip_prefix("toml")).context("the manual has no TOML")?;
        let advice = advice.replace("\"../kubelore\"", &json!(source).to_string());
        let case = json!({"name": "first", "steps": [{"expect": "ns != ''"}]});
        for (path, text) in [
            ("Cargo.toml", format!("[package]\nname = 'shop'\nedition = '2024'\n{advice}")),
            ("src/lib.rs", String::new()),
            ("tests/scenarios.rs", fs::read_to_string(source.join("harness/tests/scenarios.rs"))?),
            ("scenarios/a.yaml", json!({"format": 1, "title": "A", "cases": [case]}).to_string()),
        ] {
            fs::create_dir_all(shop.join(path).with_file_name(""))?;
            fs::write(shop.join(path), text)?;
        }
        bench.kubeconfig()?;
        Ok(bench.cost(cargo(bench, &shop)?.args(["test", "--test", "scenarios"]))?.seconds)
    })
}

pub fn memory() -> Result<()> {
    let bench = Bench::new()?;
    let folder = earlier_source(&bench)?.join("scenarios");
    bench.kubeconfig()?;
    let peak = bench.cost(bench.kubelore(&["run"]).arg(folder))?.megabytes;
    print_row(
        &format!("peak memory over the twenty scenarios of {COMMIT}"),
        &format!("{peak:.0} MB"),
        "60 MB",
        peak <= 60.0,
    );
    Ok(())
}
