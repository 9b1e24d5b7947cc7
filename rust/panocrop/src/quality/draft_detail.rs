//! The features of a [finished fill](super::finished), taken from the drafts: they foretell the
//! lines that the real fill will break and the things that it will invent. They are not in the paper.

use std::array::from_fn;

use rayon::prelude::*;

use super::features::{Group, MapPixel};
use super::finished::{self, COUNT, Finished};
use crate::fill::Drafts;
use crate::working_image::WorkingImage;
use crate::{Grid, Size};

/// How many of the drafts are measured. More are steadier and slower, and would need new names.
const MEASURED: usize = 3;

pub(super) struct DraftDetail {
    means: Grid<Option<[f32; COUNT]>>,
}

impl DraftDetail {
    pub fn new(working: &WorkingImage, drafts: &Drafts) -> Self {
        let known = working.known();
        let measured: Vec<_> = (drafts.fills.par_iter().take(MEASURED))
            .map(|draft| Finished::of_draft(draft.pixels.clone(), known.view()))
            .collect();
        let cells = measured.first().map_or(Size::new(1, 1), Finished::cells);
        let means = Grid::from_fn(cells, |x, y| {
            measured.iter().try_fold([0.0; COUNT], |sum: [f32; COUNT], draft| {
                let values = draft.describe((x, y))?;
                Some(from_fn(|i| sum[i] + values[i] / measured.len() as f32))
            })
        });
        Self { means }
    }
}

impl Group for DraftDetail {
    fn names() -> Vec<String> {
        finished::names("drafted")
    }

    fn describe(&self, MapPixel { at, size, .. }: MapPixel, values: &mut Vec<f32>) {
        values.extend(self.means[size.under_centre(at, self.means.size())].unwrap_or([0.0; COUNT]));
    }
}
