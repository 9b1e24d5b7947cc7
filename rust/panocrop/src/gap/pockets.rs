//! Giving back the scene into which a border has leaked.
//!
//! A stitcher's gap can nearly always be seen from a side of the frame, along a row or a column.
//! A large pocket that cannot is a cloud or a shadow that touches the border somewhere.

use crate::Grid;
use crate::math::components::remove_small_components;

/// A pocket counts from one part in so many of the frame. Smaller ones are overhangs and ringing.
const POCKET: usize = 1000;

/// Takes the large pockets out of `gap`, and tells whether there were any.
pub(super) fn remove(gap: &mut Grid<bool>) -> bool {
    let size = gap.size();
    let mut hidden = gap.clone();
    let mut look_along = |rows: &mut dyn Iterator<Item = usize>| {
        let mut open = vec![true; size.width];
        for y in rows {
            for ((open, &gap), hidden) in open.iter_mut().zip(gap.row(y)).zip(hidden.row_mut(y)) {
                *open &= gap;
                *hidden &= !*open;
            }
        }
    };
    look_along(&mut (0..size.height));
    look_along(&mut (0..size.height).rev());
    for y in 0..size.height {
        let left = gap.row(y).iter().take_while(|&&gap| gap).count();
        let right = gap.row(y).iter().rev().take_while(|&&gap| gap).count();
        hidden.row_mut(y)[..left].fill(false);
        hidden.row_mut(y)[size.width - right..].fill(false);
    }
    remove_small_components(&mut hidden, size.area() / POCKET, |run| run.width);
    gap.values_mut().iter_mut().zip(hidden.values()).for_each(|(gap, hidden)| *gap &= !hidden);
    hidden.view().count() > 0
}
