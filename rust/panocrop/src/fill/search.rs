//! One pass of PatchMatch (Barnes et al. 2009): each target tries its neighbours' offsets, random
//! ones around its best, and random patches of its restriction region.

use super::field::{Block, Field, Lattice, Match, Neighbours, Offset, between, moved};
use super::kernel::{Fit, Lanes, MAX_WEIGHT, Target, Vectorised, vectorised};
use super::pyramid::{Depth, Level};
use super::settings::{Rounds, Settings};
use super::sources::{Point, Sources};
use crate::plane::Pixel;
use crate::random::Random;
use crate::regions::TileSet;
use crate::{Grid, Progress};

pub(super) struct Search<'a> {
    pub level: &'a Level,
    pub sources: &'a Sources<'a>,
    pub depth: &'a Depth,
    /// The current fill, and how much each of its pixels counts in the distance.
    pub estimate: (&'a Grid<Pixel>, &'a Grid<u8>),
    pub settings: &'a Settings,
    pub rounds: &'a Rounds,
    pub random: Random,
    pub backwards: bool,
    pub progress: &'a Progress,
}

impl Search<'_> {
    pub fn improve(&self, field: &mut Field) {
        let lattice = field.lattice;
        let usage = (self.settings.reuse > 0.0).then(|| Usage::new(field));
        field.update(|block, neighbours| {
            if self.progress.check().is_ok() {
                vectorised(BlockSearch {
                    search: self,
                    lattice,
                    usage: usage.as_ref(),
                    block,
                    neighbours,
                });
            }
        });
    }
}

/// How many times each part of the picture is being copied.
pub(super) struct Usage(Grid<f32>);

impl Usage {
    const CELL: usize = 4;

    pub fn new(field: &Field) -> Self {
        let mut copies = Grid::new(field.lattice.frame.in_cells(Self::CELL), 0.0);
        let each = (field.lattice.stride as f32 / Self::CELL as f32).powi(2);
        for (corner, found) in field.matches() {
            let (x, y) = moved(corner, found.offset);
            copies[(x / Self::CELL, y / Self::CELL)] += each;
        }
        Self(copies)
    }

    #[inline(always)]
    pub fn at(&self, (x, y): Point) -> f32 {
        self.0[(x / Self::CELL, y / Self::CELL)]
    }
}

struct BlockSearch<'a> {
    search: &'a Search<'a>,
    lattice: Lattice,
    usage: Option<&'a Usage>,
    block: &'a mut Block,
    neighbours: Neighbours<'a>,
}

impl Vectorised for BlockSearch<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) {
        let mut targets = self.block.targets();
        while let Some((index, point)) =
            if self.search.backwards { targets.next_back() } else { targets.next() }
        {
            self.block.matches[index] =
                self.improved(simd, point, self.block.matches[index].offset);
        }
    }
}

impl BlockSearch<'_> {
    #[inline(always)]
    fn improved<S: Lanes>(&self, simd: S, point: Point, current: Offset) -> Match {
        let Search { level, sources, settings, rounds, .. } = *self.search;
        let (corner, side) = (self.lattice.corner(point), settings.side);
        let start = corner.1 * level.size().width + corner.0;
        let mut around = [None; 4];
        for (offset, step) in around.iter_mut().zip([(-1, 0), (0, -1), (1, 0), (0, 1)]) {
            *offset = self.neighbours.get(self.block, moved(point, step)).map(|found| found.offset);
        }
        let mut contest = Contest {
            search: self.search,
            usage: self.usage,
            target: Target::new(simd, self.search.estimate, start, side, settings.max_shift),
            corner,
            region: sources.region(corner),
            around,
            reach: 1.0 / (level.size().area() as f32).sqrt(),
            best: (f32::INFINITY, current, Fit::default()),
        };

        contest.enter(current);
        for (index, &offset) in around.iter().enumerate() {
            if let Some(offset) =
                offset.filter(|&o| o != current && !around[..index].contains(&Some(o)))
            {
                contest.enter(offset);
            }
        }
        let mut random = self.search.random.keyed(start);
        for _ in 0..rounds.draws {
            contest.enter(between(corner, sources.draw(contest.region, &mut random)));
        }
        let mut radius = rounds.radius;
        while radius > 0 {
            let mut step = || random.below(2 * radius + 1) as i32 - radius as i32;
            let (best, step) = (contest.best.1, (step(), step()));
            if step != (0, 0) {
                contest.enter((best.0 + step.0, best.1 + step.1));
            }
            radius /= 2;
        }

        let (_, offset, fit) = contest.best;
        let centre = |at: usize| (at + side / 2) * level.scale;
        let depth = self.search.depth.at(centre(corner.0), centre(corner.1)) / level.scale as f32;
        let known = contest.target.total_weight() / (side * side * usize::from(MAX_WEIGHT)) as f32;
        let agree = around.iter().filter(|&&o| o == Some(offset)).count() as f32;
        let weight = known.powf(settings.known_power) * (1.0 + settings.agree * agree)
            / ((fit.cost + settings.floor).powf(settings.cost_power)
                * (1.0 + depth).powf(settings.depth_power));
        Match { offset, fit, weight }
    }
}

/// The best source so far for one target.
struct Contest<'a, S: Lanes> {
    search: &'a Search<'a>,
    usage: Option<&'a Usage>,
    target: Target<S>,
    corner: Point,
    region: &'a TileSet,
    /// The offsets of the four neighbours.
    around: [Option<Offset>; 4],
    /// One pixel as a share of the picture's side.
    reach: f32,
    best: (f32, Offset, Fit),
}

impl<S: Lanes> Contest<'_, S> {
    #[inline(always)]
    fn enter(&mut self, offset: Offset) {
        let Search { level, sources, settings, rounds, .. } = *self.search;
        let source = moved(self.corner, offset);
        if !sources.exists(source) {
            return;
        }
        let mut handicap = if sources.is_in(self.region, source) { 1.0 } else { settings.stray };
        let (across, down) = (offset.0 as f32, offset.1 as f32 * settings.vertical);
        handicap *= 1.0 + settings.locality * (across * across + down * down).sqrt() * self.reach;
        let seams = self.around.iter().filter(|o| o.is_some_and(|o| o != offset)).count();
        handicap *= 1.0 + rounds.coherence * seams as f32;
        if let Some(usage) = self.usage {
            handicap *= 1.0 + settings.reuse * (usage.at(source) - 1.0).max(0.0);
        }
        let fit = self.target.fit(&level.plane.pixels, source.1 * level.size().width + source.0);
        let shifted =
            fit.shift[0] * fit.shift[0] + fit.shift[1] * fit.shift[1] + fit.shift[2] * fit.shift[2];
        let score = (fit.cost + settings.shift_cost * shifted + settings.floor) * handicap;
        if score < self.best.0 {
            self.best = (score, offset, fit);
        }
    }
}
