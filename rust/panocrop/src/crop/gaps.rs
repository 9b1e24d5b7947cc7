//! The missing pixels as runs along the rows, which take far less room than the mask.

use std::ops::Range;

use crate::math::components::{Components, Connectivity};
use crate::{Error, Rect, Result, Size, View};

/// Missing pixels side by side.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Run {
    pub columns: Range<usize>,
    /// Whether missing pixels join it to the frame's edge; if not, it is part of a hole.
    pub on_border: bool,
}

#[derive(Debug)]
pub(super) struct Gaps {
    pub size: Size,
    runs: Vec<Run>,
    /// Where each row starts in `runs`, and where the last one ends.
    starts: Vec<usize>,
}

impl Gaps {
    /// With `wrap`, the left and right sides are neighbours and not edges.
    pub fn new(known: View<'_, bool>, wrap: bool) -> Result<Self> {
        let size = known.size();
        let connectivity = if wrap { Connectivity::EightWrapped } else { Connectivity::Eight };
        let components = Components::new(known, false, connectivity);
        let on_border = components.fold(false, |touches, run| {
            let at_side = run.x == 0 || run.right() == size.width;
            touches || run.y == 0 || run.bottom() == size.height || at_side && !wrap
        });
        let mut gaps = Self { size, runs: Vec::new(), starts: Vec::new() };
        for (run, label) in components.runs() {
            gaps.starts.resize(run.y + 1, gaps.runs.len());
            gaps.runs.push(Run { columns: run.columns(), on_border: on_border[label] });
        }
        gaps.starts.resize(size.height + 1, gaps.runs.len());
        if gaps.known_count() == 0 {
            return Err(Error::NothingKnown);
        }
        Ok(gaps)
    }

    pub fn row(&self, y: usize) -> &[Run] {
        &self.runs[self.starts[y]..self.starts[y + 1]]
    }

    /// Whether any of these pixels of row `y` is missing.
    pub fn any_in(&self, y: usize, columns: Range<usize>) -> bool {
        let first = self.row(y).partition_point(|run| run.columns.end <= columns.start);
        self.row(y).get(first).is_some_and(|run| run.columns.start < columns.end)
    }

    /// The stretches of known pixels in row `y`.
    pub fn known_in(&self, y: usize) -> impl Iterator<Item = Range<usize>> {
        let starts = [0].into_iter().chain(self.row(y).iter().map(|run| run.columns.end));
        let ends = self.row(y).iter().map(|run| run.columns.start).chain([self.size.width]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|stretch| !stretch.is_empty())
    }

    pub fn known_count(&self) -> usize {
        self.size.area() - self.runs.iter().map(|run| run.columns.len()).sum::<usize>()
    }

    /// The smallest rectangle around the known pixels.
    pub fn known_bounds(&self) -> Rect {
        (0..self.size.height)
            .flat_map(|y| self.known_in(y).map(move |columns| Rect::spanning(columns, y..y + 1)))
            .reduce(Rect::union)
            .unwrap_or_default()
    }

    /// The rows that leave a quarter of the known pixels above them and a quarter below.
    pub fn middle_half(&self) -> Rect {
        let total = self.known_count();
        let mut passed = 0;
        let through: Vec<usize> = (0..self.size.height)
            .map(|y| {
                passed += self.known_in(y).map(|stretch| stretch.len()).sum::<usize>();
                passed
            })
            .collect();
        let row_at = |quarters: usize| through.partition_point(|&sum| sum * 4 <= total * quarters);
        Rect::spanning(0..self.size.width, row_at(1)..row_at(3) + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Grid;

    #[test]
    fn only_gaps_joined_to_an_edge_are_border() {
        let rows = ["#......", "#.#...#", ".#..#..", ".......", "#.....#", "......."];
        let known = Grid::from_fn(Size::new(7, 6), |x, y| rows[y].as_bytes()[x] == b'.');
        let marks = |wrap| -> String {
            let gaps = Gaps::new(known.view(), wrap).unwrap();
            gaps.runs.iter().map(|run| if run.on_border { 'b' } else { 'h' }).collect()
        };
        assert_eq!(marks(false), "bbbbbhbb");
        assert_eq!(marks(true), "bbbbbhhh");
    }
}
