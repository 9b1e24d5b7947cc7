//! The guide: what the border leads one to expect in the gap. This is not in the paper.
//!
//! Left alone, search and vote accept anything that agrees with itself, such as a wall in the sky.
//! The guide steers the search in three ways. Every pixel of the result is still a copy.
//!
//! - It gives each missing pixel an expected colour and a tolerance, and holds the estimate within
//!   them. Both come from the nearest [border](super::border): a plain one allows little.
//! - On a [line](super::lines) that enters the gap, both come from that line instead, and a target
//!   is to copy from further along it.
//! - A source that is more [salient](super::saliency) than the border costs more.

use std::array::from_fn;

use rayon::prelude::*;

use super::border::Border;
use super::field::Offset;
use super::kernel::PATCH;
use super::lines::Line;
use super::moments::{Moments, OpponentColour, deviation, to_opponent, to_pixel};
use super::pyramid::Level;
use super::saliency::Saliency;
use super::sources::Point;
use crate::math::bilinear;
use crate::math::vector::Vector;
use crate::random::Random;
use crate::working_image::Pixel;
use crate::{Grid, Rect};

/// A line is continued with this many pixels of its surroundings on each side.
const FLANK: usize = 3;

/// A line's cross-section is measured at this many places to a pixel...
const SECTION_STEPS: usize = 2;
/// ...and at up to this many along it.
const SECTIONS: usize = 24;

/// A shorter line is not continued at a level, in its pixels...
const SHORTEST_LINE: f32 = 3.0;
/// ...and one shorter than this has no patch to copy.
const SHORTEST_SOURCE: f32 = 8.0;

/// The levels of tolerance at the start of a line, and what its far end has more, so that it fades.
const LINE_SLACK: f32 = 4.0;
const LINE_END_SLACK: f32 = 30.0;

/// The handicap for each squared pixel that a source lies off its target's line, and the most of it.
const OFF_LINE_HANDICAP: f32 = 0.5;
const MOST_OFF_LINE_HANDICAP: f32 = 2.0;

/// Levels with this many times fewer pixels than are guided decide what goes where.
const COARSE: usize = 6;

/// The tolerance in standard deviations of the border: at coarse levels, at fine ones, and for
/// texture at both. Less invents less, and flattens the grain.
const COARSE_TOLERANCE: f32 = 1.1;
const FINE_TOLERANCE: f32 = 2.0;
const TEXTURE_TOLERANCE: f32 = 0.6;

/// The expected texture lies this many deviations above the border's mean, because votes average
/// some away. With less the fill blurs, and with more it is busier than the scene.
const TEXTURE_BIAS: f32 = 1.0;

/// How many times its excess an estimate is moved back. A colour that only came to the edge of its
/// tolerance would match the same wrong source again.
const REBOUND: OpponentColour = [2.0, 2.0, 2.0, 1.0];

/// Levels that are added to each tolerance, so that a sky may still darken.
const SLACK: f32 = 3.0;

struct Expectation {
    at: Point,
    colour: OpponentColour,
    tolerance: OpponentColour,
}

pub(super) struct Guide {
    expectations: Vec<Expectation>,
    /// In the level's pixels.
    lines: Vec<Line>,
    /// For each pixel, the number of the line that is continued through it, from 1.
    line_numbers: Grid<u8>,
    saliency: Option<Saliency>,
}

impl Guide {
    /// The guide for `area` of `level`. `lines` are in full-size pixels, the longest first. A level
    /// with more than `guided_pixels` is guided by them alone.
    pub fn new(
        level: &Level,
        area: Rect,
        lines: &[Line],
        border: &Border,
        max_shift: f32,
        guided_pixels: usize,
    ) -> Self {
        let is_coarse = level.size().area() * COARSE <= guided_pixels;
        let mut guide = Self::along(level, area, lines);
        guide.saliency = is_coarse.then(|| Saliency::new(level, max_shift));
        if level.size().area() <= guided_pixels {
            let tolerance = if is_coarse { COARSE_TOLERANCE } else { FINE_TOLERANCE };
            guide.add_border(level, area, border, tolerance);
        }
        guide
    }

    /// The colours that are expected along `lines` in the gap of `level`.
    pub fn colours_along(level: &Level, lines: &[Line]) -> Vec<(Point, OpponentColour)> {
        let expectations = Self::along(level, level.size().frame(), lines).expectations;
        expectations.into_iter().map(|expected| (expected.at, expected.colour)).collect()
    }

    /// The guide that `lines` alone make.
    fn along(level: &Level, area: Rect, lines: &[Line]) -> Self {
        let line_numbers = Grid::new(level.size(), 0);
        let mut guide =
            Self { expectations: Vec::new(), lines: Vec::new(), line_numbers, saliency: None };
        let lines = lines.iter().map(|line| line.scaled(1.0 / level.scale as f32));
        for line in lines.filter(|line| line.length >= SHORTEST_LINE) {
            guide.add_line(level, area, line);
        }
        guide
    }

    /// Writes the expected colours to `estimate`.
    pub fn start(&self, estimate: &mut Grid<Pixel>) {
        self.expectations
            .iter()
            .for_each(|expected| estimate[expected.at] = to_pixel(expected.colour));
    }

    /// Moves each pixel of `estimate` to within its tolerance.
    pub fn restrain(&self, estimate: &mut Grid<Pixel>) {
        for &Expectation { at, colour, tolerance } in &self.expectations {
            let found = to_opponent(estimate[at]);
            estimate[at] = to_pixel(from_fn(|c| {
                let off = found[c] - colour[c];
                let excess = (off.abs() - tolerance[c]).max(0.0);
                colour[c] + (off.abs() - excess * REBOUND[c]).max(0.0).copysign(off)
            }));
        }
    }

