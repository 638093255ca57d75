//! The line of each value of an object, which is all that is kept of its spots.

use std::sync::Arc;

use super::tree::Spot;

#[derive(Clone, Copy, Debug)]
struct Node {
    line: u32,
    /// The index of its first child. The others follow that.
    children: u32,
}

/// In an eighth of the spots' memory.
#[derive(Clone, Debug)]
pub struct Lines(Arc<[Node]>);

/// One value among them.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    all: &'a [Node],
    at: usize,
}

impl Lines {
    pub fn of(root: &Spot) -> Self {
        let (mut spots, mut nodes): (Vec<&Spot>, Vec<Node>) = (vec![root], Vec::new());
        while let Some(&spot) = spots.get(nodes.len()) {
            // The limit on a file's size keeps both numbers small.
            nodes.push(Node { line: spot.line as u32, children: spots.len() as u32 });
            spots.extend(&spot.children);
        }
        Self(nodes.into())
    }

    pub fn root(&self) -> Line<'_> {
        Line { all: &self.0, at: 0 }
    }
}

impl Line<'_> {
    pub fn number(self) -> usize {
        self.all[self.at].line as usize
    }

    /// Its item or entry with this index, which it must have.
    pub fn child(self, index: usize) -> Self {
        Self { at: self.all[self.at].children as usize + index, ..self }
    }
}
