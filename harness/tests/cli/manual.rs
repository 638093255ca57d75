//! Takes the examples out of the manual, and lints those that no other test runs.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::Folder;

pub const TUTORIAL: &str = include_str!("../../../docs/tutorial.md");
pub const FORMAT: &str = include_str!("../../../docs/format.md");
pub const COOKBOOK: &str = include_str!("../../../docs/cel.md");

/// The code blocks of one language.
pub fn blocks(page: &str, language: &str) -> Vec<String> {
    let events: Vec<_> = pulldown_cmark::TextMergeStream::new(Parser::new(page)).collect();
    let block = |pair: &[Event]| match pair {
        [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(found))), Event::Text(text)]
            if **found == *language =>
        {
            Some(text.to_string())
        }
        _ => None,
    };
    events.windows(2).filter_map(block).collect()
}

/// A scenario that starts with `head` and has a case for each list of steps.
pub fn scenario(head: &str, lists: &[String]) -> String {
    let case = |(index, steps): (usize, &String)| {
        format!("- name: block-{}\n  steps:\n{}", index + 1, textwrap::indent(steps, "  "))
    };
    format!("{head}cases:\n{}", lists.iter().enumerate().map(case).collect::<String>())
}

#[test]
fn the_fragments_of_the_reference_are_valid() {
    const HEAD: &str = "format: 2\ntitle: A\nwatch: {pods: pods, web: deployment/web}\n";
    let fragments = blocks(FORMAT, "yaml").split_off(1).into_iter();
    let fragments = fragments.chain(blocks(include_str!("../../../docs/from-chainsaw-and-kuttl.md"), "yaml"));
    for fragment in fragments {
        let text = match fragment.starts_with('-') {
            true => scenario(HEAD, &[fragment + "- expect: ns != ''\n"]),
            false => format!("{HEAD}{fragment}"),
        };
        Folder::with(&[("a.yaml", &text)]).ok("lint");
    }
}

#[test]
fn the_scenario_of_the_upgrade_guide_is_valid() {
    let [scenario] = &blocks(include_str!("../../../docs/upgrade.md"), "yaml")[..] else { panic!() };
    Folder::with(&[("shop.yaml", scenario)]).ok("lint");
}

#[test]
fn the_table_of_quoting_is_true() {
    let table = FORMAT.split("| written | YAML reads | write |\n|---|---|---|\n").nth(1).unwrap();
    let lint = |cell: &str| {
        let step = cell.trim().trim_matches('`');
        let verb = if step.starts_with("say") { "  sleep: 1s\n" } else { "" };
        let head = "format: 2\ntitle: A\nvars: {web: 1, a: 1, b: 1, c: 1, names: 1, pods: 1, l: 1}\n";
        let text = scenario(head, &[format!("- {step}\n{verb}- expect: a\n")]);
        Folder::with(&[("a.yaml", &text)]).kubelore("lint")
    };
    for row in table.lines().take_while(|row| !row.is_empty()) {
        let cells: Vec<_> = row.split('|').collect();
        let (wrong, right) = (lint(cells[1]), lint(cells[3]));
        assert!(
            wrong.code == 2 && wrong.stderr.contains("quote") && right.code == 0,
            "{row}\n{wrong:?}\n{right:?}"
        );
    }
}
