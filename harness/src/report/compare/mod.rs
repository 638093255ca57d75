//! What differs: between the runs of one report, and between a report and its baseline.

mod baseline;
mod cell;
mod column;
mod grid;
mod row;

pub(super) use baseline::{Comparison, against};
pub(super) use cell::{CellState, variation};
pub(super) use grid::Grid;
pub(super) use row::{Group, Row};