    /// The advice for the target at `corner`.
    #[inline(always)]
    pub fn advice(&self, corner: Point) -> Advice<'_> {
        let line = usize::from(self.line_numbers[middle(corner)]).checked_sub(1);
        let line = line.map(|index| &self.lines[index]).filter(|l| l.length >= SHORTEST_SOURCE);
        Advice { corner, line, saliency: self.saliency.as_ref() }
    }

    /// Continues the cross-section of `line` over the missing pixels that no other line has taken.
    fn add_line(&mut self, level: &Level, area: Rect, line: Line) {
        self.lines.push(line);
        let (sections, flank) = (cross_section(level, &line), FLANK as f32);
        let steps = (0..)
            .step_by(FLANK)
            .map(|step| step as f32 - flank)
            .take_while(|&along| along < line.reach);
        for [x, y] in steps.map(|along| line.at(along, 0.0)) {
            let around = Rect::new(x as usize, y as usize, 1, 1).grown(FLANK + 1, level.size());
            for at in around.intersection(area).points() {
                let (along, aside) = line.locate(at);
                if self.line_numbers[at] > 0 || aside.abs() > flank || level.working.share[at] > 0 {
                    continue;
                }
                let section = &sections[((aside + flank) * SECTION_STEPS as f32 + 0.5) as usize];
                // One colour alone has no spread to go by.
                if section.weight >= 2.0 {
                    let slack = LINE_SLACK + LINE_END_SLACK * (along / line.reach).powi(2);
                    let colour = section.mean();
                    let tolerance = deviation(colour, section.mean_square()).map(|d| d + slack);
                    self.expectations.push(Expectation { at, colour, tolerance });
                    self.line_numbers[at] = self.lines.len() as u8;
                }
            }
        }
    }

    /// Expects the `border`'s colours in the rest of the gap, and allows `deviations` from them.
    fn add_border(&mut self, level: &Level, area: Rect, border: &Border, deviations: f32) {
        let deviations = [deviations, deviations, deviations, TEXTURE_TOLERANCE];
        let is_open = |&at: &Point| level.open()[at] == 0 && self.line_numbers[at] == 0;
        let points =
            area.rows().into_par_iter().flat_map_iter(|y| area.columns().map(move |x| (x, y)));
        self.expectations.par_extend(points.filter(is_open).map(|at| {
            let (mut colour, deviation) = border.at(at, level.scale);
            colour[3] += TEXTURE_BIAS * deviation[3];
            Expectation { at, colour, tolerance: from_fn(|c| deviations[c] * deviation[c] + SLACK) }
        }));
    }
}

/// What the guide says of one target's sources. The default says nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Advice<'a> {
    corner: Point,
    /// The line that is continued through the target.
    line: Option<&'a Line>,
    saliency: Option<&'a Saliency>,
}

impl Advice<'_> {
    /// The offset to a random place on the known part of the target's line, if it has one.
    #[inline(always)]
    pub fn draw_on_line(&self, random: &mut Random) -> Option<Offset> {
        let line = self.line?;
        let back = line.locate(middle(self.corner)).0 + line.length * random.unit() as f32;
        Some(line.direction.map(|part| (-back * part).round() as i32).into())
    }

    /// The factor on the cost of a source at `offset`, for the step that it would put in the line.
    #[inline(always)]
    pub fn handicap(&self, (across, down): Offset) -> f32 {
        let aside = self.line.map_or(0.0, |line| line.split([across as f32, down as f32]).1);
        1.0 + (OFF_LINE_HANDICAP * aside * aside).min(MOST_OFF_LINE_HANDICAP)
    }

    /// What is added to the cost of the source at a corner. A handicap would not do: the copy of a
    /// whole object agrees with itself, and so costs nearly nothing.
    #[inline(always)]
    pub fn cost(&self, source: Point) -> f32 {
        self.saliency.map_or(0.0, |saliency| saliency.cost(self.corner, source))
    }
}

#[inline(always)]
fn middle((x, y): Point) -> Point {
    (x + PATCH / 2, y + PATCH / 2)
}

/// The colours along the known part of `line`, at each step from one flank to the other.
fn cross_section(level: &Level, line: &Line) -> [Moments; 2 * FLANK * SECTION_STEPS + 1] {
    let count = SECTIONS.min(line.length as usize);
    from_fn(|step| {
        let aside = step as f32 / SECTION_STEPS as f32 - FLANK as f32;
        let points = (0..count).map(|i| line.at(-line.length * i as f32 / count as f32, aside));
        let mut moments = Moments::default();
        points.filter_map(|point| sample(level, point)).for_each(|colour| moments.add(colour, 1.0));
        moments
    })
}

/// The bilinear colour at a point, if the pixels around it are known and not avoided.
fn sample(level: &Level, point: Vector) -> Option<OpponentColour> {
    let [x, y] = point.map(|at| at - 0.5);
    let around = Rect::new(x as usize, y as usize, 2, 2);
    if x < 0.0 || y < 0.0 || !level.size().frame().contains(around) {
        return None;
    }
    let weights = bilinear::weights((x.into(), y.into()), level.size());
    weights.into_iter().try_fold([0.0; 4], |sums: OpponentColour, (at, weight)| {
        let colour = to_opponent(level.working.pixels[at]);
        level.is_usable(at).then(|| from_fn(|c| sums[c] + weight as f32 * colour[c]))
    })
}
