//! Splitting a fill into independent parts, so that a small hole costs only its surroundings.

use crate::math::components::{Components, Connectivity};
use crate::math::reduce::any_in_cells;
use crate::{Rect, View};

/// Gaps are found in cells of this side.
const CELL: usize = 64;

/// A hole's surroundings reach this many times its size, and at least [`LEAST_MARGIN`] pixels.
const MARGIN: usize = 3;
const LEAST_MARGIN: usize = 256;

/// With more separate holes than this, they are all filled in one window.
const MOST_HOLES: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Window {
    /// What to fill.
    pub area: Rect,
    /// What to fill it from.
    pub surroundings: Rect,
}

/// Windows with separate surroundings whose areas together hold every missing pixel of `area`.
pub(super) fn windows(known: View<'_, bool>, area: Rect) -> Vec<Window> {
    let frame = known.size();
    let gaps = any_in_cells(known, false, CELL);
    let holes = Components::new(gaps.view(), true, Connectivity::Eight).bounds();
    let mut windows: Vec<Window> = (holes.into_iter())
        .map(|cells| {
            let hole =
                Rect::new(cells.x * CELL, cells.y * CELL, cells.width * CELL, cells.height * CELL);
            let margin = (MARGIN * hole.width.max(hole.height)).max(LEAST_MARGIN);
            Window { area: hole.intersection(area), surroundings: hole.grown(margin, frame) }
        })
        .filter(|window| !window.area.is_empty())
        .collect();
    if windows.len() > MOST_HOLES {
        return vec![Window { area, surroundings: frame.frame() }];
    }
    let mut separate: Vec<Window> = Vec::new();
    while let Some(window) = windows.pop() {
        let overlaps =
            |other: &Window| !other.surroundings.intersection(window.surroundings).is_empty();
        match separate.iter().position(overlaps).map(|index| separate.swap_remove(index)) {
            Some(other) => windows.push(Window {
                area: window.area.union(other.area),
                surroundings: window.surroundings.union(other.surroundings),
            }),
            None => separate.push(window),
        }
    }
    separate
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Grid, Size};

    #[test]
    fn near_holes_share_a_window_and_far_ones_do_not() {
        let size = Size::new(3000, 1000);
        let holes = [(100, 100), (400, 200), (2900, 900)];
        let known = Grid::from_fn(size, |x, y| !holes.contains(&(x, y)));
        let found = windows(known.view(), size.frame());
        assert_eq!(found.len(), 2);
        assert!(found.iter().all(|window| window.surroundings.size().area() < size.area() / 6));
        for (x, y) in holes {
            assert!(found.iter().any(|window| window.area.contains(Rect::new(x, y, 1, 1))));
        }
    }
}
