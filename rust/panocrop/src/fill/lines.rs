//! Straight lines that run into the gap, and how far each should go on. This is not in the paper.
//!
//! A line is followed from the border back into the known picture, and fitted on the way. Only the
//! border is searched, so this costs far less than finding all the segments of a picture.

use rayon::prelude::*;

use super::pyramid::Level;
use crate::Grid;
use crate::math::gradients::{flanks, gradient};
use crate::math::runs::runs;
use crate::math::vector::{Vector, cross, dot, minus, norm};

/// A line is followed from at most this many pixels from the gap. Gradients begin at two.
const START_DISTANCE: usize = 3;

/// The weakest gradient that starts a line, in levels a pixel. Less finds lines in grain.
const LEAST_GRADIENT: f32 = 3.5;

/// A line goes on where the gradient across it has this share of its strength at the border...
const LEAST_STRENGTH_SHARE: f32 = 0.3;
/// ...and the gradient along it is at most this share of that.
const MOST_SLANT: f32 = 0.45;

/// A pixel without the line counts this many times against one with it...
const MISS_PENALTY: f32 = 1.5;
/// ...and the line ends when its count is this far below its best. More bridges wider posts.
const MOST_DEFICIT: f32 = 12.0;

/// How firmly the first pixels' direction is held, in squared pixels. Less follows noise.
const STIFFNESS: f32 = 30.0;

/// A line must meet the gap within this many pixels of its start, and then cross as many as this.
const APPROACH: usize = 16;
const LEAST_CROSSING: usize = 3;

/// The shortest line, as a share of the picture's side and in pixels. Less continues legs and twigs.
const SHORTEST_SHARE: f32 = 0.025;
const SHORTEST_PIXELS: f32 = 12.0;

/// A line of this share of the picture's side goes on for its own length, and one twice as long
/// four times as far.
const UNIT_LENGTH: f32 = 0.025;

/// A line ends where it meets one that is this many times as long.
const OCCLUDING_RATIO: f32 = 2.0;

/// The border disputes a line where it is nearer than this share of the way from the line's end...
const DISPUTE_SLOPE: f32 = 0.6;
/// ...and differs by this many levels from what lay beside the line before.
const DISPUTE_LEVELS: f32 = 20.0;
/// The line ends after this many disputes, which are looked for at every second pixel.
const MOST_DISPUTES: usize = 6;

/// The longest are kept, so that a byte can number them.
const MOST_LINES: usize = u8::MAX as usize;

/// Whole coordinates are the corners of pixels, so that a line scales by a plain product.
#[derive(Debug, Clone, Copy)]
pub(super) struct Line {
    /// Where it leaves the known picture.
    pub end: Vector,
    /// A unit vector along it, into the gap.
    pub direction: Vector,
    /// How far it was seen behind `end`.
    pub length: f32,
    /// How far it should go on beyond `end`.
    pub reach: f32,
    /// The gradient across it at the border, in levels a pixel.
    pub strength: f32,
}

impl Line {
    pub fn scaled(self, factor: f32) -> Self {
        let (length, reach) = (self.length * factor, self.reach * factor);
        Self { end: self.end.map(|at| at * factor), length, reach, ..self }
    }

    /// The point that lies `along` the line from its end, and `aside` of it.
    #[inline]
    pub fn at(&self, along: f32, aside: f32) -> Vector {
        let ([x, y], [across, down]) = (self.end, self.direction);
        [x + along * across - aside * down, y + along * down + aside * across]
    }

    /// The parts of `vector` along the line and aside of it.
    #[inline]
    pub fn split(&self, vector: Vector) -> (f32, f32) {
        (dot(self.direction, vector), cross(self.direction, vector))
    }

    /// The inverse of [`at`](Self::at), for the centre of a pixel.
    #[inline]
    pub fn locate(&self, (x, y): (usize, usize)) -> (f32, f32) {
        self.split([x as f32 + 0.5 - self.end[0], y as f32 + 0.5 - self.end[1]])
    }

