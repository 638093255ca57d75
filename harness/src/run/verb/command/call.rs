//! One command of a step: filled in, run, and reported without its secrets.

use std::path::Path;
use std::time::Duration;

use tokio::sync::watch::Receiver;

use super::RESULT;
use crate::expr::Expression;
use crate::host::process::Output;
use crate::model::{CommandReport, HIDDEN, Input, StepReport, shorten};
use crate::run::fault::Fault;
use crate::run::fixture::{Fixture, Variables};
use crate::run::input;
use crate::run::programs::{Background, Expected, Facts, Invocation, Printed, script_line};
use crate::run::secrets::{ChartValues, Given};
use crate::run::verb::Steps;
use crate::spec::{Arguments, Case, Command, Located, Program, Stdin, Step, as_typed, replace_all};

pub struct Call<'a> {
    pub fixture: &'a Fixture<'a>,
    pub step: &'a Step,
    pub spec: &'a Command,
    pub invocation: Invocation<'a>,
    pub within: Duration,
    prints_secrets: bool,
    chart_values: Vec<ChartValues>,
}

impl<'a> Call<'a> {
    /// Fills the command in, and starts its report.
    pub fn begin<'s: 'a>(spec: &'a Command, step: &'a Step, steps: &mut Steps<'s>) -> Result<Self, Fault> {
        let (fixture @ Fixture { journal, runner, .. }, variables) = (steps.fixture, &steps.variables);
        let folder = step.place.folder().on_disk(runner.cluster.state_dir())?;
        let words: Result<_, _> =
            spec.args.iter().map(|it| it.fill(&mut |hole| variables.hole(hole))).collect();
        let arguments = spec.arguments(words.map_err(|error| Fault::of_evaluation(&error, &step.place))?);
        let env = spec.env.iter().map(|(name, value)| Ok((name.as_str(), variables.render(value)?)));
        let env: Vec<(&str, String)> = env.collect::<Result<_, Fault>>()?;
        let stdin = spec.stdin.as_ref().map(|stdin| input(stdin, variables, &folder)).transpose()?;
        let mut inputs = input::files(&arguments, &folder);
        inputs.extend(stdin.clone());
        let text = stdin.as_ref().map(|input| &*input.text);
        let Given { has_secret_input: mut secret, commands, chart_values } =
            journal.secrets.learn_given(&spec.program, &arguments, &env, text, &folder);
        let is_secret =
            |input: &Input| if input.stdin { secret } else { journal.secrets.learn_manifest(&input.text) };
        let secret_inputs: Vec<&mut Input> = inputs.iter_mut().filter(|input| is_secret(input)).collect();
        for input in secret_inputs {
            (input.text, secret) = (format!("# {HIDDEN}: it holds a Secret\n"), true);
        }
        // What `-f` means to another program is a guess, and its file may be private.
        inputs.retain(|input| input.stdin || spec.program == Program::Kubectl);
        let (prints_secrets, stdin) =
            (prints_secrets(&arguments, commands.as_deref(), secret), stdin.map(|input| input.text));
        // On an existing cluster `default` is the user's, and only a `before-all` has leave to write there.
        let is_in_default =
            spec.is_kuttl && (!runner.cluster.is_users() || fixture.planned.case.is_preparation);
        let case = &fixture.planned.case;
        let expected = match spec.fails {
            Some(_) => Expected::Failure,
            None if spec.may_fail => Expected::Any,
            None => Expected::Success,
        };
        let is_last = !case.is_preparation
            && case.steps.last().is_some_and(|last| std::ptr::eq(&raw const **last, step));
        let facts = Facts {
            expected,
            is_untraced: spec.fails.is_some()
                || asking_how(step, case).any(|it| it.text().contains("stderr")),
            is_read: step.name.is_some() || step.action.claim().is_some(),
            may_leave_jobs: !is_last && expected == Expected::Success,
        };
        let (program, place, is_strict) = (&spec.program, &step.place, !spec.is_kuttl);
        let invocation =
            Invocation { program, arguments, env, stdin, folder, is_in_default, is_strict, place, facts };
        let within = steps.within(step);
        let call = Self { fixture, step, spec, invocation, within, prints_secrets, chart_values };
        let command = Some(CommandReport { line: call.line(), inputs, ..CommandReport::default() });
        let report = steps.report(step.action.key(), &step.text, step.action.is_assertion());
        journal.begin_step(StepReport { command, ..report });
        Ok(call)
    }

    pub async fn run(&self) -> Result<Output, Fault> {
        let expected = |output: &Output| {
            self.spec.fails.as_ref().is_some_and(|fails| fails.value.is_match(&output.stderr))
        };
        self.track(async { Ok(self.fixture.programs.run(&self.invocation, self.within, expected).await?) })
            .await
    }

    pub fn start(&self) -> Result<Receiver<Printed>, Fault> {
        let Fixture { programs, journal, .. } = self.fixture;
        let background = Background {
            name: self.invocation.name().to_owned(),
            line: self.line(),
            place: self.step.place.clone(),
            step: journal.step_index(),
            may_end: self.spec.may_fail,
            is_withheld: self.withheld(),
        };
        Ok(programs.backgrounds.add(background, programs.start(&self.invocation)?))
    }

