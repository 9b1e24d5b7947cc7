//! The crate's notes, as `panocrop.notes.from_core` takes them.

use panocrop::Weight;
use pyo3::prelude::*;

use crate::plain::Plain;

#[derive(IntoPyObject)]
pub struct Note {
    kind: &'static str,
    weight: Plain<Weight>,
    finding: String,
    /// The colour that it is about, which a remedy names.
    colour: Option<String>,
}

pub fn notes(notes: &[panocrop::Note]) -> Vec<Note> {
    let convert = |note: &panocrop::Note| Note {
        kind: note.kind(),
        weight: Plain(note.weight()),
        finding: note.to_string(),
        colour: match note {
            panocrop::Note::EnclosedPatch(patch) => Some(patch.colour.to_string()),
            _ => None,
        },
    };
    notes.iter().map(convert).collect()
}
