//! Folders that must be refused, and files that must be left alone.

use std::fs::{self, File};
use std::path::PathBuf;

use tempfile::TempDir;

use crate::disk::{names, within};
use crate::support::{Ran, wend};

const PUZZLE: &str = "tests/large/several-starts.puzzle";

fn solve(folder: &TempDir) -> Ran {
    wend(&within(
        folder,
        &format!("solve {PUZZLE} --engine interpreter"),
    ))
}

/// With its journal and the file of a layer.
fn finished() -> (TempDir, PathBuf, PathBuf) {
    let folder = TempDir::new().unwrap();
    solve(&folder).exits(0);
    let layer = folder.path().join(&names(folder.path())[2]);
    let journal = folder.path().join("wend-journal");
    (folder, journal, layer)
}

fn contents(folder: &TempDir) -> Vec<(Vec<u8>, String)> {
    let read = |name: String| (fs::read(folder.path().join(&name)).unwrap(), name);
    names(folder.path()).into_iter().map(read).collect()
}

#[test]
fn another_search_is_refused() {
    let (folder, ..) = finished();
    let before = contents(&folder);
    let others = [
        ("puzzles/jugs.puzzle".into(), "a different puzzle"),
        (format!("{PUZZLE} --set trap=99"), "different settings"),
        (format!("{PUZZLE} --goal x==21"), "different settings"),
    ];
    for (other, reason) in others {
        let ran = wend(&within(&folder, &format!("solve {other}")));
        ran.exits(2).prints("").complains(reason);
    }
    assert_eq!(contents(&folder), before);
}

#[test]
fn a_second_process_is_refused() {
    let (folder, journal, _) = finished();
    let held = File::open(journal).unwrap();
    held.lock().unwrap();
    solve(&folder)
        .exits(2)
        .complains("another process is searching");
    held.unlock().unwrap();
    solve(&folder).exits(0);
}

#[test]
fn damage_anywhere_is_refused() {
    let (folder, journal, layer) = finished();
    let mut rng = fastrand::Rng::with_seed(8);
    for path in [journal, layer] {
        let sound = fs::read(&path).unwrap();
        let name = path.file_name().unwrap().to_str().unwrap();
        let places = (0..sound.len()).step_by(7).chain([sound.len() - 1]);
        for place in places {
            let mut bytes = sound.clone();
            bytes[place] ^= 1 << rng.u32(..8);
            fs::write(&path, &bytes).unwrap();
            solve(&folder).exits(2).prints("").complains(name);
            assert_eq!(fs::read(&path).unwrap(), bytes);
        }
        fs::write(&path, sound).unwrap();
    }
}

#[test]
fn a_layer_that_is_cut_lengthened_or_swapped_can_be_moved_away() {
    let (folder, _, layer) = finished();
    let (sound, answer) = (fs::read(&layer).unwrap(), solve(&folder).out);
    let damages = [
        (Vec::new(), "ends too soon"),
        (sound[..sound.len() - 8].into(), "ends too soon"),
        ([&sound[..], b"more"].concat(), "past its end"),
        (contents(&folder).remove(1).0, "some other layer"),
    ];
    for (bytes, how) in damages {
        fs::write(&layer, bytes).unwrap();
        solve(&folder)
            .exits(2)
            .complains("damaged-work-dir")
            .complains(how);
    }
    fs::remove_file(&layer).unwrap();
    solve(&folder).exits(0).prints(&answer);
    assert_eq!(fs::read(&layer).unwrap(), sound);
}

#[test]
fn a_journal_that_stops_short_is_resumed() {
    let (folder, journal, _) = finished();
    let (sound, answer) = (fs::read(&journal).unwrap(), solve(&folder).out);
    for len in [0, 5, 40, 200, sound.len() - 20, sound.len() - 1] {
        // A power cut may leave zeros for the rest.
        for zeros in [0, 60] {
            fs::write(&journal, [&sound[..len], &vec![0; zeros]].concat()).unwrap();
            solve(&folder).exits(0).prints(&answer);
            assert_eq!(fs::read(&journal).unwrap(), sound);
        }
    }
}

#[test]
fn a_newer_format_is_refused() {
    let (folder, journal, _) = finished();
    fs::write(journal, "wend search, format 2\nwho knows\n").unwrap();
    solve(&folder)
        .exits(2)
        .complains("format 2, which is newer");
}

#[test]
fn the_files_of_others_are_left_alone() {
    let folder = TempDir::new().unwrap();
    for name in ["layer-0000.txt", "notes", "unfinished"] {
        fs::write(folder.path().join(name), name).unwrap();
    }
    let before = contents(&folder);
    let line = format!("explore {} --max-moves 6", crate::FIFTEEN);
    wend(&within(&folder, &line)).exits(3);
    let after = contents(&folder);
    assert!(before.iter().all(|file| after.contains(file)));

    let (_, journal, layer) = finished();
    for name in [journal.file_name().unwrap(), layer.file_name().unwrap()] {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join(name), "my diary").unwrap();
        solve(&folder).exits(2).complains(name.to_str().unwrap());
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), b"my diary");
    }
    (wend(&format!("solve {PUZZLE} --work-dir {PUZZLE}")).exits(2)).complains("is in the way");
}

/// The fingerprints are those that release 0.1 wrote for these files.
#[test]
fn only_accents_in_comments_leave_the_fingerprint_as_it_was() {
    let journal = |rules: &str| {
        let folder = crate::support::puzzle(&format!("# Cafe\u{301}\n{rules}"));
        folder.wend("explore test.puzzle --work-dir work").exits(0);
        fs::read_to_string(folder.path().join("work/wend-journal")).unwrap()
    };
    assert!(
        journal("state x: 0..3 = 0\nmove up { x += 1 }\n")
            .contains("b28b97c892eebb0068981673567709ce")
    );
    assert!(
        !journal("state x: 0..3 = len(\"e\u{301}\")\nmove up { x += 1 }\n")
            .contains("b847448c1646c8f654f384dbb9ea4761")
    );
}
