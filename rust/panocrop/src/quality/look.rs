//! All the features of a finished fill: its [measures](super::finished), and what the
//! [network](super::network) sees.

use std::sync::LazyLock;

use super::detail::{CELLS, Detail};
use super::finished::{self, Finished};
use super::names::{columns, joined};
use super::network::{self, Embedding, SEEN_PIXELS};
use crate::working_image::{Original, TEXTURE_GAIN, WorkingImage};
use crate::{Panorama, Sample, Size, View};

const COUNT: usize = finished::COUNT + network::COUNT;

/// The names of the features of a finished fill, in the order in which
/// [`fill_features_at`](super::fill_features_at) gives them.
pub fn fill_feature_names() -> &'static [String] {
    static NAMES: LazyLock<Vec<String>> =
        LazyLock::new(|| [finished::names("fill"), network::names()].concat());
    &NAMES
}

pub(super) struct Look {
    finished: Finished,
    /// `None` if none of its features is wanted.
    embedding: Option<Embedding>,
    columns: Vec<usize>,
}

impl Look {
    /// Looks at `filled`, a part of a panorama of size `frame`, where it is not known.
    pub fn new<T: Sample>(
        filled: &Panorama<'_, T>,
        frame: Size,
        working_pixels: usize,
        wanted: &[String],
    ) -> Self {
        let size = filled.size();
        let share = (size.area() as f64 / frame.area() as f64).min(1.0);
        let part = |whole: usize| (whole as f64 * share).ceil() as usize;
        let row = vec![true; size.width];
        let whole = Original {
            known: View::repeating(&row, size.height),
            ..Original::new(filled, TEXTURE_GAIN)
        };
        let working = WorkingImage::at_most(whole, part(working_pixels));
        let columns = columns(wanted, fill_feature_names());
        let needs_network = columns.iter().any(|&column| column >= finished::COUNT);
        Self {
            finished: Finished::new(&Detail::new(&working, part(CELLS)), filled.known),
            embedding: needs_network.then(|| Embedding::new(&working.pixels, part(SEEN_PIXELS))),
            columns,
        }
    }

    /// The size of the grid of cells, which is stretched over the filled part.
    pub fn cells(&self) -> Size {
        self.finished.cells()
    }

    /// The wanted features of a cell; `None` if there is no fill near it.
    pub fn describe(&self, cell: (usize, usize)) -> Option<Vec<f32>> {
        let (measured, centre) =
            (self.finished.describe(cell)?, self.cells().centre_in_shares(cell));
        let seen = self.embedding.as_ref().map_or([0.0; network::COUNT], |it| it.at(centre));
        let all: [f32; COUNT] = joined(&[&measured, &seen]);
        Some(self.columns.iter().map(|&column| all[column]).collect())
    }
}
