//! Closing the seam of a 360-degree picture.

use std::ops::Range;

use crate::{Error, Filler, Grid, Image, Rect, Result, Sample, Size, Task, View};

/// A gap this near to the seam has patches that reach across it, as a share of the width.
const NEAR: f64 = 1.0 / 128.0;

/// The most that is filled on each side of the seam before the rest, as a share of the width.
/// More leaves fewer gaps to be filled in two parts, and those parts with less around them.
const REACH: f64 = 1.0 / 8.0;

/// The share of the time that the gaps at the seam take, for the progress.
const SEAM_TIME: f32 = 0.35;

/// Fills a picture whose left and right edges meet, so that no seam shows between them.
///
/// The gaps at the seam are filled first, in a strip that has the seam in its middle. The rest
/// is then filled to match them, without copying from them.
#[derive(Debug)]
pub struct Wrapped<'a, F>(pub &'a F);

impl<F: Filler> Filler for Wrapped<'_, F> {
    fn fill<T: Sample>(&self, task: &Task<'_, T>) -> Result<Image<T>> {
        let Some(band) = Band::to_fill(task) else { return task.run(self.0) };
        let (size, channels) = (task.picture.size(), task.picture.channels());
        let seam = task.progress.part(0.0..SEAM_TIME, || self.fill_band(task, band))?;

        let (left, right) = (band.left * channels, band.right * channels);
        let picture = Image::from_rows(size, channels, |y, row| {
            row.copy_from_slice(task.picture.row(y));
            if task.area.rows().contains(&y) {
                let (before, after) = seam.picture().row(y - task.area.y).split_at(left);
                row[size.width * channels - left..].copy_from_slice(before);
                row[..right].copy_from_slice(after);
            }
        });
        drop(seam);
        let in_band =
            |x, y| (x < band.right || x >= size.width - band.left) && task.area.rows().contains(&y);
        let known = Grid::from_fn(size, |x, y| task.known[(x, y)] || in_band(x, y));
        let avoid = Grid::from_fn(size, |x, y| {
            task.avoid.is_some_and(|avoid| avoid[(x, y)]) || (in_band(x, y) && !task.known[(x, y)])
        });
        let (known, avoid) = (known.view(), Some(avoid.view()));
        let rest = Task { picture: picture.picture(), known, avoid, ..*task };
        task.progress.part(SEAM_TIME..1.0, || rest.run(self.0))
    }
}

impl<F: Filler> Wrapped<'_, F> {
    /// Half of the circle is plenty to copy from, unless little of that half is known.
    fn fill_band<T: Sample>(&self, task: &Task<'_, T>, band: Band) -> Result<Image<T>> {
        let size = task.picture.size();
        let quarter = size.width / 4;
        let far_side =
            task.known.part(Rect::spanning(quarter..size.width - quarter, 0..size.height));
        if quarter > band.left.max(band.right) && far_side.count() * 4 < task.known.count() * 3 {
            match self.fill_in_strip(task, band, Band { left: quarter, right: quarter }) {
                Err(Error::NoSource { .. }) => {}
                filled => return filled,
            }
        }
        self.fill_in_strip(task, band, Band { left: size.width / 2, right: size.width.div_ceil(2) })
    }

    fn fill_in_strip<T: Sample>(
        &self,
        task: &Task<'_, T>,
        band: Band,
        strip: Band,
    ) -> Result<Image<T>> {
        let size = Size::new(strip.width(), task.picture.size().height);
        let channels = task.picture.channels();
        let picture = Image::from_rows(size, channels, |y, row| {
            roll(task.picture.row(y), strip.left * channels, row);
        });
        let rolled = |mask: View<'_, bool>| {
            Grid::from_rows(size, |y, row| roll(mask.row(y), strip.left, row))
        };
        let (known, avoid) = (rolled(task.known), task.avoid.map(rolled));
        Task {
            picture: picture.picture(),
            known: known.view(),
            avoid: avoid.as_ref().map(Grid::view),
            area: Rect { x: strip.left - band.left, width: band.width(), ..task.area },
            wanted: None,
            ..*task
        }
        .run(self.0)
    }
}

/// Fills `to` with the `last` values of `from`, and then with its first ones.
fn roll<V: Copy>(from: &[V], last: usize, to: &mut [V]) {
    let (before, after) = to.split_at_mut(last);
    before.copy_from_slice(&from[from.len() - last..]);
    after.copy_from_slice(&from[..after.len()]);
}

/// So many columns on each side of the seam: the picture's last ones, then its first.
#[derive(Debug, Clone, Copy)]
struct Band {
    left: usize,
    right: usize,
}

impl Band {
    /// The band that holds the gaps at the seam, if the task has any.
    fn to_fill<T: Sample>(task: &Task<'_, T>) -> Option<Self> {
        let width = task.known.size().width;
        let columns = |share: f64| ((width as f64 * share).ceil() as usize).min(width / 2);
        let (near, reach) = (columns(NEAR), columns(REACH));
        if near <= task.area.x && task.area.right() <= width - near {
            return None;
        }
        let have_gaps = |columns: Range<usize>| {
            let mut gaps = vec![false; columns.len()];
            for row in task.known.part(Rect::spanning(columns, task.area.rows())).rows() {
                gaps.iter_mut().zip(row).for_each(|(gap, known)| *gap |= !known);
            }
            gaps
        };
        // Both run away from the seam.
        let (mut left, right) = (have_gaps(width - reach..width), have_gaps(0..reach));
        left.reverse();
        let extent = |gaps: &[bool]| near + gaps[near..].iter().take_while(|&&gap| gap).count();
        (left[..near].contains(&true) || right[..near].contains(&true))
            .then(|| Self { left: extent(&left), right: extent(&right) })
    }

    fn width(self) -> usize {
        self.left + self.right
    }
}
