//! Watching and cancelling a call from another thread.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::{Error, Result};

/// A step of the pipeline.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Finding where each gap may copy from.
    Regions,
    /// Predicting the quality of the fill.
    Predict,
    /// Choosing the crop.
    Crop,
    /// Filling.
    Fill,
}

impl Stage {
    /// The stages in the order they start.
    pub const ALL: [Self; 4] = [Self::Regions, Self::Predict, Self::Crop, Self::Fill];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["regions", "predict", "crop", "fill"][self as usize]
    }
}

/// Shared between a running call, which reports to it, and any thread that watches or cancels.
#[derive(Debug, Default)]
pub struct Progress {
    /// The stage times [`Self::STEPS`], plus the steps done: one number, so that both move at once.
    position: AtomicU32,
    /// The steps of the stage before and after the [part](Self::part) that is running.
    outside: [AtomicU32; 2],
    nanoseconds: [AtomicU64; 4],
    is_in_stage: AtomicBool,
    cancelled: AtomicBool,
}

impl Progress {
    const STEPS: u32 = 1 << 16;

    /// Nothing done, and not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// The stage that is running, and the share of it that is done, from 0 to 1.
    pub fn position(&self) -> (Stage, f32) {
        let position = self.position.load(Relaxed);
        let done = (position % Self::STEPS) as f32 / (Self::STEPS - 1) as f32;
        (Stage::ALL[(position / Self::STEPS) as usize], done)
    }

    /// The time that the finished runs of `stage` took.
    pub fn spent(&self, stage: Stage) -> Duration {
        Duration::from_nanos(self.nanoseconds[stage as usize].load(Relaxed))
    }

    /// Makes the call return [`Error::Cancelled`] soon.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Fails with [`Error::Cancelled`] once [`cancel`](Self::cancel) has been called.
    pub fn check(&self) -> Result<()> {
        if self.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Says that the share `done` of the running stage is done, and then [checks](Self::check).
    /// The position never moves back within a stage.
    pub fn report(&self, done: f32) -> Result<()> {
        let start = self.position.load(Relaxed) / Self::STEPS * Self::STEPS;
        self.position.fetch_max(start + self.step_at(done), Relaxed);
        self.check()
    }

    /// The step of the stage at which the share `done` of the running part is done.
    fn step_at(&self, done: f32) -> u32 {
        let [before, after] = self.outside.each_ref().map(|steps| steps.load(Relaxed));
        let steps = (Self::STEPS - 1).saturating_sub(before + after);
        before + (done.clamp(0.0, 1.0) * steps as f32) as u32
    }

    /// Runs `work` as the part `span` of what is running, so that its reports from 0 to 1 move the
    /// position through that span alone. Parts may nest, but must not run side by side.
    pub(crate) fn part<R>(&self, span: Range<f32>, work: impl FnOnce() -> Result<R>) -> Result<R> {
        let inner = [self.step_at(span.start), Self::STEPS - 1 - self.step_at(span.end)];
        let outer = [0, 1].map(|end| self.outside[end].swap(inner[end], Relaxed));
        let result = work();
        self.outside.iter().zip(outer).for_each(|(end, steps)| end.store(steps, Relaxed));
        result.and_then(|result| self.report(span.end).map(|()| result))
    }

    /// Runs `work` as `stage`, and times it. Within another stage it has a time of its own, but
    /// moves the position as a part of that one.
    pub(crate) fn stage<R>(&self, stage: Stage, work: impl FnOnce() -> Result<R>) -> Result<R> {
        self.check()?;
        let is_inner = self.is_in_stage.swap(true, Relaxed);
        if !is_inner {
            self.position.store(stage as u32 * Self::STEPS, Relaxed);
        }
        let timed = || Stage::ALL.iter().map(|&stage| self.spent(stage)).sum::<Duration>();
        let (start, before) = (Instant::now(), timed());
        let result = work();
        self.is_in_stage.store(is_inner, Relaxed);
        let own = start.elapsed().saturating_sub(timed() - before);
        self.nanoseconds[stage as usize].fetch_add(own.as_nanos() as u64, Relaxed);
        result.and_then(|result| self.report(1.0).map(|()| result))
    }
}

/// Consecutive spans from 0 to 1, each as long as its share of `costs`.
pub(crate) fn spans(costs: impl IntoIterator<Item = usize, IntoIter: Clone>) -> Vec<Range<f32>> {
    let costs = costs.into_iter();
    let (total, mut done) = (costs.clone().sum::<usize>().max(1) as f32, 0);
    let span = |cost| {
        done += cost;
        (done - cost) as f32 / total..done as f32 / total
    };
    costs.map(span).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_nest_and_each_moves_the_position_through_its_own_span() {
        let (progress, mut seen) = (Progress::new(), Vec::new());
        let holes = || {
            spans([1, 3]).into_iter().try_for_each(|span| {
                progress.part(span, || {
                    progress.report(0.5)?;
                    seen.push((100.0 * progress.position().1).round());
                    Ok(())
                })
            })
        };
        progress.part(0.2..1.0, holes).unwrap();
        assert_eq!(seen, [30.0, 70.0]);
        assert_eq!(progress.position().1, 1.0);
    }
}
