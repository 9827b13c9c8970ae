//! What a command is asked to work on.

use std::path::PathBuf;

use encoding_rs::Encoding;

use super::{FileSource, Only};
use crate::lang::syntax::FindUsed;
use crate::solve::generate::Direction;

/// A puzzle, a choice of its instances, and the expressions that the command adds to it.
#[derive(Clone)]
pub struct Job {
    pub puzzle: FileSource,
    pub case: Option<String>,
    /// Data that holds an instance for each round of the puzzle's `input`.
    pub input: Option<FileSource>,
    /// Whether that data starts with the number of instances.
    pub counted: bool,
    pub only: Vec<Only>,
    /// Of the data, or of the puzzle if there is none.
    pub encoding: Option<&'static Encoding>,
    /// Whether the command reads data of its own, besides what is named here.
    pub has_other_data: bool,
    /// By the param's name. Of two for one param, the later wins.
    pub sets: Vec<(String, SetValue)>,
    pub goal: Option<String>,
    /// Moves, at whose end each instance starts.
    pub after: Option<String>,
    /// Gives the files that the puzzle uses, if they are not to be read from its folder.
    pub find_used: Option<FindUsed>,
    pub print: Option<String>,
    /// For `Task::evaluate`, and for a search to tally.
    pub eval: Option<String>,
    pub expect: Option<String>,
    /// What `generate` holds levels to, in the place of `expect`.
    pub condition: Option<String>,
    /// What `generate` ranks levels by.
    pub measure: Option<(Direction, String)>,
}

#[derive(Clone, Debug)]
pub enum SetValue {
    /// `label` is what messages call it.
    Typed {
        label: String,
        text: String,
    },
    File(PathBuf),
}

impl Job {
    pub fn new(puzzle: FileSource) -> Self {
        Self {
            puzzle,
            case: None,
            input: None,
            counted: false,
            only: Vec::new(),
            encoding: None,
            has_other_data: false,
            sets: Vec::new(),
            goal: None,
            after: None,
            find_used: None,
            print: None,
            eval: None,
            expect: None,
            condition: None,
            measure: None,
        }
    }

    /// One encoding for both would garble a puzzle in UTF-8 whose data is not.
    pub fn encoding_of_puzzle(&self) -> Option<&'static Encoding> {
        let sets_a_file = (self.sets.iter()).any(|(_, it)| matches!(it, SetValue::File(_)));
        let has_data = self.has_other_data || self.input.is_some() || sets_a_file;
        self.encoding.filter(|_| !has_data)
    }
}
