use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::sample::*;
use crate::model::{ProviderName, Report, Run, Skip};
use crate::report::compare::{Grid, Group};
use crate::report::matrix::render;
use crate::report::paint::Paint;

fn shown(runs: Vec<Run>, width: usize) -> String {
    let text = render(&Report::new(runs), Paint(false), width);
    assert!(text.lines().all(|line| line.width() <= width), "wider than {width}:\n{text}");
    text
}

#[test]
fn twelve_columns_at_80() {
    insta::assert_snapshot!(shown(twelve().runs, 80));
}

#[test]
fn twelve_columns_at_110() {
    insta::assert_snapshot!(shown(twelve().runs, 110));
}

#[test]
fn providers_are_compared_at_the_same_minor() {
    let cases = |version: u8, name: &str| {
        vec![recording("a::by-version", version), recording("a::by-provider", name)]
    };
    let runs = vec![
        run(ProviderName::K3s, "1.30.2", cases(1, "k3s")),
        kind("1.30.3", cases(1, "kind")),
        kind("1.34.3", [cases(2, "kind"), vec![passed("a::new")]].concat()),
        unstarted("1.27"),
    ];
    insta::assert_snapshot!(shown(runs, 100));
}

#[test]
fn timings_key_order_and_skips_are_no_change() {
    let old = vec![
        measuring("a::timed", 1, 1.0),
        recording("a::map", json!({"x": 1, "y": 2})),
        skipped("a::gated", Skip::Version),
    ];
    let new = vec![
        measuring("a::timed", 1, 99.0),
        recording("a::map", json!({"y": 2, "x": 1})),
        recording("a::gated", 1),
    ];
    let report = Report::new(vec![kind("1.9.0", old), kind("1.10.0", new)]);
    let grid = Grid::new(&report);
    assert!(grid.group(Group::Changed).is_empty());
    assert_eq!(grid.title(), "kind 1.9 and 1.10");
}

#[test]
fn a_change_is_found_across_a_skipped_version() {
    let report = Report::new(vec![
        kind("1.30.1", vec![recording("a::b", "1")]),
        kind("1.30.2", vec![skipped("a::b", Skip::Cluster)]),
        kind("1.30.3", vec![recording("a::b", 1)]),
    ]);
    let grid = Grid::new(&report);
    let [shift] = grid.rows[0].shifts.as_slice() else { panic!("expected one shift") };
    assert_eq!(grid.changes(&grid.rows[0])[0].0, "at 1.30.3");
    assert_eq!(shift.differences[0].describe(80), r#"seen: "1" → 1"#);
}

#[test]
fn a_change_is_put_down_to_the_server_or_to_kubectl() {
    let pairs = [(21, 21), (21, 22), (22, 21), (22, 22)];
    let runs = pairs.map(|(server, kubectl)| {
        let cases = vec![
            recording("a::server", server),
            recording("a::client", kubectl),
            recording("a::both", server + kubectl == 44),
        ];
        with_kubectl(kind(&format!("1.{server}.0"), cases), &format!("1.{kubectl}.0"))
    });
    let report = Report::new(runs.into());
    let grid = Grid::new(&report);
    let places = |id: &str| -> Vec<String> {
        let row = grid.rows.iter().find(|row| row.case.id == id).unwrap();
        grid.changes(row).into_iter().map(|(place, _)| place).collect()
    };
    assert_eq!(places("a::server"), ["at server 1.22"]);
    assert_eq!(places("a::client"), ["at kubectl 1.22"]);
    assert_eq!(places("a::both"), ["at server 1.22, with kubectl 1.22", "at kubectl 1.22, on server 1.22"]);
}
