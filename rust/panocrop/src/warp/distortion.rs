//! The cost of distorting the picture at one place, as a function of the map's Jacobian there.
//!
//! Costs are in the gain's units: 1 is what a known pixel is worth.

use super::content::Resistance;

/// The weight of skew, which makes a circle an ellipse. A skew of 0.07 stretches it by 15%.
const SKEW: f64 = 2.0;

/// From this skew on, its cost rises steeply. Less spreads the stretch more evenly, and keeps less.
const KNEE: f64 = 0.115;

/// The weights of growing and of turning, which both keep shapes and so are seen less.
const SCALE: f64 = 0.3;
const TURN: f64 = 0.3;

/// How many times as stiff a kept area is.
const KEPT: f64 = 1000.0;

/// The derivatives of the input's x across and down the result, and then those of its y.
pub(super) type Jacobian = [f64; 4];

/// A cost, with its gradient and a positive approximation of its second derivatives.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Cost {
    pub value: f64,
    pub gradient: Jacobian,
    pub curvature: [Jacobian; 4],
}

/// The weights of the costs, for one amount of warp.
#[derive(Debug, Clone, Copy)]
pub(super) struct Stiffness {
    /// The factor on all costs.
    pub overall: f64,
    /// The skew from which its cost rises steeply.
    knee: f64,
}

impl Stiffness {
    /// `relative_amount` is 1 for the recommended amount.
    pub fn new(relative_amount: f64) -> Self {
        Self { overall: 1.0 / (relative_amount * relative_amount), knee: KNEE * relative_amount }
    }

    /// The cost of `jacobian`; `None` if it comes close to a fold. Without `SLOPES`, only its
    /// value is computed.
    #[inline]
    pub fn cost<const SLOPES: bool>(
        self,
        jacobian: Jacobian,
        content: &Resistance,
    ) -> Option<Cost> {
        // The Jacobian is its scale times the sum of the identity, a turn and two kinds of skew.
        let scale = (jacobian[0] + jacobian[3]) / 2.0;
        let part = |signs: Jacobian| {
            let value = dot(signs, jacobian) / (2.0 * scale);
            let slope = [signs[0] - value, signs[1], signs[2], signs[3] - value];
            (value, slope.map(|slope| slope / (2.0 * scale)))
        };
        let (turn, turn_slope) = part([0.0, -1.0, 1.0, 0.0]);
        let skews = [part([1.0, 0.0, 0.0, -1.0]), part([0.0, 1.0, 1.0, 0.0])];
        let skew = skews[0].0.powi(2) + skews[1].0.powi(2);
        if !(scale > 0.2 && skew < 0.5 && turn.abs() < 1.0) {
            return None;
        }
        let rigid = 1.0 + KEPT * content.kept / self.overall.min(1.0);
        let growth = (scale - 1.0 / scale) / 2.0;
        let growth_slope = [1.0, 0.0, 0.0, 1.0].map(|on| on * (1.0 + 1.0 / (scale * scale)) / 4.0);
        let steep = skew / (self.knee * self.knee);
        let pull = content.lines.map(|row| dot(row, jacobian));

        let mut cost = Cost {
            value: SKEW * skew * (rigid + steep * steep)
                + rigid * (SCALE * growth * growth + TURN * turn * turn)
                + dot(pull, jacobian),
            ..Cost::default()
        };
        if SLOPES {
            cost.gradient = pull.map(|pull| 2.0 * pull);
            cost.curvature = content.lines.map(|row| row.map(|value| 2.0 * value));
            cost.add_square(rigid * SCALE, growth, growth_slope);
            cost.add_square(rigid * TURN, turn, turn_slope);
            for (value, slope) in skews {
                cost.add_square(SKEW * (rigid + 3.0 * steep * steep), value, slope);
            }
            let outwards =
                std::array::from_fn(|i| skews.iter().map(|(v, slope)| v * slope[i]).sum());
            cost.add_square(SKEW * 12.0 * steep / (self.knee * self.knee), 0.0, outwards);
        }
        Some(cost)
    }
}

impl Cost {
    /// Adds the derivatives of `weight` times the square of a `value` with this `slope`.
    #[inline]
    fn add_square(&mut self, weight: f64, value: f64, slope: Jacobian) {
        for (index, along) in slope.map(|along| 2.0 * weight * along).into_iter().enumerate() {
            self.gradient[index] += along * value;
            self.curvature[index]
                .iter_mut()
                .zip(slope)
                .for_each(|(sum, other)| *sum += along * other);
        }
    }
}

#[inline]
fn dot(a: Jacobian, b: Jacobian) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_equals_differences_of_the_value() {
        let turn = [-0.48, -0.64, 0.36, 0.48];
        let content = Resistance { lines: turn.map(|a| turn.map(|b| a * b)), kept: 0.01 };
        let (stiffness, jacobian) = (Stiffness::new(1.0), [1.2, 0.15, -0.05, 0.9]);
        let gradient = stiffness.cost::<true>(jacobian, &content).unwrap().gradient;
        for (index, slope) in gradient.into_iter().enumerate() {
            let [before, after] = [-1e-6, 1e-6].map(|step| {
                let mut moved = jacobian;
                moved[index] += step;
                stiffness.cost::<false>(moved, &content).unwrap().value
            });
            assert!(((after - before) / 2e-6 - slope).abs() < 1e-5);
        }
    }
}