    /// Whether this is `other` found again, from the next pixel.
    fn repeats(&self, other: &Self) -> bool {
        let (along, aside) = other.split(minus(self.end, other.end));
        let (ahead, turn) = other.split(self.direction);
        aside.abs() < 1.5 && along.abs() < APPROACH as f32 && ahead > 0.0 && turn.abs() < 0.1
    }

    /// How far from its end it meets the continuation of `other`, if it does.
    fn meets(&self, other: &Self) -> Option<f32> {
        let (along, aside) = other.split(minus(self.end, other.end));
        let (ahead, turn) = other.split(self.direction);
        let distance = -aside / turn;
        let is_on_other = (0.0..other.reach).contains(&(along + distance * ahead));
        (distance > 0.0 && is_on_other).then_some(distance)
    }
}

/// The lines that enter the gap of `level`, the longest first, in full-size pixels.
pub(super) fn entering(level: &Level) -> Vec<Line> {
    let size = level.size();
    let side = (size.area() as f32).sqrt();
    let tracker = Tracker {
        lumas: level.working.lumas(),
        share: &level.working.share,
        shortest: (side * SHORTEST_SHARE).max(SHORTEST_PIXELS),
        unit_length: side * UNIT_LENGTH,
    };
    let mut found: Vec<Line> = (0..size.height)
        .into_par_iter()
        .flat_map_iter(|y| tracker.near_gap(y).into_iter().map(move |x| (x, y)))
        .filter(|&point| tracker.is_start(point))
        .flat_map_iter(|point| [1.0, -1.0].map(|sign| tracker.follow(point, sign)))
        .flatten_iter()
        .collect();
    found.sort_by(|a, b| b.length.total_cmp(&a.length));
    let mut lines: Vec<Line> = Vec::new();
    for line in found {
        if lines.len() < MOST_LINES && !lines.iter().any(|longer| line.repeats(longer)) {
            let crossings = lines
                .iter()
                .filter(|other| other.length > OCCLUDING_RATIO * line.length)
                .filter_map(|longer| line.meets(longer));
            let line = Line { reach: crossings.fold(line.reach, f32::min), ..line };
            lines.push(Line { reach: tracker.undisputed_reach(&line), ..line });
        }
    }
    lines.into_iter().map(|line| line.scaled(level.scale as f32)).collect()
}

struct Tracker<'a> {
    lumas: Grid<f32>,
    share: &'a Grid<u8>,
    /// The shortest line and [`UNIT_LENGTH`], in pixels.
    shortest: f32,
    unit_length: f32,
}

