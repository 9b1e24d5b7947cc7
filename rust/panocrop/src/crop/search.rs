//! Runs the search: seeds, coarse search, polish. If no crop meets the threshold, it relaxes the
//! threshold and runs again.

use std::slice::from_ref;

use super::barred::Barred;
use super::box_rules::BoxRules;
use super::coarse_search::coarse_search;
use super::coarse_sums::CoarseSums;
use super::exact_sums::ExactSums;
use super::polish::{Scored, polish};
use super::problem::{Candidate, Problem};
use super::veto::Windows;
use super::{CropOptions, Outline, Rectangle, Shape};
use crate::{Error, Frame, Progress, Rect, Result};

/// With more parameters than this, an octagon's, random starts rarely beat the simpler shape's
/// crop. The search then mostly refines that, with less effort.
const MOST_SEARCHED_PARAMETERS: usize = 16;
const REFINING_EFFORT_DIVISOR: usize = 8;

/// A crop's box and outline.
pub(super) struct Found {
    pub bounds: Rect,
    pub outline: Outline,
}

/// The best crop. No allowed crop that fills one of the `landmarks` is better,
/// and the first of them wins a tie.
pub(super) fn search(
    exact: &ExactSums<'_>,
    barred: Option<&Barred>,
    rules: BoxRules,
    landmarks: &[Rect],
    options: &CropOptions<'_>,
    progress: &Progress,
) -> Result<Found> {
    if let Some(bounds) = options.fixed {
        let outline = fixed(bounds, barred, options.frame(exact.size))?;
        return Ok(Found { bounds, outline });
    }
    let limit = options.veto_limit();
    let windows = limit.map(|_| Windows::new(exact));
    let problem = Problem {
        exact,
        coarse: &CoarseSums::new(exact),
        rules: &rules,
        shape: options.shape,
        keep: options.keep,
        barred,
        spare: options.spare,
        price: options.price.unwrap_or(0.0),
        min_quality: options.threshold(),
        veto: windows.as_ref().zip(limit),
        simpler: None,
        effort_divisor: 1,
        progress,
    };
    let kept = options.keep.iter().copied().reduce(Rect::union);
    let boxes = landmarks.iter().copied().chain(kept).filter(|rect| !rect.is_empty());
    let boxes: Vec<Rect> = boxes.map(|rect| rules.snap(rect.into())).collect();

    let Scored { candidate, faults } = solve_shape(problem, options.shape, &boxes, &mut None)?;
    let outline = problem.outline(&candidate).filter(|_| faults.cut_off == 0.0);
    Ok(Found { bounds: candidate.bounds, outline: outline.ok_or_else(|| no_crop_fits(options))? })
}

/// The best crop of `shape`. It starts from the `boxes`, and from the best crops of the
/// simpler shapes and of the `rectangle`, which is solved once for all of them.
fn solve_shape<'a>(
    problem: Problem<'a>,
    shape: &dyn Shape,
    boxes: &[Rect],
    rectangle: &mut Option<(Problem<'a>, Scored)>,
) -> Result<Scored> {
    let seed = |bounds, variant, parameters: &[f64]| Candidate {
        bounds,
        variant,
        parameters: parameters.into(),
    };
    let seeds_of = |parameters: &[f64]| -> Vec<_> {
        boxes.iter().map(|&bounds| seed(bounds, 0, parameters)).collect()
    };
    let start = shape.start(&mut || 0.5);
    let mut seeds = seeds_of(&start);
    let simpler = shape.simpler().map(|simpler| solve_shape(problem, &*simpler, boxes, rectangle));
    let simpler = simpler.transpose()?.map(|Scored { candidate, .. }| {
        let parameters = candidate.parameters.iter().copied().cycle().take(start.len()).collect();
        Candidate { parameters, ..candidate }
    });
    let Some(parameters) = shape.rectangle() else {
        let problem = Problem { shape, simpler: simpler.as_ref(), ..problem };
        return Ok(solve_or_relax(problem, seeds)?.1);
    };
    // The shape starts from the best rectangle and inherits its relaxed limits. So it keeps no
    // less, unless it can meet a threshold that the rectangle cannot.
    let plain = Problem { shape: &Rectangle, ..problem };
    let (relaxed, plain) = match rectangle {
        Some(solved) => solved,
        None => rectangle.insert(solve_or_relax(plain, seeds_of(&[]))?),
    };
    let variants = 0..shape.variants().max(1);
    seeds.splice(..0, variants.map(|variant| seed(plain.candidate.bounds, variant, &parameters)));
    let mut own = Problem { shape, simpler: simpler.as_ref(), ..*relaxed };
    if simpler.is_some() && start.len() > MOST_SEARCHED_PARAMETERS {
        own.effort_divisor = REFINING_EFFORT_DIVISOR;
        seeds.splice(..0, simpler.clone());
    }
    match solve(&Problem { min_quality: problem.min_quality, ..own }, &seeds)? {
        best if best.faults.are_allowed() => Ok(best),
        _ => solve(&own, &seeds),
    }
}

/// The crop that the user gave, unless it holds what must not be filled.
fn fixed(bounds: Rect, barred: Option<&Barred>, frame: Frame) -> Result<Outline> {
    let outline = Outline::new(Rectangle.corners(0, &[]), bounds).expect("it is not empty");
    if barred.is_some_and(|barred| barred.inside(&outline) > 0.0) {
        let bounds = frame.named(bounds);
        let problem = format!("the crop {bounds} holds gap that must not be filled; move it");
        return Err(Error::Invalid(problem));
    }
    Ok(outline)
}

/// The best crop, and the problem as it had to be relaxed to allow any. The loss that cannot be
/// avoided is accepted, with the usual allowance on top of it.
fn solve_or_relax(
    mut problem: Problem<'_>,
    mut seeds: Vec<Candidate>,
) -> Result<(Problem<'_>, Scored)> {
    let least = solve(&problem, &seeds)?;
    let needs_relaxing = !least.faults.are_allowed() && least.faults.cut_off == 0.0;
    let Some(outline) = problem.outline(&least.candidate).filter(|_| needs_relaxing) else {
        return Ok((problem, least));
    };
    if least.faults.shortfall > 0.0 {
        problem.min_quality -= least.faults.shortfall + (1.0 - problem.min_quality) + f64::EPSILON;
    }
    if let Some((windows, limit)) = &mut problem.veto {
        *limit = limit.max(windows.worst(problem.exact, &outline));
    }
    seeds.push(least.candidate);
    Ok((problem, solve(&problem, &seeds)?))
}

fn solve(problem: &Problem<'_>, seeds: &[Candidate]) -> Result<Scored> {
    let best = polish(problem, seeds, &coarse_search(problem, seeds)?)?;
    // As a start, a simpler shape's crop would crowd out those that use all of this one's freedom.
    match problem.simpler.filter(|simpler| problem.faults(simpler) < best.faults) {
        Some(simpler) => polish(problem, from_ref(simpler), from_ref(simpler)),
        None => Ok(best),
    }
}

fn no_crop_fits(options: &CropOptions<'_>) -> Error {
    Error::Invalid(match options.keep {
        _ if options.leave_out.is_some() => {
            "no crop leaves out all that must not be filled and meets the other options; \
             mark less, or drop the ratio, the shape or what is kept"
                .into()
        }
        [] => "no crop of this shape holds a pixel of the picture; choose another shape".into(),
        _ => "no crop of this shape fits the picture and holds all that is to be kept; \
              choose another shape or keep less"
            .into(),
    })
}
