//! The list of finished layers. It only ever grows by a line, and its lock is the folder's.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Fingerprint, VERSION};
use crate::search::external::peers::note;
use crate::search::external::summary::LayerSummary;
use crate::search::external::{ExternalError, FolderError};

const NAME: &str = "wend-journal";
const MAGIC: &str = "wend search, format ";
/// No line of ours is as long, and another's file may be of any size.
const LONGEST_LINE: u64 = 1 << 12;

pub struct Journal {
    file: File,
    path: PathBuf,
    /// Where the last whole line ends.
    len: u64,
    pub tallies: Vec<LayerSummary>,
    /// Whether any run has proved that moves can be undone. Not every engine can.
    pub reversible: bool,
}

#[derive(Serialize, Deserialize)]
struct JournalEntry {
    depth: usize,
    #[serde(flatten)]
    tally: LayerSummary,
    reversible: bool,
}

impl Journal {
    pub fn open(folder: &Path, fingerprint: &Fingerprint) -> Result<Self, ExternalError> {
        let path = folder.join(NAME);
        // Writing through a link would change a file that is not ours.
        if path.symlink_metadata().is_ok_and(|it| !it.is_file()) {
            return Err(FolderError::Foreign(path).into());
        }
        let mut options = OpenOptions::new();
        let file = (options.read(true).write(true).create(true).open(&path))
            .map_err(|error| ExternalError::of_file("open", &path, &error))?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => FolderError::Busy(folder.into()).into(),
            TryLockError::Error(error) => ExternalError::of_file("lock", &path, &error),
        })?;
        let mut journal = Self {
            file,
            path,
            len: 0,
            tallies: Vec::new(),
            reversible: false,
        };
        let lines = journal
            .lines()
            .map_err(|error| ExternalError::of_file("read", &journal.path, &error))?;
        let heading = format!("{MAGIC}{VERSION}\n{}", checked(fingerprint));
        let written = lines.concat();
        let is_all_read =
            (journal.file.metadata()).is_ok_and(|it| it.len() == written.len() as u64);
        match is_all_read && heading.as_bytes().starts_with(without_zeros(&written)) {
            // It is new, or the run that made it got no further.
            true => journal.append(&heading)?,
            false => journal.read(&lines, folder, fingerprint)?,
        }
        Ok(journal)
    }

    /// Each with its line end, if it has one. Of another's file there is only the first.
    fn lines(&self) -> io::Result<Vec<Vec<u8>>> {
        let (mut reader, mut lines) = (BufReader::new(&self.file), Vec::<Vec<u8>>::new());
        while lines
            .first()
            .is_none_or(|it| it.starts_with(MAGIC.as_bytes()))
        {
            let mut line = Vec::new();
            if reader
                .by_ref()
                .take(LONGEST_LINE)
                .read_until(b'\n', &mut line)?
                == 0
            {
                break;
            }
            lines.push(line);
        }
        Ok(lines)
    }

    fn read(
        &mut self,
        lines: &[Vec<u8>],
        folder: &Path,
        fingerprint: &Fingerprint,
    ) -> Result<(), FolderError> {
        let path = self.path.clone();
        let damage = |line| FolderError::DamagedJournal {
            path: path.clone(),
            line,
        };
        let Some(version) = lines[0].strip_prefix(MAGIC.as_bytes()) else {
            return Err(FolderError::Foreign(path));
        };
        match String::from_utf8_lossy(version)
            .strip_suffix('\n')
            .map(str::parse)
        {
            Some(Ok(VERSION)) => {}
            Some(Ok(version)) if version > VERSION => {
                return Err(FolderError::Newer { path, version });
            }
            _ => return Err(damage(1)),
        }
        let found: Fingerprint =
            (lines.get(1).and_then(|it| parse(it))).ok_or_else(|| damage(2))?;
        if found.puzzle != fingerprint.puzzle {
            return Err(FolderError::OtherPuzzle(folder.into()));
        }
        if found.settings != fingerprint.settings {
            return Err(FolderError::OtherSettings(folder.into()));
        }
        self.len = (lines[0].len() + lines[1].len()) as u64;
        for (number, line) in (3..).zip(&lines[2..]) {
            // A run may have ended in the middle of its last line.
            if number == lines.len() && is_cut_short(line) {
                break;
            }
            let entry = parse(line).filter(|it: &JournalEntry| it.depth == self.tallies.len());
            let entry = entry.ok_or_else(|| damage(number))?;
            self.tallies.push(entry.tally);
            self.reversible |= entry.reversible;
            self.len += line.len() as u64;
        }
        Ok(())
    }

    pub fn add(&mut self, tally: LayerSummary) -> Result<(), ExternalError> {
        self.append(&checked(&JournalEntry {
            depth: self.tallies.len(),
            tally,
            reversible: self.reversible,
        }))?;
        self.tallies.push(tally);
        Ok(())
    }

    fn append(&mut self, text: &str) -> Result<(), ExternalError> {
        let mut write = || {
            self.file.set_len(self.len)?;
            self.file.seek(SeekFrom::Start(self.len))?;
            self.file.write_all(text.as_bytes())?;
            self.file.sync_data()
        };
        write().map_err(|error| ExternalError::of_file("write", &self.path, &error))?;
        self.len += text.len() as u64;
        Ok(())
    }
}

/// A line of JSON after its checksum.
fn checked(value: &impl Serialize) -> String {
    let json = note(value);
    format!("{:08x} {json}\n", crc32fast::hash(json.as_bytes()))
}

fn parse<T: DeserializeOwned>(line: &[u8]) -> Option<T> {
    let (checksum, json) = str::from_utf8(line)
        .ok()?
        .strip_suffix('\n')?
        .split_once(' ')?;
    let is_sound = checksum == format!("{:08x}", crc32fast::hash(json.as_bytes()));
    serde_json::from_str(json).ok().filter(|_| is_sound)
}

/// An entry has one closing brace, and nothing but the line end follows it.
fn is_cut_short(line: &[u8]) -> bool {
    let written = without_zeros(line).split_last();
    written.is_none_or(|(&last, rest)| last != b'\n' && !rest.contains(&b'}'))
}

/// A power cut can leave them in place of what was being written.
fn without_zeros(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|&it| it != 0).map_or(0, |it| it + 1)]
}
