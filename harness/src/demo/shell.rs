//! Commands in the form that a student pastes into a shell.

use regex::regex;
use unicode_width::UnicodeWidthStr;

use crate::model::{CommandReport, Input, shell};
use crate::report::plain;

/// The command with its standard input, if it has any, as a here-document.
pub(super) fn whole(command: &CommandReport) -> String {
    let input = command.inputs.iter().find(|input| input.stdin);
    input.map_or_else(|| command.line.clone(), |input| fed(&command.line, input))
}

fn fed(line: &str, input: &Input) -> String {
    let text = input.readable();
    let mut end = "EOF".to_owned();
    while text.lines().any(|line| line == end) {
        end.push('_');
    }
    format!("{line} <<'{end}'\n{text}{end}")
}

/// As `whole`, but it needs no file: a lone manifest becomes standard input, and several follow as here-documents.
pub(super) fn pasteable(command: &CommandReport) -> String {
    let flag = |input: &Input| Some(format!(" -f {}", shell::shell_line(&[input.path.clone()?])));
    if let [input @ Input { stdin: false, .. }] = &command.inputs[..]
        && let Some(flag) = flag(input).filter(|flag| command.line.contains(flag))
    {
        return fed(&command.line.replacen(&flag, " -f -", 1), input);
    }
    // Not as comments, which an interactive zsh would run.
    let files = command.inputs.iter().filter(|input| !input.stdin).map(|input| {
        let path = shell::shell_line(&[input.path.clone().unwrap_or_default()]);
        fed(&format!("\n: {path}"), input)
    });
    whole(command) + &files.collect::<String>()
}

/// `pasteable`, unless a shell would not get what had run.
pub(super) fn to_copy(command: &CommandReport) -> Result<String, &'static str> {
    let cut = regex!(r"\[[0-9]+ bytes left out\]");
    let text = pasteable(command).replace("\r\n", "\n");
    let without_tabs = text.replace('\t', " ");
    if plain(&without_tabs) != without_tabs {
        return Err("it has control characters");
    }
    if cut.is_match(&text) { Err("the report has only a part of it") } else { Ok(text) }
}

/// Breaks a shell line into lines of at most `width` columns that a shell reads as the same words.
pub(super) fn fold(line: &str, width: usize) -> Vec<String> {
    // What a line may need at its end: a quote and a backslash.
    let room = width.saturating_sub(2);
    let mut lines = vec![String::new()];
    for (index, word) in shell::words(line).into_iter().enumerate() {
        let last = lines.len() - 1;
        let length: usize = word.iter().map(|(piece, _)| line[piece.clone()].width()).sum();
        let used = lines[last].width();
        if index > 0 && used + 1 + length > room && (length + 4 <= room || used + 8 > room) {
            lines[last].push_str(" \\");
            lines.push("    ".to_owned());
        } else if index > 0 {
            lines[last].push(' ');
        }
        for (piece, single_quoted) in word {
            let (piece, last) = (&line[piece], lines.len() - 1);
            if piece == "\n" {
                lines.push(String::new());
            } else if lines[last].width() + piece.width() > room {
                // Between single quotes a backslash is only a backslash.
                let quote = if single_quoted { "'" } else { "" };
                lines[last].push_str(&format!("{quote}\\"));
                lines.push(format!("{quote}{piece}"));
            } else {
                lines[last].push_str(piece);
            }
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn the_input_cannot_end_its_here_document() {
        let input = Input { path: None, stdin: true, text: "a\nEOF\nb".into() };
        let command =
            CommandReport { line: "kubectl apply -f -".into(), inputs: vec![input], ..Default::default() };
        assert_eq!(whole(&command), "kubectl apply -f - <<'EOF_'\na\nEOF\nb\nEOF_");
    }

    #[test]
    fn a_copy_is_exact_or_refused() {
        let copy = |texts: &[&str]| {
            let input =
                |text: &&str| Input { path: Some("a.yaml".into()), stdin: false, text: (*text).into() };
            let inputs = texts.iter().map(input).collect();
            to_copy(&CommandReport { line: "kubectl apply -f a.yaml".into(), inputs, ..Default::default() })
        };
        assert_eq!(copy(&["a:\tb\r\nc"]).unwrap(), "kubectl apply -f - <<'EOF'\na:\tb\nc\nEOF");
        assert!(copy(&["a", "$(b)"]).unwrap().ends_with("\n: a.yaml <<'EOF'\n$(b)\nEOF"));
        let mut long = "a\n".repeat(100);
        crate::model::shorten::middle(&mut long, 80);
        assert!(copy(&["E\x1b[0mOF"]).is_err() && copy(&[&long]).is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_folded_line_fits_and_means_the_same(
            words in prop::collection::vec("[a-c界 '\"\\\\{\n]{0,60}|[a-z]{1,40}", 1..6),
            width in 18..50usize,
        ) {
            let lines = fold(&shell_words::join(&words), width);
            prop_assert!(lines.iter().all(|line| line.width() <= width), "{:#?}", lines);
            prop_assert_eq!(shell_words::split(&lines.join("\n")).unwrap(), words);
        }
    }
}
