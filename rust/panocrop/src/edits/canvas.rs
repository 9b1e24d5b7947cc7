//! The canvas: the finished picture as it is shown, from which a hand crop is cut.
//!
//! Because a hand crop is only a cut, moving an edge changes no pixel of what stays.

use std::sync::Arc;

use super::Stroke;
use super::flat::Flat;
use super::geometry::Geometry;
use super::layer::Layer;
use crate::padded::{Filled, PaddedPanorama};
use crate::warp::{self, Rendered, resample};
use crate::{Grid, Image, Mapping, Mesh, Panorama, Progress, Projection};
use crate::{Rect, Result, Sample, Size};

/// A patch is looked for at every so many pixels of the canvas, with twice as many around it. That
/// finds it under any mesh, as none shrinks a picture by half.
const SEARCH_STRIDE: usize = 32;

/// A canvas never changes. A retouch gives a new one, which shares all but a patch with the old.
#[derive(Debug, Clone)]
pub struct Canvas<T> {
    layer: Layer<T>,
    flat: Flat<T>,
    geometry: Arc<Geometry>,
    mapping: Arc<Mapping>,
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
        let frame = panorama.size().frame();
        let whole = if filled.area == frame {
            filled.image
        } else {
            let mut so_far = PaddedPanorama::new(panorama, frame.size(), frame);
            so_far.settle(filled);
            fill(&so_far.panorama(), frame)?
        };
        let flat = Flat::of(whole, panorama);
        Ok(Self::showing(flat.layer.clone(), flat, Mapping::Cut(frame), automatic, panorama))
    }

    /// A warped or turned result has nothing around it, and is the canvas itself.
    pub(super) fn of_result(result: Rendered<T>, mesh: Mesh, panorama: &Panorama<'_, T>) -> Self {
        let panorama = match panorama.projection {
            // Its top and bottom are poles no more.
            Projection::Sphere => panorama.projected(Projection::Circle),
            _ => *panorama,
        };
        let layer = Layer::new(result.image, mesh.carry(panorama.known));
        let (flat, automatic) =
            (Flat::behind(&mesh, result.filled, &panorama), layer.size().frame());
        Self::showing(layer, flat, Mapping::Mesh(mesh), automatic, &panorama)
    }

    fn showing(
        layer: Layer<T>,
        flat: Flat<T>,
        mapping: Mapping,
        automatic: Rect,
        panorama: &Panorama<'_, T>,
    ) -> Self {
        let (frame, projection) = (panorama.frame(), panorama.projection);
        let geometry =
            Geometry { mapping: mapping.clone(), frame, projection, automatic, rings: 0 };
        Self { layer, flat, geometry: Arc::new(geometry), mapping: Arc::new(mapping) }
    }

    /// The canvas with one more ring of margin. That shows what was photographed there, and `render`
    /// fills the rest. The retouches so far are merged into it.
    pub(super) fn grown(
        &self,
        panorama: &Panorama<'_, T>,
        render: impl Fn(&Panorama<'_, T>, &Mesh) -> Result<Rendered<T>>,
    ) -> Result<Self> {
        let geometry = Geometry { rings: self.geometry.rings + 1, ..self.geometry().clone() };
        let (size, old) = (geometry.size(), self.size().frame());
        let mapping = geometry.mapping_of(size.frame())?;
        let Mapping::Mesh(mesh) = &mapping else { unreachable!("it has a margin") };

        let (Flat { layer, avoid, input, .. }, mesh) = (&self.flat, self.flat.leading_here(mesh));
        let whole = layer.size().frame();
        let (image, known) = (layer.pixels(whole, 1), layer.filled(whole, 1).view().map(|it| !it));
        let real = Panorama {
            avoid: avoid.as_deref().map(Grid::view),
            projection: geometry.projection,
            input: *input,
            ..panorama.showing(image.picture(), known.view())
        };
        // What the canvas shows is continued, but not copied: a copy of a copy is soft.
        let settled = self.flat.settled(whole, old, &self.mapping);
        let mut made_up = settled.view().zip(real.known, |settled, known| settled & !known);
        real.avoid.into_iter().for_each(|avoid| made_up.merge(avoid, |a, b| a | b));
        let so_far = Panorama { known: settled.view(), avoid: Some(made_up.view()), ..real };
        let Rendered { image: mut shown, filled } = render(&so_far, &mesh)?;

        let margin = ((size.width - old.width) / 2, (size.height - old.height) / 2);
        let place = Rect::new(margin.0, margin.1, old.width, old.height);
        shown.paste(self.pixels(old, 1).picture(), place);
        let (mut shown_known, was_filled) = (mesh.carry(real.known), self.filled(old, 1));
        old.points().for_each(|at @ (x, y)| {
            shown_known[(x + place.x, y + place.y)] = !was_filled[at];
        });
        let flat = Flat::behind(&mesh, filled, &real);
        Ok(Self {
            layer: Layer::new(shown, shown_known),
            flat: Flat { place: self.flat.place.placed(flat.place), ..flat },
            geometry: Arc::new(geometry),
            mapping: Arc::new(mapping),
        })
    }

    /// The canvas with `image` in an `area` of the [flat](Self::flat) picture, where `mask` is true.
    pub(super) fn patched(&self, area: Rect, mask: Grid<bool>, image: Image<T>) -> Result<Self> {
        let layer = self.flat.layer.patched(area, mask.clone(), image);
        let flat = Flat { layer, ..self.flat.clone() };
        let Mapping::Mesh(mesh) = self.mapping() else {
            return Ok(Self { layer: flat.layer.clone(), flat, ..self.clone() });
        };
        let from = |mesh: &Mesh, area: Rect| {
            mesh.moved(mesh.input(), |(x, y)| (x - area.x as f64, y - area.y as f64))
        };
        let mesh = flat.leading_here(mesh);
        let (near, to_mask) = (near(&mesh, area), from(&mesh, area));
        let carried = Grid::from_fn(near.size(), |u, v| {
            let centre = ((near.x + u) as f64 + 0.5, (near.y + v) as f64 + 0.5);
            mask.view().holds(to_mask.to_input(centre))
        });
        let part = carried.view().bounds();
        if part.is_empty() {
            return Ok(Self { flat, ..self.clone() });
        }
        let window = area.grown(warp::REACH + 1, flat.layer.size());
        let usable = flat.settled(window, self.size().frame(), self.mapping());
        let (source, mesh) = (flat.layer.pixels(window, 1), mesh.part(part.placed(near))?);
        let image = resample(
            source.picture(),
            Some(usable.view()),
            &from(&mesh, window),
            &Progress::new(),
        )?;
        let layer =
            self.layer.patched(part.placed(near), carried.view().part(part).map(|&it| it), image);
        Ok(Self { layer, flat, ..self.clone() })
    }

    /// What it shows, in the input's own geometry.
    pub(super) fn flat(&self) -> &Flat<T> {
        &self.flat
    }

    pub(super) fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    /// Its width and height.
    pub fn size(&self) -> Size {
        self.layer.size()
    }

    /// Where its pixels lie in the input.
    pub fn mapping(&self) -> &Mapping {
        &self.mapping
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
        self.layer.steps()
    }

    /// The canvas as it was after the [step](Self::steps) of this number, if it has that step.
    pub fn after(&self, step: u64) -> Option<Self> {
        Some(Self { layer: self.layer.after(step)?, ..self.clone() })
    }

    /// A copy of every `stride`th pixel of `area`.
    ///
    /// # Panics
    /// If `area` reaches outside, or `stride` is 0.
    pub fn pixels(&self, area: Rect, stride: usize) -> Image<T> {
        self.layer.pixels(area, stride)
    }

    /// Which of those [pixels](Self::pixels) were made up.
    ///
    /// # Panics
    /// As [`pixels`](Self::pixels).
    pub fn filled(&self, area: Rect, stride: usize) -> Grid<bool> {
        self.layer.filled(area, stride)
    }

    /// The box around where `strokes`, which are painted on the input, fall on the canvas.
    pub(super) fn around_strokes(&self, strokes: Vec<&Stroke>) -> Rect {
        let (mask, area) = self.flat.under(strokes);
        let Mapping::Mesh(mesh) = self.mapping() else { return area };
        self.flat.leading_here(mesh).carry(mask.view()).view().bounds()
    }
}

/// A part of the result of `mesh` that holds all that shows `area` of its input.
fn near(mesh: &Mesh, area: Rect) -> Rect {
    let reach = (2 * SEARCH_STRIDE) as f64;
    let is_near =
        |at: f64, from: usize, to: usize| from as f64 - reach < at && at < to as f64 + reach;
    let samples = mesh.size().in_cells(SEARCH_STRIDE).frame().points();
    (samples.map(|(u, v)| Rect::new(u * SEARCH_STRIDE, v * SEARCH_STRIDE, 1, 1)))
        .filter(|sample| {
            let (x, y) = mesh.to_input((sample.x as f64, sample.y as f64));
            is_near(x, area.x, area.right()) && is_near(y, area.y, area.bottom())
        })
        .reduce(Rect::union)
        .map_or_else(Rect::default, |near| near.grown(SEARCH_STRIDE, mesh.size()))
}
