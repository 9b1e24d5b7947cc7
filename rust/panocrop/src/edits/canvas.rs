//! The canvas: a finished picture that retouches are painted on and a hand crop is cut from.
//!
//! Because a hand crop is only a cut, moving an edge changes no pixel of what stays.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Stroke;
use super::geometry::Geometry;
use super::stroke::painted;
use crate::padded::Filled;
use crate::warp::resample;
use crate::{Frame, Grid, Image, Mapping, PaddedPanorama, Panorama, Progress, Projection};
use crate::{Rect, Result, Sample, Size};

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
    geometry: Geometry,
    mapping: Mapping,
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
    /// The whole frame: what is `filled` as it is, and the rest of the gap filled to continue it.
    /// The run's result lies at `automatic`.
    pub(super) fn around(
        filled: Filled<T>,
        automatic: Rect,
        panorama: &Panorama<'_, T>,
        fill: impl Fn(&Panorama<'_, T>, Rect) -> Result<Image<T>>,
    ) -> Result<Self> {
        let whole = continued(filled, panorama, fill)?;
        Ok(Self::showing(whole, Mapping::Cut(panorama.size().frame()), automatic, panorama))
    }

    /// A warped or turned result has nothing around it, and is the canvas itself.
    pub(super) fn of_result(result: Image<T>, shown: Mapping, panorama: &Panorama<'_, T>) -> Self {
        let automatic = result.size().frame();
        match panorama.projection {
            // Its top and bottom are poles no more.
            Projection::Sphere => {
                Self::showing(result, shown, automatic, &panorama.projected(Projection::Circle))
            }
            _ => Self::showing(result, shown, automatic, panorama),
        }
    }

    fn showing(
        image: Image<T>,
        mapping: Mapping,
        automatic: Rect,
        panorama: &Panorama<'_, T>,
    ) -> Self {
        let Panorama { known, projection, .. } = *panorama;
        let frame = panorama.frame();
        let geometry =
            Geometry { mapping: mapping.clone(), frame, projection, automatic, rings: 0 };
        let (known, avoid) = (mapping.carry(known), panorama.avoid.map(|mask| mapping.carry(mask)));
        Self::of(Base { id: new_id(), image, known, avoid, geometry, mapping })
    }

    fn of(base: Base<T>) -> Self {
        Self { base: Arc::new(base), patches: Vec::new() }
    }

    /// The canvas with one more ring of margin. That shows what `panorama` has there, and is filled
    /// where it has nothing. The retouches so far are merged into it.
    pub(super) fn grown(
        &self,
        panorama: &Panorama<'_, T>,
        fill: impl Fn(&Panorama<'_, T>, Rect) -> Result<Image<T>>,
        progress: &Progress,
    ) -> Result<Self> {
        let geometry = Geometry { rings: self.geometry().rings + 1, ..self.geometry().clone() };
        let (size, old) = (geometry.size(), self.size());
        let place = Rect::new(
            (size.width - old.width) / 2,
            (size.height - old.height) / 2,
            old.width,
            old.height,
        );
        let mapping = geometry.mapping_of(size.frame())?;
        let image = match (&geometry.mapping, &mapping) {
            (Mapping::Mesh(_), Mapping::Mesh(mesh)) => {
                resample(panorama.picture, Some(panorama.known), mesh, progress)?
            }
            _ => Image::from_rows(size, self.base.image.channels(), |_, _| ()),
        };
        let (mut known, filled) = (mapping.carry(panorama.known), self.filled(old.frame(), 1));
        for (x, y) in place.points() {
            known[(x, y)] = !filled[(x - place.x, y - place.y)];
        }
        let avoid = panorama.avoid.map(|avoid| mapping.carry(avoid));
        let wider = panorama.showing(image.picture(), known.view()).projected(geometry.projection);
        let wider = Panorama { avoid: avoid.as_ref().map(Grid::view), ..wider };
        let image =
            continued(Filled { image: self.pixels(old.frame(), 1), area: place }, &wider, fill)?;
        Ok(Self::of(Base { id: new_id(), image, known, avoid, geometry, mapping }))
    }

    /// The canvas with `image` in `area`, where `mask` is true.
    pub(super) fn patched(&self, area: Rect, mask: Grid<bool>, image: Image<T>) -> Self {
        let mut canvas = self.clone();
        canvas.patches.push(Arc::new(Patch { id: new_id(), area, mask, image }));
        canvas
    }

    pub(super) fn geometry(&self) -> &Geometry {
        &self.base.geometry
    }

    pub(super) fn avoid(&self) -> Option<&Grid<bool>> {
        self.base.avoid.as_ref()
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
        self.geometry().automatic.placed(self.inner())
    }

    /// All of it but the margin that edges have made it grow. Edges count from this corner.
    pub fn inner(&self) -> Rect {
        self.geometry().inner()
    }

    /// How far beyond [`inner`](Self::inner) an edge can go, across and down.
    pub fn room(&self) -> Size {
        self.geometry().widest_margin()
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
        let frame = self.geometry().frame;
        let Mapping::Mesh(mesh) = self.mapping() else {
            return painted(strokes, frame);
        };
        // The corners of a turned picture lie beyond the input's frame, and can be painted too.
        let (size, place) = mesh.input().extended(mesh.extremes(), usize::MAX);
        let mask = painted(strokes, Frame { size, input: frame.input.placed(place) });
        mesh.placed(size, place).carry(mask.view())
    }
}

/// All of `panorama`, with what is `filled` as it is, and the rest of the gap filled.
fn continued<T: Sample>(
    filled: Filled<T>,
    panorama: &Panorama<'_, T>,
    fill: impl Fn(&Panorama<'_, T>, Rect) -> Result<Image<T>>,
) -> Result<Image<T>> {
    let frame = panorama.size().frame();
    if filled.area == frame {
        return Ok(filled.image);
    }
    let mut so_far = PaddedPanorama::new(panorama, frame.size(), frame);
    so_far.settle(filled);
    fill(&so_far.panorama(), frame)
}
