//! What an edit looks like in each way of writing.

use super::edited;
use crate::check::mend::text::Parsed;

/// The edit that gives `old` the value of `new` must give it that text too.
#[track_caller]
fn becomes(old: &str, new: &str) {
    let value = &Parsed::of(new).unwrap().json[0];
    assert_eq!(edited(old, value).as_deref(), Some(new));
    let windows = |text: &str| text.replace('\n', "\r\n");
    assert_eq!(edited(&windows(old), value), Some(windows(new)));
}

#[test]
fn a_value_keeps_its_quotes_its_anchor_and_its_comment() {
    becomes("a: 'x' # why\nb: \"y\"\nc: &c z\n", "a: 'it''s' # why\nb: \"v\"\nc: &c w\n");
    becomes("a: |\n  one ${A}\n  two\nb: x ${A}\n", "a: |\n  one $(A)\n  two\nb: x $(A)\n");
    becomes("a: # none\nb: ~\n", "a: 1 # none\nb: 2\n");
    becomes("m:\n  'old': 1 # why\n", "m:\n  'new': 1 # why\n");
}

#[test]
fn new_text_is_quoted_where_kubectl_would_read_something_else() {
    for text in
        ["yes", "Off", "n", "null", "~", "", "1", "0644", "1e3", "1_000", "1.30", "2024-01-01", "a: b", "*a"]
    {
        becomes("a: x\n", &format!("a: \"{text}\"\n"));
    }
    becomes("a: x\n", "a: 512Mi\n");
    becomes("a: x\n", "a: \"one\\u0085two\"\n");
}

#[test]
fn a_new_block_is_indented_like_the_others() {
    becomes(
        "a:\n    b: 1\nl:\n- 1\n",
        "a:\n    b: 1\n    c:\n        d:\n        - e: 1\n          f: 2\nl:\n- 1\n",
    );
    becomes("a: 1\nl:\n  - x\n", "a: 1\nm:\n  - z\nl:\n  - x\n");
    becomes("a: {} # why\nb: 1", "a: # why\n  c: 1\nb: 1\nd: 2");
    becomes("l:\n  - {a: 1}\n", "l:\n  - {a: 1}\n  - {b: 2}\n");
}

#[test]
fn an_item_moves_with_its_comments() {
    becomes(
        "env:\n  # first\n  - name: A # a\n\n  # second\n  - name: B\n    # below\n  # of neither\nz: 1\n",
        "env:\n  # second\n  - name: B\n    # below\n  # first\n  - name: A # a\n\n  # of neither\nz: 1\n",
    );
    becomes(
        "main:\n  - name: a\n  # proxy\n  - name: b # pinned\n    args:\n    - x\ninit:\n- name: c\n",
        "main:\n  - name: a\ninit:\n- name: c\n# proxy\n- name: b # pinned\n  always: true\n  args:\n  - x\n",
    );
    becomes("l: [\n  a, # one\n  # two\n  b # three\n  ]\n", "l: [\n  # two\n  b, # three\n  a # one\n  ]\n");
}

#[test]
fn a_removal_leaves_the_rest() {
    becomes("l:\n  - a: 1\n    b: 2\n", "l:\n  - b: 2\n");
    becomes("m: # why\n  # how\n  a: 1\nz: 1\n", "m: {} # why\n  # how\nz: 1\n");
    becomes("m: {a: 1, b: 2, c: 3}\n", "m: {b: 2}\n");
    becomes("a: 1\nb:\n  c:\n# end\n", "a: 1\n# end\n");
}

#[test]
fn json_stays_json() {
    becomes("{\"a\":[1,2],\"b\":{}}\n", "{\"a\":[2,1],\"b\":{\"c\":\"d\"},\"e\":[\"f\",\"g\"]}\n");
    becomes(
        "{\n\t\"a\": {},\n\t\"b\": 1\n}",
        "{\n\t\"a\": {\n\t\t\"c\": \"d\"\n\t},\n\t\"e\": {\n\t\t\"f\": [\n\t\t\t2\n\t\t]\n\t}\n}",
    );
}

#[test]
fn what_is_shared_is_edited_only_if_nothing_else_changes() {
    becomes("a: &x 1\nb: *x\n", "a: &x 1\nb: 2\n");
    becomes("a: &x {k: 1}\nb:\n  <<: *x\n", "a: &x {k: 1}\nb:\n  <<: *x\n  k: 2\n");
    for (old, new) in [
        ("a: &x {k: 1}\nb: *x\n", "{a: {k: 2}, b: {k: 1}}"),
        ("a: &x {k: 1}\nb: *x\n", "{a: {k: 1}, b: {k: 2}}"),
        ("a: &x {k: 1}\nb: {<<: *x, l: 1}\n", "{a: {k: 1}, b: {l: 1}}"),
        ("a: &x {k: {}}\nb:\n  <<: *x\n", "{a: {k: {}}, b: {k: {l: 1}}}"),
        ("a: 1\na: 2\nb: 1\n", "{b: 1}"),
        ("a: 1 # kubelore: ignore env-order: why\nb: 1\n", "{b: 1}"),
    ] {
        assert_eq!(edited(old, &Parsed::of(new).unwrap().json[0]), None, "{old}");
    }
}
