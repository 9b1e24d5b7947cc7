//! The filled panorama before any warp or turn. Retouches are painted on it, so that they stay the
//! same under every mesh.

use std::sync::Arc;

use super::Stroke;
use super::layer::Layer;
use super::stroke::{bounds, painted};
use crate::crop::Outline;
use crate::padded::Filled;
use crate::{Frame, Grid, Image, Mapping, Mesh, Panorama, Rect, Sample};

/// An outline follows a mesh in so many straight pieces along each side.
const PIECES: usize = 64;

#[derive(Debug, Clone)]
pub(super) struct Flat<T> {
    /// The gap is filled only where the canvas shows it.
    pub layer: Layer<T>,
    pub avoid: Option<Arc<Grid<bool>>>,
    /// Where the panorama lies in it. It is larger where a mesh reaches beyond that.
    pub place: Rect,
    /// Where the input lies in it.
    pub input: Rect,
}

impl<T: Sample> Flat<T> {
    /// The one that is all of `panorama`, with its gap filled as in `image`.
    pub fn of(image: Image<T>, panorama: &Panorama<'_, T>) -> Self {
        let place = image.size().frame();
        Self::placed(image, panorama, place)
    }

    /// The one that `mesh` was resampled from: `panorama`, and what a render has `filled`.
    pub fn behind(mesh: &Mesh, filled: Option<Filled<T>>, panorama: &Panorama<'_, T>) -> Self {
        let (size, place) = panorama.size().extended(mesh.extremes(), usize::MAX);
        let image = match filled {
            Some(filled) if filled.area == size.frame() => filled.image,
            part => {
                let mut image = Image::from_rows(size, panorama.picture.channels(), |_, _| ());
                image.paste(panorama.picture, place);
                part.into_iter().for_each(|part| image.paste(part.image.picture(), part.area));
                image
            }
        };
        Self::placed(image, panorama, place)
    }

    fn placed(image: Image<T>, panorama: &Panorama<'_, T>, place: Rect) -> Self {
        let size = image.size();
        Self {
            layer: Layer::new(image, panorama.known.padded(size, place)),
            avoid: panorama.avoid.map(|avoid| Arc::new(avoid.padded(size, place))),
            input: panorama.input.placed(place),
            place,
        }
    }

    /// `mesh`, which leads to the panorama, as it leads here.
    pub fn leading_here(&self, mesh: &Mesh) -> Mesh {
        mesh.placed(self.layer.size(), self.place)
    }

    /// The pixels under `strokes`, and the box around them.
    pub fn under<'a>(
        &self,
        strokes: impl IntoIterator<Item = &'a Stroke> + Clone,
    ) -> (Grid<bool>, Rect) {
        let frame = Frame { size: self.layer.size(), input: self.input };
        let (mask, around) = (painted(strokes.clone(), frame), bounds(strokes, frame));
        let area = mask.view().part(around).bounds().placed(around);
        (mask, area)
    }

    /// Which pixels of `window` an `area` of a picture with this `mapping` shows.
    pub fn shown(&self, window: Rect, area: Rect, mapping: &Mapping) -> Grid<bool> {
        let (left, top, right, bottom) = (area.x, area.y, area.right(), area.bottom());
        let ring = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)];
        let corners = (0..4 * PIECES).map(|piece| {
            let [from, to] = [0, 1].map(|next| ring[piece / PIECES + next]);
            let along = |from: usize, to: usize| {
                from as f64 + (to as f64 - from as f64) * (piece % PIECES) as f64 / PIECES as f64
            };
            let (x, y) = mapping.to_input((along(from.0, to.0), along(from.1, to.1)));
            (x + self.place.x as f64, y + self.place.y as f64)
        });
        Outline::through(corners.collect()).mask(window)
    }

    /// Which pixels of `window` are real, or are fill that such an `area` shows.
    pub fn settled(&self, window: Rect, area: Rect, mapping: &Mapping) -> Grid<bool> {
        let mut settled = self.shown(window, area, mapping);
        settled.merge(self.layer.filled(window, 1).view(), |shown, filled| shown | !filled);
        settled
    }
}
