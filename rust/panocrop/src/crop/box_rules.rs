//! The rules for a crop's bounding box: inside the frame, around the kept areas, and of the right
//! aspect. Every box is adjusted to them before it is scored, so the search cannot break them.

use std::ops::Range;

use super::outline::Sides;
use crate::{Error, Frame, Rect, Result};

/// The rules along the width or the height.
#[derive(Debug, Clone)]
struct Axis {
    start: usize,
    length: usize,
    held: Option<Range<usize>>,
}

impl Axis {
    fn end(&self) -> f64 {
        (self.start + self.length) as f64
    }

    fn least(&self) -> usize {
        self.held.as_ref().map_or(1, Range::len)
    }

    /// The allowed ends nearest to these. Whole numbers stay whole.
    fn fit(&self, start: f64, end: f64) -> (f64, f64) {
        let (start, end) = match &self.held {
            Some(held) => (start.min(held.start as f64), end.max(held.end as f64)),
            None => (start, end),
        };
        let start = start.clamp(self.start as f64, self.end() - 1.0);
        (start, end.min(self.end()).max(start + 1.0))
    }

    /// The allowed ends nearest to these that are `extent` apart.
    fn slide(&self, start: f64, extent: f64) -> (f64, f64) {
        let start = match &self.held {
            Some(held) => start.min(held.start as f64).max(held.end as f64 - extent),
            None => start,
        };
        let start = start.min(self.end() - extent).max(self.start as f64);
        (start, start + extent)
    }
}

/// An aspect ratio. The shorter side is chosen and the longer follows, to half a pixel.
#[derive(Debug, Clone, Copy)]
struct Ratio {
    /// The width and the height for each pixel of the shorter side.
    steps: [f64; 2],
    least: f64,
    most: f64,
}

impl Ratio {
    fn new(aspect: f64, axes: &[Axis; 2]) -> Option<Self> {
        let steps = [aspect.max(1.0), aspect.recip().max(1.0)];
        let (long, short) = if aspect >= 1.0 { (&axes[0], &axes[1]) } else { (&axes[1], &axes[0]) };
        let step = steps[0].max(steps[1]);
        let mut least = ((long.least() as f64 - 0.5) / step).ceil();
        let mut most = ((long.length as f64 + 0.5) / step).floor();
        if least > most {
            // The longer side has no choice, so the shorter is the one that is rounded.
            least = (long.length as f64 / step).round();
            most = least;
        }
        let (least, most) = (least.max(short.least() as f64), most.min(short.length as f64));
        (least <= most).then_some(Self { steps, least, most })
    }

    /// The shorter side of the largest box of this ratio in `sides`.
    fn within(self, sides: Sides) -> f64 {
        ((sides.width() + 0.5) / self.steps[0]).min((sides.height() + 0.5) / self.steps[1])
    }
}

#[derive(Debug, Clone)]
pub(super) struct BoxRules {
    axes: [Axis; 2],
    aspect: Option<f64>,
    ratio: Option<Ratio>,
}

impl BoxRules {
    pub fn new(frame: Frame, keep: &[Rect], aspect: Option<f64>, wrap: bool) -> Result<Self> {
        let (size, kept) = (frame.size, keep.iter().copied().reduce(Rect::union));
        let columns = if wrap { Some(0..size.width) } else { kept.map(Rect::columns) };
        let axes = [
            Axis { start: 0, length: size.width, held: columns },
            Axis { start: 0, length: size.height, held: kept.map(Rect::rows) },
        ];
        Self::with(axes, aspect).ok_or_else(|| {
            let (demand, remedy) = match (wrap, kept.map(|kept| frame.named(kept))) {
                (true, None) => (" and keeps its whole width".into(), " or turn wrap off"),
                (true, Some(kept)) => {
                    (format!(" and keeps its whole width and {kept}"), " or turn wrap off")
                }
                (false, Some(kept)) => (format!(" and keeps {kept}"), " or keep less"),
                (false, None) => (String::new(), ""),
            };
            Error::Invalid(format!(
                "no crop of aspect {:.4} fits the {size} picture{demand}; change the aspect{remedy}",
                aspect.unwrap_or_default()
            ))
        })
    }

    fn with(axes: [Axis; 2], aspect: Option<f64>) -> Option<Self> {
        let ratio = match aspect {
            Some(aspect) => Some(Ratio::new(aspect, &axes)?),
            None => None,
        };
        Some(Self { axes, aspect, ratio })
    }

    /// The same rules around `rect` too, unless the aspect forbids that.
    pub fn also_holding(self, rect: Rect) -> Self {
        let mut axes = self.axes.clone();
        for (axis, more) in axes.iter_mut().zip([rect.columns(), rect.rows()]) {
            let held = axis.held.clone().unwrap_or(more.clone());
            axis.held = Some(held.start.min(more.start)..held.end.max(more.end));
        }
        Self::with(axes, self.aspect).unwrap_or(self)
    }

