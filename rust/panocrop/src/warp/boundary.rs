//! The energy of a spline's outline: the gain that it leaves out, and its nearness to walls.
//!
//! The gain inside a region changes only where the outline moves, by the gain that it sweeps over.
//! So the outline is all that has to be looked at.

use super::gain::{Gains, Walls};
use super::spline::{Site, Spline};
use super::system::{System, Terms};
use crate::geometry::{Point, between};

/// The distance between points of the outline, in cells of the level. More would miss some.
const SPACING: f64 = 1.5;

/// At this distance, in cells of the level, a wall pushes as hard as known pixels pull. Less loses
/// less beside a wall, and takes more steps.
const WALL_REACH: f64 = 0.4;

/// The spring that ends a step is set for at least this gain, so that it also holds in a sky.
const LEAST_PULL: f64 = 0.3;

#[derive(Debug, Clone, Copy)]
struct OutlinePoint {
    site: Site,
    /// The axis of the result along which the outline runs here.
    axis: usize,
    /// The share of that axis that the point stands for; negative if clockwise is backwards.
    share: f64,
    /// The length that it stands for.
    length: f64,
}

impl OutlinePoint {
    /// Its position, and its outward normal times the length that it now stands for.
    #[inline]
    fn on(self, spline: &Spline) -> (Point, Point) {
        let along = spline.derivatives(self.site)[self.axis];
        (spline.position(self.site), (along.1 * self.share, -along.0 * self.share))
    }
}

/// The outline on one level of the gain.
#[derive(Debug)]
pub(super) struct Boundary<'a> {
    points: Vec<OutlinePoint>,
    gains: &'a Gains,
    walls: &'a Walls,
    level: usize,
    /// The side of a cell of that level.
    pub blur: f64,
}

impl<'a> Boundary<'a> {
    pub fn new(spline: &Spline, gains: &'a Gains, walls: &'a Walls, level: usize) -> Self {
        let blur = f64::from(1 << level);
        // A barred cell must not slip between two points, even on a coarse level.
        let spacing = SPACING * if walls.bar_cells() { 1.0 } else { blur };
        let (extent, cells) = (spline.extent(), spline.cells());
        let mut points = Vec::new();
        let sides = [(0, 0.0, 1.0), (0, 1.0, -1.0), (1, 1.0, 1.0), (1, 0.0, -1.0)];
        for &(axis, side, sign) in &sides[..if spline.wrap { 2 } else { 4 }] {
            let (length, cells) = [(extent.0, cells.width), (extent.1, cells.height)][axis];
            let count = (length / spacing).ceil().max(2.0 * cells as f64);
            // The trapezoid rule, which also puts a point on each corner.
            points.extend((0..=count as usize).map(|index| {
                let along = index as f64 / count;
                let share = if along == 0.0 || along == 1.0 { 0.5 } else { 1.0 } / count;
                let site = spline.site([(along, side), (side, along)][axis]);
                OutlinePoint { site, axis, share: sign * share, length: length * share }
            }));
        }
        Self { points, gains, walls, level, blur }
    }

    /// How the energy changes from one spline to another, and how far the outline moves on
    /// average. The change is infinite if the outline crosses a wall.
    pub fn change(&self, from: &Spline, to: &Spline) -> (f64, f64) {
        let (mut change, mut moved) = (0.0, 0.0);
        for point in &self.points {
            let ((start, first_normal), (end, last_normal)) = (point.on(from), point.on(to));
            let pushed = self.wall_energy(end) - self.wall_energy(start);
            if !(pushed.is_finite() && self.walls.are_clear(start, end)) {
                return (f64::INFINITY, 0.0);
            }
            let way = (end.0 - start.0, end.1 - start.1);
            let distance = dot(way, way).sqrt();
            let steps = (2.0 * distance / self.blur) as i32 + 1;
            for share in (0..steps).map(|step| (f64::from(step) + 0.5) / f64::from(steps)) {
                let (gain, _) = self.gains.at(self.level, between(start, end, share));
                change -=
                    gain * dot(way, between(first_normal, last_normal, share)) / f64::from(steps);
            }
            change += pushed * point.length;
            moved += distance;
        }
        (change, moved / self.points.len() as f64)
    }

    #[inline]
    fn wall_energy(&self, at: Point) -> f64 {
        let strength = (WALL_REACH * self.blur).powi(2);
        self.walls.around(at).map(|(distance, _)| strength / distance.max(0.0)).sum()
    }

    /// Adds the derivatives of the energy to `system`. An even gain has no curvature to end a
    /// step, so a spring holds the outline to about `reach` from where it is.
    pub fn linearise(&self, spline: &Spline, reach: f64, system: &mut System<'_>) {
        let same_controls =
            |a: &OutlinePoint, b: &OutlinePoint| a.site.controls()[0] == b.site.controls()[0];
        for piece in self.points.chunk_by(same_controls) {
            let mut terms = Terms::<18>::ZERO;
            for point in piece {
                let (position, normal) = point.on(spline);
                let length = dot(normal, normal).sqrt();
                let outwards = (normal.0 / length, normal.1 / length);
                let (gain, slope) = self.gains.at(self.level, position);
                let spring = (-dot(slope, outwards)).max(0.0) + gain.abs().max(LEAST_PULL) / reach;
                let mut local = Local::default();
                local.add(outwards, -gain * length, spring * length);
                for (distance, away) in self.walls.around(position) {
                    let push = point.length * (WALL_REACH * self.blur / distance).powi(2);
                    local.add(away, -push, 2.0 * push / distance);
                }
                local.spread(point.site.weights(), &mut terms);
            }
            system.add(&piece[0].site.controls(), &terms);
        }
    }
}

/// The derivatives of the energy in the position of one point.
#[derive(Debug, Default)]
struct Local {
    gradient: [f64; 2],
    curvature: [[f64; 2]; 2],
}

impl Local {
    /// Adds an energy that changes only along `direction`.
    fn add(&mut self, direction: Point, slope: f64, curvature: f64) {
        let direction = [direction.0, direction.1];
        for (row, along) in direction.into_iter().enumerate() {
            self.gradient[row] += slope * along;
            self.curvature[row][0] += curvature * along * direction[0];
            self.curvature[row][1] += curvature * along * direction[1];
        }
    }

    /// Passes them on to the control points, which count with these `weights`.
    fn spread(&self, weights: [f64; 9], terms: &mut Terms<18>) {
        for row in (0..18).filter(|row| weights[row % 9] != 0.0) {
            let (axis, weight) = (row / 9, weights[row % 9]);
            terms.gradient[row] += weight * self.gradient[axis];
            for (sums, curvature) in terms.curvature[row].chunks_mut(9).zip(self.curvature[axis]) {
                sums.iter_mut()
                    .zip(weights)
                    .for_each(|(sum, other)| *sum += weight * curvature * other);
            }
        }
    }
}

#[inline]
fn dot(a: Point, b: Point) -> f64 {
    a.0 * b.0 + a.1 * b.1
}
