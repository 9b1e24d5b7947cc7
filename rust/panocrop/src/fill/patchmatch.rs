//! The patch-based filler: it finds the matches for each [window](super::windows) of the picture,
//! and then renders them all.

use super::field::Field;
use super::kernel::PATCH;
use super::pyramid::{Level, Pyramid};
use super::render::Render;
use super::settings::{Method, Schedule};
use super::solver::Solver;
use super::windows::{Window, windows};
use crate::progress::spans;
use crate::random::Random;
use crate::regions::Regions;
use crate::working_image::{Original, WorkingImage};
use crate::{Error, Filler, Image, Result, Sample, Task};

/// The regions are found on the finest level with at most this many pixels.
const REGION_PIXELS: usize = 500_000;

/// The share of a fill's time that passes before it is rendered.
const SEARCH_TIME: f32 = 0.85;

/// The [`Render::focus`] of the two fillers. More is sharper, and shows more seams.
const FOCUS: f32 = 5.0;
const PAPER_FOCUS: f32 = 1.5;

/// Fills by copying patches from the picture itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PatchMatch {
    as_published: bool,
    restricted: bool,
}

impl Default for PatchMatch {
    /// The paper's method with every improvement that measured better.
    fn default() -> Self {
        Self { as_published: false, restricted: true }
    }
}

impl PatchMatch {
    /// The method as the paper has it.
    pub fn paper() -> Self {
        Self { as_published: true, restricted: true }
    }

    /// The same without restriction regions: the baseline of the paper's Figure 2.
    pub fn unrestricted(self) -> Self {
        Self { restricted: false, ..self }
    }

    pub(crate) fn is_as_published(self) -> bool {
        self.as_published
    }
}

impl Filler for PatchMatch {
    fn fill<T: Sample>(&self, task: &Task<'_, T>) -> Result<Image<T>> {
        let progress = task.progress;
        let solve_all = |windows: Vec<Window>| {
            let spans = spans(windows.iter().map(|window| window.surroundings.size().area()));
            let solve = |(&window, span)| progress.part(span, || self.solve(task, window));
            windows.iter().zip(spans).map(solve).collect::<Result<Vec<_>>>()
        };
        let solved = progress.part(0.0..SEARCH_TIME, || {
            match solve_all(windows(task.known, task.area)) {
                // A hole's surroundings may all be avoided while the rest of the picture is not.
                Err(Error::NoSource { .. }) => {
                    let surroundings = task.picture.size().frame();
                    solve_all(vec![Window { area: task.area, surroundings }])
                }
                solved => solved,
            }
        })?;
        // The result is made only now, so that it is never in memory beside a pyramid.
        let channels = task.picture.channels();
        let mut image = Image::from_rows(task.area.size(), channels, |_, _| ());
        let focus = if self.as_published { PAPER_FOCUS } else { FOCUS };
        for Solved { window, original, field, scale } in &solved {
            let place = window.area.within(task.area);
            let mut rows: Vec<_> = (image.rows_mut().skip(place.y).take(place.height))
                .map(|row| &mut row[place.x * channels..place.right() * channels])
                .collect();
            Render { original: *original, field, scale: *scale, focus, progress }
                .write(window.area.within(window.surroundings), &mut rows);
        }
        progress.check().map(|()| image)
    }
}

/// The final matches of one window.
struct Solved<'a, T> {
    window: Window,
    original: Original<'a, T>,
    field: Field,
    scale: usize,
}

impl PatchMatch {
    fn solve<'a, T: Sample>(self, task: &Task<'a, T>, window: Window) -> Result<Solved<'a, T>> {
        let (method, schedule) = match self.as_published {
            true => (Method::PAPER, Schedule::paper(task.effort)),
            false => (Method::IMPROVED, Schedule::improved(task.effort)),
        };
        let (part, area) = (window.surroundings, window.area.within(window.surroundings));
        let (size, progress) = (part.size(), task.progress);
        let (picture, known) = (task.picture.part(part), task.known.part(part));
        let original = Original {
            picture,
            known,
            tone: task.exposure.tone,
            texture_gain: method.texture_gain,
        };

        let mut scale = 1;
        while size.in_cells(scale).area() > schedule.searched_pixels(size.area()) {
            scale *= 2;
        }
        // A picture riddled with holes may have whole patches only at a finer scale.
        let finest = loop {
            let avoid = task.avoid.map(|avoid| avoid.part(part));
            let level = Level::finest(WorkingImage::reduced(original, scale), scale, size, avoid);
            progress.check()?;
            match (level.has_sources(), scale) {
                (true, _) => break level,
                (false, 1) => return Err(Error::NoSource { side: PATCH }),
                (false, _) => scale /= 2,
            }
        };
        let mut pyramid = Pyramid::new(finest, area);
        if let Some(wanted) = task.wanted {
            let frame = task.picture.size();
            pyramid.levels.iter_mut().for_each(|level| level.narrow(wanted, frame, part));
        }
        let pyramid = &pyramid;
        let regions = self.restricted.then(|| {
            Regions::new(&pyramid.level_within(REGION_PIXELS).working, Regions::tiling(size))
        });
        let solver =
            Solver { pyramid, regions: regions.as_ref(), area, method, schedule, progress };
        Ok(Solved { window, original, field: solver.solve(Random::new(task.seed))?, scale })
    }
}
