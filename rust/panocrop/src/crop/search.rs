//! The whole search: seeds, barrier, polish, and what to do when no crop meets the threshold.

use super::framing::Framing;
use super::ledger::Ledger;
use super::polish::{Judged, polish};
use super::problem::{Candidate, Problem};
use super::sketch::Sketch;
use super::veto::Windows;
use super::{CropOptions, Outline, Rectangle, barrier};
use crate::{Error, Progress, Rect, Result};

/// The best crop's box and outline. No allowed crop that fills one of the `landmarks` is better,
/// and the first of them wins a tie.
pub(super) fn search(
    ledger: &Ledger<'_>,
    framing: Framing,
    landmarks: &[Rect],
    options: &CropOptions<'_>,
    progress: &Progress,
) -> Result<(Rect, Outline)> {
    let allowance = 1.0 - options.threshold();
    // No window can lose more than everything, and a threshold of 0 allows just that.
    let limit = options.veto.map(|factor| factor * allowance);
    let limit = limit.filter(|&limit| limit < 1.0 && 0.0 < allowance && allowance < 1.0);
    let windows = limit.map(|_| Windows::new(ledger));
    let mut problem = Problem {
        ledger,
        sketch: &Sketch::new(ledger),
        framing: &framing,
        shape: options.shape,
        keep: options.keep,
        min_quality: options.threshold(),
        veto: windows.as_ref().zip(limit),
        progress,
    };
    let kept = options.keep.iter().copied().reduce(Rect::union);
    let boxes = landmarks.iter().copied().chain(kept).filter(|rect| !rect.is_empty());
    let mut boxes: Vec<Rect> = boxes.map(|rect| framing.snap(rect.into())).collect();

    let mut best = solve(&problem, &boxes, None)?;
    if best.faults.cut_off > 0.0 {
        return Err(unfit(options));
    }
    if !best.faults.are_allowed() {
        // Accept the loss that cannot be avoided, and allow the usual on top of it. A shape that
        // can be a rectangle accepts as much as the rectangle does, so as to keep no less.
        let mut least = (problem, best.clone());
        if options.shape.rectangle().is_some() {
            let plain = Problem { shape: &Rectangle, ..problem };
            least = (plain, solve(&plain, &boxes, None)?);
            boxes.push(least.1.candidate.bounds);
        }
        let (outline, faults) = (least.0.outline(&least.1.candidate), least.1.faults);
        if best.faults.shortfall > 0.0 {
            problem.min_quality -= faults.shortfall + allowance + f64::EPSILON;
        }
        if let (Some((windows, limit)), Some(outline)) = (&mut problem.veto, outline) {
            *limit = limit.max(windows.worst(&outline));
        }
        best = solve(&problem, &boxes, Some(best.candidate))?;
    }
    let outline = problem.outline(&best.candidate).ok_or_else(|| unfit(options))?;
    Ok((best.candidate.bounds, outline))
}

fn solve(problem: &Problem<'_>, boxes: &[Rect], earlier: Option<Candidate>) -> Result<Judged> {
    let shape = problem.shape;
    let mut seeds = Vec::new();
    if let Some(knobs) = shape.rectangle() {
        let bounds =
            solve(&Problem { shape: &Rectangle, ..*problem }, boxes, None)?.candidate.bounds;
        let variants = 0..shape.variants().max(1);
        seeds.extend(variants.map(|variant| Candidate { bounds, variant, knobs: knobs.clone() }));
    }
    let knobs = shape.start(&mut || 0.5);
    seeds.extend(boxes.iter().map(|&bounds| Candidate {
        bounds,
        variant: 0,
        knobs: knobs.clone(),
    }));
    seeds.extend(earlier);
    polish(problem, &seeds, &barrier::descend(problem, &seeds)?)
}

fn unfit(options: &CropOptions<'_>) -> Error {
    Error::Invalid(match options.keep {
        [] => "no crop of this shape holds a pixel of the picture; choose another shape".into(),
        _ => "no crop of this shape fits the picture and holds all that is to be kept; \
              choose another shape or keep less"
            .into(),
    })
}
