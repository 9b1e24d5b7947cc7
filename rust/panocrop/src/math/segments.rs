//! Finds straight line segments in a picture.
//!
//! The crests of the gradient are located to a fraction of a pixel. Neighbours that face the same
//! way are grouped, as in Burns, Hanson and Riseman's "Extracting Straight Lines" (1986), and each
//! group is split until a line fits every part. A curve thus comes out as a chain of segments.

use super::gradients::{flanks, gradients, smoothed};
use super::vector::{Vector, cross, dot, minus, norm};
use crate::{Grid, Rect};

/// What counts as a segment. There is no default, so that one user's tuning cannot move another's.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Settings {
    /// The weakest gradient, in levels a pixel. Less finds fainter lines, and more in noise.
    pub least_gradient: f32,
    /// How far, in degrees, the gradient may turn from its group's. More follows rougher lines.
    pub most_turn: f32,
    /// How far, in pixels, a crest may lie from its segment. More takes gentle curves for lines.
    pub most_deviation: f32,
    /// The shortest segment, in pixels.
    pub least_length: f32,
}

/// A straight edge. Pixel (0, 0) reaches from (0, 0) to (1, 1).
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Segment {
    pub start: Vector,
    pub end: Vector,
}

/// A place where the gradient is stronger than on either side.
#[derive(Debug, Clone, Copy)]
struct Crest {
    position: Vector,
    /// The gradient's direction, of length 1.
    normal: Vector,
    gradient: f32,
}

/// The segments of `levels`, in which NaN marks absent values. Their outline is no segment.
pub(crate) fn segments(levels: &Grid<f32>, settings: Settings) -> Vec<Segment> {
    // Unsmoothed, the stairs of a slanted edge would break it up.
    let mut crests = crests(&smoothed(levels), settings.least_gradient);
    let mut seeds: Vec<_> = (levels.size().frame().points())
        .filter_map(|at| crests[at].map(|crest| (crest.gradient, at)))
        .collect();
    seeds.sort_by(|a, b| b.0.total_cmp(&a.0));
    let least_agreement = settings.most_turn.to_radians().cos();
    let (mut found, mut group) = (Vec::new(), Vec::new());
    for (_, seed) in seeds {
        let [across, down] = take_group(&mut crests, seed, least_agreement, &mut group);
        let along = |crest: &Crest| dot(crest.position, [-down, across]);
        group.sort_by(|a, b| along(a).total_cmp(&along(b)));
        split(&group, settings, &mut found);
    }
    found
}

fn crests(levels: &Grid<f32>, least_gradient: f32) -> Grid<Option<Crest>> {
    let gradients = gradients(levels);
    let strengths = gradients.view().map(|&gradient| norm(gradient));
    Grid::from_fn(levels.size(), |x, y| {
        let gradient = strengths[(x, y)];
        if gradient <= least_gradient {
            return None;
        }
        let normal = gradients[(x, y)].map(|part| part / gradient);
        let [behind, ahead] = flanks((x, y), normal);
        let (before, after) = (strengths[behind], strengths[ahead]);
        // The gradient is zero beside absent values, which would make a crest of any slope.
        (gradient > before && gradient >= after && before.min(after) > 0.0).then(|| {
            let peak = 0.5 * (before - after) / (before - 2.0 * gradient + after);
            let position = [(x, ahead.0), (y, ahead.1)]
                .map(|(at, next)| at as f32 + 0.5 + peak * (next - at) as f32);
            Crest { position, normal, gradient }
        })
    })
}

/// Moves to `group` the crests that are joined to `seed` and face its way. Returns that way.
fn take_group(
    crests: &mut Grid<Option<Crest>>,
    seed: (usize, usize),
    least_agreement: f32,
    group: &mut Vec<Crest>,
) -> Vector {
    /// Crests this many pixels apart are joined, so that one weak pixel does not end a line.
    const REACH: usize = 2;
    group.clear();
    group.extend(crests[seed].take());
    let mut facing = group.first().map_or([0.0; 2], |crest| crest.normal);
    let mut next = 0;
    while let Some(&Crest { position: [x, y], .. }) = group.get(next) {
        next += 1;
        let least = least_agreement * norm(facing);
        let joined = group.len();
        for at in Rect::new(x as usize, y as usize, 1, 1).grown(REACH, crests.size()).points() {
            group.extend(crests[at].take_if(|crest| dot(crest.normal, facing) >= least));
        }
        for crest in &group[joined..] {
            facing = [facing[0] + crest.normal[0], facing[1] + crest.normal[1]];
        }
    }
    facing
}

