//! Gets a command out of the demo whole, which selecting it on a small screen cannot.

use std::io::{self, Write};
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};

/// Offers it to the terminal's clipboard, which may not take it, and so also writes it to a new file.
pub(super) fn copy(text: &str) -> io::Result<PathBuf> {
    let mut out = io::stdout();
    write!(out, "\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text)).and_then(|()| out.flush())?;
    let mut file = tempfile::Builder::new().prefix("kubelore-").suffix(".sh").tempfile()?;
    writeln!(file, "{text}")?;
    Ok(file.keep()?.1)
}
