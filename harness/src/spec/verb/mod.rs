//! Steps and their verbs, some of which hold steps. Each verb has a file here, a line in `verbs!`, and its keys in `WrittenStep`.

pub mod call;
pub mod command;
pub mod consistently;
pub mod delete;
pub mod disk;
pub mod eventually;
pub mod expect;
pub mod group;
pub mod image;
pub mod matching;
pub mod merge;
pub mod node;
pub mod procedure;
mod read;
pub mod sleep;
mod step;
pub mod together;
pub mod upgrade;
pub mod values;

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

pub use self::step::{Step, Steps};
use super::data::Argument;
use super::line::{Arguments, Line};
use super::objects::Wanted;
use super::problems::Problems;
use super::read::{OneOrMore, Pairs, written};
use super::scalars::{Name, Named, Pattern, Span, Variable};
use super::{Cel, Data, Located, Place, Site, Text};
use crate::expr::like::Lists;

/// Labels or names, each with its expression.
pub type Entries = [(Located<String>, Cel)];

/// What the checks, the planner and `show` ask of a step.
pub trait Verb {
    /// `None` once a mistake has been noted. `place` is that of the verb's key. KUTTL's own verbs are never read so.
    fn read(_step: WrittenStep, _place: &Place, _problems: &mut Problems) -> Option<Self>
    where
        Self: Sized,
    {
        None
    }

    /// Those of its result.
    fn fields(&self) -> &'static [&'static str] {
        &["started", "ended"]
    }

    /// The expressions in `${{ }}` that say what to do, given the place of the verb's value.
    fn holes<'a>(&'a self, _: &'a Place) -> Vec<Site<'a>> {
        Site::in_texts(self.manifests().iter().flat_map(|it| it.value.texts()))
    }

    /// What it puts in the report.
    fn reports(&self) -> &Entries {
        &[]
    }

    /// What it keeps for later steps. An entry may read those before it.
    fn binds(&self) -> &Entries {
        &[]
    }

    fn members(&self) -> &[Arc<Step>] {
        &[]
    }

    fn command(&self) -> Option<&command::Command> {
        None
    }

    /// Those that were read with the scenario.
    fn manifests(&self) -> &[Located<Data>] {
        &[]
    }

    fn claim(&self) -> Option<&Cel> {
        None
    }

    /// Whether it is a claim about Kubernetes.
    fn is_assertion(&self) -> bool {
        self.claim().is_some()
    }

    /// The time that it is told to take. A claim that has one says that something stays as it is.
    fn lasts(&self) -> Option<Duration> {
        None
    }

    /// Its limit, where `within` is not written.
    fn patience(&self) -> Duration {
        Duration::from_mins(1)
    }

    /// Only for putting cases in order.
    fn likely_time(&self) -> Duration {
        self.lasts().unwrap_or_default()
    }

    fn runs_alone(&self) -> bool {
        false
    }

    /// Those that change what it claims, except for `for`.
    fn options(&self) -> Vec<(&'static str, String)> {
        Vec::new()
    }
}

macro_rules! verbs {
    ($($key:literal $variant:ident($type:ty) takes $options:expr;)* of KUTTL $($name:literal $own:ident($own_type:ty);)*) => {
        #[derive(Debug)]
        pub enum Action {
            $($variant(Box<$type>),)*
            $($own(Box<$own_type>),)*
        }

        /// Each verb with its own options.
        pub const VERBS: &[(&str, &[&str])] = &[$(($key, &$options),)*];

        impl Action {
            fn read(key: &str, step: WrittenStep, problems: &mut Problems) -> Option<Self> {
                let place = step.keys[key].key.clone();
                $(if key == $key {
                    return Some(Self::$variant(Box::new(<$type>::read(step, &place, problems)?)));
                })*
                None
            }

            /// As it is written.
            pub fn key(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $key,)*
                    $(Self::$own(_) => $name,)*
                }
            }
        }

        impl std::ops::Deref for Action {
            type Target = dyn Verb;

            fn deref(&self) -> &Self::Target {
                match self {
                    $(Self::$variant(verb) => verb.as_ref(),)*
                    $(Self::$own(verb) => verb.as_ref(),)*
                }
            }
        }
    };
}

const OF_COMMANDS: [&str; 11] = [
    "within",
    "fails",
    "may-fail",
    "stdin",
    "stdin-file",
    "replace",
    "until",
    "while",
    "for",
    "env",
    "background",
];

