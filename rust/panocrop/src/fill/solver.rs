//! Coarse-to-fine completion (section 4 of the paper, after Wexler et al. 2007): at each level of
//! a pyramid, search and vote in turn; then carry the matches to the next.

use super::border::Border;
use super::field::{Field, Lattice, Match, moved, offset_between};
use super::guide::Guide;
use super::kernel::{MAX_WEIGHT, PATCH};
use super::lines::Line;
use super::pyramid::{Level, Pyramid};
use super::search::Search;
use super::settings::{Method, Rounds, Schedule};
use super::sources::{Point, Sources};
use super::vote::vote;
use crate::progress::spans;
use crate::random::Random;
use crate::regions::Regions;
use crate::working_image::WHOLE;
use crate::{Progress, Rect, Result};

/// How far beyond the wanted area each level is filled, in its own pixels.
const MARGIN: usize = 6;

/// The weight of a match that has not been searched for yet.
const UNTRIED_WEIGHT: f32 = 1e-15; // Frozen.

/// Settled matches are searched in one round of this many, and in the last.
const FULL_ROUND: usize = 4;

/// One in this many of the finest level's rounds, the last ones, is not restrained by the guide,
/// which would otherwise leave its mark in the sources' colour shifts.
const FREE_ROUND: usize = 4;

/// A level with more pixels than this adds only detail.
const FINE_PIXELS: usize = 150_000;

/// Preparing this many pixels of a level takes as long as one target in one round.
const PIXELS_PER_SEARCH: usize = 50;

pub(super) struct Solver<'a> {
    pub pyramid: &'a Pyramid,
    pub regions: Option<&'a Regions>,
    /// The lines that the guide continues.
    pub lines: &'a [Line],
    pub border: Option<&'a Border>,
    /// What is wanted, in full-size pixels.
    pub area: Rect,
    pub method: Method,
    pub schedule: Schedule,
    pub progress: &'a Progress,
}

/// The work to do on one level.
struct Plan<'a> {
    level: &'a Level,
    /// What to fill, in the level's pixels.
    area: Rect,
    rounds: Rounds,
    /// In how many of the rounds the guide restrains the estimate.
    restrained: usize,
    /// About how long it takes, in searches of one target.
    cost: usize,
}

impl Solver<'_> {
    /// The matches at the finest level.
    pub fn solve(&self, random: Random) -> Result<Field> {
        let levels = &self.pyramid.levels;
        let indices = (0..levels.len()).rev();
        let plans: Vec<_> = indices.clone().map(|index| self.plan(index)).collect();
        let spans = spans(plans.iter().map(|plan| plan.cost));
        let mut field = None;
        for ((index, plan), span) in indices.zip(&plans).zip(spans) {
            field = Some(self.solve_level(plan, field, random.keyed(index))?);
            self.progress.report(span.end)?;
        }
        Ok(field.expect("a pyramid has a level"))
    }

    fn plan(&self, index: usize) -> Plan<'_> {
        let level = &self.pyramid.levels[index];
        let area = self.area.in_cells(level.scale).grown(MARGIN, level.size());
        let missing = level.open().view().part(area).count_where(|&share| share < WHOLE);
        let rounds = self.schedule.rounds(missing);
        let is_coarsest = index + 1 == self.pyramid.levels.len();
        let rounds = if is_coarsest { rounds.at_coarsest() } else { rounds };
        let searches = missing * rounds.count / rounds.stride.pow(2);
        let cost = searches + level.size().area() / PIXELS_PER_SEARCH;
        let restrained = rounds.count - if index == 0 { rounds.count / FREE_ROUND } else { 0 };
        Plan { level, area, rounds, restrained, cost }
    }

    fn solve_level(
        &self,
        &Plan { level, area, rounds, restrained, .. }: &Plan<'_>,
        coarser: Option<Field>,
        random: Random,
    ) -> Result<Field> {
        let (method, progress, working) = (self.method, self.progress, &level.working);
        let method = if level.size().area() > FINE_PIXELS {
            Method { seam: method.fine_seam, ..method }
        } else {
            method
        };
        let sources = &Sources::new(level, self.regions);
        let lattice = Lattice { frame: level.size(), stride: rounds.stride };
        let mut field = Field::new(lattice, level.open(), area, |corner| {
            let inherited = coarser.as_ref().and_then(|coarser| inherit(coarser, corner, level));
            inherited.unwrap_or_else(|| {
                let mut random = random.keyed(corner.0).keyed(corner.1);
                let source = sources.draw(sources.region(corner), &mut random);
                Match {
                    offset: offset_between(corner, source),
                    weight: UNTRIED_WEIGHT,
                    ..Match::default()
                }
            })
        });

        let (least, range) = (method.guess_weight, u16::from(MAX_WEIGHT - method.guess_weight));
        let weights =
            working.share.view().map(move |&s| least + (range * (u16::from(s) + 1) / 256) as u8);
        let mut estimate =
            if coarser.is_some() { working.pixels.view().map(|&p| p) } else { working.diffused() };
        let pixels = self.schedule.guided_pixels;
        let guide = self
            .border
            .map(|border| Guide::new(level, area, self.lines, border, method.max_shift, pixels));
        let guide = guide.as_ref();
        for round in 0..rounds.count {
            if round > 0 || coarser.is_some() {
                vote(&field, working, &mut estimate);
                guide.filter(|_| round < restrained).inspect(|guide| guide.restrain(&mut estimate));
            } else {
                guide.inspect(|guide| guide.start(&mut estimate));
            }
            let counted = if round + 1 == rounds.count { 0 } else { round };
            let is_full = counted % FULL_ROUND == 0;
            let settled = if is_full { 0.0 } else { method.settled };
            let (depth, estimate) = (&self.pyramid.depth, (&estimate, &weights));
            let (random, backwards) = (random.keyed(round), round % 2 == 1);
            Search {
                level,
                sources,
                depth,
                guide,
                settled,
                round: counted,
                estimate,
                method,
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

/// The match of the nearest coarser target whose source can still be copied at this level.
fn inherit(coarser: &Field, corner: Point, level: &Level) -> Option<Match> {
    let (stride, size) = (coarser.lattice.stride, coarser.lattice.size());
    let nearest = |at: usize, count: usize| {
        ((at + stride).saturating_sub(PATCH / 2) / (2 * stride)).min(count - 1)
    };
    let doubled = |point: Point| {
        let found = coarser.get(point)?;
        let offset = (2 * found.offset.0, 2 * found.offset.1);
        level.has_source(moved(corner, offset)).then_some(Match { offset, age: 0, ..*found })
    };
    let (x, y) = (nearest(corner.0, size.width), nearest(corner.1, size.height));
    doubled((x, y)).or_else(|| Rect::new(x, y, 1, 1).grown(1, size).points().find_map(doubled))
}
