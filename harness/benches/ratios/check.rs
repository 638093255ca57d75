//! What `kubelore check` costs.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::bench::{Bench, Cost, percentile, print_growth};

/// Five objects that refer to each other. A tenth of the applications have a pitfall.
const APPLICATION: &str = include_str!("application.yaml");

/// All in one namespace, and with one label in common, which is the worst case for rules over pairs.
fn write(bench: &Bench, objects: usize) -> Result<String> {
    let folder = format!("objects-{objects}");
    fs::create_dir_all(bench.path(&folder))?;
    for number in 0..objects / 5 {
        let strategy = if number % 10 == 0 { "RollingUpdate" } else { "Recreate" };
        let text = APPLICATION.replace("NAME", &format!("app{number}")).replace("STRATEGY", strategy);
        fs::write(bench.path(&format!("{folder}/app{number}.yaml")), text)?;
    }
    Ok(folder)
}

/// Each application has a folder, with links to the next ten in a circle.
fn write_linked(bench: &Bench, objects: usize) -> Result<String> {
    let (top, count) = (format!("linked-{objects}"), objects / 5);
    for number in 0..count {
        let folder = bench.path(&format!("{top}/app{number}"));
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("all.yaml"), plain().replace("NAME", &format!("app{number}")))?;
        for other in (number + 1..=number + 10).map(|it| format!("app{}", it % count)) {
            std::os::unix::fs::symlink(format!("../{other}"), folder.join(other))?;
        }
    }
    Ok(top)
}

/// A name, and the objects of the application with a number. `NAME` is its name.
type Shape = (&'static str, fn(usize) -> String);

/// Each is a single file, and would take quadratic time if something were done for every pair.
const SHAPES: [Shape; 9] = [
    ("one file", |_| plain()),
    ("a namespace for each", |_| plain().replace("\n  name: NAME", "\n  name: NAME\n  namespace: NAME")),
    ("copies of one application", |_| plain().replace("NAME", "app")),
    ("Services that select all", |_| with_selector("{team: shop}")),
    ("Services that select none", |_| {
        with_selector("{team: shop, app: no-NAME}").replace(SERVICE, &format!("{SERVICE}-front"))
    }),
    ("budgets that select all but one", |_| {
        let expression = "matchExpressions: [{key: app, operator: NotIn, values: [NAME]}]";
        plain().replace(
            "1\n  selector:\n    matchLabels: {team: shop, app: NAME}",
            &format!("1\n  selector:\n    {expression}"),
        )
    }),
    ("autoscalers", |_| {
        let scaler = "apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {name: NAME-scaler}\n\
            spec: {minReplicas: 2, maxReplicas: 4, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: NAME}}";
        with_settings(scaler).replace("maxUnavailable", "minAvailable")
    }),
    ("Secrets that end in a newline", |_| {
        let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: NAME}\nstringData: {TOKEN: \"word\\n\"}";
        with_settings(secret).replace("configMapRef", "secretRef")
    }),
    ("one List, with a comment on each item", |number| {
        let item = |object: &str| {
            format!("# kubelore: ignore env-order: known\n- {}\n", object.trim_end().replace('\n', "\n  "))
        };
        let start = if number == 0 { LIST } else { "" };
        plain().split("---\n").skip(1).fold(start.to_owned(), |all, object| all + &item(object))
    }),
];
const SERVICE: &str = "kind: Service\nmetadata:\n  name: NAME";
const LIST: &str = "apiVersion: v1\nkind: List\nitems:\n";

fn plain() -> String {
    format!("---\n{}", APPLICATION.replace("STRATEGY", "Recreate"))
}

fn with_selector(selector: &str) -> String {
    plain().replace("selector: {team: shop, app: NAME}", &format!("selector: {selector}"))
}

/// With another object in place of the ConfigMap.
fn with_settings(other: &str) -> String {
    let replace =
        |object: &str| if object.contains("kind: ConfigMap") { format!("{other}\n") } else { object.into() };
    plain().split("---\n").map(replace).collect::<Vec<String>>().join("---\n")
}

fn write_shape(bench: &Bench, (name, application): Shape, objects: usize) -> Result<String> {
    let text: String =
        (0..objects / 5).map(|number| application(number).replace("NAME", &format!("app{number}"))).collect();
    ensure!(
        name == SHAPES[0].0 || application(1) != plain(),
        "the shape `{name}` no longer fits application.yaml"
    );
    fs::write(bench.path("shape.yaml"), text)?;
    Ok("shape.yaml".into())
}

fn median(bench: &Bench, folder: &str) -> Result<Cost> {
    let once = |_| bench.cost(&mut bench.kubelore(&["check", folder, "--fail-on", "error"]));
    let mut costs: Vec<Cost> = (0..5).map(once).collect::<Result<_>>()?;
    let seconds: f64 = percentile(costs.iter().map(|it| it.seconds).collect(), 50);
    Ok(Cost { seconds, ..costs.swap_remove(0) })
}

pub fn check(bench: &Bench) -> Result<()> {
    let checkov =
        which::which("checkov").context("this part needs checkov on the PATH: pip install checkov")?;
    let (thousand, more) = (write(bench, 1000)?, write(bench, 10_000)?);
    let own = median(bench, &thousand)?;
    let more = median(bench, &more)?;
    print_growth("objects to check (1,000 to 10,000)", &own, &more);
    print_growth("objects to check (10,000 to 100,000)", &more, &median(bench, &write(bench, 100_000)?)?);
    let linked = |objects: usize| median(bench, &write_linked(bench, objects)?);
    print_growth(
        "objects to check (10,000 to 100,000), folders that link to each other",
        &linked(10_000)?,
        &linked(100_000)?,
    );
    for shape in SHAPES {
        let cost = |objects: usize| median(bench, &write_shape(bench, shape, objects)?);
        print_growth(
            &format!("objects to check (10,000 to 100,000), {}", shape.0),
            &cost(10_000)?,
            &cost(100_000)?,
        );
    }

    let mut other = Command::new(checkov);
    other.args([
        "--framework",
        "kubernetes",
        "--quiet",
        "--compact",
        "--soft-fail",
        "--skip-download",
        "--directory",
    ]);
    let other = bench.cost(other.arg(bench.path(&thousand)).env("CKV_SKIP_PACKAGE_UPDATE_CHECK", "true"))?;
    println!(
        "1,000 objects, against checkov: {:.0} times as fast ({:.2} s, {:.1} s)",
        other.seconds / own.seconds,
        own.seconds,
        other.seconds
    );
    Ok(())
}
