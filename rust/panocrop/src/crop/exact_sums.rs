//! Counts the pixels and adds up the loss inside any outline, exactly and at full size.
//!
//! The *loss* of a missing pixel is one minus its quality. Sums are integers, and are stored only
//! where a row changes between known and missing, so no table of the picture's size is needed.

use std::ops::{Add, Range, Sub};

use rayon::prelude::*;

use super::Outline;
use super::gaps::Gaps;
use super::scaled_map::{Quantizer, ScaledMap};

use crate::{Error, Result, Size, View};

/// The loss of a missing pixel of quality 0. Sums over 2³³ pixels still fit.
pub(super) const WHOLE_LOSS: i64 = 1 << 30;

/// What the most important pixel is worth. One of no importance is worth 1, to break ties.
const MOST_WORTH: i64 = 1 << 24;

/// Sums over some pixels.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Sums {
    pub pixels: i64,
    pub missing: i64,
    /// What the known pixels are worth: their number, unless there is an importance map.
    pub worth: i64,
    /// One minus the quality, over the missing pixels, in units of [`WHOLE_LOSS`].
    pub loss: i64,
    /// The part of the loss that is not in holes.
    pub border_loss: i64,
}

impl Sums {
    /// Zero if there are no pixels.
    pub fn mean_quality(self) -> f64 {
        match self.pixels {
            ..=0 => 0.0,
            pixels => 1.0 - self.loss as f64 / WHOLE_LOSS as f64 / pixels as f64,
        }
    }

    #[inline]
    fn plus(self, other: Self, times: i64) -> Self {
        Self {
            pixels: self.pixels + other.pixels * times,
            missing: self.missing + other.missing * times,
            worth: self.worth + other.worth * times,
            loss: self.loss + other.loss * times,
            border_loss: self.border_loss + other.border_loss * times,
        }
    }
}

impl Add for Sums {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self.plus(other, 1)
    }
}

impl Sub for Sums {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.plus(other, -1)
    }
}

/// A part of a row that is all known or all missing. It lasts until the next one starts.
#[derive(Debug, Clone, Copy)]
struct Span {
    start: usize,
    kind: Kind,
    /// Added to [`ExactSums::before_if_all`] at a column of the span, this gives the true sums
    /// before it.
    correction: Sums,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    Known,
    Hole,
    Border,
}

/// The running sums along every row of the picture.
#[derive(Debug)]
pub(super) struct ExactSums<'a> {
    pub size: Size,
    rows: Vec<Vec<Span>>,
    loss: ScaledMap<'a>,
    worth: Option<ScaledMap<'a>>,
    hole_weight: f64,
}

impl<'a> ExactSums<'a> {
    /// The loss in holes counts `hole_weight` times, or else in full.
    pub fn new(
        gaps: &Gaps,
        quality: View<'a, f32>,
        importance: Option<View<'a, f32>>,
        hole_weight: Option<f64>,
    ) -> Result<Self> {
        let size = gaps.size;
        let whole = WHOLE_LOSS as f64;
        let loss = Quantizer { offset: whole, factor: -whole, most: WHOLE_LOSS };
        let worth = importance.map(|map| Ok(ScaledMap::new(map, size, worth_quantizer(map)?)));
        let (loss, worth) = (ScaledMap::new(quality, size, loss), worth.transpose()?);
        let hole_weight = hole_weight.unwrap_or(1.0);
        let mut exact = Self { size, rows: Vec::new(), loss, worth, hole_weight };
        let rows: Vec<_> = (0..size.height).into_par_iter().map(|y| exact.spans(gaps, y)).collect();
        exact.rows = rows.into_iter().collect::<Result<_>>()?;
        Ok(exact)
    }

    /// Sums in which every missing pixel has the whole loss.
    pub fn without_quality(gaps: &Gaps) -> Result<Self> {
        Self::new(gaps, super::hopeless(), None, None)
    }

    /// The sums over the pixels of row `y` that are left of column `x`.
    #[inline]
    pub fn before(&self, y: usize, x: usize) -> Sums {
        let row = &self.rows[y];
        let span = &row[row.partition_point(|span| span.start <= x) - 1];
        span.correction + self.before_if_all(span.kind, y, x)
    }

    /// [`before`](Self::before) at each of `columns`, which ascend.
    pub fn along(
        &self,
        y: usize,
        columns: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = Sums> {
        let mut rest = &self.rows[y][..];
        columns.map(move |x| {
            while rest.get(1).is_some_and(|next| next.start <= x) {
                rest = &rest[1..];
            }
            rest[0].correction + self.before_if_all(rest[0].kind, y, x)
        })
    }

    /// The sums over these `rows`, left of each of the lines that part them into cells of `side`.
    pub fn before_cells(&self, rows: Range<usize>, side: usize) -> Vec<Sums> {
        let Size { width, height } = self.size;
        let mut sums = vec![Sums::default(); width.div_ceil(side) + 1];
        for y in rows.start..rows.end.min(height) {
            let along = self.along(y, (0..sums.len()).map(|u| (u * side).min(width)));
            sums.iter_mut().zip(along).for_each(|(sum, more)| *sum = *sum + more);
        }
        sums
    }

    /// The sums over the pixels whose centres are inside `outline`.
    pub fn inside(&self, outline: &Outline) -> Sums {
        let mut sum = Sums::default();
        outline.for_each_crossing(1, |y, x, sign| sum = sum.plus(self.before(y, x), sign));
        sum
    }

    /// The sums before column `x` if the whole row were of one `kind`.
    #[inline]
    fn before_if_all(&self, kind: Kind, y: usize, x: usize) -> Sums {
        let pixels = x as i64;
        if kind == Kind::Known {
            let worth = self.worth.as_ref().map_or(pixels, |worth| worth.before(y, x));
            return Sums { pixels, worth, ..Sums::default() };
        }
        let (loss, border_loss) = match (kind, self.loss.before(y, x)) {
            (Kind::Hole, loss) => ((loss as f64 * self.hole_weight) as i64, 0),
            (_, loss) => (loss, loss),
        };
        Sums { pixels, missing: pixels, worth: 0, loss, border_loss }
    }

    fn spans(&self, gaps: &Gaps, y: usize) -> Result<Vec<Span>> {
        let mut last = Span { start: 0, kind: Kind::Known, correction: Sums::default() };
        let mut spans = Vec::with_capacity(2 * gaps.row(y).len() + 1);
        spans.push(last);
        for run in gaps.row(y) {
            self.check_quality(y, run.columns.clone())?;
            let kind = if run.on_border { Kind::Border } else { Kind::Hole };
            for (start, kind) in [(run.columns.start, kind), (run.columns.end, Kind::Known)] {
                let before = last.correction + self.before_if_all(last.kind, y, start);
                last =
                    Span { start, kind, correction: before - self.before_if_all(kind, y, start) };
                spans.push(last);
            }
        }
        Ok(spans)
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

fn worth_quantizer(importance: View<'_, f32>) -> Result<Quantizer> {
    let mut most = f32::MIN_POSITIVE;
    for &value in importance.rows().flatten() {
        if !(value.is_finite() && value >= 0.0) {
            return Err(Error::Invalid(format!(
                "the importance map holds {value}; its values must be numbers from 0 up"
            )));
        }
        most = most.max(value);
    }
    Ok(Quantizer {
        offset: 1.0,
        factor: (MOST_WORTH - 1) as f64 / f64::from(most),
        most: MOST_WORTH,
    })
}
