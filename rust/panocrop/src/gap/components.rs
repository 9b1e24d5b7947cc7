//! Keeping or dropping the connected parts of a mask, by union-find over its runs.

use std::ops::Range;

use rayon::prelude::*;

use crate::math::runs::runs;
use crate::{Grid, Progress, Result};

/// Clears each 4-connected part of `mask` whose runs, weighed by `weigh(y, columns)`, weigh less
/// than `least` together.
pub(super) fn keep_heavy(
    mask: &mut Grid<bool>,
    least: usize,
    weigh: impl Fn(usize, Range<usize>) -> usize + Sync,
    progress: &Progress,
) -> Result<()> {
    let narrow = |run: Range<usize>| run.start as u32..run.end as u32;
    let rows: Vec<Vec<_>> =
        mask.view().par_rows().map(|row| runs(row, true).map(narrow).collect()).collect();
    let columns = |run: &Range<u32>| run.start as usize..run.end as usize;
    let mut parts = Parts::default();
    let mut firsts = Vec::with_capacity(rows.len());
    for (y, row) in rows.iter().enumerate() {
        progress.check()?;
        firsts.push(parts.parents.len());
        let mut above = 0;
        for run in row {
            let part = parts.add(weigh(y, columns(run)));
            let Some(y) = y.checked_sub(1) else { continue };
            above += rows[y][above..].iter().take_while(|other| other.end <= run.start).count();
            let touching = rows[y][above..].iter().take_while(|other| other.start < run.end);
            (above..above + touching.count()).for_each(|index| parts.join(part, firsts[y] + index));
        }
    }
    for (y, row) in rows.iter().enumerate() {
        for (index, run) in row.iter().enumerate() {
            let root = parts.root(firsts[y] + index);
            if parts.weights[root] < least {
                mask.row_mut(y)[columns(run)].fill(false);
            }
        }
    }
    Ok(())
}

#[derive(Default)]
struct Parts {
    parents: Vec<usize>,
    weights: Vec<usize>,
}

impl Parts {
    fn add(&mut self, weight: usize) -> usize {
        self.parents.push(self.parents.len());
        self.weights.push(weight);
        self.parents.len() - 1
    }

    fn root(&mut self, mut part: usize) -> usize {
        while self.parents[part] != part {
            self.parents[part] = self.parents[self.parents[part]];
            part = self.parents[part];
        }
        part
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        if a != b {
            self.parents[a.max(b)] = a.min(b);
            self.weights[a.min(b)] += self.weights[a.max(b)];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Size, random::Random};

    fn area_by_flooding(mask: &Grid<bool>, start: (usize, usize)) -> usize {
        let mut unseen = mask.clone();
        let (mut stack, mut area) = (vec![start], 0);
        while let Some((x, y)) = stack.pop() {
            if x < mask.size().width && y < mask.size().height && unseen[(x, y)] {
                (unseen[(x, y)], area) = (false, area + 1);
                stack.extend([
                    (x + 1, y),
                    (x, y + 1),
                    (x.wrapping_sub(1), y),
                    (x, y.wrapping_sub(1)),
                ]);
            }
        }
        area
    }

    #[test]
    fn parts_equal_those_of_a_flood_fill() {
        let size = Size::new(90, 23);
        for (percent, least) in [(2, 2), (40, 5), (58, 40), (99, 9)] {
            let random = Random::new(percent as u64);
            let mask = Grid::from_fn(size, |x, y| random.keyed(x).keyed(y).below(100) < percent);
            let mut kept = mask.clone();
            keep_heavy(&mut kept, least, |_, run| run.len(), &Progress::new()).unwrap();
            assert_eq!(kept, Grid::from_fn(size, |x, y| area_by_flooding(&mask, (x, y)) >= least));
        }
    }
}
