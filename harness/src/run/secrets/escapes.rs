//! Reads a text without its escapes. Programs differ too much in what they escape to foresee each spelling of a value.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::text::pattern;

/// As in JSON that is itself in the quotes of a shell line.
const LAYERS: usize = 2;

/// What an escape stands for.
type Meaning = fn(&str) -> Option<String>;

/// Each is undone by itself, since a value may have what looks like an escape of another kind.
static KINDS: LazyLock<[(Regex, Meaning); 5]> = LazyLock::new(|| {
    let backslash =
        r"(?:\\u[[:xdigit:]]{4})+|\\U[[:xdigit:]]{8}|(?:\\x[[:xdigit:]]{2})+|(?:\\[0-3][0-7]{2})+|\\.";
    let kinds: [(&str, Meaning); 5] = [
        (backslash, after_backslash),
        ("(?:%[[:xdigit:]]{2})+", |run| bytes(run, "%", 16)),
        (r"(?:%[[:xdigit:]]{2})+|\+", |run| if run == "+" { Some(" ".into()) } else { bytes(run, "%", 16) }),
        ("&#?[[:alnum:]]{2,7};", entity),
        (r#"'\\''|'"'"'|''|"""#, |quotes| Some(quotes[..1].to_owned())),
    ];
    kinds.map(|(escape, meaning)| (pattern(escape), meaning))
});

/// YAML breaks a long value at a space, and an error may show that break as `\n`.
static FOLD: LazyLock<(Regex, Meaning)> =
    LazyLock::new(|| (pattern(r"\\{0,2}(?:\r?\n|\\n) +(?:\\{1,2} )?"), |_| Some(" ".into())));

type Find<'a> = &'a dyn Fn(&str) -> Vec<Range<usize>>;

/// Where `find` finds something once escapes are undone.
pub fn find_escaped(text: &str, find: Find) -> Vec<Range<usize>> {
    let mut found = without(text, &FOLD, 1, find);
    let mut at = 0;
    for line in text.split_inclusive('\n') {
        found.extend(under(line, LAYERS, find).into_iter().map(|it| at + it.start..at + it.end));
        at += line.len();
    }
    found
}

/// What a text may stand for.
pub fn readings(text: &str) -> impl Iterator<Item = String> {
    KINDS.iter().filter_map(move |kind| Some(undo(text, kind)?.0))
}

fn under(text: &str, layers: usize, find: Find) -> Vec<Range<usize>> {
    KINDS.iter().take_while(|_| layers > 0).flat_map(|kind| without(text, kind, layers - 1, find)).collect()
}

/// With one kind undone, and then up to so many more `layers`.
fn without(text: &str, kind: &(Regex, Meaning), layers: usize, find: Find) -> Vec<Range<usize>> {
    let Some((plain, escapes)) = undo(text, kind) else { return Vec::new() };
    // The bytes of the text that a byte of `plain` comes from.
    let origin = |at: usize| match escapes[..escapes.partition_point(|(it, _)| it.start <= at)].last() {
        Some((meant, written)) if at < meant.end => written.clone(),
        Some((meant, written)) => written.end + at - meant.end..written.end + at - meant.end + 1,
        None => at..at + 1,
    };
    let places = find(&plain).into_iter().chain(under(&plain, layers, find));
    places.filter(|it| !it.is_empty()).map(|it| origin(it.start).start..origin(it.end - 1).end).collect()
}

/// Where an escape's meaning is in the plain text, and where it was written.
type Undone = (Range<usize>, Range<usize>);

fn undo(text: &str, (escape, meaning): &(Regex, Meaning)) -> Option<(String, Vec<Undone>)> {
    let (mut plain, mut escapes, mut end): (String, Vec<Undone>, usize) = Default::default();
    for found in escape.find_iter(text) {
        let Some(meant) = meaning(found.as_str()) else { continue };
        plain += &text[end..found.start()];
        escapes.push((plain.len()..plain.len() + meant.len(), found.range()));
        plain += &meant;
        end = found.end();
    }
    (!escapes.is_empty()).then(|| (plain + &text[end..], escapes))
}

fn after_backslash(run: &str) -> Option<String> {
    match &run[1..] {
        "n" => Some("\n".into()),
        "r" => Some("\r".into()),
        "t" => Some("\t".into()),
        one if one.chars().count() == 1 => Some(one.into()),
        rest if rest.starts_with('u') => {
            let units = run.split(r"\u").filter_map(|it| u16::from_str_radix(it, 16).ok());
            String::from_utf16(&units.collect::<Vec<_>>()).ok()
        }
        rest if rest.starts_with('U') => character(&rest[1..], 16),
        rest if rest.starts_with('x') => bytes(run, r"\x", 16),
        _ => bytes(run, r"\", 8),
    }
}

/// As UTF-8 or, failing that, as Latin-1.
fn bytes(run: &str, sign: &str, radix: u32) -> Option<String> {
    let bytes: Vec<u8> = run.split(sign).filter_map(|it| u8::from_str_radix(it, radix).ok()).collect();
    String::from_utf8(bytes.clone()).ok().or_else(|| Some(bytes.into_iter().map(char::from).collect()))
}

fn entity(written: &str) -> Option<String> {
    const NAMED: [(&str, &str); 5] = [("amp", "&"), ("lt", "<"), ("gt", ">"), ("quot", "\""), ("apos", "'")];
    let name = written.trim_matches(['&', ';']);
    let Some(number) = name.strip_prefix('#') else {
        return NAMED.iter().find(|(it, _)| *it == name).map(|(_, meant)| (*meant).to_owned());
    };
    number.strip_prefix(['x', 'X']).map_or_else(|| character(number, 10), |digits| character(digits, 16))
}

fn character(digits: &str, radix: u32) -> Option<String> {
    char::from_u32(u32::from_str_radix(digits, radix).ok()?).map(String::from)
}
