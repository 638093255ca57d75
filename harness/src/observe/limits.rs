//! How much a watch may hold. `docs/format.md` states the same figures.

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// That a watch selects at one time.
    pub objects: usize,
    /// Of those, as JSON.
    pub bytes: usize,
    /// That wait to be judged, or that `since` looks back on.
    pub changes: usize,
    /// Of those, as JSON.
    pub change_bytes: usize,
    /// Of those bytes; the rest wait in a file.
    pub in_memory: usize,
}

pub const LIMITS: Limits =
    Limits { objects: 50_000, bytes: 256 << 20, changes: 200_000, change_bytes: 2 << 30, in_memory: 2 << 20 };

/// Why a watch has ended.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Broken {
    /// The server no longer has the changes since the last one that was seen.
    #[error("the watch expired, and changes were lost ({0})")]
    Lost(String),
    #[error("{0}")]
    OverLimit(String),
    #[error("{0}")]
    Other(String),
}

/// Whether a new LIST would mend it, for those who need only the present.
pub fn was_lost(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(Broken::Lost(_)))
}

/// Whether it is over one of the limits.
pub fn was_too_large(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(Broken::OverLimit(_)))
}

impl Limits {
    pub fn check_objects(&self, objects: usize, bytes: usize) -> Result<(), Broken> {
        if objects <= self.objects && bytes <= self.bytes {
            return Ok(());
        }
        Err(Broken::OverLimit(format!(
            "the watch holds more than the limit of {} objects or {} MiB; narrow it with a selector",
            self.objects,
            self.bytes >> 20
        )))
    }

    pub fn check_changes(&self, changes: usize, bytes: usize) -> Result<(), Broken> {
        if changes <= self.changes && bytes <= self.change_bytes {
            return Ok(());
        }
        Err(Broken::OverLimit(format!(
            "more changes wait to be judged than the limit of {} or {} MiB; narrow the watch, or look back less far",
            self.changes,
            self.change_bytes >> 20
        )))
    }
}

/// About the length of its text, without the cost of writing that.
pub fn size(json: &serde_json::Value) -> usize {
    match json {
        serde_json::Value::String(text) => text.len() + 3,
        serde_json::Value::Array(items) => items.iter().map(size).sum::<usize>() + 2,
        serde_json::Value::Object(map) => {
            map.iter().map(|(key, item)| key.len() + 3 + size(item)).sum::<usize>() + 2
        }
        _ => 5,
    }
}
