//! The connected components of a mask, by union-find over its runs.

use std::ops::Range;

use rayon::prelude::*;

use super::runs::runs;
use crate::{Grid, Rect, View};

/// Which pixels are neighbours.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Connectivity {
    /// Those that share a side.
    Four,
    /// Those that share a side or a corner.
    Eight,
    /// Those too, and the first and the last pixel of a row.
    EightWrapped,
}

/// The runs of a mask, each labelled with its component. Labels count up in reading order.
pub(crate) struct Components {
    rows: Vec<Vec<Range<u32>>>,
    labels: Vec<usize>,
    count: usize,
}

impl Components {
    /// Labels the pixels of `mask` that equal `value`.
    pub fn new(mask: View<'_, bool>, value: bool, connectivity: Connectivity) -> Self {
        let narrow = |run: Range<usize>| run.start as u32..run.end as u32;
        let rows: Vec<Vec<_>> =
            mask.par_rows().map(|row| runs(row, value).map(narrow).collect()).collect();
        let reach = u32::from(connectivity != Connectivity::Four);
        let mut parents = Vec::new();
        let mut above: &[Range<u32>] = &[];
        for (row, pixels) in rows.iter().zip(mask.rows()) {
            let first = parents.len();
            parents.extend(first..first + row.len());
            for (index, run) in (first..).zip(row) {
                let passed = above.iter().take_while(|other| other.end + reach <= run.start);
                above = &above[passed.count()..];
                let touching = above.iter().take_while(|other| other.start < run.end + reach);
                (first - above.len()..)
                    .zip(touching)
                    .for_each(|(to, _)| join(&mut parents, index, to));
            }
            let ends = [pixels.first(), pixels.last()];
            if connectivity == Connectivity::EightWrapped && ends == [Some(&value); 2] {
                join(&mut parents, first, first + row.len() - 1);
            }
            above = row;
        }
        // A parent comes before its children, so it has its label by the time they need it.
        let (mut labels, mut count) = (parents, 0);
        for index in 0..labels.len() {
            let is_root = labels[index] == index;
            labels[index] = if is_root { count } else { labels[labels[index]] };
            count += usize::from(is_root);
        }
        Self { rows, labels, count }
    }

    /// Each run in reading order, as a rectangle one pixel high, with its label.
    pub fn runs(&self) -> impl Iterator<Item = (Rect, usize)> {
        let runs = self.rows.iter().enumerate().flat_map(|(y, row)| {
            row.iter().map(move |run| Rect::new(run.start as usize, y, run.len(), 1))
        });
        runs.zip(self.labels.iter().copied())
    }

    /// For each label, what `add` makes of `start` and the component's runs.
    pub fn fold<T: Copy>(&self, start: T, add: impl Fn(T, Rect) -> T) -> Vec<T> {
        let mut totals = vec![start; self.count];
        self.runs().for_each(|(run, label)| totals[label] = add(totals[label], run));
        totals
    }

    /// The pixels of each component, in reading order.
    pub fn points(&self) -> Vec<Vec<(usize, usize)>> {
        let mut points = vec![Vec::new(); self.count];
        self.runs().for_each(|(run, label)| points[label].extend(run.points()));
        points
    }

    /// The smallest rectangle around each component.
    pub fn bounds(&self) -> Vec<Rect> {
        self.fold(Rect::default(), |all, run| if all.is_empty() { run } else { all.union(run) })
    }
}

/// Clears each 4-connected component of `mask` whose runs' `size` adds up to less than `least`.
pub(crate) fn remove_small_components(
    mask: &mut Grid<bool>,
    least: usize,
    size: impl Fn(Rect) -> usize,
) {
    let components = Components::new(mask.view(), true, Connectivity::Four);
    let sizes = components.fold(0, |sum, run| sum + size(run));
    for (run, _) in components.runs().filter(|&(_, label)| sizes[label] < least) {
        mask.row_mut(run.y)[run.columns()].fill(false);
    }
}

fn join(parents: &mut [usize], a: usize, b: usize) {
    let [a, b] = [a, b].map(|mut run| {
        while parents[run] != run {
            parents[run] = parents[parents[run]];
            run = parents[run];
        }
        run
    });
    parents[a.max(b)] = a.min(b);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Size, random::Random};

    fn labels_by_flooding(mask: &Grid<bool>, connectivity: Connectivity) -> Grid<Option<usize>> {
        let size = mask.size();
        let (mut labels, mut count) = (Grid::new(size, None), 0);
        for start in size.frame().points().filter(|&point| mask[point]) {
            let (mut stack, is_new) = (vec![start], labels[start].is_none());
            while let Some((x, y)) = stack.pop() {
                if mask[(x, y)] && labels[(x, y)].is_none() {
                    labels[(x, y)] = Some(count);
                    let around = Rect::new(x, y, 1, 1).grown(1, size).points();
                    let corners = connectivity != Connectivity::Four;
                    stack.extend(around.filter(|&(u, v)| corners || u == x || v == y));
                    if connectivity == Connectivity::EightWrapped && x % (size.width - 1) == 0 {
                        stack.push((size.width - 1 - x, y));
                    }
                }
            }
            count += usize::from(is_new);
        }
        labels
    }

    #[test]
    fn labels_equal_those_of_a_flood_fill() {
        for connectivity in [Connectivity::Four, Connectivity::Eight, Connectivity::EightWrapped] {
            for percent in [2, 40, 58, 99] {
                let random = Random::new(percent as u64);
                let is_set = |x, y| random.keyed(x).keyed(y).below(100) < percent;
                let mask = Grid::from_fn(Size::new(90, 23), is_set);
                let mut labels = Grid::new(mask.size(), None);
                for (run, label) in Components::new(mask.view(), true, connectivity).runs() {
                    run.points().for_each(|point| labels[point] = Some(label));
                }
                assert_eq!(labels, labels_by_flooding(&mask, connectivity));
            }
        }
    }
}
