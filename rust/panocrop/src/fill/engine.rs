//! Coarse-to-fine completion (section 4 of the paper, after Wexler et al. 2007): at each level of
//! a pyramid, search and vote in turn; then carry the matches to the next.

use super::field::{Field, Lattice, Match, between, moved};
use super::kernel::MAX_WEIGHT;
use super::pyramid::{Level, Pyramid};
use super::render::Render;
use super::search::Search;
use super::settings::Settings;
use super::sources::{Point, Sources};
use super::vote::vote;
use super::windows::{Window, windows};
use crate::math::diffuse::{Weighted, diffuse};
use crate::plane::{Original, Pixel, Plane, WHOLE};
use crate::random::Random;
use crate::regions::Regions;
use crate::{Error, Filler, Grid, Image, Progress, Rect, Result, Sample, Task};

/// How far beyond the wanted area each level is filled, in its own pixels.
const MARGIN: usize = 6;

/// The regions are found on the finest level with at most this many pixels.
const REGION_PIXELS: usize = 500_000;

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
        let method = if self.as_published { Settings::paper } else { Settings::improved };
        let mut settings = method(task.effort);
        settings.restricted &= self.restricted;
        let solve = |window| Solved::new(task, window, &settings);
        let solved = match windows(task.known, task.area).into_iter().map(solve).collect() {
            // A hole's surroundings may all be avoided while the rest of the picture is not.
            Err(Error::NoSource { .. }) => {
                vec![solve(Window { area: task.area, surroundings: task.picture.size().frame() })?]
            }
            solved => solved?,
        };
        // The result is made only now, so that it is never in memory beside a pyramid.
        let channels = task.picture.channels();
        let mut image = Image::from_rows(task.area.size(), channels, |_, _| ());
        for Solved { window, original, field, scale } in &solved {
            let place = window.area.within(task.area);
            let mut rows: Vec<_> = (image.rows_mut().skip(place.y).take(place.height))
                .map(|row| &mut row[place.x * channels..place.right() * channels])
                .collect();
            let (focus, progress) = (settings.final_focus, task.progress);
            Render { original: *original, field, scale: *scale, focus, progress }
                .write(window.area.within(window.surroundings), &mut rows);
        }
        task.progress.check().map(|()| image)
    }
}

/// The final matches of one window.
struct Solved<'a, T> {
    window: Window,
    original: Original<'a, T>,
    field: Field,
    scale: usize,
}

impl<'a, T: Sample> Solved<'a, T> {
    fn new(task: &Task<'a, T>, window: Window, settings: &Settings) -> Result<Self> {
        let (part, area) = (window.surroundings, window.area.within(window.surroundings));
        let original =
            Original::new(task.picture.part(part), task.known.part(part), settings.texture_gain);
        let mut scale = 1;
        while part.size().in_cells(scale).area() > settings.searched_pixels {
            scale *= 2;
        }
        let finest = loop {
            let plane =
                Plane::new(original, part.size().in_cells(scale), (scale as f64, scale as f64));
            let avoid = task.avoid.map(|avoid| avoid.part(part));
            let level = Level::finest(plane, scale, part.size(), avoid, settings.side);
            task.progress.check()?;
            match (level.has_sources(), scale) {
                (true, _) => break level,
                (false, 1) => return Err(Error::NoSource { side: settings.side }),
                (false, _) => scale /= 2,
            }
        };
        let pyramid = Pyramid::new(finest, area, settings);
        let regions = settings.restricted.then(|| {
            let small = pyramid.levels.iter().find(|level| level.size().area() <= REGION_PIXELS);
            let level = small.unwrap_or(&pyramid.levels[pyramid.levels.len() - 1]);
            Regions::new(&level.plane, Regions::tiling(part.size()))
        });
        let solver = Solver {
            pyramid: &pyramid,
            regions: regions.as_ref(),
            area,
            settings,
            progress: task.progress,
        };
        Ok(Self { window, original, field: solver.solve(Random::new(task.seed))?, scale })
    }
}

