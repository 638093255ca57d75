//! What a command's end says: whether it is as the step claims, and whether the command got to its job.

use regex::Regex;

use super::call::{Call, asking_how};
use super::fields;
use crate::host::process::{Output, Status};
use crate::host::program::OUTPUT_LIMIT;
use crate::model::{DoubtKind, Phase};
use crate::run::fault::Fault;
use crate::run::programs::{Invocation, REMARK, usage};
use crate::run::verb::{Fields, Steps, late};
use crate::spec::{Command, Program};

impl Call<'_> {
    /// For a run that the step counts on: its result, unless it never got to its job.
    pub fn accept(&self, output: &Output, steps: &mut Steps) -> Result<Fields, Fault> {
        let (step, case) = (self.step, &self.fixture.planned.case);
        let is_void =
            self.is_void(output) && step.name.iter().all(|name| case.asking_how(&name.value).is_empty());
        let fields = Fields { is_void, ..Fields::of(fields(output)) };
        if output.code() == Some(0) {
            let is_judged = self.is_strict(steps) && !self.invocation.is_kubectl();
            if let Some(complaint) = usage::shell_complaint(&output.stderr).filter(|_| is_judged) {
                let message = format!("a shell passed over a mistake: {}", self.shown(complaint));
                self.doubt(&message, "mend it; a script for bash starts with `#!/usr/bin/env bash`")?;
            }
            let policy = &mut steps.policy;
            *policy = policy.take().or_else(|| self.makes_policy(output).then(|| step.place.clone()));
            return Ok(fields);
        }
        let texts = asking_how(step, case).flat_map(|it| {
            it.strings().map(|range| it.text()[range].trim_matches(['\'', '"']).replace("\\'", "'"))
        });
        let sought = texts.flat_map(|text| [Regex::new(&regex::escape(&text)), Regex::new(&text)]).flatten();
        let patterns: Vec<Regex> =
            self.spec.fails.iter().map(|fails| fails.value.clone()).chain(sought).collect();
        let (invocation @ Invocation { arguments, .. }, stderr) = (&self.invocation, &output.stderr);
        let complaint = usage::unnamed_complaint(arguments.verb().unwrap_or_default(), stderr, &patterns);
        let complaint = complaint.or_else(|| {
            let runs_kubectl = (invocation.is_kubectl() && !invocation.is_plugin())
                || arguments.0.iter().flat_map(|it| it.split([' ', '(', '\n'])).any(|it| it == "kubectl");
            usage::unnamed_error(arguments, stderr, &patterns).filter(|_| runs_kubectl)
        });
        if let Some(complaint) = complaint.filter(|_| self.is_strict(steps)) {
            self.doubt(
                &format!("this command never got to its job: {}", self.shown(complaint)),
                "mend it; if that error is the point, name it in `fails`, or look for its words in `stderr`",
            )?;
        }
        let is_named = patterns.iter().any(|pattern| pattern.is_match(stderr));
        if self.spec.repeat.is_some() && !is_named && usage::is_forbidden_get(&arguments.0, stderr) {
            let message = "this `get` was forbidden, which does not say that its object has gone";
            self.doubt(message, "if that is the point, look for `Forbidden` in `stderr`")?;
        }
        Ok(fields)
    }

    fn doubt(&self, message: &str, help: &str) -> Result<(), Fault> {
        self.fixture.judge.doubt(self.step.place.doubt(DoubtKind::Command, message, help))
    }

    /// Clean-up claims nothing, and often meets a type that the case has not got to install.
    fn is_strict(&self, steps: &Steps) -> bool {
        steps.phase != Phase::Cleanup && (self.invocation.is_strict || self.invocation.is_kubectl())
    }

    /// It was not expected to fail, and left no answer.
    pub fn is_void(&self, output: &Output) -> bool {
        self.spec.fails.is_none()
            && output
                .code()
                .is_none_or(|code| code != 0 && usage::gave_no_answer(&output.stdout, &output.stderr))
    }

    pub fn check(&self, output: &Output) -> Result<(), Fault> {
        let (Command { fails, may_fail, .. }, name) = (self.spec, self.invocation.name());
        let complaint = output.stderr.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
        let own_words = if complaint.starts_with(REMARK) {
            output.stderr.trim_end().trim_end_matches(complaint)
        } else {
            &output.stderr
        };
        let is_script = matches!(self.spec.program, Program::Script(_) | Program::Plain(_));
        let is_users = self.fixture.runner.cluster.is_users();
        let mut fault = match (output.status, fails) {
            (Status::TimedOut, _) if self.spec.is_kuttl && *may_fail => return Ok(()),
            (Status::TimedOut, _) => Fault::failed(format!("{name} {}", late(self.within))),
            (Status::Overflowed, _) => {
                Fault::error(format!("{name} printed more than the limit of {} MiB", OUTPUT_LIMIT >> 20))
            }
            _ if output.code().is_none() && !may_fail => {
                Fault::error(format!("{name} was killed by a signal"))
            }
            _ if self.invocation.is_kubectl() && self.fixture.programs.was_cut_off(output) => {
                Fault::error("kubectl cannot reach the API server")
            }
            (_, Some(fails)) if !output.failed() => {
                Fault::failed(format!("{name} succeeded, and should have failed")).at(&fails.place)
            }
            (_, Some(fails)) if !fails.value.is_match(&usage::untraced(own_words)) => {
                Fault::failed(format!("{name} failed in other words")).at(&fails.place)
            }
            (_, Some(fails)) if usage::is_only_in_names(&fails.value, own_words) => {
                Fault::failed(format!("{name} failed in other words, apart from a name")).at(&fails.place)
            }
            (_, Some(fails))
                if !is_script && usage::found_some(&self.invocation.arguments.0, &output.stderr) =>
            {
                Fault::failed(format!("{name} found some of its objects; ask for each in a step of its own"))
                    .at(&fails.place)
            }
            _ if fails.is_some() || *may_fail => return Ok(()),
            // In the words of RBAC.
            _ if is_users && output.failed() && output.stderr.contains("is forbidden: User ") => {
                Fault::error(format!("{name} lacks a permission"))
            }
            // The shell's own code for a program that it cannot find.
            _ if !self.invocation.is_kubectl() && output.code() == Some(127) => {
                Fault::error(format!("{name} lacks a program"))
            }
            _ if let Some(code @ 1..) = output.code() => Fault::failed(format!("{name} exited with {code}")),
            _ => return Ok(()),
        };
        if output.failed() && !complaint.is_empty() {
            fault.reason = format!("{}: {}", fault.reason, self.shown(complaint.trim_start_matches(REMARK)));
        }
        Err(fault.details(self.transcript(output)))
    }

    fn makes_policy(&self, output: &Output) -> bool {
        let arguments = &self.invocation.arguments;
        let is_dry = arguments.own().iter().any(|it| it.starts_with("--dry-run") && it != "--dry-run=none");
        let signs = ["networkpolicy.networking.k8s.io/", "kind: NetworkPolicy", r#""kind": "NetworkPolicy""#];
        self.invocation.is_kubectl()
            && matches!(arguments.verb(), Some("apply" | "create" | "replace"))
            && !is_dry
            && signs.iter().any(|sign| output.stdout.contains(sign))
    }
}
