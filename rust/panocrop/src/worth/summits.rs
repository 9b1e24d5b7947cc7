//! The tops of things that stand whole against the sky: towers, roofs, mountains and trees.
//!
//! A summit counts by its prominence: how far the skyline falls on both sides before it rises
//! higher. It counts less if it is faint, as haze and clouds are, or if the input cuts it. Lengths
//! are in sides.

use super::Sides;
use crate::Rect;
use crate::crop::{Subject, SubjectKind};
use crate::sky::{Column, Sky};
use crate::working_image::{WorkingImage, colour_distance};

/// The share of the picture's worth that a clear, prominent summit has. More gives up more of the
/// picture for one.
const WORTH: f64 = 0.12;

/// All summits together have at most this share.
const ALL_WORTH: f64 = 0.24;

/// A summit counts for nothing at the first prominence, and in full at the second.
const PROMINENCE: [f64; 2] = [0.015, 0.08];

/// The same for the sharpest step of colour at its top, in levels.
const SHARPNESS: [f64; 2] = [20.0, 50.0];

/// The same for the length along which it meets the input's edge.
const TOUCH: [f64; 2] = [0.12, 0.03];

/// How far to each side the skyline's fall is looked for. More counts broader hills.
const REACH: f64 = 0.6;

/// The air that a summit should have above it and to each side.
const AIR: f64 = 0.035;

/// A summit reaches at most so far to each side, and then has its air.
const WIDEST: f64 = 0.25;

/// Only so many count, as each slows the search.
const MOST: usize = 6;

/// The summits that count most. `place` leads from the copy to the frame.
pub(super) fn summits(
    copy: &WorkingImage,
    sky: &Sky,
    side: f64,
    place: impl Fn(Sides) -> Rect,
) -> Vec<Subject> {
    let subject = |first: usize| {
        let Peak { x, y, prominence, shoulders, touch } =
            peak(sky, first, (REACH * side) as usize)?;
        let worth = WORTH
            * ramp(prominence as f64 / side, PROMINENCE)
            * ramp(touch as f64 / side, TOUCH)
            * ramp(sharpness(copy, sky, x, y), SHARPNESS);
        let (x, y, height, air) = (x as f64 + 0.5, y as f64, prominence as f64, AIR * side);
        // Above what the input cuts there is no air, only the rest of it.
        let above = if touch == 0 { air } else { 0.0 };
        let [left, right] = shoulders.map(|width| (width as f64).min(WIDEST * side) + air);
        (worth > 0.0).then(|| Subject {
            kind: SubjectKind::Summit,
            area: place([x - left, y - above, x + right, y + 1.0]),
            body: place([x - left, y, x + right, y + height]),
            worth,
        })
    };
    let mut found: Vec<_> = (0..sky.skyline.len()).filter_map(subject).collect();
    found.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    found.truncate(MOST);
    let scale = (ALL_WORTH / found.iter().map(|summit| summit.worth).sum::<f64>()).min(1.0);
    found.iter_mut().for_each(|summit| summit.worth *= scale);
    found
}

/// From 0 at one end to 1 at the other.
fn ramp(value: f64, [none, full]: [f64; 2]) -> f64 {
    ((value - none) / (full - none)).clamp(0.0, 1.0)
}

/// In the copy's pixels.
struct Peak {
    x: usize,
    y: usize,
    prominence: usize,
    /// How far it reaches to the left and to the right, at half of that height.
    shoulders: [usize; 2],
    /// The columns around it that have no sky.
    touch: usize,
}

/// The peak whose top starts in column `first`, if there is one.
fn peak(sky: &Sky, first: usize, reach: usize) -> Option<Peak> {
    let y = sky.skyline[first]?.solid;
    let (before, after) = sky.skyline.split_at(first);
    // Of two equal tops, the left one is the higher.
    let left = Flank::new(before.iter().rev().take(reach), y, |row| row <= y)?;
    let right = Flank::new(after.iter().take(reach), y, |row| row < y)?;
    let width = after.iter().take_while(|column| column.is_some_and(|it| it.solid == y)).count();
    let (least, most) = if left.fall < right.fall { (&left, &right) } else { (&right, &left) };
    // Where nothing rises higher, the fall may go on out of sight.
    let prominence = if least.rises { least.fall } else { (least.fall * most.fall).isqrt() };
    let x = first + width / 2;
    let is_high =
        |column: &&Option<Column>| column.is_some_and(|it| it.solid <= y + prominence / 2);
    let shoulders = [
        sky.skyline[..x].iter().rev().take_while(is_high).count(),
        sky.skyline[x..].iter().take_while(is_high).count(),
    ];
    Some(Peak { x, y, prominence, shoulders, touch: left.touch + right.touch })
}

/// The skyline on one side of a top.
struct Flank {
    fall: usize,
    /// Whether it then rises higher than the top.
    rises: bool,
    /// The columns next to the top that have no sky.
    touch: usize,
}

impl Flank {
    /// `None` if no fall against the sky shows that the thing ends.
    fn new<'a>(
        columns: impl Iterator<Item = &'a Option<Column>> + Clone,
        top: usize,
        is_higher: impl Fn(usize) -> bool,
    ) -> Option<Self> {
        let mut columns = columns.map_while(|column| *column);
        let below = columns.clone().take_while(|column| !is_higher(column.solid));
        let open = below.clone().filter(|column| column.is_open());
        Some(Self {
            fall: open.map(|column| column.solid - top).max()?,
            touch: below.take_while(|column| !column.is_open()).count(),
            rises: columns.any(|column| is_higher(column.solid)),
        })
    }
}

/// The greatest step of colour over two pixels, just around a top.
fn sharpness(copy: &WorkingImage, sky: &Sky, x: usize, y: usize) -> f64 {
    let around = Rect::new(x, y + 1, 1, 1).grown(3, copy.size());
    let pairs = around.points().flat_map(|(x, y)| [[(x, y), (x + 2, y)], [(x, y), (x, y + 2)]]);
    let is_seen =
        |&(x, y): &(usize, usize)| around.contains(Rect::new(x, y, 1, 1)) && sky.known[(x, y)];
    let steps = pairs.filter(|pair| pair.iter().all(is_seen));
    steps.map(|[a, b]| colour_distance(copy.pixels[a], copy.pixels[b])).fold(0.0, f32::max).into()
}
