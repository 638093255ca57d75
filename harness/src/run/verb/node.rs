//! `node`.

use super::{Fields, Step, Steps, in_time};
use crate::run::fault::Fault;
use crate::run::fixture::Fixture;
use crate::run::health;
use crate::spec::verb::node::Node;

pub async fn play(verb: &Node, step: &Step, steps: &mut Steps<'_>) -> Result<Fields, Fault> {
    let Fixture { runner, api, journal, .. } = steps.fixture;
    let (Node::Freeze(name) | Node::Thaw(name)) = verb;
    let (node, freezer) = (steps.variables.render(name)?, runner.cluster.freezer.get()?);
    match verb {
        Node::Freeze(_) => {
            journal.begin_step(steps.report("node", &format!("freeze: {node}"), false));
            steps.tell(format!("{node} is frozen"));
            steps.frozen.insert(node.clone());
            in_time(step, freezer.freeze(&node)).await?;
        }
        Node::Thaw(_) => {
            journal.begin_step(steps.report("node", &format!("thaw: {node}"), false));
            let thaw = async {
                freezer.thaw(&node).await?;
                health::await_back(api, &health::nodes().named(&node)).await
            };
            in_time(step, thaw).await?;
            steps.tell(format!("{node} is Ready"));
        }
    }
    Ok(Fields::default())
}
