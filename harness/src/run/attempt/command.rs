//! The `kubectl` verb.

use std::time::Duration;

use humantime::format_duration;
use serde_json::Value as Json;
use tokio::time::{Instant, sleep, timeout_at};

use super::Setting;
use super::claims::holds_yet;
use super::fault::Fault;
use super::journal::crop;
use super::steps::{Fields, PAUSE, Player};
use crate::expr::Value;
use crate::model::{CommandReport, Input, StepReport, Verb};
use crate::run::kubectl::{Ending, OUTPUT_LIMIT, Output};
use crate::run::secrets::HIDDEN;
use crate::spec::{Arguments, Data, Kubectl, Located, Repeat, Stdin, Step};

/// The most bytes and lines of one output in a failure's details.
const SHOWN: usize = 2000;
const SHOWN_LINES: usize = 20;

/// A command with its expressions filled in.
struct Call<'a> {
    spec: &'a Kubectl,
    arguments: Arguments,
    stdin: Option<String>,
    prints_secrets: bool,
}

impl Player<'_> {
    pub async fn kubectl(&mut self, step: &Step, spec: &Kubectl, within: Duration) -> Result<Fields, Fault> {
        let call = self.announce(step, spec)?;
        let started = Instant::now();
        let mut output = self.run(&call, within).await?;
        // When the last run began. One that only ended after `for` may have looked long before.
        let mut began = Duration::ZERO;
        loop {
            self.check(&call, &output, within)?;
            let Some(repeat) = &spec.repeat else { return Ok(fields(&output)) };
            let (Repeat::Until(condition) | Repeat::While(condition, _)) = repeat;
            self.look([condition.value.as_ref()]).await?;
            let mut scope = self.scope.clone();
            scope.bind("result", Value::map(fields(&output)));
            let next = match (repeat, holds_yet(condition, &scope)?) {
                (Repeat::Until(_), true) => return Ok(fields(&output)),
                (Repeat::While(_, duration), true) if began >= *duration => {
                    return Ok(fields(&output));
                }
                (Repeat::While(..), true) => {
                    sleep(PAUSE).await;
                    began = started.elapsed();
                    Ok(self.run(&call, within).await?)
                }
                (Repeat::While(..), false) => Err(format!(", after {:.1}s", started.elapsed().as_secs_f64())),
                (Repeat::Until(_), false) => {
                    let again = async {
                        sleep(PAUSE).await;
                        self.run(&call, within).await
                    };
                    let ran = timeout_at(started + within, again).await.ok().transpose()?;
                    ran.ok_or_else(|| format!(", still after {}", format_duration(within)))
                }
            };
            output = next.map_err(|when| {
                Fault::of_condition(condition, &scope, &self.setting.journal.secrets, &when)
                    .details(self.transcript(&call, &output))
            })?;
        }
    }

    /// Fills the command in, and starts its report.
    fn announce<'k>(&mut self, step: &Step, spec: &'k Kubectl) -> Result<Call<'k>, Fault> {
        let Setting { journal, kubectl, .. } = self.setting;
        let words = spec.args.iter().map(|word| word.render(&self.scope)).collect::<Result<_, _>>();
        let arguments = Arguments(words.map_err(|error| Fault::of_evaluation(&error, &step.place))?);
        let stdin = spec.stdin.as_ref().map(|stdin| self.stdin(stdin)).transpose()?;
        // A folder or a URL has no text to show, and kubectl reports a missing file itself.
        let files = arguments.inputs().into_iter().filter(|path| *path != "-").filter_map(|path| {
            // `/dev/stdin` would be kubelore's own.
            let file = kubectl.folder.join(path);
            let small =
                file.metadata().is_ok_and(|about| about.is_file() && about.len() <= OUTPUT_LIMIT as u64);
            let own = path.starts_with("/dev/") || path.starts_with("/proc/");
            let text = std::fs::read_to_string((small && !own).then_some(file)?).ok()?;
            Some(Input { path: Some(path.to_owned()), stdin: false, text })
        });
        let mut inputs: Vec<Input> = files.chain(stdin.clone()).collect();
        let mut secret = false;
        for input in inputs.iter_mut().filter(|input| journal.secrets.learn_manifest(&input.text)) {
            (input.text, secret) = (format!("# {HIDDEN}: it holds a Secret\n"), true);
        }
        arguments.secrets().into_iter().for_each(|value| journal.secrets.learn(value));
        let command = Some(CommandReport { line: arguments.line(), inputs, ..CommandReport::default() });
        journal.begin_step(StepReport {
            command,
            ..self.report(Verb::Kubectl, &step.text, step.is_assertion())
        });
        Ok(Call {
            spec,
            prints_secrets: arguments.prints_secrets(secret),
            arguments,
            stdin: stdin.map(|input| input.text),
        })
    }

    fn stdin(&self, stdin: &Stdin) -> Result<Input, Fault> {
        let (path, text) = match stdin {
            Stdin::Text(text) => (None, self.render(text)?),
            Stdin::Object(data) => (None, format!("{:#}\n", self.json(data)?)),
            Stdin::File { path, replace } => {
                let name = self.render(path)?;
                let text = std::fs::read_to_string(self.setting.kubectl.folder.join(&name))
                    .map_err(|error| Fault::error(format!("cannot read {name}: {error}")).at(&path.place))?;
                // As an editor on any system may have saved it.
                let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
                let mut pairs = Vec::new();
                for (Located { value: old, place }, new) in replace {
                    if !text.contains(old) {
                        return Err(Fault::error(format!("this text is not in {name}")).at(place));
                    }
                    pairs.push((old.as_str(), self.render(new)?));
                }
                (Some(name), replace_all(&text, pairs))
            }
        };
        Ok(Input { path, stdin: true, text })
    }

    fn json(&self, data: &Data) -> Result<Json, Fault> {
        Ok(match data {
            Data::Scalar(value) => value.clone(),
            Data::Text(text) => text
                .value
                .value(&self.scope)
                .map_err(|error| Fault::of_evaluation(&error, &text.place))?
                .to_json(),
            Data::List(items) => items.iter().map(|item| self.json(item)).collect::<Result<_, _>>()?,
            Data::Map(entries) => entries
                .iter()
                .map(|(key, value)| Ok((self.render(key)?, self.json(value)?)))
                .collect::<Result<_, Fault>>()?,
        })
    }

    async fn run(&self, call: &Call<'_>, within: Duration) -> Result<Output, Fault> {
        let Setting { journal, kubectl, .. } = self.setting;
        let expected = |output: &Output| {
            call.spec.fails.as_ref().is_some_and(|fails| fails.value.is_match(&output.stderr))
        };
        let (output, runs) = kubectl.run(&call.arguments, call.stdin.as_deref(), within, expected).await?;
        journal.secrets.learn_manifest(&output.stdout);
        if call.prints_secrets {
            journal.secrets.learn_encoded(&output.stdout);
        }
        // A pod may print what a Secret gave it.
        if call.arguments.reaches_into_pods() || call.arguments.names_secrets() {
            self.setting.learn_secrets(call.arguments.namespace()).await;
        }
        output
            .stderr
            .lines()
            .filter_map(|line| line.strip_prefix("Warning: "))
            .for_each(|text| journal.warn(text));
        journal.amend_step(|step| {
            if let Some(command) = &mut step.command {
                (command.code, command.runs) = (output.code(), command.runs + runs);
                (command.stdout, command.stderr) =
                    (call.shown_stdout(&output).to_owned(), output.stderr.clone());
            }
        });
        Ok(output)
    }

    fn check(&self, call: &Call, output: &Output, within: Duration) -> Result<(), Fault> {
        let Kubectl { fails, may_fail, .. } = call.spec;
        let complaint = output.stderr.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
        let mut fault = match (output.ending, fails) {
            (Ending::TimedOut, _) => {
                Fault::failed(format!("kubectl did not end in {}", format_duration(within)))
            }
            (Ending::Signalled, _) => Fault::error("kubectl was killed by a signal"),
            (Ending::Overflowed, _) => {
                Fault::error(format!("kubectl printed more than the limit of {} MiB", OUTPUT_LIMIT >> 20))
            }
            _ if self.setting.kubectl.was_cut_off(output) => {
                Fault::error("kubectl cannot reach the API server")
            }
            (Ending::Exited(0), Some(fails)) => {
                Fault::failed("kubectl succeeded, and should have failed").at(&fails.place)
            }
            (_, Some(fails)) if !fails.value.is_match(&output.stderr) => {
                Fault::failed("kubectl failed in other words").at(&fails.place)
            }
            _ if self.setting.stage.is_existing()
                && fails.is_none()
                && !may_fail
                && output.lacked_permission() =>
            {
                Fault::error("kubectl lacks a permission")
            }
            (Ending::Exited(code), None) if code != 0 && !may_fail => {
                Fault::failed(format!("kubectl exited with {code}"))
            }
            _ => return Ok(()),
        };
        if output.failed() && !complaint.is_empty() {
            fault.reason = format!("{}: {}", fault.reason, self.shown(complaint));
        }
        Err(fault.details(self.transcript(call, output)))
    }

    fn transcript(&self, call: &Call, output: &Output) -> Vec<String> {
        let parts = [&format!("$ {}", call.arguments.line()), call.shown_stdout(output), &output.stderr];
        parts.into_iter().map(|text| self.shown(text)).filter(|text| !text.is_empty()).collect()
    }

    fn shown(&self, text: &str) -> String {
        let mut text = self.setting.journal.secrets.hide(text.trim_end());
        crop(&mut text, SHOWN);
        let mut lines: Vec<&str> = text.lines().collect();
        if lines.len() > SHOWN_LINES {
            lines.splice(SHOWN_LINES / 2..lines.len() - SHOWN_LINES / 2, ["..."]);
        }
        lines.join("\n")
    }
}

