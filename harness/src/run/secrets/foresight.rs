//! What a case's files say of its secrets, before it runs: a terminal cannot take back what it has printed.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::Secrets;
use super::vars::mark;
use crate::expr::{Expression, Scope, Template, Value};
use crate::run::input;
use crate::spec::{Action, Case, Command, FOLDER, Folder, Stdin, Step, as_typed, replace_all};

/// For the expressions of one case. One that never ends is for its step to report.
const PATIENCE: Duration = Duration::from_secs(1);

/// The commands that have been looked at, as they were filled in. The cases of a matrix share most of theirs.
type Seen = HashSet<String>;

impl Secrets {
    /// Learns all that is known of these cases before their first steps.
    pub fn foresee<'a>(&self, cases: impl IntoIterator<Item = &'a Case>) {
        let mut seen = Seen::new();
        for case in cases.into_iter().flat_map(|case| case.preparations.iter().chain([case])) {
            self.learn_vars(case);
            let (stop, (_working, done)) = (CancellationToken::new(), mpsc::channel::<()>());
            let mut scope = Scope::new(Arc::clone(&case.definitions)).until(stop.clone());
            std::thread::spawn(move || done.recv_timeout(PATIENCE).inspect_err(|_| stop.cancel()));
            if let Folder::Disk(path) = case.place.folder() {
                scope.bind(FOLDER, path.to_string_lossy().as_ref().into());
            }
            case.vars.iter().for_each(|(name, value)| scope.bind(name, value.into()));
            for steps in [&case.setup, &case.steps, &case.cleanup] {
                self.foresee_steps(steps, &mut scope, &mut seen);
            }
        }
    }

    fn foresee_steps(&self, steps: &[Arc<Step>], scope: &mut Scope, seen: &mut Seen) {
        for step in steps {
            // The built-in files are public.
            let Folder::Disk(folder) = step.place.folder() else { continue };
            if let Some(command) = step.action.command() {
                self.foresee_command(command, scope, folder, seen);
            }
            for manifest in step.action.manifests() {
                self.learn_object(&manifest.value.fill(&mut |it| Ok(known(it, scope))).unwrap_or_default());
            }
            if let Action::Call(call) = &step.action {
                let mut own = scope.clone();
                call.procedure().params.0.iter().for_each(|(name, it)| own.bind(&name.value, it.into()));
                for (name, value) in &call.with {
                    let value = value.fill(&mut |it| Ok(known(it, scope))).unwrap_or_default();
                    self.learn_named(&name.value, &value);
                    own.bind(&name.value, (&value).into());
                }
                self.foresee_steps(step.action.members(), &mut own, seen);
            } else {
                self.foresee_steps(step.action.members(), scope, seen);
            }
            for (name, entry) in step.action.binds() {
                let value = known(&entry.value, scope);
                scope.bind(&name.value, value);
            }
        }
    }

    fn foresee_command(&self, command: &Command, scope: &Scope, folder: &Path, seen: &mut Seen) {
        let fill = |template: &Template| template.fill(&mut |it| Ok(known(it, scope))).unwrap_or_default();
        let arguments = command.arguments(command.args.iter().map(fill).collect());
        let env: Vec<_> = command.env.iter().map(|(name, it)| (name.as_str(), fill(&it.value))).collect();
        let stdin = command.stdin.as_ref().and_then(|stdin| match stdin {
            Stdin::Text(text) => Some(fill(&text.value)),
            Stdin::Object(data) => data.fill(&mut |it| Ok(known(it, scope))).ok().map(|it| it.to_string()),
            Stdin::File { path, replace } => {
                let text = input::text(&fill(&path.value), folder)?;
                let pairs = replace.iter().map(|(old, new)| (old.value.as_str(), fill(&new.value)));
                Some(replace_all(&as_typed(&text), pairs.collect()))
            }
        });
        if seen.insert(format!("{:?}", (&command.program, &arguments.0, &env, &stdin, folder))) {
            self.learn_given(&command.program, &arguments, &env, stdin.as_deref(), folder);
        }
    }
}

/// Its value, or a word that nothing prints if only the run can tell.
fn known(expression: &Expression, scope: &Scope) -> Value {
    let value = scope.evaluate(expression).ok().filter(|it| !it.is_null());
    value.unwrap_or_else(|| mark(expression.id()).as_str().into())
}
