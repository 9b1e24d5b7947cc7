//! What was done to one picture by hand, and its file: versioned JSON.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use super::{Brush, Edges, Stroke};
use crate::{Error, Extend, GapOptions, Options, Picture, Projection, Result, Sample, Size};

const FORMAT: &str = "panocrop-edits";
const VERSION: u64 = 1;

/// Edits without this setting were made when all known pixels counted alike, and keep that frame.
const SUBJECTS: &str = "subjects";

const MAX_STROKES: usize = 1000;

/// All that is needed to make a hand-finished result again from its input.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Edits {
    /// The input.
    pub picture: Fingerprint,
    /// The options that named a mask or a model. Edits hold neither, so they are given again.
    #[serde(default)]
    pub needs: Vec<String>,
    /// A hash of what each of those named, by which to tell another.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub digests: BTreeMap<String, String>,
    /// The version of panocrop that made them.
    #[serde(default = "release")]
    pub release: String,
    /// The other options.
    #[serde(default)]
    pub settings: Settings,
    /// The hand crop.
    #[serde(default)]
    pub edges: Edges,
    /// In the order in which they were painted.
    #[serde(default)]
    pub strokes: Vec<Stroke>,
    /// Whether the picture was picked or rejected. It changes no pixel.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flag: Option<Flag>,
}

/// A verdict on a picture, among the others of its folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flag {
    /// It is to be exported.
    Picked,
    /// It is not wanted.
    Rejected,
}

fn release() -> String {
    env!("CARGO_PKG_VERSION").into()
}

impl Edits {
    /// No edits of `picture` yet, with the default options.
    pub fn new<T: Sample>(picture: Picture<'_, T>) -> Self {
        let (needs, digests, edges, strokes, flag) = Default::default();
        let settings = Settings(Map::from_iter([(SUBJECTS.into(), true.into())]));
        let picture = Fingerprint::of(picture);
        Self { picture, needs, digests, release: release(), settings, edges, strokes, flag }
    }

    /// Reads what the editor saved.
    ///
    /// # Errors
    /// If the text is not edits of this or an earlier version.
    pub fn from_json(text: &str) -> Result<Self> {
        let mut fields: Map<String, Value> = serde_json::from_str(text).unwrap_or_default();
        if fields.remove("format").is_none_or(|format| format != FORMAT) {
            let problem = "the editor did not write it; give the file NAME.edits.json";
            return Err(Error::Edits(problem.into()));
        }
        let version = fields.remove("version").unwrap_or_default();
        if version != VERSION {
            let problem = format!("their format is {version}, not {VERSION}; update panocrop");
            return Err(Error::Edits(problem));
        }
        let edits: Self = read(fields)?;
        edits.check().map(|()| edits)
    }

    /// The text of their file.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct File<'a> {
            format: &'a str,
            version: u64,
            #[serde(flatten)]
            edits: &'a Edits,
        }
        let file = File { format: FORMAT, version: VERSION, edits: self };
        serde_json::to_string(&file).expect("all keys are text") + "\n"
    }

    /// Refuses too many strokes, and one that is out of range.
    ///
    /// # Errors
    /// [`Error::Edits`].
    pub fn check(&self) -> Result<()> {
        if self.strokes.len() > MAX_STROKES {
            return Err(Error::Edits(format!(
                "edits hold at most {MAX_STROKES} strokes; save, and edit the result"
            )));
        }
        self.strokes.iter().try_for_each(Stroke::check)
    }

    /// Refuses what [`check`](Self::check) does, and any picture but their own.
    ///
    /// # Errors
    /// [`Error::Edits`].
    pub fn check_picture<T: Sample>(&self, picture: Picture<'_, T>) -> Result<()> {
        if Fingerprint::of(picture) != self.picture {
            return Err(Error::Edits(format!(
                "the edits were made for another picture, of {} pixels; give the input that was \
                 edited, not its result",
                Size::new(self.picture.width, self.picture.height)
            )));
        }
        self.check()
    }

    /// Whether the `other` edits have the same settings and marks, and so need no other run.
    pub fn share_a_run(&self, other: &Self) -> bool {
        let marks = |edits: &Self| -> Vec<Stroke> {
            edits.strokes.iter().filter(|stroke| stroke.is_mark()).cloned().collect()
        };
        self.settings == other.settings && marks(self) == marks(other)
    }

    pub(super) fn by_brush(&self, brush: Brush) -> Vec<&Stroke> {
        self.strokes.iter().filter(|stroke| stroke.brush == brush).collect()
    }
}

/// Tells a picture by its pixels, so that renaming or tagging its file changes nothing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fingerprint {
    width: usize,
    height: usize,
    sha256: String,
}

impl Fingerprint {
    /// Hashes the samples of `picture`, with the low byte of each first.
    pub fn of<T: Sample>(picture: Picture<'_, T>) -> Self {
        let Size { width, height } = picture.size();
        let mut bytes = vec![0; width * picture.channels() * size_of::<T>()];
        let mut hash = Sha256::new();
        // Adding 2^23 leaves a whole number in a float's low bits. Unlike a cast, that vectorises.
        let bits = |value: f32| if T::FLOAT { value } else { value + 8_388_608.0 }.to_bits();
        for y in 0..height {
            for (to, sample) in bytes.chunks_exact_mut(size_of::<T>()).zip(picture.row(y)) {
                to.copy_from_slice(&bits(sample.to_f32()).to_le_bytes()[..size_of::<T>()]);
            }
            hash.update(&bytes);
        }
        let sha256 = hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        Self { width, height, sha256 }
    }
}

/// The options that edits were made with, by their names in the Python package.
///
/// `backend` and `faces` are the caller's to follow: the crate neither picks a backend by name nor
/// finds faces.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Settings(pub Map<String, Value>);

impl Settings {
    /// Those for [`States::settle`](crate::States::settle).
    ///
    /// # Errors
    /// If one has a wrong type.
    pub fn gap_options(&self) -> Result<GapOptions<'static>> {
        read(self.0.clone())
    }

    /// Those for [`Edits::replay`].
    ///
    /// # Errors
    /// If one has a wrong type.
    pub fn options(&self) -> Result<Options<'static>> {
        let mut settings = self.0.clone();
        settings.entry(SUBJECTS).or_insert(false.into());
        Ok(Options { crop: read(settings)?, fill: read(self.0.clone())? })
    }

    /// The canvas to add before the replay. A horizon that a file's tags gave is not among them.
    ///
    /// # Errors
    /// If it has a wrong type.
    pub fn extend(&self) -> Result<Extend> {
        read(self.0.clone())
    }

    /// The projection of a picture of this `size`, whose file may have `stated` one.
    pub fn projection(&self, stated: Option<Projection>, size: Size) -> Projection {
        Projection::infer(self.0.get("wrap").and_then(Value::as_bool), stated, size)
    }
}

fn read<V: DeserializeOwned>(fields: Map<String, Value>) -> Result<V> {
    V::deserialize(fields).map_err(|error| Error::Edits(error.to_string()))
}