impl Call<'_> {
    fn shown_stdout<'o>(&self, output: &'o Output) -> &'o str {
        if self.prints_secrets && !output.stdout.is_empty() { HIDDEN } else { &output.stdout }
    }
}

fn fields(output: &Output) -> Fields {
    let code = i64::from(output.code().unwrap_or(-1));
    vec![
        ("code", code.into()),
        ("stdout", output.stdout.as_str().into()),
        ("stderr", output.stderr.as_str().into()),
    ]
}

/// In one pass, so that a replacement is never searched. Of two texts that start together, the longer wins.
fn replace_all(mut text: &str, pairs: Vec<(&str, String)>) -> String {
    let mut out = String::new();
    let first = |text: &str| {
        let found = pairs
            .iter()
            .filter(|(old, _)| !old.is_empty())
            .filter_map(|(old, new)| Some((text.find(old)?, *old, new)));
        found.min_by_key(|(at, old, _)| (*at, std::cmp::Reverse(old.len())))
    };
    while let Some((at, old, new)) = first(text) {
        out.extend([&text[..at], new]);
        text = &text[at + old.len()..];
    }
    out + text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replacement_is_not_searched_again() {
        let pairs = vec![("a", "b".to_owned()), ("b", "a".to_owned()), ("ab", "$0".to_owned())];
        assert_eq!(replace_all("a b ab a.", pairs), "b a $0 b.");
    }
}
