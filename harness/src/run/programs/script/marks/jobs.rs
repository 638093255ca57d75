//! Marks a statement that ends in `&`. Its code is judged where the script waits for it.

use super::super::intent;
use super::super::notes::ENDED;
use super::super::sites::{Context, Kind, Use, gives_answer};
use super::{Marker, Origin};
use crate::spec::script::tree::{Body, Statement, Tree};

impl Marker<'_> {
    pub(super) fn job(&mut self, tree: &Tree, job: &Statement, context: Context) {
        let (range, last) = (&job.range, &job.pipelines[job.pipelines.len() - 1]);
        let written = &self.text[range.clone()];
        // So a server is started in a container. `kubectl exec` would last as long as it could write notes.
        if self.origin == Origin::Container && (written.contains("2>") || written.contains("&>")) {
            self.insert(range.start, "{ exec 7>&-; ");
            return self.insert(range.end, "; }");
        }
        let is_waived = last.follows_or && self.is_waiver(last);
        let whole = Context { is_job: true, ..context.at_most(Use::Needed) };
        let own = if is_waived { whole.at_least(Use::Waived) } else { whole };
        // After a mark, `$!` is a subshell, and to kill that would leave the program running.
        let may_be_killed = self.parent.is_some() || intent::names(&self.found.code).any(|it| it == "kill");
        let number = self.site(range.start, Kind::Job { notes_end: !may_be_killed }, Vec::new(), own);
        if !may_be_killed {
            self.insert(range.start, format!(r#"( trap '_kubelore_note "{number} {ENDED} $?"' EXIT; ( "#));
        }
        let is_bare = |words| may_be_killed && job.pipelines.len() == 1 && !gives_answer(&self.words(words));
        let bare =
            last.commands.last().filter(|it| matches!(&it.body, Body::Simple(words) if is_bare(words)));
        self.bare = bare.map(|command| command.range.start);
        let inner = Context { is_unseen: true, ..whole.at_least(Use::Asked) };
        let outer = self.pipe_end.replace(range.end);
        self.apart(whole, |marker| marker.statement(tree, job, &[], inner));
        self.pipe_end = outer;
        if !may_be_killed {
            self.insert(range.end, " ) )");
        }
        self.found.sites[number].end = self.found.sites.len();
        if let Some(gap) = self.text[range.end..].find('&') {
            self.insert(range.end + gap + 1, format!(" {{ _kubelore_job {number}; }} 2>/dev/null; "));
        }
    }
}
