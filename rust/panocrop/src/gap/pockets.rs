//! Giving back the scene into which a border has leaked.
//!
//! A stitcher's gap can nearly always be seen from a side of the frame, along a row or a column.
//! A large pocket that cannot is a cloud or a shadow that touches the border somewhere.

use super::components::keep_heavy;
use crate::{Grid, Progress, Result};

/// A pocket counts from one part in so many of the frame. Smaller ones are overhangs and ringing.
const POCKET: usize = 1000;

/// Takes the large pockets out of `gap`, and tells whether there were any.
pub(super) fn drain(gap: &mut Grid<bool>, progress: &Progress) -> Result<bool> {
    let size = gap.size();
    let mut hidden = gap.clone();
    let mut light = |rows: &mut dyn Iterator<Item = usize>| {
        let mut open = vec![true; size.width];
        for y in rows {
            for ((open, &gap), hidden) in open.iter_mut().zip(gap.row(y)).zip(hidden.row_mut(y)) {
                *open &= gap;
                *hidden &= !*open;
            }
        }
    };
    light(&mut (0..size.height));
    light(&mut (0..size.height).rev());
    for y in 0..size.height {
        let left = gap.row(y).iter().take_while(|&&gap| gap).count();
        let right = gap.row(y).iter().rev().take_while(|&&gap| gap).count();
        hidden.row_mut(y)[..left].fill(false);
        hidden.row_mut(y)[size.width - right..].fill(false);
    }
    keep_heavy(&mut hidden, size.area() / POCKET, |_, run| run.len(), progress)?;
    gap.values_mut().iter_mut().zip(hidden.values()).for_each(|(gap, hidden)| *gap &= !hidden);
    Ok(hidden.view().count() > 0)
}
