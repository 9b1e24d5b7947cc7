//! The canvas: a finished picture that retouches are painted on and a hand crop is cut from.
//!
//! Because a hand crop is only a cut, moving an edge changes no pixel of what stays.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::stroke::painted;
use super::{Brush, Stroke};
use crate::{Error, Frame, Grid, Image, Mapping, Panorama, Projection, Rect, Result};
use crate::{Sample, Size, View};

/// A retouch copies from as far as its own size, and this many pixels more. Further finds more to
/// copy, and takes longer.
const REACH: usize = 320;

/// A canvas never changes. A retouch gives a new one, which shares all but a patch with the old.
#[derive(Debug, Clone)]
pub struct Canvas<T> {
    base: Arc<Base<T>>,
    patches: Vec<Arc<Patch<T>>>,
}

/// A canvas before any retouch.
#[derive(Debug)]
struct Base<T> {
    id: u64,
    image: Image<T>,
    /// The pixels that were not made up.
    known: Grid<bool>,
    avoid: Option<Grid<bool>>,
    projection: Projection,
    /// The panorama's, to which the mapping leads.
    frame: Frame,
    mapping: Mapping,
    automatic: Rect,
}

/// What one retouch made: pixels for an area, which count where the mask is true.
#[derive(Debug)]
struct Patch<T> {
    id: u64,
    area: Rect,
    mask: Grid<bool>,
    image: Image<T>,
}

fn new_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Relaxed)
}

impl<T: Sample> Canvas<T> {
    /// The whole frame: the `result` of a run as it is, and the rest of the gap filled to continue
    /// it. A warped or turned result has nothing around it, and is the canvas itself.
    pub(super) fn around(
        result: Image<T>,
        shown: Mapping,
        panorama: &Panorama<'_, T>,
        fill: impl Fn(&Panorama<'_, T>, Rect) -> Result<Image<T>>,
    ) -> Result<Self> {
        let Panorama { known, avoid, projection, .. } = *panorama;
        let (automatic, image, mapping, projection) = match shown {
            Mapping::Cut(area) => {
                let whole = continued(result, area, panorama, fill)?;
                (area, whole, Mapping::Cut(panorama.size().frame()), projection)
            }
            // Its top and bottom are poles no more.
            Mapping::Mesh(_) if projection == Projection::Sphere => {
                (result.size().frame(), result, shown, Projection::Circle)
            }
            Mapping::Mesh(_) => (result.size().frame(), result, shown, projection),
        };
        let (known, avoid) = (mapping.carry(known), avoid.map(|avoid| mapping.carry(avoid)));
        let (id, frame) = (new_id(), panorama.frame());
        let base = Base { id, image, known, avoid, projection, frame, mapping, automatic };
        Ok(Self { base: Arc::new(base), patches: Vec::new() })
    }

    /// Its width and height.
    pub fn size(&self) -> Size {
        self.base.image.size()
    }

    /// Where its pixels lie in the input.
    pub fn mapping(&self) -> &Mapping {
        &self.base.mapping
    }

    /// Where the result of the run lies on it.
    pub fn automatic(&self) -> Rect {
        self.base.automatic
    }

    /// For each step that made it, a number that no other step has and the area that it changed.
    /// The first is the whole canvas, and the others are retouches.
    pub fn steps(&self) -> impl Iterator<Item = (u64, Rect)> {
        let patches = self.patches.iter().map(|patch| (patch.id, patch.area));
        [(self.base.id, self.size().frame())].into_iter().chain(patches)
    }

    /// The canvas as it was after the [step](Self::steps) of this number, if it has that step.
    pub fn after(&self, step: u64) -> Option<Self> {
        let patches = self.patches[..self.steps().position(|(id, _)| id == step)?].to_vec();
        Some(Self { base: Arc::clone(&self.base), patches })
    }

    /// A copy of every `stride`th pixel of `area`.
    ///
    /// # Panics
    /// If `area` reaches outside, or `stride` is 0.
    pub fn pixels(&self, area: Rect, stride: usize) -> Image<T> {
        let (picture, channels) =
            (self.base.image.picture().part(area), self.base.image.channels());
        Image::from_rows(area.size().in_cells(stride), channels, |v, row| {
            if stride == 1 {
                row.copy_from_slice(picture.row(v));
            } else {
                let pixels = row.chunks_exact_mut(channels).enumerate();
                pixels
                    .for_each(|(u, to)| to.copy_from_slice(picture.pixel(u * stride, v * stride)));
            }
            self.for_each_patched(area, stride, v, |u, pixel| {
                row[u * channels..][..channels].copy_from_slice(pixel);
            });
        })
    }

    /// Which of those [pixels](Self::pixels) were made up.
    ///
    /// # Panics
    /// As [`pixels`](Self::pixels).
    pub fn filled(&self, area: Rect, stride: usize) -> Grid<bool> {
        let known = self.base.known.view().part(area);
        Grid::from_rows(area.size().in_cells(stride), |v, row| {
            let known = known.row(v * stride).iter().step_by(stride);
            row.iter_mut().zip(known).for_each(|(to, known)| *to = !known);
            self.for_each_patched(area, stride, v, |u, _| row[u] = true);
        })
    }

    /// Visits the samples of row `v` that retouches have changed, the oldest change first.
    fn for_each_patched(
        &self,
        area: Rect,
        stride: usize,
        v: usize,
        mut visit: impl FnMut(usize, &[T]),
    ) {
        let row = Rect::new(area.x, area.y + v * stride, area.width, 1);
        for patch in &self.patches {
            for (x, y) in patch.area.intersection(row).points() {
                let at = (x - patch.area.x, y - patch.area.y);
                if (x - area.x).is_multiple_of(stride) && patch.mask[at] {
                    visit((x - area.x) / stride, patch.image.picture().pixel(at.0, at.1));
                }
            }
        }
    }

    /// Where strokes, which are painted on the input, fall on the canvas.
    pub(super) fn under<'a>(&self, strokes: impl IntoIterator<Item = &'a Stroke>) -> Grid<bool> {
        let Mapping::Mesh(mesh) = self.mapping() else {
            return painted(strokes, self.base.frame);
        };
        // The corners of a turned picture lie beyond the input's frame, and can be painted too.
        let (size, place) = mesh.input().extended(mesh.extremes(), usize::MAX);
        let mask = painted(strokes, Frame { size, input: self.base.frame.input.placed(place) });
        mesh.placed(size, place).carry(mask.view())
    }

