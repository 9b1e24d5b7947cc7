//! A picture and the patches that retouches have put on it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::{Grid, Image, Rect, Sample, Size};

/// A layer never changes. A patch gives a new one, which shares all the rest with the old.
#[derive(Debug, Clone)]
pub(super) struct Layer<T> {
    base: Arc<Base<T>>,
    patches: Vec<Arc<Patch<T>>>,
}

#[derive(Debug)]
struct Base<T> {
    id: u64,
    image: Image<T>,
    /// The pixels that were not made up.
    known: Grid<bool>,
}

/// Pixels for an area, which count where the mask is true.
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

impl<T: Sample> Layer<T> {
    pub fn new(image: Image<T>, known: Grid<bool>) -> Self {
        Self { base: Arc::new(Base { id: new_id(), image, known }), patches: Vec::new() }
    }

    /// The layer with `image` in `area`, where `mask` is true.
    pub fn patched(&self, area: Rect, mask: Grid<bool>, image: Image<T>) -> Self {
        let mut layer = self.clone();
        layer.patches.push(Arc::new(Patch { id: new_id(), area, mask, image }));
        layer
    }

    pub fn size(&self) -> Size {
        self.base.image.size()
    }

    /// The number and the area of the picture, and then of each patch.
    pub fn steps(&self) -> impl Iterator<Item = (u64, Rect)> {
        let patches = self.patches.iter().map(|patch| (patch.id, patch.area));
        [(self.base.id, self.size().frame())].into_iter().chain(patches)
    }

    /// The layer as it was after the step of this number.
    pub fn after(&self, step: u64) -> Option<Self> {
        let patches = self.patches[..self.steps().position(|(id, _)| id == step)?].to_vec();
        Some(Self { base: Arc::clone(&self.base), patches })
    }

    /// A copy of every `stride`th pixel of `area`.
    pub fn pixels(&self, area: Rect, stride: usize) -> Image<T> {
        let (picture, patches) = (self.base.image.picture().part(area), self.patches_on(area));
        let channels = picture.channels();
        Image::from_rows(area.size().in_cells(stride), channels, |v, row| {
            if stride == 1 {
                row.copy_from_slice(picture.row(v));
            } else {
                let pixels = row.chunks_exact_mut(channels).enumerate();
                pixels
                    .for_each(|(u, to)| to.copy_from_slice(picture.pixel(u * stride, v * stride)));
            }
            for_each_patched(&patches, area, stride, v, |u, pixel| {
                row[u * channels..][..channels].copy_from_slice(pixel);
            });
        })
    }

    /// Which of those pixels were made up.
    pub fn filled(&self, area: Rect, stride: usize) -> Grid<bool> {
        let (known, patches) = (self.base.known.view().part(area), self.patches_on(area));
        Grid::from_rows(area.size().in_cells(stride), |v, row| {
            let known = known.row(v * stride).iter().step_by(stride);
            row.iter_mut().zip(known).for_each(|(to, known)| *to = !known);
            for_each_patched(&patches, area, stride, v, |u, _| row[u] = true);
        })
    }

    fn patches_on(&self, area: Rect) -> Vec<&Patch<T>> {
        let patches = self.patches.iter().map(Arc::as_ref);
        patches.filter(|patch| !patch.area.intersection(area).is_empty()).collect()
    }
}

/// Visits the samples of row `v` that `patches` have changed, the oldest change first.
fn for_each_patched<T: Sample>(
    patches: &[&Patch<T>],
    area: Rect,
    stride: usize,
    v: usize,
    mut visit: impl FnMut(usize, &[T]),
) {
    let row = Rect::new(area.x, area.y + v * stride, area.width, 1);
    for patch in patches {
        for (x, y) in patch.area.intersection(row).points() {
            let at = (x - patch.area.x, y - patch.area.y);
            if (x - area.x).is_multiple_of(stride) && patch.mask[at] {
                visit((x - area.x) / stride, patch.image.picture().pixel(at.0, at.1));
            }
        }
    }
}
