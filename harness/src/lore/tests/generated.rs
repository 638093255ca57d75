//! What `ci/measure` keeps is up to date.

use std::path::Path;

use itertools::Itertools;
use pulldown_cmark::{Event, Options, Parser};

use crate::cluster::DEFAULT_VERSION;
use crate::lore::fingerprint::RECORDING;
use crate::lore::{Measured, Upkeep, pages};
use crate::spec::tests::assert_generated;
use crate::spec::{Scenario, find};

#[test]
fn the_pages_are_current_and_no_other_is_left() {
    let scenarios = find(&[]).unwrap();
    let all = pages(&scenarios, &Measured::of(&scenarios).unwrap());
    all.iter().for_each(|(path, text)| assert_generated(path, text));
    let committed = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/scenarios").read_dir().unwrap();
    assert_eq!(committed.count(), scenarios.len() + 1, "docs/scenarios holds a page without a scenario");
}

#[test]
fn an_authors_text_stays_text_on_every_page() {
    // Of each page: its markup, and its text.
    let read = |text: &str| {
        let mut scenarios = find(&["immutable-selector".into()]).unwrap();
        let mut measured = Measured::of(&scenarios).unwrap();
        let results = measured.0.values_mut().next().unwrap();
        results.recorded = [30, 31].map(|minor| (minor, [(text.to_owned(), minor.into())].into())).into();
        let Scenario { info, tags, symptoms, cases, .. } = &mut scenarios[0];
        // In a title, backticks do make code.
        info.title = format!("`{0}` {0}", text.replace('`', ""));
        cases[0].title = Some(info.title.clone());
        cases[0].cluster.zones = vec![text.into()];
        (*tags, *symptoms, info.sources) = (vec![text.into()], vec![text.into()], vec![text.into()]);
        let parts = |(_, page): (String, String)| {
            let (mut markup, mut shown) = (Vec::new(), String::new());
            for event in Parser::new_ext(&page, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
                match event {
                    Event::Text(text) | Event::Code(text) => shown += &text,
                    other => markup.push(format!("{other:?}")),
                }
            }
            (markup, shown)
        };
        pages(&scenarios, &measured).into_iter().map(parts).collect_vec()
    };
    let harmless = read("HARMLESS");
    for text in ["immutable when `immutable` is set", "`a|b", r"a \| b", "<b>*a*</b> [l](x) ~~s~~ &lt; _e_ #"]
    {
        for ((markup, shown), (plain_markup, plain)) in read(text).iter().zip(&harmless) {
            assert_eq!(markup, plain_markup, "{text}");
            let title = format!("{0} {0}", text.replace('`', ""));
            assert_eq!(*shown, plain.replace("HARMLESS HARMLESS", &title).replace("HARMLESS", text));
        }
    }
}

#[test]
fn each_case_is_measured_and_recorded_and_each_symptom_has_appeared() {
    let scenarios = find(&[]).unwrap();
    let is_due = |it: &&Scenario| Upkeep::of(it).unwrap().due(DEFAULT_VERSION.minor, false).next().is_some();
    let due = scenarios.iter().filter(is_due).map(|it| &it.name).join(" ");
    assert!(due.is_empty(), "run `ci/measure {due}`");

    let measured = Measured::of(&scenarios).unwrap();
    let mut unseen = Vec::new();
    for Scenario { name, symptoms, .. } in &scenarios {
        let own = measured.0.iter().filter(|(id, _)| id.starts_with(&format!("{name}::")));
        let seen = own.flat_map(|(_, results)| &results.symptoms).collect_vec();
        unseen.extend(symptoms.iter().filter(|it| !seen.contains(it)).map(|it| format!("{name}: {it}")));
    }
    assert!(unseen.is_empty(), "no run has shown these; try `ci/measure --again NAME`: {unseen:#?}");

    let sizes = scenarios.iter().filter_map(|it| it.folder().bytes(RECORDING).ok()).map(|it| it.len());
    assert!(sizes.sum::<usize>() < 3_000_000);
}
