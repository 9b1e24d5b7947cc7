//! Makes sure that a greater amount never keeps less.
//!
//! The optimiser finds only local optima, so two amounts solved apart could come out in the wrong
//! order. So only a few fixed amounts are solved, going outwards from the recommended one, and each
//! is held to its neighbour. The amounts between two of them blend their splines.

use super::bend::Bender;
use super::constraints::Bent;
use super::spline::Spline;
use crate::Result;
use crate::crop::RECOMMENDED_WARP;

/// The amounts that are solved, from the recommended one upwards and downwards.
const ABOVE: [u32; 2] = [75, 100];
const BELOW: [u32; 3] = [25, 10, 0];

/// The outcome for one amount.
#[derive(Debug, Clone)]
struct Rung {
    amount: u32,
    spline: Spline,
    /// `None` stands for the plain crop.
    bent: Option<Bent>,
}

/// The warp for an `amount` from 1 to 100; `None` if none keeps more than the plain crop.
pub(super) fn bend(bender: &Bender<'_>, amount: u32) -> Result<Option<Bent>> {
    let worth = |bent: &Option<Bent>| {
        bent.as_ref().map_or(bender.constraints.plain, |bent| bent.figures).worth
    };
    let solve = |amount: u32| -> Result<Rung> {
        let (spline, bent) = match amount {
            0 => (bender.unbent(), None),
            _ => bender.solve(f64::from(amount) / f64::from(RECOMMENDED_WARP))?,
        };
        Ok(Rung { amount, spline, bent })
    };
    let rising = amount > RECOMMENDED_WARP;
    let mut inner = solve(RECOMMENDED_WARP)?;
    for &next in if rising { &ABOVE[..] } else { &BELOW[..] } {
        if inner.amount == amount {
            break;
        }
        let mut outer = solve(next)?;
        if (worth(&outer.bent) > worth(&inner.bent)) != rising {
            outer = Rung { amount: next, ..inner.clone() };
        }
        let (lower, upper) = if rising { (&inner, &outer) } else { (&outer, &inner) };
        if lower.amount < amount && amount < upper.amount {
            let mut best = lower.bent.clone();
            for step in 1..=amount - lower.amount {
                let share = f64::from(step) / f64::from(upper.amount - lower.amount);
                let blend =
                    bender.constraints.best_mesh(&lower.spline.towards(&upper.spline, share));
                if worth(&best) < worth(&blend) && worth(&blend) <= worth(&upper.bent) {
                    best = blend;
                }
            }
            return Ok(best);
        }
        inner = outer;
    }
    Ok(inner.bent)
}
