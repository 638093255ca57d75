//! The figures of docs/speed.md: `cargo bench -- [PART]...`. Each ratio compares two things measured in this run.

mod bench;
mod changes;
mod check;
mod cold;
mod earlier;
mod suites;

use std::process::ExitCode;

use anyhow::{Result, ensure};

use self::bench::Bench;

type Part = fn(&Bench) -> Result<()>;

const PARTS: [(&str, Part); 11] = [
    ("lint", suites::lint),
    ("check", check::check),
    // These come before any part that leaves a warm cluster.
    ("five", |_| earlier::five()),
    ("up", |_| earlier::up()),
    ("cold", cold::start),
    ("one-step", suites::one_step),
    ("latency", changes::latency),
    ("brief", changes::brief_states),
    ("growth", |bench| suites::growth(bench).and_then(|()| changes::growth(bench))),
    ("jobs", suites::jobs),
    // Last, since the cluster is long busy deleting its objects.
    ("large", |bench| changes::large_object(bench).and_then(|()| changes::many_objects(bench))),
];

fn main() -> ExitCode {
    measure()
        .inspect_err(|error| eprintln!("error: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn measure() -> Result<()> {
    let (flags, wanted): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|word| word.starts_with('-'));
    // `cargo test --all-targets` runs this too, without the flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        return Ok(());
    }
    let names = PARTS.map(|(name, _)| name);
    ensure!(wanted.iter().all(|name| names.contains(&name.as_str())), "the parts are: {}", names.join(", "));
    let bench = Bench::new()?;
    let mut chosen =
        PARTS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name));
    chosen.try_for_each(|(_, part)| part(&bench))
}
