//! Exit codes.

/// How a command ended. Of two, the greater applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success,
    /// The environment failed: no engine, no cluster, or a case that could not be judged.
    Environment,
    /// A case failed, or differs from the baseline.
    Failed,
    /// Bad input, or nothing to run.
    BadInput,
    Interrupted,
}

impl Exit {
    pub fn code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::Failed => 1,
            Self::BadInput => 2,
            Self::Environment => 3,
            Self::Interrupted => 130,
        }
    }
}
