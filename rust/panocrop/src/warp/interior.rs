//! The energy of a spline's inside: its distortion, summed over the result.

use super::content::{Content, Resistance};
use super::distortion::{Jacobian, Stiffness};
use super::spline::{Site, Spline};
use super::system::{System, Terms};
use crate::geometry::Point;
use crate::{Rect, Size};

/// Where in a cell, along each axis, the cost is taken: the points of Gauss's quadrature.
const GAUSS: [f64; 2] = [0.211_324_865, 0.788_675_135];

/// The weight of the second differences of control points. More spreads a bend more widely.
const SMOOTHNESS: f64 = 0.5;

/// The distortion of splines near a given one, whose content and extent it holds fixed.
#[derive(Debug)]
pub(super) struct Interior {
    /// Four for each cell.
    samples: Vec<(Site, Resistance)>,
    extent: Point,
    stiffness: Stiffness,
    /// What one sample's cost counts.
    weight: f64,
    /// What the square of a second difference of control points counts.
    smoothness: f64,
}

impl Interior {
    /// `area` is that of the known pixels.
    pub fn new(spline: &Spline, content: &Content, stiffness: Stiffness, area: f64) -> Self {
        let Size { width, height } = spline.cells();
        let samples: Vec<_> = (spline.cells().frame().points())
            .flat_map(|(u, v)| {
                (0..4).map(move |i| (u as f64 + GAUSS[i % 2], v as f64 + GAUSS[i / 2]))
            })
            .map(|(u, v)| spline.site((u / width as f64, v / height as f64)))
            .map(|site| (site, content.at(spline.position(site))))
            .collect();
        let weight = stiffness.overall * area / samples.len() as f64;
        let smoothness = stiffness.overall * SMOOTHNESS;
        Self { samples, extent: spline.extent(), stiffness, weight, smoothness }
    }

    /// Infinite if the spline comes close to a fold.
    pub fn energy(&self, spline: &Spline) -> f64 {
        let costs = self.samples.iter().map(|(site, content)| {
            let cost = self.stiffness.cost::<false>(self.jacobian(spline, *site), content);
            cost.map_or(f64::INFINITY, |cost| cost.value)
        });
        let bends = triples(spline).map(|triple| bend(spline, triple)).map(|(x, y)| x * x + y * y);
        self.weight * costs.sum::<f64>() + self.smoothness * bends.sum::<f64>()
    }

    /// Adds the derivatives of the [`energy`](Self::energy) to `system`.
    pub fn linearise(&self, spline: &Spline, system: &mut System<'_>) -> Option<()> {
        for cell in self.samples.chunks(4) {
            let mut terms = Terms::<18>::ZERO;
            for (site, content) in cell {
                let cost = self.stiffness.cost::<true>(self.jacobian(spline, *site), content)?;
                let [across, down] = site.slopes();
                let across = across.map(|slope| slope / self.extent.0);
                let down = down.map(|slope| slope / self.extent.1);
                // From a function of the Jacobian to one of the control points, by the chain rule.
                let chain = |of: Jacobian| -> [f64; 18] {
                    let [x, y] = [0, 2].map(|axis| -> [f64; 9] {
                        std::array::from_fn(|i| of[axis] * across[i] + of[axis + 1] * down[i])
                    });
                    std::array::from_fn(|i| if i < 9 { x[i] } else { y[i - 9] })
                };
                let gradient = chain(cost.gradient.map(|slope| slope * self.weight));
                let half = cost.curvature.map(|row| chain(row.map(|value| value * self.weight)));
                for (row, sums) in terms.curvature.iter_mut().enumerate() {
                    terms.gradient[row] += gradient[row];
                    let (axis, point) = (row / 9 * 2, row % 9);
                    for (column, sum) in sums.iter_mut().enumerate() {
                        *sum += across[point] * half[axis][column]
                            + down[point] * half[axis + 1][column];
                    }
                }
            }
            system.add(&cell[0].0.controls(), &terms);
        }
        let signs = [1.0, -2.0, 1.0];
        let mut terms = Terms::<6>::ZERO;
        for (row, column) in
            Rect::new(0, 0, 6, 6).points().filter(|(row, column)| row / 3 == column / 3)
        {
            terms.curvature[row][column] =
                2.0 * self.smoothness * signs[row % 3] * signs[column % 3];
        }
        for triple in triples(spline) {
            let (x, y) = bend(spline, triple);
            terms.gradient =
                std::array::from_fn(|i| 2.0 * self.smoothness * signs[i % 3] * [x, y][i / 3]);
            system.add(&triple, &terms);
        }
        Some(())
    }

    #[inline]
    fn jacobian(&self, spline: &Spline, site: Site) -> Jacobian {
        let ([across, down], (width, height)) = (spline.derivatives(site), self.extent);
        [across.0 / width, down.0 / height, across.1 / width, down.1 / height]
    }
}

/// Every three control points in a row or a column.
fn triples(spline: &Spline) -> impl Iterator<Item = [(usize, usize); 3]> + use<> {
    let Size { width, height } = spline.points.size();
    let rows = Rect::new(0, 0, width - 2, height).points();
    let columns = Rect::new(0, 0, width, height - 2).points();
    (rows.map(|(u, v)| [(u, v), (u + 1, v), (u + 2, v)]))
        .chain(columns.map(|(u, v)| [(u, v), (u, v + 1), (u, v + 2)]))
}

/// The second difference of three control points.
fn bend(spline: &Spline, triple: [(usize, usize); 3]) -> Point {
    let [a, b, c] = triple.map(|at| spline.points[at]);
    (a.0 - 2.0 * b.0 + c.0, a.1 - 2.0 * b.1 + c.1)
}
