//! A file of frames: 4 bytes of length, that many bytes, and the CRC-32 of those two parts of
//! this frame and all before it. So a frame that is moved or lost is noticed too.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use crc32fast::Hasher;

use crate::search::external::{ExternalError, FolderError};
use crate::search::pool::unpoisoned;

/// The bytes that a search has on disk.
#[derive(Debug, Default)]
pub struct DiskUsage {
    now: AtomicU64,
    peak: AtomicU64,
}

impl DiskUsage {
    pub fn add(&self, bytes: u64) {
        let before = self.now.fetch_add(bytes, Relaxed);
        self.peak.fetch_max(before + bytes, Relaxed);
    }

    pub fn remove(&self, bytes: u64) {
        self.now.fetch_sub(bytes, Relaxed);
    }

    pub fn peak(&self) -> u64 {
        self.peak.load(Relaxed)
    }
}

#[derive(Debug)]
pub struct FrameFile {
    file: Mutex<File>,
    /// For messages. That of a scratch file is its folder's.
    path: PathBuf,
    len: AtomicU64,
    /// Counts the bytes for as long as the frame file is open.
    gauge: Option<Arc<DiskUsage>>,
}

impl FrameFile {
    pub fn existing(file: File, path: &Path) -> io::Result<Arc<Self>> {
        Ok(Arc::new(Self {
            len: file.metadata()?.len().into(),
            file: Mutex::new(file),
            path: path.into(),
            gauge: None,
        }))
    }

    pub fn blank(file: File, path: &Path, gauge: &Arc<DiskUsage>) -> Arc<Self> {
        Arc::new(Self {
            len: 0.into(),
            file: Mutex::new(file),
            path: path.into(),
            gauge: Some(Arc::clone(gauge)),
        })
    }

    pub fn len(&self) -> u64 {
        self.len.load(Relaxed)
    }

    pub fn sync(&self) -> Result<(), ExternalError> {
        let synced = unpoisoned(self.file.lock()).sync_data();
        synced.map_err(|error| ExternalError::of_file("write", &self.path, &error))
    }

    fn at(&self, offset: u64, act: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
        let mut file = unpoisoned(self.file.lock());
        file.seek(SeekFrom::Start(offset))?;
        act(&mut file)
    }
}

impl Drop for FrameFile {
    fn drop(&mut self) {
        self.gauge.iter().for_each(|it| it.remove(self.len()));
    }
}

/// A place in a frame file, between two frames.
#[derive(Clone, Debug)]
pub struct FilePosition {
    pub frame_file: Arc<FrameFile>,
    offset: u64,
    checksum: u32,
}

impl FilePosition {
    pub fn at_start(frame_file: Arc<FrameFile>) -> Self {
        Self {
            frame_file,
            offset: 0,
            checksum: 0,
        }
    }

    /// Begins a new chain of checksums.
    pub fn at_end(frame_file: Arc<FrameFile>) -> Self {
        Self {
            offset: frame_file.len(),
            ..Self::at_start(frame_file)
        }
    }

    pub fn is_at_end(&self) -> bool {
        self.offset == self.frame_file.len()
    }

    pub fn write(&mut self, payload: &[u8]) -> Result<(), ExternalError> {
        let length = (payload.len() as u32).to_le_bytes();
        let checksum = self.pass(length, payload);
        let frame = [&length, payload, &checksum].concat();
        let FrameFile {
            path, len, gauge, ..
        } = &*self.frame_file;
        (self
            .frame_file
            .at(self.offset, |file| file.write_all(&frame)))
        .map_err(|error| ExternalError::of_file("write", path, &error))?;
        self.offset += frame.len() as u64;
        len.store(self.offset, Relaxed);
        gauge.iter().for_each(|it| it.add(frame.len() as u64));
        Ok(())
    }

    pub fn read(&mut self) -> Result<Vec<u8>, ExternalError> {
        /// No frame is longer, and a damaged length must not be taken for a need of memory.
        const LONGEST: u64 = 1 << 30;
        let room = LONGEST.min(self.frame_file.len() - self.offset);
        let (mut length, mut payload) = ([0; 4], Vec::new());
        let read = self.frame_file.at(self.offset, |file| {
            file.read_exact(&mut length)?;
            let rest = u64::from(u32::from_le_bytes(length)) + 4;
            if 4 + rest > room {
                return Err(ErrorKind::UnexpectedEof.into());
            }
            payload = vec![0; rest as usize];
            file.read_exact(&mut payload)
        });
        read.map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => self.damage("it ends too soon"),
            _ => ExternalError::of_file("read", &self.frame_file.path, &error),
        })?;
        self.offset += 4 + payload.len() as u64;
        let checksum = payload.split_off(payload.len() - 4);
        match checksum == self.pass(length, &payload) {
            true => Ok(payload),
            false => Err(self.damage("a checksum does not match")),
        }
    }

    fn pass(&mut self, length: [u8; 4], payload: &[u8]) -> [u8; 4] {
        let mut hasher = Hasher::new_with_initial(self.checksum);
        hasher.update(&length);
        hasher.update(payload);
        self.checksum = hasher.finalize();
        self.checksum.to_le_bytes()
    }

    pub fn damage(&self, how: &'static str) -> ExternalError {
        let path = self.frame_file.path.clone();
        FolderError::DamagedLayer { path, how }.into()
    }
}