pub(super) struct Solver<'a> {
    pub pyramid: &'a Pyramid,
    pub regions: Option<&'a Regions>,
    /// What is wanted, in full-size pixels.
    pub area: Rect,
    pub settings: &'a Settings,
    pub progress: &'a Progress,
}

impl Solver<'_> {
    /// The matches at the finest level.
    pub fn solve(&self, random: Random) -> Result<Field> {
        let mut field = None;
        for (index, level) in self.pyramid.levels.iter().enumerate().rev() {
            field = Some(self.solve_level(level, field, random.keyed(index))?);
            self.progress.report(0.9 * 0.6f32.powi(index as i32))?;
        }
        Ok(field.expect("a pyramid has a level"))
    }

    fn solve_level(&self, level: &Level, coarser: Option<Field>, random: Random) -> Result<Field> {
        let Self { settings, progress, .. } = *self;
        let (plane, rounds) = (&level.plane, settings.rounds(level.size().area()));
        let tiling = self.regions.map_or(Regions::tiling(level.size()), |regions| regions.tiling);
        let sources = Sources::new(level, tiling, self.regions, settings.side);
        let lattice = Lattice { frame: level.size(), side: settings.side, stride: rounds.stride };
        let area = self.area.in_cells(level.scale).grown(MARGIN, level.size());
        let mut field = Field::new(lattice, &plane.share, area, |corner| {
            let inherited = coarser.as_ref().and_then(|coarser| inherit(coarser, corner, &sources));
            inherited.unwrap_or_else(|| {
                let mut random = random.keyed(corner.0).keyed(corner.1);
                let source = sources.draw(sources.region(corner), &mut random);
                Match { offset: between(corner, source), weight: 1e-9, ..Match::default() }
            })
        });

        let guess = u16::from(settings.guess_weight);
        let weights = plane.share.view().map(|&share| {
            (guess + (u16::from(MAX_WEIGHT) - guess) * (u16::from(share) + 1) / 256) as u8
        });
        let mut estimate = if coarser.is_some() { plane.pixels.clone() } else { diffused(plane) };
        for round in 0..rounds.count {
            if round > 0 || coarser.is_some() {
                vote(&field, plane, settings.focus, &mut estimate);
            }
            let (depth, estimate) = (&self.pyramid.depth, (&estimate, &weights));
            let (random, backwards) = (random.keyed(round), round % 2 == 1);
            Search {
                level,
                sources: &sources,
                depth,
                estimate,
                settings,
                rounds,
                random,
                backwards,
                progress,
            }
            .improve(&mut field);
            progress.check()?;
        }
        Ok(field)
    }
}

/// The match of a coarser target that covers the patch at `corner`, the nearest if it still can be
/// copied.
fn inherit(coarser: &Field, corner: Point, sources: &Sources<'_>) -> Option<Match> {
    let Lattice { side, stride, .. } = coarser.lattice;
    let size = coarser.lattice.size();
    let nearest = |at: usize, count: usize| {
        ((at + stride).saturating_sub(side / 2) / (2 * stride)).min(count - 1)
    };
    let point = (nearest(corner.0, size.width), nearest(corner.1, size.height));
    let around = Rect::new(point.0, point.1, 1, 1).grown(1, size).points();
    std::iter::once(point).chain(around).find_map(|point| {
        let found = coarser.get(point)?;
        let offset = (2 * found.offset.0, 2 * found.offset.1);
        sources.exists(moved(corner, offset)).then_some(Match { offset, ..*found })
    })
}

/// The plane with its gap filled smoothly: where the coarsest level starts.
pub(super) fn diffused(plane: &Plane) -> Grid<Pixel> {
    let known = Grid::from_fn(plane.size(), |x, y| Weighted {
        values: plane.pixels[(x, y)].map(f32::from),
        weight: f32::from(plane.share[(x, y)]) / f32::from(WHOLE),
    });
    diffuse(&known).view().map(|values| values.map(u8::from_f32))
}
