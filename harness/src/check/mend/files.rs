//! The files that may be edited, each read once, with the edits that they have had in memory.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::roots::{self, Root};
use super::secrets::{Secrets, made_by_charts};
use super::step::at;
use super::text::Parsed;
use crate::check::environment::Environment;
use crate::check::input::helm::CHART;
use crate::check::input::{Literals, open, pieces, real};
use crate::check::path::at_mut;
use crate::check::trace::Written;
use crate::expr::like::Part;
use crate::model::Cursor;
use crate::object::Identity;
use crate::spec::shortened;

pub struct Files {
    /// The values of the Secrets that charts have made.
    made: Literals,
    all: Vec<File>,
    /// By each name that was asked for, and by its real path. None if it cannot be edited.
    by_path: HashMap<PathBuf, Option<usize>>,
}

/// A root of a file, by their indexes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub file: usize,
    root: usize,
}

#[derive(Default)]
struct File {
    path: PathBuf,
    shown: String,
    text: String,
    secrets: Secrets,
    /// Each with its start, and whether `roots` has its own.
    pieces: Vec<(Range<usize>, Cursor, bool)>,
    roots: Vec<Root>,
    by_line: HashMap<(usize, bool), Vec<usize>>,
    by_identity: HashMap<(usize, Identity), Vec<usize>>,
    /// By the start of a stage: one of its roots, and its new text.
    edited: BTreeMap<usize, (usize, String)>,
}

pub struct Changed {
    /// The real one.
    pub path: PathBuf,
    pub old: String,
    pub new: String,
    pub has_secrets: bool,
    /// How many of the reported findings that ends.
    pub findings: usize,
}

impl Files {
    pub fn new(environments: &[Environment]) -> Self {
        Self { made: made_by_charts(environments), all: Vec::new(), by_path: HashMap::new() }
    }

    /// `identity` tells objects apart that start in one line.
    pub fn locate(&mut self, written: &Written, identity: &Identity) -> Option<Site> {
        let index = self.open(&written.file)?;
        let (file, line) = (&mut self.all[index], written.line);
        file.look_at(line);
        let is_a_list = matches!(written.path.first(), Some(Part::Index(_)));
        let root = match file.by_line.get(&(line, is_a_list)).map(Vec::as_slice) {
            Some(&[root]) => root,
            Some(_) => *file.by_identity.get(&(line, identity.clone()))?.iter().exactly_one().ok()?,
            // A file of values may be named by a line above its first value.
            None => file
                .roots
                .iter()
                .positions(|it| line < it.line && file.pieces.len() == 1)
                .exactly_one()
                .ok()?,
        };
        Some(Site { file: index, root })
    }

    pub fn root(&self, site: Site) -> &Root {
        &self.all[site.file].roots[site.root]
    }

    pub fn shown(&self, site: Site) -> &str {
        &self.all[site.file].shown
    }

    /// With the edits so far.
    pub fn stage(&self, site: Site) -> &str {
        let (file, stage) = (&self.all[site.file], &self.root(site).stage);
        file.edited.get(&stage.start).map_or(&file.text[stage.clone()], |(_, text)| text)
    }

    /// Whether a patch would, if the stage had this text.
    pub fn would_show_a_secret(&self, site: Site, text: &str) -> bool {
        let (file, stage) = (&self.all[site.file], &self.root(site).stage);
        file.secrets.would_show(stage.start, &file.text[stage.clone()], text)
    }

    pub fn set_stage(&mut self, site: Site, text: String) {
        let start = self.root(site).stage.start;
        self.all[site.file].edited.insert(start, (site.root, text));
    }

    /// `findings` has the number for each file's index. An error says why a file is not edited.
    pub fn changed(self, findings: &HashMap<usize, usize>) -> Vec<Result<Changed, String>> {
        let edited = self.all.into_iter().enumerate().filter(|(_, it)| !it.edited.is_empty());
        let changed = |(index, file): (usize, File)| {
            let refusal = |why: &str| format!("{} is not edited, since {why}", file.shown);
            let new = file.new_text().ok_or_else(|| refusal("more of its list would change"))?;
            if file.secrets.would_show(0, &file.text, &new) {
                return Err(refusal("the patch would show a Secret"));
            }
            Ok(Changed {
                has_secrets: !file.secrets.are_none(),
                path: file.path,
                old: file.text,
                new,
                findings: findings.get(&index).map_or(0, |it| *it),
            })
        };
        edited.map(changed).collect()
    }