verbs! {
    "kubectl" Kubectl(command::Command) takes OF_COMMANDS;
    "command" Command(command::Command) takes OF_COMMANDS;
    "script" Script(command::Command) takes OF_COMMANDS;
    "merge" Merge(merge::Merge) takes ["within", "replace"];
    "expect" Expect(expect::Expect) takes [];
    "eventually" Eventually(eventually::Eventually) takes ["within", "since"];
    "consistently" Consistently(consistently::Consistently) takes ["for"];
    "match" Match(matching::Match) takes ["within", "count", "lists", "replace"];
    "no-match" NoMatch(matching::Match) takes ["within", "lists", "replace"];
    "let" Let(values::Let) takes [];
    "record" Record(values::Reported) takes [];
    "measure" Measure(values::Reported) takes [];
    "image" Image(image::Image) takes ["within"];
    "disk" Disk(disk::Disk) takes ["within"];
    "node" Node(node::Node) takes ["within"];
    "upgrade" Upgrade(upgrade::Upgrade) takes ["within"];
    "steps" Group(group::Group) takes ["within", "repeat", "until"];
    "call" Call(call::Call) takes ["with"];
    "sleep" Sleep(sleep::Sleep) takes [];
    of KUTTL
    "delete" Delete(delete::Delete);
    "assert" Together(together::Together);
}

written! {
    /// Exactly one verb, with its options.
    #[schemars(rename = "Step")]
    WrittenStep("a step") {
        /// Runs the real kubectl in the case's namespace. The line is split like a shell line and run without a shell.
        "kubectl" kubectl: Arguments,
        /// Runs a program on this machine, without a shell. It has KUBECONFIG, NAMESPACE and the cluster's kubectl.
        "command" command: Line,
        /// Runs this text through `sh`, or what its `#!` line names. A failure anywhere in it fails the step. Values go in by `env`.
        "script" script: Located<String>,
        /// Creates these objects, or patches those that exist with these fields: a file, an object, or a list of those.
        "merge" merge: OneOrMore<Wanted>,
        /// A CEL condition that is true now.
        "expect" expect: Cel,
        /// A CEL condition that becomes true. It is judged on every change of the watches that it reads.
        "eventually" eventually: Cel,
        /// A CEL condition over one watch that stays true `for` a duration.
        "consistently" consistently: Cel,
        /// Claims that the cluster comes to have objects like these partial manifests: a file, an object, or a list of those.
        "match" matching: OneOrMore<Wanted>,
        /// Claims that the cluster comes to have no object like any of these partial manifests.
        "no-match" no_match: OneOrMore<Wanted>,
        /// Keeps the values of CEL expressions under these names.
        "let" keep: Named<Cel>,
        /// Values for the report, compared between versions and with a baseline: label to CEL.
        "record" record: Pairs<Located<String>, Cel>,
        /// Numbers or durations for the report, never compared: label to CEL.
        "measure" measure: Pairs<Located<String>, Cel>,
        /// Puts an image in the cluster's registry. The result has `ref` and `digest`.
        "image" image: image::Written,
        /// Makes a real, attachable ReadWriteOnce volume. The result has `storage_class`.
        "disk" disk: disk::Written,
        /// Freezes or thaws a node. The case then runs alone.
        "node" node: node::Written,
        /// Upgrades the running cluster in place. The case gets a cluster of its own. The result has `version`.
        "upgrade" upgrade: upgrade::Written,
        /// A group of steps, to share through a YAML anchor or to repeat.
        "steps" steps: Steps,
        /// Runs one of `procedures`. The result has the names that it binds.
        "call" call: Located<String>,
        /// Lets time pass that is part of the story. To wait for a state, use `eventually`.
        "sleep" sleep: Span,
        /// Narration: before an action, as an assertion's claim, or as the answer to `ask`.
        "say" say: Text,
        /// A question for a demo's audience, put before the step's result is shown.
        "ask" ask: Text,
        /// A name for the step's result, which has at least `started` and `ended`.
        "as" name: Located<Name>,
        /// The limit for a step that blocks. The default is 60s, and 10m for `upgrade`.
        "within" within: Span,
        /// With a command: claims that it fails, with a standard error that matches this regular expression.
        "fails" fails: Located<Pattern>,
        /// With a command: any exit code will do.
        "may-fail" may_fail: bool,
        /// With a command: its standard input, as text or as an object that is sent as JSON.
        "stdin" stdin: Data,
        /// With a command: a file for its standard input, relative to the scenario.
        "stdin-file" stdin_file: Text,
        /// With `stdin-file`, or the file of a `match` or `merge`: texts to replace in it, all in one pass. Each must be found.
        "replace" replace: Pairs<Located<String>, Text>,
        /// With a command or `steps`: repeats it until this CEL condition holds. After a command, `result` is bound.
        "until" until: Cel,
        /// With a command: repeats it `for` a duration, while this CEL condition over `result` must hold.
        "while" during: Cel,
        /// With `consistently` or `while`: for how long.
        "for" duration: Span,
        /// With `eventually`: also looks back to the start of the earlier step with this name.
        "since" since: Located<Name>,
        /// With `steps`: the number of rounds; with `until`, the most.
        "repeat" repeat: NonZeroU32,
        /// With a command: further environment variables.
        "env" env: Pairs<Variable, Text>,
        /// With a command: it runs on until its case, or its `before-all`, is over. With `until`, the step waits for its output.
        "background" background: bool,
        /// With `match`: exactly so many objects are like each partial manifest.
        "count" count: u16,
        /// With `match` or `no-match`: how lists compare. The default is `subset`.
        "lists" lists: Lists,
        /// With `call`: the values of the procedure's parameters.
        "with" with: Named<Argument>,
    }
}