/// Adds the segment through `crests`, which are in order, or those of their parts if none fits.
fn split(crests: &[Crest], settings: Settings, found: &mut Vec<Segment>) {
    let &[Crest { position: first, .. }, _, .., Crest { position: last, .. }] = crests else {
        return;
    };
    let chord = minus(last, first);
    if dot(chord, chord) < settings.least_length.powi(2) {
        return;
    }
    let (centre, along) = fit_line(crests);
    let deviation = |crest: &Crest| cross(along, minus(crest.position, centre)).abs();
    if crests.iter().all(|crest| deviation(crest) <= settings.most_deviation) {
        let [start, end] = [first, last].map(|end| {
            let distance = dot(minus(end, centre), along);
            [centre[0] + distance * along[0], centre[1] + distance * along[1]]
        });
        return found.push(Segment { start, end });
    }
    let off_chord = |index: usize| cross(chord, minus(crests[index].position, first)).abs();
    let corner = (1..crests.len() - 1).max_by(|&a, &b| off_chord(a).total_cmp(&off_chord(b)));
    let (before, after) = crests.split_at(corner.unwrap_or(1));
    split(before, settings, found);
    split(after, settings, found);
}

/// A point on the line of least squared distances, and its direction.
fn fit_line(crests: &[Crest]) -> (Vector, Vector) {
    let centre = [0, 1].map(|axis| {
        crests.iter().map(|crest| crest.position[axis]).sum::<f32>() / crests.len() as f32
    });
    let (mut wide, mut skewed) = (0.0f32, 0.0f32);
    for [x, y] in crests.iter().map(|crest| minus(crest.position, centre)) {
        wide += x * x - y * y;
        skewed += 2.0 * x * y;
    }
    let (sine, cosine) = (skewed.atan2(wide) / 2.0).sin_cos();
    (centre, [cosine, sine])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Size, random::Random};

    const SETTINGS: Settings =
        Settings { least_gradient: 2.0, most_turn: 22.5, most_deviation: 1.0, least_length: 20.0 };

    fn length(&Segment { start, end }: &Segment) -> f32 {
        (end[0] - start[0]).hypot(end[1] - start[1])
    }

    /// A noisy picture that is bright where `distance` is positive.
    fn edge(distance: impl Fn(f32, f32) -> f32 + Sync) -> Grid<f32> {
        Grid::from_fn(Size::new(200, 200), |x, y| {
            let noise = 8.0 * Random::new(0).keyed(x).keyed(y).unit() as f32;
            100.0 + noise + 60.0 * distance(x as f32 - 99.5, y as f32 - 99.5).clamp(-0.5, 0.5)
        })
    }

    #[test]
    fn an_edge_at_any_angle_is_one_segment_to_a_tenth_of_a_pixel() {
        for degrees in [0.0f32, 1.0, 17.0, 45.0, 88.0, 90.0, 133.0, 200.0] {
            let (sine, cosine) = degrees.to_radians().sin_cos();
            let distance = |x: f32, y: f32| y * cosine - x * sine - 3.3;
            let [segment] = segments(&edge(distance), SETTINGS)[..] else { panic!("{degrees}") };
            assert!(length(&segment) > 190.0, "{segment:?}");
            for [x, y] in [segment.start, segment.end] {
                assert!(distance(x - 100.0, y - 100.0).abs() < 0.1, "{degrees}: {segment:?}");
            }
        }
    }

    #[test]
    fn a_circle_is_a_chain_of_short_segments() {
        let found =
            segments(&edge(|x, y| x.hypot(y) - 90.0), Settings { least_length: 5.0, ..SETTINGS });
        assert!(found.iter().all(|segment| length(segment) < 40.0));
        assert!(found.iter().map(length).sum::<f32>() > 480.0);
    }

    #[test]
    fn noise_and_the_outline_of_a_gap_are_no_segments() {
        assert_eq!(segments(&edge(|_, y| if y > 0.0 { f32::NAN } else { 0.0 }), SETTINGS), []);
        assert_eq!(segments(&Grid::new(Size::new(1, 1), 0.0), SETTINGS), []);
    }
}