    /// Does `running`, which says how often it ran, and reports what it prints.
    pub async fn track(
        &self,
        running: impl Future<Output = Result<(Output, u32), Fault>>,
    ) -> Result<Output, Fault> {
        let (Fixture { runner, journal, programs, .. }, invocation) = (self.fixture, &self.invocation);
        // If the server cannot be asked, kubectl will say so.
        let types = runner.catalog.fingerprint().await.unwrap_or_default();
        programs.forget_old_types(&types)?;
        self.fixture.follow_secrets_of(invocation).await;
        let (output, runs) = running.await.inspect_err(|_| {
            self.chart_values.iter().for_each(|values| journal.secrets.learn_chart_outcome(values, None));
        })?;
        self.learn_from(&output).await;
        let [stdout, stderr] = self.streams(&output);
        stderr.lines().filter_map(|line| line.strip_prefix("Warning: ")).for_each(|text| journal.warn(text));
        journal.amend_step(|step| {
            if let Some(command) = &mut step.command {
                (command.code, command.runs) = (output.code(), command.runs + runs);
                (command.stdout, command.stderr) = (stdout.to_owned(), stderr.to_owned());
            }
        });
        Ok(output)
    }

    async fn learn_from(&self, output: &Output) {
        let secrets = &self.fixture.journal.secrets;
        secrets.learn_output(output);
        if self.prints_secrets {
            secrets.learn_encoded(&output.stdout);
        }
        self.fixture.learn_secrets_of(&self.invocation).await;
        self.chart_values.iter().for_each(|values| secrets.learn_chart_outcome(values, Some(output)));
    }

    /// For a shell.
    fn line(&self) -> String {
        let (secrets, Invocation { arguments, env, .. }) = (&self.fixture.journal.secrets, &self.invocation);
        let env =
            env.iter().map(|(name, value)| format!("{name}={} ", secrets.line(std::slice::from_ref(value))));
        env.collect::<String>()
            + &match &self.spec.program {
                Program::Kubectl => format!("kubectl {}", secrets.line(&arguments.0)),
                Program::Named => secrets.line(&arguments.0),
                Program::Plain(text) => format!("sh -c {}", secrets.line(&[text.trim_end().to_owned()])),
                Program::Script(text) => secrets.line(&script_line(text)),
            }
    }

    pub fn transcript(&self, output: &Output) -> Vec<String> {
        let [stdout, stderr] = self.streams(output);
        let parts = [&format!("$ {}", self.line()), stdout, stderr];
        parts.into_iter().map(|text| self.shortened(text)).filter(|text| !text.is_empty()).collect()
    }

    /// A part of what it has printed.
    pub fn shown(&self, text: &str) -> String {
        if self.spec.hides_output { HIDDEN.to_owned() } else { self.shortened(text) }
    }

    fn shortened(&self, text: &str) -> String {
        shorten::output(self.fixture.journal.secrets.hide(text.trim_end()), 10)
    }

    /// Whether its stdout, and its stderr, are hidden whole.
    fn withheld(&self) -> [bool; 2] {
        [self.prints_secrets || self.spec.hides_output, self.spec.hides_output]
    }

    /// Its stdout and its stderr, for a report.
    fn streams<'o>(&self, output: &'o Output) -> [&'o str; 2] {
        let shown =
            |text: &'o str, is_withheld: bool| if is_withheld && !text.is_empty() { HIDDEN } else { text };
        let [stdout, stderr] = self.withheld();
        [shown(&output.stdout, stdout), shown(&output.stderr, stderr)]
    }
}

/// The expressions that ask how the step's command has ended.
pub fn asking_how<'a>(step: &'a Step, case: &'a Case) -> impl Iterator<Item = &'a Expression> {
    let own =
        step.action.claim().into_iter().flat_map(|condition| case.asking_how_in(&condition.value, RESULT));
    own.chain(step.name.iter().flat_map(|name| case.asking_how(&name.value)))
}

/// The `commands` of a script are judged apart, unless one may get its words from another.
fn prints_secrets(whole: &Arguments, commands: Option<&[Arguments]>, has_secret_input: bool) -> bool {
    let Some(commands) = commands else { return whole.prints_secrets(has_secret_input) };
    let is_in_doubt = |it: &Arguments| it.is_open() && (it.names_secrets() || it.prints_secrets(true));
    let has_script = |it: &Arguments| it.script().is_some() || it.0.first().is_some_and(|it| it == "eval");
    commands.iter().any(|it| it.prints_secrets(has_secret_input))
        || (whole.prints_secrets(has_secret_input)
            && commands.iter().any(|it| is_in_doubt(it) || has_script(it)))
}

fn input(stdin: &Stdin, variables: &Variables, folder: &Path) -> Result<Input, Fault> {
    let (path, text) = match stdin {
        Stdin::Text(text) => (None, variables.render(text)?),
        Stdin::Object(data) => (None, format!("{:#}\n", variables.fill(data)?)),
        Stdin::File { path, replace } => {
            let name = variables.render(path)?;
            let text = std::fs::read_to_string(folder.join(&name))
                .map_err(|error| Fault::error(format!("cannot read {name}: {error}")).at(&path.place))?;
            let text = as_typed(&text);
            let mut pairs = Vec::new();
            for (Located { value: old, place }, new) in replace {
                if !text.contains(old) {
                    return Err(Fault::error(format!("this text is not in {name}")).at(place));
                }
                pairs.push((old.as_str(), variables.render(new)?));
            }
            (Some(name), replace_all(&text, pairs))
        }
    };
    Ok(Input { path, stdin: true, text })
}
