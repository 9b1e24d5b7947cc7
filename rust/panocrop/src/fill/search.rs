//! One pass of PatchMatch (Barnes et al. 2009): each target tries its neighbours' offsets, random
//! patches of its restriction region, and random offsets around its best. A target on a line also
//! tries a patch of that line.

use super::field::{Block, Field, Lattice, Match, Neighbours, Offset, moved, offset_between};
use super::guide::{Advice, Guide};
use super::kernel::{Fit, PATCH, Target};
use super::pyramid::{Depth, Level};
use super::settings::{Method, Rounds};
use super::sources::{Point, Sources};
use super::usage::Usage;
use crate::math::simd::{Simd, Vectorised, vectorised};
use crate::random::Random;
use crate::regions::TileSet;
use crate::working_image::Pixel;
use crate::{Grid, Progress};

/// A target with this much texture gets no [`Method::flat_shift`]. More gives some to grass and rock.
const TEXTURED: f32 = 24.0;

pub(super) struct Search<'a> {
    pub level: &'a Level,
    pub sources: &'a Sources<'a>,
    pub depth: &'a Depth,
    pub guide: Option<&'a Guide>,
    /// Targets whose matches cost less than this are left as they are.
    pub settled: f32,
    /// Which matches rest goes by this number; see [`Method::most_rest`]. With 0, none does.
    pub round: usize,
    /// The current fill, and how much each of its pixels counts in the distance.
    pub estimate: (&'a Grid<Pixel>, &'a Grid<u8>),
    pub method: Method,
    pub rounds: Rounds,
    pub random: Random,
    pub backwards: bool,
    pub progress: &'a Progress,
}

impl Search<'_> {
    pub fn improve(&self, field: &mut Field) {
        let (lattice, usage) = (field.lattice, &Usage::new(field));
        let travel = self.method.travel / (self.level.size().area() as f32).sqrt();
        field.update(|block, neighbours| {
            if self.progress.check().is_ok() {
                vectorised(BlockSearch { search: self, lattice, usage, travel, block, neighbours });
            }
        });
    }
}

struct BlockSearch<'a> {
    search: &'a Search<'a>,
    lattice: Lattice,
    usage: &'a Usage,
    /// The handicap for each pixel of travel.
    travel: f32,
    block: &'a mut Block,
    neighbours: Neighbours<'a>,
}

impl Vectorised for BlockSearch<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (mut targets, backwards) = (self.block.targets(), self.search.backwards);
        while let Some((index, point)) =
            if backwards { targets.next_back() } else { targets.next() }
        {
            let Match { offset, fit, age, .. } = self.block.matches[index];
            if fit.cost < self.search.settled {
                continue;
            }
            let (mut around, mut is_stirred) = ([None; 4], false);
            for (offset, step) in around.iter_mut().zip([(-1, 0), (0, -1), (1, 0), (0, 1)]) {
                let neighbour = self.neighbours.get(self.block, moved(point, step));
                *offset = neighbour.map(|found| found.offset);
                is_stirred |= neighbour.is_some_and(|found| found.age == 0);
            }
            let rest = u32::from(age.min(self.search.method.most_rest));
            if is_stirred || self.search.round.trailing_zeros() >= rest {
                let found = self.improved(simd, point, offset, around);
                let age = if found.offset == offset { age.saturating_add(1) } else { 0 };
                self.block.matches[index] = Match { age, ..found };
            }
        }
    }
}

impl BlockSearch<'_> {
    #[inline(always)]
    fn improved<S: Simd>(
        &self,
        simd: S,
        point: Point,
        current: Offset,
        around: [Option<Offset>; 4],
    ) -> Match {
        let Search { level, sources, guide, method, rounds, .. } = *self.search;
        let corner = self.lattice.corner(point);
        let start = corner.1 * level.size().width + corner.0;
        let texture = self.search.estimate.0[(corner.0 + PATCH / 2, corner.1 + PATCH / 2)][3];
        let flatness = (1.0 - f32::from(texture) / TEXTURED).max(0.0);
        let max_shift = method.max_shift + method.flat_shift * flatness;
        let mut choice = Choice {
            within: self,
            target: Target::new(simd, self.search.estimate, start, max_shift),
            corner,
            region: sources.region(corner),
            around,
            advice: guide.map(|guide| guide.advice(corner)).unwrap_or_default(),
            best: (f32::INFINITY, current, Fit::default()),
        };

        choice.consider(current);
        for (index, &offset) in around.iter().enumerate() {
            let is_new = offset != Some(current) && !around[..index].contains(&offset);
            if let Some(offset) = offset.filter(|_| is_new) {
                choice.consider(offset);
            }
        }
        let mut random = self.search.random.keyed(start);
        for _ in 0..rounds.draws {
            choice.consider(offset_between(corner, sources.draw(choice.region, &mut random)));
        }
        if let Some(offset) = choice.advice.draw_on_line(&mut random) {
            choice.consider(offset);
        }
        let mut radius = rounds.radius;
        while radius > 0 {
            let mut step = || random.below(2 * radius + 1) as i32 - radius as i32;
            let (best, step) = (choice.best.1, (step(), step()));
            if step != (0, 0) {
                choice.consider((best.0 + step.0, best.1 + step.1));
            }
            radius /= 2;
        }

        // As in Wexler's vote, good matches count more, and so do those near the known pixels.
        let (score, offset, fit) = choice.best;
        let centre = |at: usize| (at + PATCH / 2) * level.scale;
        let depth = self.search.depth.at(centre(corner.0), centre(corner.1)) / level.scale as f32;
        let agreeing = around.iter().filter(|&&other| other == Some(offset)).count() as f32;
        let weight = (1.0 + method.agreement * agreeing) / (score * (1.0 + depth) * (1.0 + depth));
        Match { offset, fit, weight, age: 0 }
    }
}

/// The best source so far for one target.
struct Choice<'a, S: Simd> {
    within: &'a BlockSearch<'a>,
    target: Target<S>,
    corner: Point,
    region: &'a TileSet,
    /// The offsets of the four neighbours.
    around: [Option<Offset>; 4],
    advice: Advice<'a>,
    /// The lowest handicapped cost, and what has it.
    best: (f32, Offset, Fit),
}

impl<S: Simd> Choice<'_, S> {
    #[inline(always)]
    fn consider(&mut self, offset: Offset) {
        let BlockSearch { search, usage, travel, .. } = *self.within;
        let Search { level, sources, method, .. } = search;
        let source = moved(self.corner, offset);
        if !level.has_source(source) {
            return;
        }
        let (across, down) = (offset.0 as f32, offset.1 as f32 * method.climb);
        let seams = self.around.iter().filter(|other| other.is_some_and(|other| other != offset));
        let handicap = if sources.is_in(self.region, source) { 1.0 } else { method.stray }
            * (1.0 + travel * (across * across + down * down).sqrt())
            * (1.0 + method.seam * seams.count() as f32)
            * (1.0 + method.reuse * (usage.at(source) - 1.0).max(0.0))
            * self.advice.handicap(offset);
        let floor = method.noise + self.advice.cost(source);
        // Even a perfect fit would lose.
        if floor * handicap >= self.best.0 {
            return;
        }
        let fit = self.target.fit(&level.working.pixels, source.1 * level.size().width + source.0);
        let [red, green, blue, _] = fit.shift;
        let tint = (red - green) * (red - green) + (blue - green) * (blue - green);
        let score = (fit.cost + method.tint * tint + floor) * handicap;
        if score < self.best.0 {
            self.best = (score, offset, fit);
        }
    }
}
