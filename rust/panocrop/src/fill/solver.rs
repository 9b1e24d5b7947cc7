//! Coarse-to-fine completion (section 4 of the paper, after Wexler et al. 2007): at each level of
//! a pyramid, search and vote in turn; then carry the matches to the next.

use super::field::{Field, Lattice, Match, between, moved};
use super::kernel::{MAX_WEIGHT, PATCH};
use super::pyramid::{Level, Pyramid};
use super::search::Search;
use super::settings::{Method, Schedule};
use super::sources::{Point, Sources};
use super::vote::vote;
use crate::random::Random;
use crate::regions::Regions;
use crate::working_image::WHOLE;
use crate::{Progress, Rect, Result};

/// How far beyond the wanted area each level is filled, in its own pixels.
const MARGIN: usize = 6;

/// The weight of a match that has not been searched for yet.
const UNTRIED: f32 = 1e-15;

pub(super) struct Solver<'a> {
    pub pyramid: &'a Pyramid,
    pub regions: Option<&'a Regions>,
    /// What is wanted, in full-size pixels.
    pub area: Rect,
    pub method: Method,
    pub schedule: Schedule,
    pub progress: &'a Progress,
}

impl Solver<'_> {
    /// The matches at the finest level.
    pub fn solve(&self, random: Random) -> Result<Field> {
        let mut field = None;
        let levels = &self.pyramid.levels;
        for (index, level) in levels.iter().enumerate().rev() {
            field = Some(self.solve_level(level, field, random.keyed(index))?);
            self.progress.report(1.0 - index as f32 / levels.len() as f32)?;
        }
        Ok(field.expect("a pyramid has a level"))
    }

    fn solve_level(&self, level: &Level, coarser: Option<Field>, random: Random) -> Result<Field> {
        let (method, progress, working) = (self.method, self.progress, &level.working);
        let area = self.area.in_cells(level.scale).grown(MARGIN, level.size());
        let missing = working.share.view().part(area).count_where(|&share| share < WHOLE);
        let rounds = self.schedule.rounds(missing);
        let rounds = if coarser.is_some() { rounds } else { rounds.at_coarsest() };

        let sources = &Sources::new(level, self.regions);
        let lattice = Lattice { frame: level.size(), stride: rounds.stride };
        let mut field = Field::new(lattice, &working.share, area, |corner| {
            let inherited = coarser.as_ref().and_then(|coarser| inherit(coarser, corner, sources));
            inherited.unwrap_or_else(|| {
                let mut random = random.keyed(corner.0).keyed(corner.1);
                let source = sources.draw(sources.region(corner), &mut random);
                Match { offset: between(corner, source), weight: UNTRIED, ..Match::default() }
            })
        });

        let (least, range) = (method.guess_weight, u16::from(MAX_WEIGHT - method.guess_weight));
        let weights =
            working.share.view().map(move |&s| least + (range * (u16::from(s) + 1) / 256) as u8);
        let mut estimate =
            if coarser.is_some() { working.pixels.view().map(|&p| p) } else { working.diffused() };
        for round in 0..rounds.count {
            if round > 0 || coarser.is_some() {
                vote(&field, working, &mut estimate);
            }
            let (depth, estimate) = (&self.pyramid.depth, (&estimate, &weights));
            let (random, backwards) = (random.keyed(round), round % 2 == 1);
            Search { level, sources, depth, estimate, method, rounds, random, backwards, progress }
                .improve(&mut field);
            progress.check()?;
        }
        Ok(field)
    }
}

/// The match of the nearest coarser target whose source can still be copied at this level.
fn inherit(coarser: &Field, corner: Point, sources: &Sources<'_>) -> Option<Match> {
    let (stride, size) = (coarser.lattice.stride, coarser.lattice.size());
    let nearest = |at: usize, count: usize| {
        ((at + stride).saturating_sub(PATCH / 2) / (2 * stride)).min(count - 1)
    };
    let doubled = |point: Point| {
        let found = coarser.get(point)?;
        let offset = (2 * found.offset.0, 2 * found.offset.1);
        sources.exists(moved(corner, offset)).then_some(Match { offset, ..*found })
    };
    let (x, y) = (nearest(corner.0, size.width), nearest(corner.1, size.height));
    doubled((x, y)).or_else(|| Rect::new(x, y, 1, 1).grown(1, size).points().find_map(doubled))
}
