//! Settles, once, what becomes of each pixel: it is known, to be filled, or to be left alone.
//!
//! The paper starts from a mask of the missing pixels. Here that mask is put together from the gap
//! that the picture shows by itself and from the user's own mask.

use rayon::prelude::*;
use serde::Deserialize;

use crate::error::check_size;
use crate::gap::{self, Border, Dirt, Gap, Taken};
use crate::{Error, Grid, Note, Panorama, Picture, Progress, Result, Sample, View};

/// A mask that covers this share of the border that was found describes that border, and more
/// exactly than a search by colour can.
const COVERS_BORDER: f64 = 0.95;

/// A mask that marks more than this share of the picture as missing is probably inverted.
const NEARLY_EVERYTHING: f64 = 0.8;

/// The user's own word on what is missing. [`gap::marked`] reads one from a picture.
#[derive(Debug, Clone, Copy)]
pub enum Mask<'a> {
    /// True where the picture is known.
    Known(View<'a, bool>),
    /// True where it is to be filled.
    Missing(View<'a, bool>),
}

/// What to do about the picture's own gap when a [`Mask`] is given too.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum OwnGap {
    /// It is finished as well: the mask adds to it.
    #[default]
    Finish,
    /// It is left as it is, as when an object is removed from a picture with transparency.
    Leave,
}

/// How to tell which pixels are missing.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct GapOptions<'a> {
    /// Without a mask, the gap is what the picture shows by itself.
    #[serde(skip)]
    pub mask: Option<Mask<'a>>,
    /// What becomes of the gap outside the mask.
    #[serde(skip)]
    pub own_gap: OwnGap,
    /// How the picture marks its gap, apart from alpha.
    pub border: Border,
    /// Widens what is to be filled by this many pixels.
    pub grow: usize,
    /// Where this is true, the gap must not be filled: it is left, and a crop leaves it out.
    #[serde(skip)]
    pub no_fill: Option<View<'a, bool>>,
}

/// The state of every pixel. One that is neither known nor to be left is to be filled.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct States {
    /// The pixels that are picture. They come back unchanged, and the fill copies from them.
    pub known: Grid<bool>,
    /// The pixels that are not picture and yet must not be filled, if there are any.
    pub leave: Option<Grid<bool>>,
    /// What was taken for border, from the outside in.
    pub borders: Vec<Taken>,
    /// What the user should hear.
    pub notes: Vec<Note>,
}

impl States {
    /// Finds the gap of `picture` and combines it with the mask in `options`.
    ///
    /// # Errors
    /// If the mask has another size or nothing is known, and as [`gap::find`].
    pub fn settle<T: Sample>(
        picture: Picture<'_, T>,
        options: &GapOptions<'_>,
        progress: &Progress,
    ) -> Result<Self> {
        let mut states = match options.mask {
            None => Self::from(gap::find(picture, options.border, progress)?),
            Some(mask) => Self::with_mask(picture, mask, options, progress)?,
        };
        gap::spread(&mut states.known, false, options.grow, progress)?;
        if let Some(mut leave) = states.leave.take() {
            // Until here the own gap counted as known, so that growing does not widen it.
            leave.merge(states.known.view(), |absent, kept| absent & kept);
            states.known.merge(leave.view(), |kept, leave| kept & !leave);
            states.leave = Some(leave).filter(|leave| leave.view().has(true));
        }
        if let Some(no_fill) = options.no_fill {
            check_size("no-fill mask", no_fill.size(), picture.size())?;
            let mut barred = no_fill.zip(states.known.view(), |no_fill, known| no_fill & !known);
            if let Some(leave) = states.leave {
                barred.merge(leave.view(), |barred, leave| barred | leave);
            }
            states.leave = Some(barred);
        }
        match states.known.view().count() {
            0 => return Err(Error::NothingKnown),
            count if count == picture.size().area() => states.notes.push(match options.mask {
                None => Note::NothingMissing(options.border),
                Some(_) => Note::EmptyMask,
            }),
            _ => {}
        }
        Ok(states)
    }

    /// The flat panorama of `picture` with these states.
    ///
    /// # Errors
    /// As [`Panorama::new`].
    pub fn panorama<'a, T: Sample>(&'a self, picture: Picture<'a, T>) -> Result<Panorama<'a, T>> {
        let panorama = Panorama::new(picture, self.known.view())?;
        self.leave.as_ref().map_or(Ok(panorama), |leave| panorama.leaving(leave.view()))
    }

    /// The states before growing. Where the own gap is to be left, it is in both masks.
    fn with_mask<T: Sample>(
        picture: Picture<'_, T>,
        mask: Mask<'_>,
        options: &GapOptions<'_>,
        progress: &Progress,
    ) -> Result<Self> {
        let (Mask::Known(marked) | Mask::Missing(marked)) = mask;
        check_size("mask", marked.size(), picture.size())?;
        let marks_missing = matches!(mask, Mask::Missing(_));
        let is_kept = |marked: bool| marked != marks_missing;

        let find = |border| gap::find(picture, border, progress);
        let own = match options.border {
            Border::Auto if marks_missing && options.own_gap == OwnGap::Finish => {
                match find(Border::Auto) {
                    Ok(gap) if !is_covered(&gap, marked) => gap,
                    Ok(_) | Err(Error::UnsureOfBorder { .. }) => find(Border::None)?,
                    Err(error) => return Err(error),
                }
            }
            Border::Auto => find(Border::None)?,
            named => find(named)?,
        };
        let mut states = Self::from(own);
        // A border that is named is filled, and so is what is no number. Transparency is left.
        let mut leave = match (options.own_gap, options.border) {
            (OwnGap::Finish, _) => None,
            (OwnGap::Leave, Border::Auto | Border::None) => Some(states.known.clone()),
            (OwnGap::Leave, _) => Some(find(Border::None)?.known),
        };
        let before = states.known.view().count();
        states.known.merge(marked, |known, marked| known & is_kept(marked));
        let replaced = 1.0 - states.known.view().count() as f64 / before as f64;
        states
            .notes
            .extend((replaced > NEARLY_EVERYTHING).then_some(Note::MaskCoversMost(replaced)));
        if let Some(leave) = &mut leave {
            leave.merge(marked, |present, marked| !present & is_kept(marked));
            leave.par_rows_mut().enumerate().filter(|_| T::FLOAT).for_each(|(y, row)| {
                for (leave, pixel) in row.iter_mut().zip(picture.row(y).chunks(picture.channels()))
                {
                    *leave &= pixel.iter().all(|value| value.to_f32().is_finite());
                }
            });
            states.known.merge(leave.view(), |known, leave| known | leave);
        }
        Ok(Self { leave, ..states })
    }
}

impl From<Gap> for States {
    fn from(gap: Gap) -> Self {
        let doubt = gap.colour.filter(|_| gap.doubtful).map(Note::DoubtfulBorder);
        let dirt = (gap.dirt != Dirt::default()).then_some(Note::Dirt(gap.dirt));
        let notes = [doubt, dirt, gap.enclosed.map(Note::EnclosedPatch)];
        let notes = notes.into_iter().flatten().collect();
        Self { known: gap.known, leave: None, borders: gap.borders, notes }
    }
}

/// Whether `gap` has a coloured border, nearly all of which is marked as `missing`.
fn is_covered(gap: &Gap, missing: View<'_, bool>) -> bool {
    gap.colour.is_some() && {
        let border = missing.size().area() - gap.known.view().count();
        let covered =
            gap.known.view().zip(missing, |known, missing| !known & missing).view().count();
        covered as f64 >= COVERS_BORDER * border as f64
    }
}
