//! Files as people save them, and as accidents leave them.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::read;

const SAMPLE: &str = r#"format: 2
title: 端口 und Größe
about: |
  One.
  Two.
versions: 1.30
watch: {pods: pods -l app=a}
define: {none: "size(pods) == 0"}
x-step: &get
  kubectl: get 'pod/${{ ns }}'
  as: got
cases:
  - name: größe
    steps:
      - <<: *get
        stdin: {a: [1, "é\n"]}
      - eventually: >-
          none &&
          got.code == 0
"#;

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    for text in [
        SAMPLE.to_owned(),
        SAMPLE.replace('\n', "\r\n"),
        SAMPLE.replace('\n', "\r"),
        format!("\u{feff}{SAMPLE}"),
        format!("# A comment\n---\n{SAMPLE}...\n"),
        format!("%YAML 1.2\n---\n{SAMPLE}---\n# nothing more\n"),
        SAMPLE.trim_end().to_owned(),
        SAMPLE.replace("as: got", "as:   got  # kept"),
        SAMPLE.replace("format: 2", "\"format\": '2'").replace("1.30", "v1.30"),
    ] {
        let scenario = super::scenario(&text);
        let case = &scenario.cases[0];
        assert_eq!([&scenario.info.title, &scenario.info.about], ["端口 und Größe", "One.\nTwo.\n"]);
        assert_eq!([&case.name, &case.versions.to_string()], ["größe", "1.30"]);
        assert_eq!(case.steps[1].text, "none && got.code == 0");
    }
}

#[test]
fn positions_count_characters_whatever_the_line_ends() {
    let text = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n").replace(r#""é\n""#, "é, '${{ nope }}'"));
    let source = read(text).unwrap_err().remove(0).source.unwrap();
    assert_eq!((source.line, source.column, source.length), (16, 32, 4));
}

#[test]
fn another_encoding_is_refused_by_name() {
    let utf16 = "format: 2".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, place) in
        [(utf16, "a.yaml:1:2:"), (b"format: 2\ntitle: Gr\xf6\xdfe".to_vec(), "a.yaml:2:10:")]
    {
        let shown = read(bytes).unwrap_err()[0].to_string();
        assert!(shown.contains("not UTF-8") && shown.starts_with(place), "{shown}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, ..ProptestConfig::default() })]

    #[test]
    fn a_mangled_file_is_read_or_refused_with_a_place(edits in prop::collection::vec((
        any::<Index>(),
        0..6usize,
        select(&["", "\n", " ", "\t", "'", "\"", "\\", ":", ": ", "- ", ",", "#", "!", "&get ", "*get", "<<: ", "[", "]",
            "{", "}", "${{", "}}", "|", ">", "? ", "---\n", "界", "\u{feff}", "\r", "\u{85}", "\\u00", "~"][..]),
    ), 1..4)) {
        let mut bytes = SAMPLE.as_bytes().to_vec();
        for (at, removed, put) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..(at + removed).min(bytes.len()), put.bytes());
        }
        if let Err(problems) = read(&bytes) {
            prop_assert!(!problems.is_empty());
            for source in problems.into_iter().map(|problem| problem.source.unwrap()) {
                prop_assert!(source.column - 1 + source.length <= source.text.chars().count(), "{:?}", source);
            }
        }
    }
}
