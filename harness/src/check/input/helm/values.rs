//! What a chart is given.

use std::path::PathBuf;

use serde_json::Value as Json;

use crate::check::input::files::{open, yaml};
use crate::check::input::{Literals, Manifest};
use crate::expr::like::Part;

#[derive(Clone, Debug, Default)]
pub struct Values {
    pub files: Vec<PathBuf>,
    pub set: Vec<String>,
    pub release: Option<String>,
    pub api_versions: Vec<String>,
    /// What each of `files` held that can be read only once.
    pub piped: Vec<(PathBuf, Json)>,
}

/// Of several, the later wins. As for helm, every `Set` wins over all the others.
#[derive(Clone, Debug)]
pub enum Layer {
    File(PathBuf),
    Inline {
        values: Json,
        /// The object that holds them, and where: as a map or as text. None for a pipe.
        holder: Option<(Box<Manifest>, Vec<Part>)>,
    },
    Set {
        /// `set`, `set-string` or `set-file`.
        flag: &'static str,
        /// `NAME=VALUE`, or several.
        word: String,
        /// The object that holds the value, and where. None for the command line.
        holder: Option<(Box<Manifest>, Vec<Part>)>,
    },
}

impl Values {
    pub fn are_given(&self) -> bool {
        !self.files.is_empty() || !self.set.is_empty()
    }

    /// Empties each pipe, so that every chart, and the same chart again, gets its values.
    pub fn read_pipes(&mut self) -> Result<(), String> {
        for path in self.files.iter().filter(|it| it.exists() && !it.is_file()) {
            let refused = |why: String| format!("cannot read the values of {}: {why}", path.display());
            let text = open(path).map_err(|error| refused(error.to_string()))?;
            self.piped.push((path.clone(), yaml(&text).ok_or_else(|| refused("bad YAML".into()))?));
        }
        Ok(())
    }

    pub fn layers(&self) -> Vec<Layer> {
        let file = |path: &PathBuf| match self.piped.iter().find(|(own, _)| own == path) {
            Some((_, values)) => Layer::Inline { values: values.clone(), holder: None },
            None => Layer::File(path.clone()),
        };
        let set = |word: &String| Layer::Set { flag: "set", word: word.clone(), holder: None };
        self.files.iter().map(file).chain(self.set.iter().map(set)).collect()
    }

    /// The values of `--set`.
    pub fn given(&self) -> Literals {
        set_values(&self.layers())
    }
}

/// A word may hold several, and lists.
pub fn set_values(layers: &[Layer]) -> Literals {
    let mut given = Literals::default();
    for layer in layers {
        let Layer::Set { word, .. } = layer else { continue };
        // No argument can hold a NUL, so that keeps the place of a comma which separates nothing.
        for part in word.replace("\\,", "\0").split(',') {
            let value = part.split_once('=').map_or(part, |(_, it)| it).replace('\0', ",");
            given.learn(&value);
            given.learn(value.replace('\\', "").trim_matches(['{', '}']));
        }
    }
    given
}
