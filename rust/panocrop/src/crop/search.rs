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
    let problem = Problem {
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
    let boxes: Vec<Rect> = boxes.map(|rect| framing.snap(rect.into())).collect();

    let seed = |bounds, variant, knobs: &[f64]| Candidate { bounds, variant, knobs: knobs.into() };
    let seeds_of =
        |knobs: &[f64]| -> Vec<_> { boxes.iter().map(|&bounds| seed(bounds, 0, knobs)).collect() };
    let seeds = seeds_of(&options.shape.start(&mut || 0.5));

    let best = match options.shape.rectangle() {
        None => settle(problem, seeds)?.1,
        // The shape starts from the best rectangle and gets its concessions, so it keeps no less.
        // The one exception is a threshold that the shape can meet and the rectangle cannot.
        Some(knobs) => {
            let (eased, plain) = settle(Problem { shape: &Rectangle, ..problem }, seeds_of(&[]))?;
            let variants = 0..options.shape.variants().max(1);
            let rectangles = variants.map(|variant| seed(plain.candidate.bounds, variant, &knobs));
            let seeds: Vec<_> = rectangles.chain(seeds).collect();
            match solve(&Problem { veto: eased.veto, ..problem }, &seeds)? {
                best if best.faults.are_allowed() => best,
                _ => solve(&Problem { shape: options.shape, ..eased }, &seeds)?,
            }
        }
    };
    let outline = problem.outline(&best.candidate).filter(|_| best.faults.cut_off == 0.0);
    Ok((best.candidate.bounds, outline.ok_or_else(|| unfit(options))?))
}

/// The best crop, and the problem as it had to be eased to allow any. The loss that cannot be
/// avoided is accepted, with the usual allowance on top of it.
fn settle(mut problem: Problem<'_>, mut seeds: Vec<Candidate>) -> Result<(Problem<'_>, Judged)> {
    let least = solve(&problem, &seeds)?;
    let needs_easing = !least.faults.are_allowed() && least.faults.cut_off == 0.0;
    let Some(outline) = problem.outline(&least.candidate).filter(|_| needs_easing) else {
        return Ok((problem, least));
    };
    if least.faults.shortfall > 0.0 {
        problem.min_quality -= least.faults.shortfall + (1.0 - problem.min_quality) + f64::EPSILON;
    }
    if let Some((windows, limit)) = &mut problem.veto {
        *limit = limit.max(windows.worst(&outline));
    }
    seeds.push(least.candidate);
    Ok((problem, solve(&problem, &seeds)?))
}

fn solve(problem: &Problem<'_>, seeds: &[Candidate]) -> Result<Judged> {
    polish(problem, seeds, &barrier::descend(problem, seeds)?)
}

fn unfit(options: &CropOptions<'_>) -> Error {
    Error::Invalid(match options.keep {
        [] => "no crop of this shape holds a pixel of the picture; choose another shape".into(),
        _ => "no crop of this shape fits the picture and holds all that is to be kept; \
              choose another shape or keep less"
            .into(),
    })
}