    fn open(&mut self, name: &Path) -> Option<usize> {
        if let Some(known) = self.by_path.get(name) {
            return *known;
        }
        let path = real(name);
        let index = self.by_path.get(&path).copied().unwrap_or_else(|| {
            self.all.push(File::read(name, &path, &self.made)?);
            Some(self.all.len() - 1)
        });
        self.by_path.extend([(path, index), (name.to_owned(), index)]);
        index
    }
}

/// It is a pipe or the like, or a name for one of this process's own, which may lead to a file.
pub fn is_a_stream(path: &Path) -> bool {
    ["-", "/dev/stdin", "/dev/fd", "/proc"].iter().any(|it| path.starts_with(it))
        || path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir())
}

impl File {
    fn read(name: &Path, path: &Path, made: &Literals) -> Option<Self> {
        // A template may be valid YAML, with its actions in comments.
        let is_a_template =
            path.ancestors().any(|it| it.ends_with("templates") && it.with_file_name(CHART).is_file());
        let text = (!is_a_stream(name) && !is_a_template).then(|| open(path).ok())??;
        // The checksum of SOPS covers the plain values too.
        if regex::regex!(r#"\bmac"?: *["']?ENC\["#).is_match(&text) {
            return None;
        }
        let mut cursor = Cursor { line: 1, column: 1 };
        let pieces = pieces(&text).into_iter().map(|it| {
            let next = cursor.after(it.text);
            (it.offset..it.offset + it.text.len(), std::mem::replace(&mut cursor, next), false)
        });
        Some(Self {
            path: path.into(),
            shown: shortened(name),
            pieces: pieces.collect(),
            secrets: Secrets::of(&text, made),
            text,
            ..Self::default()
        })
    }

    /// Finds the roots of the pieces that have a part of this line.
    fn look_at(&mut self, line: usize) {
        let first = self.pieces.partition_point(|(_, it, _)| it.line < line).saturating_sub(1);
        let end = self.pieces.partition_point(|(_, it, _)| it.line <= line);
        for index in first..end {
            let (range, cursor, is_known) = self.pieces[index].clone();
            let ends_before = self.pieces.get(index + 1).is_some_and(|it| it.1 == Cursor { line, column: 1 });
            if is_known || ends_before {
                continue;
            }
            self.pieces[index].2 = true;
            for root in roots::of(&self.text, range, cursor) {
                self.by_line.entry((root.line, root.is_a_list)).or_default().push(self.roots.len());
                self.by_identity
                    .entry((root.line, root.identity.clone()))
                    .or_default()
                    .push(self.roots.len());
                self.roots.push(root);
            }
        }
    }

    /// None unless each item that was edited alone reads the same in its list, and the rest of the list as it did.
    fn new_text(&self) -> Option<String> {
        let edits = self.edited.values().map(|(root, text)| (&self.roots[*root], text));
        let (mut whole, mut done) = (String::new(), 0);
        for (piece, edits) in &edits.chunk_by(|(root, _)| root.piece.clone()) {
            whole += &self.text[done..piece.start];
            let (start, edits) = (whole.len(), edits.collect_vec());
            done = piece.start;
            for (root, text) in &edits {
                whole.extend([self.text.get(done..root.stage.start)?, text]);
                done = root.stage.end;
            }
            whole += &self.text[done..piece.end];
            done = piece.end;
            if edits[0].0.stage != piece {
                let mut wanted = Parsed::of(&self.text[piece])?.json;
                for (root, text) in edits {
                    *at_mut(&mut wanted, &root.in_piece)? =
                        at(&Parsed::of(text)?.json, &root.in_stage)?.clone();
                }
                (Parsed::of(&whole[start..])?.json == wanted).then_some(())?;
            }
        }
        Some(whole + &self.text[done..])
    }
}