    /// The same rules inside `room`, which must be a box that they allow.
    pub fn within(self, room: Rect) -> Self {
        let mut axes = self.axes.clone();
        for (axis, span) in axes.iter_mut().zip([room.columns(), room.rows()]) {
            (axis.start, axis.length) = (span.start, span.len());
        }
        Self::with(axes.clone(), self.aspect).unwrap_or(Self { axes, ..self })
    }

    /// How many numbers describe a box.
    pub fn dimensions(&self) -> usize {
        if self.ratio.is_some() { 3 } else { 4 }
    }

    /// A box as numbers from about 0 to 1: its sides, or its centre and its size.
    pub fn encode(&self, sides: Sides) -> Vec<f64> {
        let [width, height] = self.lengths();
        let Sides { left, top, right, bottom } = sides;
        match self.ratio {
            None => vec![left / width, top / height, right / width, bottom / height],
            Some(ratio) => vec![
                (left + right) / 2.0 / width,
                (top + bottom) / 2.0 / height,
                (sides.width() / ratio.steps[0]).min(sides.height() / ratio.steps[1]) / ratio.most,
            ],
        }
    }

    /// The allowed box nearest to the one that `numbers` describe.
    pub fn decode(&self, numbers: &[f64]) -> Sides {
        let [width, height] = self.lengths();
        let (x, y) = (numbers[0] * width, numbers[1] * height);
        match self.ratio {
            None => self.fit(x, y, numbers[2] * width, numbers[3] * height),
            Some(ratio) => {
                let [width, height] = self.extents(ratio, numbers[2] * ratio.most);
                self.slide(x - width / 2.0, y - height / 2.0, [width, height])
            }
        }
    }

    /// The allowed box in whole pixels that is nearest to `sides`, and inside them if it can be.
    pub fn snap(&self, sides: Sides) -> Rect {
        let Sides { left, top, right, bottom } = sides;
        whole(match self.ratio {
            None => self.fit(left.round(), top.round(), right.round(), bottom.round()),
            Some(ratio) => {
                let [width, height] =
                    self.extents(ratio, ratio.within(sides).floor()).map(f64::round);
                let (x, y) = ((left + right - width) / 2.0, (top + bottom - height) / 2.0);
                self.slide(x.round(), y.round(), [width, height])
            }
        })
    }

    /// How many ways [`nudge`](Self::nudge) has.
    pub fn nudges(&self) -> usize {
        if self.ratio.is_some() { 6 } else { 4 }
    }

    /// `rect` with one side moved by `step` pixels. A box of fixed aspect instead slides along an
    /// axis, or grows from one of its corners.
    pub fn nudge(&self, rect: Rect, way: usize, step: f64) -> Rect {
        let Sides { left, top, right, bottom } = rect.into();
        let by = |this: usize| if way == this { step } else { 0.0 };
        let Some(ratio) = self.ratio else {
            return whole(self.fit(left - by(0), top - by(1), right + by(2), bottom + by(3)));
        };
        let shorter = rect.width.min(rect.height) as f64 + if way < 4 { step } else { 0.0 };
        let [width, height] = self.extents(ratio, shorter).map(f64::round);
        let x = if way & 1 == 0 { left } else { right - width };
        let y = if way & 2 == 0 { top } else { bottom - height };
        whole(self.slide(x + by(4), y + by(5), [width, height]))
    }

    fn lengths(&self) -> [f64; 2] {
        [0, 1].map(|axis| self.axes[axis].length as f64)
    }

    fn extents(&self, ratio: Ratio, shorter: f64) -> [f64; 2] {
        let shorter = shorter.clamp(ratio.least, ratio.most);
        [0, 1].map(|index| {
            let axis = &self.axes[index];
            (shorter * ratio.steps[index]).clamp(axis.least() as f64, axis.length as f64)
        })
    }

    fn fit(&self, left: f64, top: f64, right: f64, bottom: f64) -> Sides {
        let ((left, right), (top, bottom)) =
            (self.axes[0].fit(left, right), self.axes[1].fit(top, bottom));
        Sides { left, top, right, bottom }
    }

    fn slide(&self, left: f64, top: f64, [width, height]: [f64; 2]) -> Sides {
        let ((left, right), (top, bottom)) =
            (self.axes[0].slide(left, width), self.axes[1].slide(top, height));
        Sides { left, top, right, bottom }
    }
}

/// Sides that are whole numbers already.
fn whole(sides: Sides) -> Rect {
    Rect::spanning(
        sides.left as usize..sides.right as usize,
        sides.top as usize..sides.bottom as usize,
    )
}
