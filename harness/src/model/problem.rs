//! A mistake in what the user gave us.

use std::fmt;

use super::{Doubt, Source};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub message: String,
    /// Absent if the mistake has no place in a file, as with a path that does not exist.
    pub source: Option<Box<Source>>,
    /// How to mend it.
    pub help: Option<String>,
    /// What led to its file or its procedure, such as `called from a.yaml:7:9`. The nearest comes first.
    pub trace: Vec<String>,
}

impl Problem {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), source: None, help: None, trace: Vec::new() }
    }

    /// What an error says, with its causes.
    pub fn of(error: anyhow::Error) -> Self {
        Self::new(format!("{error:#}"))
    }

    #[must_use]
    pub fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }
}

impl From<Problem> for Vec<Problem> {
    fn from(problem: Problem) -> Self {
        vec![problem]
    }
}

impl From<Doubt> for Problem {
    fn from(Doubt { message, help, source, .. }: Doubt) -> Self {
        Self { message, source: Some(Box::new(source)), help: Some(help), trace: Vec::new() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(source) = &self.source {
            write!(f, "{source}: ")?;
        }
        f.write_str(&self.message)?;
        self.trace.iter().try_for_each(|origin| write!(f, ", {origin}"))?;
        self.help.as_ref().map_or(Ok(()), |help| write!(f, " ({help})"))
    }
}

/// "did you mean" with the candidate nearest to `word`, if one is near.
pub fn did_you_mean<S: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = S>) -> Option<String> {
    let word = word.to_lowercase();
    let tolerated = (word.chars().count() / 3).clamp(1, 4);
    let (_, nearest) = candidates
        .into_iter()
        .filter(|candidate| candidate.as_ref().len().abs_diff(word.len()) <= 4 * tolerated)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.as_ref().to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= tolerated)
        .min_by_key(|(distance, _)| *distance)?;
    Some(format!("did you mean `{}`?", nearest.as_ref()))
}
