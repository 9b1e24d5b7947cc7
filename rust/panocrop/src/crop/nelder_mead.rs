//! The simplex method of Nelder and Mead (1965), with the coefficients of Gao and Han (2012),
//! which hold up better in many dimensions.

/// The simplex has collapsed when its costs are this close.
const FLAT: f64 = 1e-7;

/// The lowest cost found from `start` in about so many `evaluations`, and where it is.
/// The first simplex reaches `steps[i]` along axis `i`.
pub(super) fn minimise(
    cost: impl Fn(&[f64]) -> f64,
    start: &[f64],
    steps: &[f64],
    evaluations: usize,
) -> (f64, Vec<f64>) {
    let count = start.len();
    let share = 1.0 / count.max(2) as f64;
    let (expansion, contraction, shrinkage) = (1.0 + 2.0 * share, 0.75 - share / 2.0, 1.0 - share);

    let mut simplex: Vec<(f64, Vec<f64>)> = (0..=count)
        .map(|axis| {
            let mut point = start.to_vec();
            if axis < count {
                point[axis] += steps[axis];
            }
            (cost(&point), point)
        })
        .collect();
    let [mut centre, mut reflected, mut other] = [(); 3].map(|()| vec![0.0; count]);
    let mut spent = count + 1;
    loop {
        simplex.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (rest, [worst]) = simplex.split_at_mut(count) else { unreachable!() };
        if spent >= evaluations || worst.0 - rest[0].0 < FLAT {
            return simplex.swap_remove(0);
        }
        centre.fill(0.0);
        for (_, point) in &*rest {
            centre.iter_mut().zip(point).for_each(|(sum, x)| *sum += x * share);
        }
        // Tries the point `reach` times as far beyond the centre as the worst one is before it.
        let mut probe = |reach: f64, point: &mut [f64]| {
            for ((x, centre), worst) in point.iter_mut().zip(&centre).zip(&worst.1) {
                *x = centre + reach * (centre - worst);
            }
            spent += 1;
            cost(point)
        };
        let at_reflected = probe(1.0, &mut reflected);
        let at_other = match at_reflected {
            cost if cost < rest[0].0 => probe(expansion, &mut other),
            cost if cost < rest[count - 1].0 => f64::INFINITY,
            cost if cost < worst.0 => probe(contraction, &mut other),
            _ => probe(-contraction, &mut other),
        };
        if at_other < at_reflected.min(worst.0) {
            worst.0 = at_other;
            worst.1.copy_from_slice(&other);
        } else if at_reflected < rest[count - 1].0 {
            worst.0 = at_reflected;
            worst.1.copy_from_slice(&reflected);
        } else {
            let (best, others) = simplex.split_at_mut(1);
            for (at_point, point) in others {
                for (x, best) in point.iter_mut().zip(&best[0].1) {
                    *x = best + shrinkage * (*x - best);
                }
                *at_point = cost(point);
            }
            spent += count;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_floor_of_rosenbrocks_valley() {
        let valley = |p: &[f64]| (1.0 - p[0]).powi(2) + 100.0 * (p[1] - p[0] * p[0]).powi(2);
        let (_, point) = minimise(valley, &[-1.2, 1.0], &[0.1, 0.1], 500);
        assert!(point.iter().all(|x| (x - 1.0).abs() < 0.01), "{point:?}");
    }
}