impl Tracker<'_> {
    /// The pixel that holds `point`, unless that is outside.
    fn pixel(&self, [x, y]: Vector) -> Option<(usize, usize)> {
        let size = self.share.size();
        let is_inside = x >= 0.0 && y >= 0.0 && x < size.width as f32 && y < size.height as f32;
        is_inside.then_some((x as usize, y as usize))
    }

    fn is_missing(&self, point: Vector) -> bool {
        self.pixel(point).is_some_and(|pixel| self.share[pixel] == 0)
    }

    /// The columns of row `y` that are just short of the gap.
    fn near_gap(&self, y: usize) -> Vec<usize> {
        let (row, height) = (self.share.row(y), self.share.size().height);
        let mut near = vec![false; row.len()];
        let mut mark = |first: usize, shares: &[u8]| {
            near.iter_mut().skip(first).zip(shares).for_each(|(near, &share)| *near |= share == 0);
        };
        mark(START_DISTANCE, row);
        mark(0, row.get(START_DISTANCE..).unwrap_or_default());
        let others = [y.wrapping_sub(START_DISTANCE), y + START_DISTANCE].into_iter();
        others.filter(|&y| y < height).for_each(|y| mark(0, self.share.row(y)));
        near.iter_mut().zip(row).for_each(|(near, &share)| *near &= share > 0);
        runs(&near, true).flatten().collect()
    }

    /// Whether a pixel is on the crest of an edge.
    fn is_start(&self, (x, y): (usize, usize)) -> bool {
        let square = |at| gradient(&self.lumas, at).iter().map(|part| part * part).sum::<f32>();
        let (here, gradient) = (square((x, y)), gradient(&self.lumas, (x, y)));
        here >= LEAST_GRADIENT * LEAST_GRADIENT
            && flanks((x, y), gradient).iter().all(|&at| square(at) <= here)
    }

    /// The line through `start`, if it enters the gap on the side of the gradient that `sign` says.
    fn follow(&self, start: (usize, usize), sign: f32) -> Option<Line> {
        let [across, down] = gradient(&self.lumas, start);
        let strength = norm([across, down]);
        let guess = Line {
            end: [start.0 as f32 + 0.5, start.1 as f32 + 0.5],
            direction: [sign * down / strength, -sign * across / strength],
            length: 0.0,
            reach: 0.0,
            strength,
        };
        let (mut fit, mut count) = (Regression::default(), 0.0);
        let mut best = (count, 0.0, fit);
        for along in (0..).map(|step| -(step as f32)) {
            let Some(pixel) = self.pixel(guess.at(along, fit.aside(along))) else { break };
            match self.crest(&guess, pixel, sign * strength) {
                Some((along, aside)) => {
                    fit.add(along, aside);
                    count += 1.0;
                }
                None => count -= MISS_PENALTY,
            }
            if count > best.0 {
                best = (count, -along, fit);
            } else if count < best.0 - MOST_DEFICIT {
                break;
            }
        }
        let (count, length, fit) = best;
        if count < self.shortest {
            return None;
        }
        let (end, ahead) = (guess.at(0.0, fit.aside(0.0)), guess.at(1.0, fit.aside(1.0)));
        let step = (1.0 + fit.slope() * fit.slope()).sqrt();
        let direction = minus(ahead, end).map(|part| part / step);
        let line =
            Line { end, direction, length, reach: count * count / self.unit_length, strength };

        let is_missing = |&step: &usize| self.is_missing(line.at(step as f32, 0.0));
        let entry = (0..APPROACH).find(is_missing)?;
        let crossing = (entry..).take_while(is_missing).count();
        // Its flanks are still in the gap when its middle has left it.
        let reach = line.reach.min((entry + crossing + APPROACH) as f32);
        (crossing >= LEAST_CROSSING).then_some(Line { reach, ..line })
    }

    /// How far `line` can go before the border beside it tells of something else. A line that
    /// grazes the border would otherwise cut off all that enters the gap there.
    fn undisputed_reach(&self, line: &Line) -> f32 {
        let luma = |along, aside| self.pixel(line.at(along, aside)).map(|at| self.lumas[at]);
        let is_disputed = |&along: &f32| {
            [-1.0, 1.0].into_iter().any(|side: f32| {
                let asides =
                    (2..(along * DISPUTE_SLOPE) as usize).step_by(2).map(|step| side * step as f32);
                let mut beside = asides.map_while(|aside| Some((aside, luma(along, aside)?)));
                beside.find(|(_, luma)| !luma.is_nan()).is_some_and(|(aside, found)| {
                    let behind = [0.0, 0.25, 0.5].map(|share| luma(-share * line.length, aside));
                    behind.into_iter().flatten().any(|luma| (luma - found).abs() > DISPUTE_LEVELS)
                })
            })
        };
        let steps = (0..line.reach as usize).step_by(2).map(|step| step as f32);
        steps.filter(is_disputed).nth(MOST_DISPUTES).unwrap_or(line.reach)
    }

    /// Where the edge's crest is beside `pixel`, if the edge is there at all. `strength` is the
    /// gradient aside of `line` at its start.
    fn crest(&self, line: &Line, (x, y): (usize, usize), strength: f32) -> Option<(f32, f32)> {
        let size = self.share.size();
        let beside = match line.direction[0].abs() > line.direction[1].abs() {
            true => [y.saturating_sub(1), y, (y + 1).min(size.height - 1)].map(|y| (x, y)),
            false => [x.saturating_sub(1), x, (x + 1).min(size.width - 1)].map(|x| (x, y)),
        };
        let (slant, across) = line.split(gradient(&self.lumas, (x, y)));
        if across / strength < LEAST_STRENGTH_SHARE || slant.abs() > MOST_SLANT * across.abs() {
            return None;
        }
        let (mut total, mut sums) = (0.0, (0.0, 0.0));
        for pixel in beside {
            let weight = (line.split(gradient(&self.lumas, pixel)).1 / strength).max(0.0).powi(2);
            let (along, aside) = line.locate(pixel);
            (total, sums) = (total + weight, (sums.0 + weight * along, sums.1 + weight * aside));
        }
        Some((sums.0 / total, sums.1 / total))
    }
}

