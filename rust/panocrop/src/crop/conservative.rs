//! The conservative crop: the largest rectangle with no missing pixel, exactly, in linear time.

use super::gaps::Gaps;
use crate::math::simd::autovectorised;
use crate::{Error, Progress, Rect, Result, View};

/// The largest rectangle of known pixels.
///
/// # Errors
/// If nothing is known.
pub fn conservative_crop(known: View<'_, bool>) -> Result<Rect> {
    largest_rectangle(&Gaps::new(known, false)?, &Progress::new())
}

/// The conservative crop of a 360-degree picture: the tallest band of wholly known rows.
///
/// # Errors
/// If no row is wholly known.
pub fn conservative_band(known: View<'_, bool>) -> Result<Rect> {
    Some(tallest_band(&Gaps::new(known, true)?)).filter(|band| !band.is_empty()).ok_or_else(|| {
        Error::Invalid(
            "every row has missing pixels, so no 360-degree crop avoids them all; turn wrap off"
                .into(),
        )
    })
}

fn tallest_band(gaps: &Gaps) -> Rect {
    let (mut best, mut top) = (0..0, 0);
    for y in 0..gaps.size.height {
        if !gaps.row(y).is_empty() {
            top = y + 1;
        } else if y + 1 - top > best.len() {
            best = top..y + 1;
        }
    }
    Rect::spanning(0..gaps.size.width, best)
}

/// Above each pixel stands a column of known ones, and the largest rectangle is one of these
/// columns, widened as far as it goes. A row updates all of them in loops that vectorise.
fn largest_rectangle(gaps: &Gaps, progress: &Progress) -> Result<Rect> {
    let width = gaps.size.width;
    let (mut tops, mut lefts, mut rights) = (vec![0; width], vec![0; width], vec![i32::MAX; width]);
    let mut best = Rect::default();
    for y in 0..gaps.size.height {
        progress.check()?;
        let bottom = y as i32 + 1;
        for run in gaps.row(y) {
            tops[run.columns.clone()].fill(bottom);
            lefts[run.columns.clone()].fill(0);
            rights[run.columns.clone()].fill(i32::MAX);
        }
        for stretch in gaps.known_in(y) {
            let (start, end) = (stretch.start as i32, stretch.end as i32);
            let tops = &tops[stretch.clone()];
            let (lefts, rights) = (&mut lefts[stretch.clone()], &mut rights[stretch]);
            autovectorised(
                #[inline(always)]
                || {
                    lefts.iter_mut().for_each(|left| *left = start.max(*left));
                    rights.iter_mut().for_each(|right| *right = end.min(*right));
                },
            );

            // A rectangle is worth measuring only where a gap or the frame ends it below.
            if y + 1 < gaps.size.height && !gaps.any_in(y + 1, start as usize..end as usize) {
                continue;
            }
            let columns = || tops.iter().zip(&*lefts).zip(&*rights);
            let area = |((top, left), right): ((&i32, &i32), &i32)| {
                u64::from((right - left) as u32) * u64::from((bottom - top) as u32)
            };
            let most = autovectorised(
                #[inline(always)]
                || columns().map(area).fold(0, u64::max),
            );
            if most > best.size().area() as u64
                && let Some(((&top, &left), &right)) = columns().find(|&it| area(it) == most)
            {
                best = Rect::spanning(left as usize..right as usize, top as usize..y + 1);
            }
        }
    }
    Ok(best)
}

/// The largest rectangle that holds none of `gaps`. With `wrap` it has the whole width.
pub(super) fn without_gaps(gaps: &Gaps, wrap: bool, progress: &Progress) -> Result<Rect> {
    if wrap { Ok(tallest_band(gaps)) } else { largest_rectangle(gaps, progress) }
}
