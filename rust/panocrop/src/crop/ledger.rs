//! Exact sums over any outline at full size, in integers, without a table of the picture's size.

use std::ops::{Add, Mul, Range, Sub};

use rayon::prelude::*;

use super::Outline;
use super::gaps::Gaps;
use super::stretched::{Scale, Stretched};
use crate::{Error, Result, Size, View};

/// The loss of a missing pixel of quality 0. Sums over 2³³ pixels still fit.
pub(super) const WHOLE_LOSS: i64 = 1 << 30;

/// What the most important pixel is worth. One of no importance is worth 1, to break ties.
const MOST_WORTH: i64 = 1 << 24;

/// Sums over some pixels.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Tally {
    pub pixels: i64,
    pub missing: i64,
    /// What the known pixels are worth: their number, unless there is an importance map.
    pub worth: i64,
    /// One minus the quality, over the missing pixels, in units of [`WHOLE_LOSS`].
    pub loss: i64,
    /// The part of the loss that is not in holes.
    pub border_loss: i64,
}

impl Tally {
    /// Zero if there are no pixels.
    pub fn mean_quality(self) -> f64 {
        match self.pixels {
            ..=0 => 0.0,
            pixels => 1.0 - self.loss as f64 / WHOLE_LOSS as f64 / pixels as f64,
        }
    }
}

impl Add for Tally {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            pixels: self.pixels + other.pixels,
            missing: self.missing + other.missing,
            worth: self.worth + other.worth,
            loss: self.loss + other.loss,
            border_loss: self.border_loss + other.border_loss,
        }
    }
}

impl Mul<i64> for Tally {
    type Output = Self;

    #[inline]
    fn mul(self, factor: i64) -> Self {
        Self {
            pixels: self.pixels * factor,
            missing: self.missing * factor,
            worth: self.worth * factor,
            loss: self.loss * factor,
            border_loss: self.border_loss * factor,
        }
    }
}

impl Sub for Tally {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1
    }
}

/// A stretch of a row that is all known or all missing. It lasts until the next one starts.
#[derive(Debug, Clone, Copy)]
struct Entry {
    start: usize,
    kind: Kind,
    /// Added to [`Ledger::as_if`] at a column of the stretch, this gives the true sums before it.
    correction: Tally,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    Known,
    Hole,
    Border,
}

#[derive(Debug)]
pub(super) struct Ledger<'a> {
    pub size: Size,
    rows: Vec<Vec<Entry>>,
    loss: Stretched<'a>,
    worth: Option<Stretched<'a>>,
}

impl<'a> Ledger<'a> {
    pub fn new(
        gaps: &Gaps,
        quality: View<'a, f32>,
        importance: Option<View<'a, f32>>,
    ) -> Result<Self> {
        let size = gaps.size;
        let whole = WHOLE_LOSS as f64;
        let loss = Scale { offset: whole, factor: -whole, most: WHOLE_LOSS };
        let worth = importance.map(|map| Ok(Stretched::new(map, size, worth_scale(map)?)));
        let (loss, worth) = (Stretched::new(quality, size, loss), worth.transpose()?);
        let mut ledger = Self { size, rows: Vec::new(), loss, worth };
        let rows: Vec<_> =
            (0..size.height).into_par_iter().map(|y| ledger.entries(gaps, y)).collect();
        ledger.rows = rows.into_iter().collect::<Result<_>>()?;
        Ok(ledger)
    }

    /// The sums over the pixels of row `y` that are left of column `x`.
    #[inline]
    pub fn before(&self, y: usize, x: usize) -> Tally {
        let row = &self.rows[y];
        let entry = &row[row.partition_point(|entry| entry.start <= x) - 1];
        entry.correction + self.as_if(entry.kind, y, x)
    }

    /// [`before`](Self::before) at each of `columns`, which ascend.
    pub fn along(
        &self,
        y: usize,
        columns: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = Tally> {
        let mut rest = &self.rows[y][..];
        columns.map(move |x| {
            while rest.get(1).is_some_and(|next| next.start <= x) {
                rest = &rest[1..];
            }
            rest[0].correction + self.as_if(rest[0].kind, y, x)
        })
    }

    /// The sums over the pixels whose centres are inside `outline`.
    pub fn inside(&self, outline: &Outline) -> Tally {
        let mut sum = Tally::default();
        outline.for_each_crossing(1, |y, x, sign| sum = sum + self.before(y, x) * sign);
        sum
    }

    /// The sums before column `x` if the whole row were of one `kind`.
    #[inline]
    fn as_if(&self, kind: Kind, y: usize, x: usize) -> Tally {
        let pixels = x as i64;
        if kind == Kind::Known {
            let worth = self.worth.as_ref().map_or(pixels, |worth| worth.before(y, x));
            return Tally { pixels, worth, ..Tally::default() };
        }
        let loss = self.loss.before(y, x);
        let border_loss = if kind == Kind::Border { loss } else { 0 };
        Tally { pixels, missing: pixels, worth: 0, loss, border_loss }
    }

    fn entries(&self, gaps: &Gaps, y: usize) -> Result<Vec<Entry>> {
        let mut last = Entry { start: 0, kind: Kind::Known, correction: Tally::default() };
        let mut entries = Vec::with_capacity(2 * gaps.row(y).len() + 1);
        entries.push(last);
        for run in gaps.row(y) {
            self.check_quality(y, run.columns.clone())?;
            let kind = if run.on_border { Kind::Border } else { Kind::Hole };
            for (start, kind) in [(run.columns.start, kind), (run.columns.end, Kind::Known)] {
                let before = last.correction + self.as_if(last.kind, y, start);
                last = Entry { start, kind, correction: before - self.as_if(kind, y, start) };
                entries.push(last);
            }
        }
        Ok(entries)
    }

    fn check_quality(&self, y: usize, columns: Range<usize>) -> Result<()> {
        match self.loss.values(y, columns).find(|value| !(0.0..=1.0).contains(value)) {
            Some(value) => Err(Error::Invalid(format!(
                "the quality map holds {value}; its values must be from 0 to 1"
            ))),
            None => Ok(()),
        }
    }
}

fn worth_scale(importance: View<'_, f32>) -> Result<Scale> {
    let mut most = f32::MIN_POSITIVE;
    for &value in importance.rows().flatten() {
        if !(value.is_finite() && value >= 0.0) {
            return Err(Error::Invalid(format!(
                "the importance map holds {value}; its values must be numbers from 0 up"
            )));
        }
        most = most.max(value);
    }
    Ok(Scale { offset: 1.0, factor: (MOST_WORTH - 1) as f64 / f64::from(most), most: MOST_WORTH })
}
