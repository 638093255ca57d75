//! One run of a selection, for the commands that play cases.

use tokio_util::sync::CancellationToken;

use crate::model::{Exit, Problem, Report};
use crate::plan::{self, Filter, Selection};
use crate::report::{Outputs, Prepared, Terminal};
use crate::run::{self, Control, Settings};

/// Refuses bad input before any cluster starts.
pub async fn prepare(
    targets: &[String],
    filter: &Filter,
    settings: &Settings,
    outputs: &Outputs,
) -> Result<(Selection, Prepared), Vec<Problem>> {
    let selection = plan::select(targets, filter, &settings.vars)?;
    settings.check_single().map_err(Problem::of)?;
    settings.check_hops(&selection).await?;
    Ok((selection, outputs.prepare()?))
}

pub async fn play(
    selection: &Selection,
    settings: &Settings,
    outputs: Prepared,
    cancel: &CancellationToken,
) -> Exit {
    let terminal = Terminal::new();
    let run = run::once(selection, settings, &Control::new(terminal.sink(), cancel)).await;
    drop(terminal);
    outputs.finish(&Report::new(vec![run]))
}
