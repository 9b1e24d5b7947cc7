//! The picture at halving sizes, from the finest that is searched to one where the gap is shallow.

use std::iter::successors;

use super::kernel::PATCH;
use crate::math::distance::nearest;
use crate::math::reduce::any_in_cells;
use crate::working_image::{WHOLE, WorkingImage};
use crate::{Grid, Rect, Size, View};

/// At coarse levels a pixel that is known this far may be copied, so that pinholes all over a
/// picture do not leave it without sources.
const NEARLY_WHOLE: u8 = 224; // Frozen.

/// A level with fewer sources than this is too coarse to start from.
const FEWEST_SOURCES: usize = 100; // Frozen.

/// The pyramid ends where the gap is at most this deep, so that patches reach across it.
const COARSEST_DEPTH: f32 = 5.0; // Frozen.

/// The depth of the gap is measured on the first level with at most this many pixels.
const DEPTH_PIXELS: usize = 32_000; // Frozen.

pub(super) struct Level {
    pub working: WorkingImage,
    /// The side of one of its pixels in the full-size picture.
    pub scale: usize,
    /// True at the top left of each patch that may be copied.
    pub sources: Grid<bool>,
    avoid: Option<Grid<bool>>,
    open: Option<Grid<u8>>,
}

impl Level {
    /// The finest level. Its sources are wholly known, since the full-size picture is copied by them.
    pub fn finest(
        working: WorkingImage,
        scale: usize,
        full: Size,
        avoid: Option<View<'_, bool>>,
    ) -> Self {
        let avoid = avoid.map(|avoid| any_in_cells(avoid, true, scale));
        let whole = Size::new(full.width / scale, full.height / scale);
        let sources = sources(&working, WHOLE, avoid.as_ref(), whole);
        Self { working, scale, sources, avoid, open: None }
    }

    /// This level, and its halves down to a tiny one.
    pub fn with_halves(self) -> Vec<Self> {
        let halved = |level: &Self| (level.size().area() > FEWEST_SOURCES).then(|| level.halved());
        successors(Some(self), halved).collect()
    }

    fn halved(&self) -> Self {
        let working = self.working.halved();
        let avoid = self.avoid.as_ref().map(|avoid| any_in_cells(avoid.view(), true, 2));
        let sources = sources(&working, NEARLY_WHOLE, avoid.as_ref(), working.size());
        Self { working, scale: self.scale * 2, sources, avoid, open: None }
    }

    /// The known share of each pixel, or [`WHOLE`] where it need not be filled.
    pub fn open(&self) -> &Grid<u8> {
        self.open.as_ref().unwrap_or(&self.working.share)
    }

    /// Closes all that is more than a patch away from what is `wanted`. That mask is stretched over
    /// a `frame`, of which this level shows a `part`.
    pub fn narrow(&mut self, wanted: View<'_, bool>, frame: Size, part: Rect) {
        let side = PATCH * self.scale;
        let near = Grid::from_fn(self.size().in_cells(PATCH), |u, v| {
            let block =
                Rect::new(part.x + u * side, part.y + v * side, side, side).grown(side, frame);
            let cell = |x: usize, y: usize| frame.locate((x as f64, y as f64), wanted.size());
            let (first, last) = (cell(block.x, block.y), cell(block.right(), block.bottom()));
            Rect::spanning(first.0..last.0 + 1, first.1..last.1 + 1).points().any(|at| wanted[at])
        });
        self.open = Some(Grid::from_rows(self.size(), |y, row| {
            row.copy_from_slice(self.working.share.row(y));
            let blocks = row.chunks_mut(PATCH).zip(near.row(y / PATCH));
            blocks.filter(|(_, near)| !**near).for_each(|(block, _)| block.fill(WHOLE));
        }));
    }

    pub fn has_sources(&self) -> bool {
        self.sources.view().has(true)
    }

    /// Whether the patch at (`x`, `y`), which may be anywhere, can be copied.
    #[inline]
    pub fn has_source(&self, (x, y): (usize, usize)) -> bool {
        x < self.size().width && y < self.size().height && self.sources[(x, y)]
    }

    /// Whether a pixel is at least partly known, and not avoided.
    #[inline]
    pub fn is_usable(&self, at: (usize, usize)) -> bool {
        self.working.share[at] > 0 && !self.avoid.as_ref().is_some_and(|avoid| avoid[at])
    }

    #[inline]
    pub fn size(&self) -> Size {
        self.working.size()
    }
}

/// How far each part of the picture is from a known pixel.
pub(super) struct Depth {
    /// In full-size pixels.
    distances: Grid<f32>,
    scale: usize,
}

impl Depth {
    fn new(level: &Level) -> Self {
        let nearest = nearest(level.working.known().view());
        Self {
            distances: nearest.view().map(|n| n.distance * level.scale as f32),
            scale: level.scale,
        }
    }

    /// The depth at a full-size pixel.
    #[inline]
    pub fn at(&self, x: usize, y: usize) -> f32 {
        let size = self.distances.size();
        let cell = |at: usize, count: usize| (at >> self.scale.trailing_zeros()).min(count - 1);
        self.distances[(cell(x, size.width), cell(y, size.height))]
    }

    fn deepest(&self, area: Rect) -> f32 {
        let cells = area.in_cells(self.scale).points();
        cells.map(|cell| self.distances[cell]).fold(0.0, f32::max) + self.scale as f32
    }
}

pub(super) struct Pyramid {
    /// The finest first.
    pub levels: Vec<Level>,
    pub depth: Depth,
}

impl Pyramid {
    /// Keeps `levels` until the gap in `area` is shallow or the sources run out.
    pub fn new(mut levels: Vec<Level>, area: Rect) -> Self {
        let depth = Depth::new(within(&levels, DEPTH_PIXELS));
        let deepest = depth.deepest(area);
        let useful = levels.windows(2).take_while(|pair| {
            deepest / pair[0].scale as f32 > COARSEST_DEPTH
                && pair[1].sources.view().count() >= FEWEST_SOURCES
        });
        levels.truncate(1 + useful.count());
        Self { levels, depth }
    }
}

/// The finest of `levels` with at most `pixels`, or else the coarsest.
pub(super) fn within(levels: &[Level], pixels: usize) -> &Level {
    let small = levels.iter().find(|level| level.size().area() <= pixels);
    small.unwrap_or(&levels[levels.len() - 1])
}

/// Marks the patches inside `frame` whose pixels are all known to `least_share`, and not avoided.
fn sources(
    working: &WorkingImage,
    least_share: u8,
    avoid: Option<&Grid<bool>>,
    frame: Size,
) -> Grid<bool> {
    Grid::from_rows(working.size(), |y, row| {
        if y + PATCH > frame.height {
            return;
        }
        let row = &mut row[..frame.width];
        row.fill(true);
        for y in y..y + PATCH {
            row.iter_mut().zip(working.share.row(y)).for_each(|(ok, &s)| *ok &= s >= least_share);
            if let Some(avoid) = avoid {
                row.iter_mut().zip(avoid.row(y)).for_each(|(ok, &avoided)| *ok &= !avoided);
            }
        }
        let columns = row.to_vec();
        for step in 1..PATCH.min(frame.width) {
            row.iter_mut().zip(&columns[step..]).for_each(|(ok, &column)| *ok &= column);
        }
        row[(frame.width + 1).saturating_sub(PATCH)..].fill(false);
    })
}
