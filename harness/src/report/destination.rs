//! A file that is written whole or not at all, and never in the place of one of the user's.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::sort::{Sort, seal};

#[derive(Debug, PartialEq)]
pub(super) enum Destination {
    /// Replaced by a rename. The path is canonical, so that a symbolic link is followed, not replaced.
    File(PathBuf),
    /// A pipe, a device or an open descriptor, which a rename would destroy.
    Stream(PathBuf),
}

impl Destination {
    /// Checks that `path` can be written, and leaves it as it is. A file there must be empty, or of this `sort`.
    pub fn check(path: &Path, sort: Sort) -> io::Result<Self> {
        let descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| path.starts_with(name));
        let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        let file = match (fs::metadata(path), path.file_name()) {
            _ if names_folder || path.is_dir() => return Err(io::Error::other("it names a folder")),
            (Ok(found), _) if descriptor || !found.is_file() => return Ok(Self::Stream(path.to_owned())),
            (Ok(_), _) => path.canonicalize()?,
            (Err(error), _) if error.kind() == io::ErrorKind::NotFound && path.is_symlink() => {
                return Self::check(&folder(path).join(path.read_link()?), sort);
            }
            (Err(error), Some(name)) if error.kind() == io::ErrorKind::NotFound => {
                let missing = |_| io::Error::other("its folder does not exist");
                folder(path).canonicalize().map_err(missing)?.join(name)
            }
            (Err(error), _) => return Err(error),
        };
        check_replaceable(&file, sort)?;
        draft(&file)?;
        Ok(Self::File(file))
    }

    pub fn write(
        &self,
        sort: Sort,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let fill = |file: &File| {
            let mut buffered = BufWriter::new(file);
            content(&mut buffered)?;
            buffered.flush()
        };
        match self {
            Self::Stream(path) => match fill(&open_stream(path)?) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
                written => written,
            },
            Self::File(path) => {
                let draft = draft(path)?;
                fill(draft.as_file())?;
                if sort.is_sealed() {
                    let last = seal(&fs::read_to_string(draft.path())?);
                    draft.as_file().write_all(last.as_bytes())?;
                }
                if let Ok(old) = fs::metadata(path) {
                    draft.as_file().set_permissions(old.permissions())?;
                }
                // Some file systems report a full disk only now.
                draft.as_file().sync_all()?;
                // A run takes time, in which something else may have been put there.
                check_replaceable(path, sort)?;
                draft.persist(path)?;
                Ok(())
            }
        }
    }
}

/// A file that was opened anew has a position of its own, so the shell's next command would write over the report.
fn open_stream(path: &Path) -> io::Result<File> {
    match path.to_str() {
        Some("/dev/stdout" | "/dev/fd/1") => io::stdout().as_fd().try_clone_to_owned().map(File::from),
        Some("/dev/stderr" | "/dev/fd/2") => io::stderr().as_fd().try_clone_to_owned().map(File::from),
        _ => File::options().append(true).open(path),
    }
}

fn check_replaceable(path: &Path, sort: Sort) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(found) if found.len() > 0 && !sort.is_of(path)? => {
            Err(io::Error::new(io::ErrorKind::AlreadyExists, format!("it exists, and is no {sort}")))
        }
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A temporary file beside `path`, with an ordinary file's permissions.
fn draft(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".kubelore-").make_in(folder(path), |path| File::create_new(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str = "# kubelore check\n\n1 object: no findings\n";
    const SORT: Sort = Sort::FindingsMarkdown;

    fn write(path: &Path, sort: Sort, text: &str) {
        Destination::check(path, sort).unwrap().write(sort, |out| out.write_all(text.as_bytes())).unwrap();
    }

    #[test]
    fn a_file_that_came_after_the_check_is_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("notes.md");
        let destination = Destination::check(&path, SORT).unwrap();
        fs::write(&path, "mine").unwrap();
        let written = destination.write(SORT, |out| out.write_all(b"new"));
        assert_eq!(written.unwrap_err().kind(), io::ErrorKind::AlreadyExists);
        assert_eq!(fs::read_to_string(&path).unwrap(), "mine");
    }

    #[test]
    fn a_report_with_a_users_notes_in_it_is_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("report");
        let is_replaced = |text: &str, sort: Sort| {
            fs::write(&path, text).unwrap();
            Destination::check(&path, sort).is_ok()
        };
        let json = include_str!("../../tests/released/findings.json");
        assert!(is_replaced(json, Sort::FindingsJson));
        assert!(!is_replaced(&json.replacen('{', r#"{"notes": "mine","#, 1), Sort::FindingsJson));
        for (released, sort) in [
            (include_str!("../../tests/released/report.md"), Sort::RunMarkdown),
            (include_str!("../../tests/released/findings.md"), Sort::FindingsMarkdown),
            (include_str!("../../tests/released/report.xml"), Sort::RunJunit),
            (concat!(include_str!("../../tests/released/report-start.html"), "</html>"), Sort::RunHtml),
        ] {
            assert!(is_replaced(released, sort), "{sort}");
            write(&path, sort, released);
            let sealed = fs::read_to_string(&path).unwrap();
            assert!(is_replaced(&sealed.replace('\n', "\r\n"), sort), "{sort}");
            let edited = sealed.replace("\n\n<!--", "mine\n<!--").replace("</html>", "mine</html>");
            assert!(!is_replaced(&edited, sort), "{sort}");
            for notes in ["\n| who |\n|---|\n| me |\n", "| me | mend |\n", "\nMine:\n```\nls\n```\n"] {
                for report in [released, &sealed] {
                    assert!(!is_replaced(&format!("{report}{notes}"), sort), "{sort}: {notes}");
                }
            }
        }
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("report.json");
        fs::write(&path, OLD).unwrap();
        let written = Destination::check(&path, SORT).unwrap().write(SORT, |out| {
            out.write_all(&[b'x'; 100_000])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert_eq!(written.unwrap_err().kind(), io::ErrorKind::StorageFull);
        assert_eq!(fs::read_to_string(&path).unwrap(), OLD);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_followed_and_permissions_are_kept() {
        use std::os::unix::fs::{PermissionsExt, symlink};

        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("file"), folder.path().join("link"));
        fs::write(&file, OLD).unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
        symlink(&file, &link).unwrap();
        write(&link, SORT, "new");
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&file).unwrap(), format!("new{}", seal("new")));
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);

        fs::remove_file(&file).unwrap();
        write(&link, SORT, "first");
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&file).unwrap(), format!("first{}", seal("first")));
    }
}
