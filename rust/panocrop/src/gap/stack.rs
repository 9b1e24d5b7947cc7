//! The dark wedges of a stack: the mean of frames that were turned or shifted to line them up.
//!
//! Towards a side ever fewer frames cover a pixel, so the picture fades in steps, and often never
//! reaches black. But the fade starts on a straight line: the edge of the frame that moved most.

use rayon::prelude::*;

use super::levels::Scaled;
use super::probes::{Probe, length_and_depth};
use crate::math::quantile;
use crate::{Grid, Sample, Size, View};

/// How many probes look in from each side.
const PROBES: usize = 48;

/// Each probe is the mean of so many lines, against noise.
const LINES: usize = 9;

/// A probe reads one part in so many of the picture, and at most so many depths.
const REACH: (usize, usize) = (3, 400);

/// A first look reads one depth in so many.
const PRESCAN_STRIDE: usize = 16;

/// A fade starts below this share of the scene's brightness, and ends at the next.
const FADED: f32 = 0.7;
const RECOVERED: f32 = 0.9;

/// Halfway, a fade has this share of the brightness. The ringing of a JPEG has less.
const HALFWAY: f32 = 0.25;

/// Somewhere, a wedge is darker than this share of the scene.
const DARKEST: f32 = 0.55;

/// A scene below this level is too dark to show a fade.
const DARKEST_SCENE: f32 = 3.0;

/// A narrower fade, in depths read, is the fringe of an ordinary border.
const NARROWEST: usize = 3;

/// A fade ends on a line if it misses it by at most this share of its width, and one depth more.
const TOLERANCE: f32 = 0.15;

/// This share of the probes that cross a wedge must see its fade, and at least so many.
const SUPPORT: (f32, usize) = (0.45, 8);

/// The same once the picture is known to be a stack, for a wedge that is at most so many times as
/// wide and as steep as those that showed it.
const LATER_SUPPORT: (f32, usize) = (0.25, 5);
const ALIKE: f32 = 1.25;

/// So many probes in all must see a wedge: if on two sides, and if on more. Fewer take the dark
/// pillars and ceilings of interiors for wedges.
const LEAST_SUPPORT: (usize, usize) = (56, 30);

/// Fades are a halo that is gone if this share ends in the gap, and their widths are even: the upper
/// quartile is at most so many times the lower.
const MIN_SHARE_IN_GAP: f32 = 0.8;
const EVEN: f32 = 1.5;

/// A wedge is no steeper than this. The dark corners of a lens are.
const STEEPEST: f32 = 0.35;

/// The last steps are lost in the scene, so a wedge is cut deeper by this share of its fade.
const MARGIN: f32 = 0.35;

/// What one probe sees of a wedge, in pixels.
#[derive(Debug, Clone, Copy)]
struct Fade {
    along: f32,
    end: f32,
    width: f32,
    tolerance: f32,
    /// The share of the scene's brightness at which it starts.
    darkest: f32,
}

/// A depth that changes evenly along a side.
#[derive(Debug, Clone, Copy)]
struct Line {
    start: f32,
    slope: f32,
}

impl Line {
    fn depth(self, along: f32) -> f32 {
        self.start + self.slope * along
    }

    fn ends(self, fade: &Fade) -> bool {
        (self.depth(fade.along) - fade.end).abs() <= fade.tolerance
    }
}

/// The part of a side outside a line.
struct Wedge {
    side: usize,
    line: Line,
    /// How many fades end on the line, and the width of the widest.
    support: usize,
    width: f32,
}

impl Wedge {
    /// The wedge that turning about the centre leaves on the opposite side.
    fn opposite(&self, size: Size) -> Self {
        let start = self.line.depth(length_and_depth(size, self.side).0 as f32);
        Self { side: self.side ^ 1, line: Line { start, slope: -self.line.slope }, ..*self }
    }

    /// Whether its outer edge is faded on the whole, which texture and darkness do not hide.
    fn is_dark<T: Sample>(&self, scaled: &Scaled<'_, T>) -> bool {
        let size = scaled.picture.size();
        let (outer, inner) = places(size, self.side).into_iter().fold((0.0, 0.0), |sums, along| {
            let depth = self.line.depth(along as f32) as usize;
            let read = |ahead| Probe::from_side(size, self.side, along).point(size, ahead);
            match read(0).zip(read(depth)).filter(|_| depth >= NARROWEST) {
                Some((edge, line)) => {
                    (sums.0 + scaled.brightness(edge), sums.1 + scaled.brightness(line))
                }
                None => sums,
            }
        });
        outer <= FADED * inner
    }
}

/// Takes the wedges out of `known`, and tells whether there were any.
pub(super) fn remove<T: Sample>(scaled: &Scaled<'_, T>, known: &mut Grid<bool>) -> bool {
    let size = known.size();
    let fades: [Vec<Fade>; 4] = [0, 1, 2, 3].map(|side| {
        places(size, side).into_par_iter().filter_map(|at| fade(scaled, side, at)).collect()
    });
    let sure = wedges(size, &fades, SUPPORT, f32::INFINITY, STEEPEST);
    let support: usize = sure.iter().map(|wedge| wedge.support).sum();
    let sides = sure.chunk_by(|a, b| a.side == b.side).count();
    let least = if sides > 2 { LEAST_SUPPORT.1 } else { LEAST_SUPPORT.0 };
    if support < least || are_gone(&fades, known.view()) {
        return false;
    }

    let widest = sure.iter().fold(0.0, |a, wedge| wedge.width.max(a));
    let steepest = sure.iter().fold(0.0, |a, wedge| wedge.line.slope.abs().max(a));
    let seen = wedges(size, &fades, LATER_SUPPORT, ALIKE * widest, ALIKE * steepest);
    let opposites =
        sure.iter().map(|wedge| wedge.opposite(size)).filter(|wedge| wedge.is_dark(scaled));
    for Wedge { side, line, width, .. } in seen.into_iter().chain(opposites) {
        for along in 0..length_and_depth(size, side).0 {
            let depth = (line.depth(along as f32) + MARGIN * width + 1.0) as usize;
            let path = Probe::from_side(size, side, along).path(size);
            path.take(depth).for_each(|point| known[point] = false);
        }
    }
    true
}

