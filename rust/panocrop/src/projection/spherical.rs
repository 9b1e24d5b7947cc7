//! Filling the zenith and the nadir of an equirectangular picture.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use rayon::prelude::*;

use super::Wrapped;
use super::bicubic::{Taps, interpolate};
use crate::progress::spans;
use crate::{Error, Filler, Grid, Image, Picture, Rect, Result, Sample, Size, Task};

/// A gap within this angle of a pole is too stretched to be filled where it is.
const STRETCHED: f64 = PI / 6.0;

/// A cap ends at this angle from its pole. Nearer to the horizon, things stand upright, which only
/// the unrotated picture shows.
const WIDEST_CAP: f64 = PI / 3.0;

/// The nadir's cap goes on to this angle, over rows that show nothing at all and so are taken for
/// ground. More leaves less ground to copy from.
const WIDEST_GROUND: f64 = PI * 5.0 / 12.0;

/// How far beyond its cap a view reaches for sources. More takes longer.
const SURROUNDINGS: f64 = PI / 6.0;

/// The view down is shrunk to this radius, in radians at the picture's scale. It loses little, as
/// far ground is coarse. More takes longer.
const WIDEST_VIEW: f64 = 2.0;

/// The part of a cap's time in which its view is filled. Before and after, it is resampled.
const VIEW_TIME: Range<f32> = 0.3..0.9;

/// Fills an equirectangular picture of the whole sphere, with no seam and no pinch at the poles.
///
/// The belt around the horizon is filled as by [`Wrapped`]. Each cap is then filled in a view
/// straight up or down, and mapped back. The view up is stereographic, which keeps local shapes.
/// The view down is in perspective: the ground is a plane, and there its paving has one size.
#[derive(Debug)]
pub struct Spherical<'a, F>(pub &'a F);

impl<F: Filler> Filler for Spherical<'_, F> {
    fn fill<T: Sample>(&self, task: &Task<'_, T>) -> Result<Image<T>> {
        let size = task.picture.size();
        let [zenith, nadir] = [Pole::Zenith, Pole::Nadir].map(|pole| Cap::to_fill(task, pole));
        if zenith.is_none() && nadir.is_none() {
            return Wrapped(self.0).fill(task);
        }
        let depth = |cap: Option<Cap>| cap.map_or(0, |cap| cap.depth);
        let belt = depth(zenith)..size.height - depth(nadir);
        let area = Rect::spanning(0..size.width, belt.clone());
        let caps: Vec<Cap> = [zenith, nadir].into_iter().flatten().collect();
        // A cap's view is resampled twice, so it takes about as long as a belt with gaps.
        let has_gaps = task.known.part(area).has(false);
        let spans = spans([usize::from(has_gaps)].into_iter().chain(caps.iter().map(|_| 1)));
        let progress = task.progress;
        let filled =
            progress.part(spans[0].clone(), || Task { area, ..*task }.run(&Wrapped(self.0)))?;
        let mut sphere =
            Image::from_rows(size, filled.channels(), |y, row| match belt.contains(&y) {
                true => row.copy_from_slice(filled.picture().row(y - belt.start)),
                false => row.copy_from_slice(task.picture.row(y)),
            });
        drop(filled);

        for (&cap, span) in caps.iter().zip(spans.into_iter().skip(1)) {
            let fill_cap = || {
                let fill_view = || self.fill_view(task, sphere.picture(), &belt, cap);
                cap.map_back(progress.part(VIEW_TIME, fill_view)?.picture(), task, &mut sphere)
            };
            match progress.part(span, fill_cap) {
                Ok(()) => {}
                // The picture is tiny, or all around the cap is to be avoided.
                Err(Error::NoSource { .. } | Error::NothingKnown) => {
                    return Wrapped(self.0).fill(task);
                }
                Err(error) => return Err(error),
            }
        }
        Ok(if task.area == size.frame() {
            sphere
        } else {
            sphere.picture().part(task.area).to_image()
        })
    }
}

