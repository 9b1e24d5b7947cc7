//! The patch-based filler: it finds the [light](super::light) and the matches for each
//! [window](super::windows) of the picture, and then renders them all.

use super::border::Border;
use super::field::Field;
use super::guide::Guide;
use super::kernel::PATCH;
use super::light::{LIGHT_PIXELS, Light};
use super::lines;
use super::pyramid::{Level, Pyramid, within};
use super::render::Render;
use super::settings::{Method, Schedule};
use super::solver::Solver;
use super::windows::{Window, windows};
use crate::progress::spans;
use crate::random::Random;
use crate::regions::Regions;
use crate::sky::Sky;
use crate::working_image::{Original, WorkingImage};
use crate::{Error, Filler, Image, Progress, Result, Sample, Task, View};

/// The paper's regions are found on the finest level with at most this many pixels.
const PAPER_REGION_PIXELS: usize = 500_000;

/// The sky is found on the finest level with at most this many pixels. Fewer miss a thin one.
const SKY_PIXELS: usize = 60_000;

/// The share of a fill's time that passes before it is rendered.
const SEARCH_TIME: f32 = 0.85;

/// The [`Render::focus`] of the two fillers. More is sharper, and shows more seams.
const FOCUS: f32 = 8.0;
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
        for Solved { window, original, field, light, scale } in &solved {
            let place = window.area.within(task.area);
            let mut rows: Vec<_> = (image.rows_mut().skip(place.y).take(place.height))
                .map(|row| &mut row[place.x * channels..place.right() * channels])
                .collect();
            Render {
                original: *original,
                avoid: task.avoid.map(|avoid| avoid.part(window.surroundings)),
                field,
                light: light.as_ref(),
                scale: *scale,
                focus,
                is_seamless: !self.as_published,
                progress,
            }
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
    light: Option<Light>,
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

        let avoid = task.avoid.map(|avoid| avoid.part(part));
        let finest =
            finest_level(original, avoid, schedule.searched_pixels(size.area()), progress)?;
        let (scale, random) = (finest.scale, Random::new(task.seed));
        let (mut levels, survey) = (finest.with_halves(), schedule.survey());
        let (mut lines, mut light, mut border) = (Vec::new(), None, None);
        if !self.as_published {
            let sky;
            (lines, sky) = rayon::join(
                || lines::entering(within(&levels, survey.lines)),
                || Sky::of(&within(&levels, SKY_PIXELS).working),
            );
            light = Light::new(original, within(&levels, LIGHT_PIXELS), &sky, &lines, area, random);
            light.iter().for_each(|light| light.paint(&mut levels));
            let level = within(&levels, survey.border);
            border = Some(Border::new(level, &sky, &Guide::colours_along(level, &lines)));
        }
        let mut pyramid = Pyramid::new(levels, area);
        if let Some(wanted) = task.wanted {
            let frame = task.picture.size();
            pyramid.levels.iter_mut().for_each(|level| level.narrow(wanted, frame, part));
        }
        let regions = self.restricted.then(|| {
            let (pixels, tiled) = match self.as_published {
                true => (PAPER_REGION_PIXELS, size),
                false => (survey.regions / 2, size.at_most(survey.regions)),
            };
            Regions::new(&within(&pyramid.levels, pixels).working, Regions::tiling(tiled))
        });
        let (pyramid, regions, border) = (&pyramid, regions.as_ref(), border.as_ref());
        let solver =
            Solver { pyramid, regions, lines: &lines, border, area, method, schedule, progress };
        let mut field = solver.solve(random)?;
        light.iter().for_each(|light| light.blend(&mut field, &pyramid.levels[0]));
        Ok(Solved { window, original, light, field, scale })
    }
}

/// The finest level of at most `pixels`. A picture riddled with holes may need a finer one, to have
/// any whole patch.
fn finest_level<T: Sample>(
    original: Original<'_, T>,
    avoid: Option<View<'_, bool>>,
    pixels: usize,
    progress: &Progress,
) -> Result<Level> {
    let (size, mut scale) = (original.picture.size(), 1);
    while size.in_cells(scale).area() > pixels {
        scale *= 2;
    }
    loop {
        let level = Level::finest(WorkingImage::reduced(original, scale), scale, size, avoid);
        progress.check()?;
        match (level.has_sources(), scale) {
            (true, _) => return Ok(level),
            (false, 1) => return Err(Error::NoSource { side: PATCH }),
            (false, _) => scale /= 2,
        }
    }
}