/// The least-squares line through points that are given as (along, aside).
#[derive(Debug, Clone, Copy, Default)]
struct Regression {
    count: f32,
    means: (f32, f32),
    variation: f32,
    covariation: f32,
}

impl Regression {
    /// Welford's update, which stays exact enough on long lines.
    fn add(&mut self, along: f32, aside: f32) {
        self.count += 1.0;
        let step = along - self.means.0;
        self.means.0 += step / self.count;
        self.means.1 += (aside - self.means.1) / self.count;
        self.variation += step * (along - self.means.0);
        self.covariation += step * (aside - self.means.1);
    }

    fn slope(&self) -> f32 {
        self.covariation / (self.variation + STIFFNESS)
    }

    fn aside(&self, along: f32) -> f32 {
        self.means.1 + self.slope() * (along - self.means.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Size;
    use crate::working_image::{WHOLE, WorkingImage};

    /// The lines of a grey picture of 300 x 200 that is known above row 150.
    fn lines_of(level: impl Fn(f32, f32) -> f32 + Sync) -> Vec<Line> {
        let size = Size::new(300, 200);
        let pixels = Grid::from_fn(size, |x, y| [level(x as f32 + 0.5, y as f32 + 0.5) as u8; 4]);
        let share = Grid::from_fn(size, |_, y| if y < 150 { WHOLE } else { 0 });
        entering(&Level::finest(WorkingImage { pixels, share }, 1, size, None))
    }

    fn edge(distance: f32) -> f32 {
        125.0 + 75.0 * distance.clamp(-1.0, 1.0)
    }

    #[test]
    fn an_edge_is_found_once_and_exactly_though_a_rail_hides_part_of_it() {
        let is_rail = |y: f32| (120.0..124.0).contains(&y);
        let lines = lines_of(|x, y| if is_rail(y) { 0.0 } else { edge(x - 60.0 - 0.4 * y) });
        let [line] = lines[..] else { panic!("{lines:?}") };
        let [x, y] = line.at(50.0, 0.0);
        assert!((x - 60.0 - 0.4 * y).abs() < 0.3 && y > 190.0, "{line:?}");
        assert!(line.length > 140.0 && line.reach > 54.0, "{line:?}");
    }

    #[test]
    fn a_grazing_line_ends_where_the_border_beside_it_changes() {
        let grazing = |x: f32, y: f32| edge(y - 125.0 - 0.2 * x);
        let free = lines_of(grazing)[0];
        let disputed = lines_of(|x, y| if x > 170.0 { 140.0 } else { grazing(x, y) })[0];
        assert!(free.at(free.reach, 0.0)[0] > 295.0, "{free:?}");
        assert!((170.0..190.0).contains(&disputed.at(disputed.reach, 0.0)[0]), "{disputed:?}");
    }
}