impl<F: Filler> Spherical<'_, F> {
    /// A square with the pole in its middle that shows all of `cap`, filled.
    fn fill_view<T: Sample>(
        &self,
        task: &Task<'_, T>,
        sphere: Picture<'_, T>,
        belt: &Range<usize>,
        cap: Cap,
    ) -> Result<Image<T>> {
        let inner = cap.radius(cap.angle(cap.depth as f64)).ceil() as usize + 2;
        let outer = (cap.radius(cap.reach()) as usize).max(inner);
        let (size, colours) = (Size::new(2 * outer, 2 * outer), sphere.colours());
        let (mut view, lens) = (Image::from_rows(size, colours, |_, _| {}), cap.lens());
        let (mut known, mut avoid) = (Grid::new(size, false), Grid::new(size, false));
        let rows = view.par_rows_mut().zip(known.par_rows_mut()).zip(avoid.par_rows_mut());
        rows.enumerate().try_for_each(|(v, ((view, known), avoid))| {
            for (u, colour) in view.chunks_mut(colours).enumerate() {
                let from_pole = |pixel: usize| pixel as f64 + 0.5 - outer as f64;
                let (x, y) = (from_pole(u), from_pole(v));
                let (columns, rows) = cap.taps(lens, x, y);
                let is_known =
                    |y| belt.contains(&y) || columns.pixels.iter().all(|&x| task.known[(x, y)]);
                known[u] = rows.pixels.into_iter().all(is_known);
                // The corners can reach past the horizon, and the sky is not to copy the ground.
                avoid[u] = x * x + y * y > (outer * outer) as f64
                    || task.avoid.is_some_and(|avoid| {
                        rows.pixels.iter().any(|&y| columns.pixels.iter().any(|&x| avoid[(x, y)]))
                    });
                if known[u] {
                    interpolate(sphere, columns, rows, colour);
                }
            }
            task.progress.check()
        })?;
        if !known.view().has(true) {
            return Err(Error::NothingKnown);
        }
        let task = Task {
            picture: view.picture(),
            known: known.view(),
            avoid: Some(avoid.view()),
            area: Rect::new(outer - inner, outer - inner, 2 * inner, 2 * inner),
            wanted: None,
            ..*task
        };
        task.run(self.0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Pole {
    Zenith,
    Nadir,
}

/// A point at an angle from the pole lies `focal * tan(pace * angle)` pixels from a view's middle.
#[derive(Debug, Clone, Copy)]
struct Lens {
    pace: f64,
    focal: f64,
}

/// The rows around a pole, and the projection of the view from there.
#[derive(Debug, Clone, Copy)]
struct Cap {
    pole: Pole,
    /// How many rows it has.
    depth: usize,
    /// The size of the whole picture.
    size: Size,
}

impl Cap {
    /// The cap that holds the gaps near `pole`, if the task has any.
    fn to_fill<T: Sample>(task: &Task<'_, T>, pole: Pole) -> Option<Self> {
        let size = task.known.size();
        let cap = Self { pole, depth: 0, size };
        let rows = |angle: f64| (angle / PI * size.height as f64) as usize;
        let has_gap = |depth: &usize| task.known.row(cap.row(*depth)).contains(&false);
        let last = (0..rows(STRETCHED)).rfind(has_gap)?;
        let depth = last + (last..rows(WIDEST_CAP)).take_while(has_gap).count();
        let is_ground =
            |depth: &usize| pole == Pole::Nadir && !task.known.row(cap.row(*depth)).contains(&true);
        let depth = depth + (depth..rows(WIDEST_GROUND)).take_while(is_ground).count();
        let wanted = (0..depth).any(|depth| task.area.rows().contains(&cap.row(depth)));
        wanted.then_some(Self { depth, ..cap })
    }

    /// The row that is `depth` rows from the pole, and the other way round.
    fn row(self, depth: usize) -> usize {
        if self.pole == Pole::Zenith { depth } else { self.size.height - 1 - depth }
    }

    fn angle(self, depth: f64) -> f64 {
        depth / self.size.height as f64 * PI
    }

    /// The angle from the pole at which the view ends. The ground has no end at the horizon, so
    /// its view goes halfway there at most.
    fn reach(self) -> f64 {
        let rim = self.angle(self.depth as f64);
        match self.pole {
            Pole::Zenith => rim + SURROUNDINGS,
            Pole::Nadir => rim + SURROUNDINGS.min((PI / 2.0 - rim) / 2.0),
        }
    }

    /// Unless the view is shrunk, a pixel in its middle is as large as a row is high.
    fn lens(self) -> Lens {
        let (pace, radians) = match self.pole {
            Pole::Zenith => (0.5, 2.0),
            Pole::Nadir => (1.0, (WIDEST_VIEW / self.reach().tan()).min(1.0)),
        };
        Lens { pace, focal: radians / self.angle(1.0) }
    }

    /// How far from the middle of the view this `angle` from the pole is.
    fn radius(self, angle: f64) -> f64 {
        let Lens { pace, focal } = self.lens();
        focal * (pace * angle).tan()
    }

    /// The columns and rows of the picture that are seen at (`x`, `y`) from the middle of the view.
    fn taps(self, Lens { pace, focal }: Lens, x: f64, y: f64) -> (Taps, Taps) {
        let Size { width, height } = self.size;
        let depth = ((x * x + y * y).sqrt() / focal).atan() / self.angle(pace);
        let row = if self.pole == Pole::Zenith { depth } else { height as f64 - depth };
        let column = (y.atan2(x) / TAU + 0.5) * width as f64;
        (Taps::cyclic(column, width), Taps::clamped(row, height))
    }

    /// Paints the cap's missing pixels from `view`, which has the pole in its middle.
    fn map_back<T: Sample>(
        self,
        view: Picture<'_, T>,
        task: &Task<'_, T>,
        sphere: &mut Image<T>,
    ) -> Result<()> {
        let (width, side, channels) = (self.size.width, view.size().width, sphere.channels());
        let bearings: Vec<_> =
            (0..width).map(|x| (((x as f64 + 0.5) / width as f64 - 0.5) * TAU).sin_cos()).collect();
        let rows = sphere.par_rows_mut().enumerate().filter(|&(y, _)| self.row(y) < self.depth);
        rows.try_for_each(|(y, row)| {
            let radius = self.radius(self.angle(self.row(y) as f64 + 0.5));
            let taps = |along: f64| Taps::clamped(side as f64 / 2.0 + radius * along, side);
            let pixels = row.chunks_mut(channels).zip(&bearings).zip(task.known.row(y));
            for ((pixel, &(sine, cosine)), _) in pixels.filter(|(_, known)| !**known) {
                interpolate(view, taps(cosine), taps(sine), &mut pixel[..view.channels()]);
            }
            task.progress.check()
        })
    }
}