    /// The canvas with the pixels under `stroke` filled anew; for a refill, only those that were
    /// made up before. `input` is the panorama that it was made from.
    pub(super) fn retouched(
        &self,
        stroke: &Stroke,
        input: &Panorama<'_, T>,
        fill: impl Fn(&Panorama<'_, T>, Rect) -> Result<Image<T>>,
    ) -> Result<Self> {
        let (size, mut under) = (self.size(), self.under([stroke]));
        let around = under.view().bounds();
        if stroke.brush == Brush::Refill && !around.is_empty() {
            let filled = self.filled(around, 1);
            around
                .points()
                .for_each(|(x, y)| under[(x, y)] &= filled[(x - around.x, y - around.y)]);
        }
        let area = under.view().bounds();
        if area.is_empty() {
            return Ok(self.clone());
        }
        // A flaw often goes on past the crop, where nobody paints it, and would grow back. So the
        // fill out there counts as missing too.
        let crop = stroke.edges.applied(self.automatic(), size);
        let is_shown = area.intersection(crop).points().any(|point| under[point]);
        let stays = if is_shown { crop } else { size.frame() };

        let fill_within = |window: Rect| {
            let (image, filled) = (self.pixels(window, 1), self.filled(window, 1));
            let known = Grid::from_fn(window.size(), |u, v| {
                let (x, y) = (window.x + u, window.y + v);
                !under[(x, y)] && (!filled[(u, v)] || stays.contains(Rect::new(x, y, 1, 1)))
            });
            let avoid = self.base.avoid.as_ref().map(|avoid| avoid.view().part(window));
            let avoid = avoid.map(|avoid| avoid.zip(filled.view(), |a, b| a | b)).unwrap_or(filled);
            let projection =
                if window.size() == size { self.base.projection } else { Projection::Flat };
            let panorama = Panorama::with_exposure(image.picture(), known.view(), input.exposure)?;
            fill(&panorama.avoiding(avoid.view())?.projected(projection), area.within(window))
        };
        let near = area.grown(REACH + area.width.max(area.height), size);
        let meets_seam = near.x == 0 || near.right() == size.width;
        let wraps = meets_seam && self.base.projection != Projection::Flat;
        let image = match fill_within(if wraps { size.frame() } else { near }) {
            // Deep in the gap there is nothing real to copy nearby.
            Err(Error::NoSource { .. } | Error::NothingKnown) => fill_within(size.frame()),
            filled => filled,
        }?;
        let mask = under.view().part(area).map(|&under| under);
        let mut canvas = self.clone();
        canvas.patches.push(Arc::new(Patch { id: new_id(), area, mask, image }));
        Ok(canvas)
    }
}

/// All of `panorama`, with `result` in `area` and the rest of the gap filled.
fn continued<T: Sample>(
    result: Image<T>,
    area: Rect,
    panorama: &Panorama<'_, T>,
    fill: impl Fn(&Panorama<'_, T>, Rect) -> Result<Image<T>>,
) -> Result<Image<T>> {
    let (mut image, mut settled) = (panorama.picture.to_image(), panorama.known.map(|&k| k));
    let channels = image.channels();
    for y in area.rows() {
        let samples = area.x * channels..area.right() * channels;
        image.row_mut(y)[samples].copy_from_slice(result.picture().row(y - area.y));
        settled.row_mut(y)[area.columns()].fill(true);
    }
    drop(result);
    // No fill is copied, since a copy of a copy is soft.
    let is_avoided = |at| panorama.avoid.is_some_and(|avoid: View<'_, bool>| avoid[at]);
    let avoid = Grid::from_fn(image.size(), |x, y| {
        settled[(x, y)] && (!panorama.known[(x, y)] || is_avoided((x, y)))
    });
    let so_far = panorama.showing(image.picture(), settled.view()).avoiding(avoid.view())?;
    fill(&so_far.projected(panorama.projection), image.size().frame())
}