/// Where along a side the probes start.
fn places(size: Size, side: usize) -> Vec<usize> {
    let (length, _) = length_and_depth(size, side);
    (0..PROBES).map(|at| (2 * at + 1) * length / (2 * PROBES)).collect()
}

/// Whether the fades lie in the gap already, as the halo of an ordinary border does.
fn are_gone(fades: &[Vec<Fade>; 4], known: View<'_, bool>) -> bool {
    let all = (0..4).flat_map(|side| fades[side].iter().map(move |fade| (side, fade)));
    let gone = all.clone().filter(|(side, fade)| {
        let probe = Probe::from_side(known.size(), *side, fade.along as usize);
        !probe.read(known, (fade.end - fade.tolerance) as isize, 0)
    });
    let mut widths: Vec<f32> = all.map(|(_, fade)| fade.width).collect();
    let is_even = quantile(&mut widths, 0.75) <= quantile(&mut widths, 0.25).map(|low| EVEN * low);
    is_even && gone.count() as f32 >= MIN_SHARE_IN_GAP * widths.len() as f32
}

/// The wedges that the fades of each side show, side by side.
fn wedges(
    size: Size,
    fades: &[Vec<Fade>; 4],
    support: (f32, usize),
    widest: f32,
    steepest: f32,
) -> Vec<Wedge> {
    let mut wedges = Vec::new();
    for (side, mut fades) in fades.iter().cloned().enumerate() {
        fades.retain(|fade| fade.width <= widest);
        // Frames that turn both ways leave a wedge at each end of a side.
        while let Some(line) = best_line(&fades, &places(size, side), support, steepest) {
            let own: Vec<Fade> = fades.extract_if(.., |fade| line.ends(fade)).collect();
            fades.retain(|fade| fade.end > line.depth(fade.along) + fade.width / 2.0);
            let width = own.iter().fold(0.0, |a, fade| fade.width.max(a));
            wedges.push(Wedge { side, line, support: own.len(), width });
        }
    }
    wedges
}

/// The fade that is seen from this place on a side, if there is one.
fn fade<T: Sample>(scaled: &Scaled<'_, T>, side: usize, along: usize) -> Option<Fade> {
    let size = scaled.picture.size();
    let (length, depth) = length_and_depth(size, side);
    let (reach, step) = (depth / REACH.0, (depth / REACH.0).div_ceil(REACH.1).max(1));
    let lines = along.saturating_sub(LINES / 2)..length.min(along + LINES / 2 + 1);
    let mean = |ahead| {
        let points =
            lines.clone().filter_map(|at| Probe::from_side(size, side, at).point(size, ahead));
        points.map(|point| scaled.brightness(point)).sum::<f32>() / lines.len() as f32
    };
    let empty = (0..reach).step_by(step).position(|ahead| mean(ahead) >= 0.5)?;
    let depths = (empty * step..reach).step_by(step);
    // A glance rules out most probes.
    let start = mean(empty * step).max(mean((empty + 1) * step));
    depths.clone().step_by(PRESCAN_STRIDE).find(|&ahead| start <= FADED * mean(ahead))?;
    let profile: Vec<f32> = depths.map(mean).collect();
    let median = |from: usize, to: usize| {
        quantile(&mut profile.get(from..to.min(profile.len()))?.to_vec(), 0.5)
    };
    let reaches = |level: f32| profile.iter().position(|&other| other >= level);

    // The scene's brightness is taken just behind the fade's end, so each refines the other.
    let (mut end, mut scene) = (reaches(FADED * median(0, profile.len())?)?, 0.0);
    for _ in 0..4 {
        scene = median(end + end / 4 + 2, 2 * end + 6)?;
        end = reaches(RECOVERED * scene)?;
    }
    let is_gradual = end >= NARROWEST && profile[end / 2] >= HALFWAY * scene;
    let darkest = profile[0] / scene;
    (is_gradual && start <= FADED * scene && scene >= DARKEST_SCENE).then(|| Fade {
        along: along as f32,
        end: ((empty + end) * step) as f32,
        width: (end * step) as f32,
        tolerance: (TOLERANCE * end as f32 + 1.0) * step as f32,
        darkest,
    })
}

/// The line through the ends of two fades on which most others end, if enough do.
fn best_line(
    fades: &[Fade],
    places: &[usize],
    support: (f32, usize),
    steepest: f32,
) -> Option<Line> {
    let pairs =
        fades.iter().enumerate().flat_map(|(at, a)| fades[..at].iter().map(move |b| (a, b)));
    let lines = pairs.map(|(a, b)| {
        let slope = (a.end - b.end) / (a.along - b.along);
        Line { start: a.end - slope * a.along, slope }
    });
    let supported = lines.filter(|line| line.slope.abs() <= steepest).filter_map(|line| {
        let own = || fades.iter().filter(move |fade| line.ends(fade));
        let crossing =
            places.iter().filter(|&&at| line.depth(at as f32) >= NARROWEST as f32).count();
        let least = support.1.max((support.0 * crossing as f32) as usize);
        (own().count() >= least && own().any(|fade| fade.darkest <= DARKEST))
            .then(|| (own().count(), line))
    });
    supported.max_by_key(|&(count, _)| count).map(|(_, line)| line)
}
