//! Measuring the fringe: the pixels along the boundary that the gap has tainted.
//!
//! One probe cannot tell a taint from the scene, but the scene does not follow the boundary. So a
//! fringe is what many probes see at the same depth, and a clean edge has none.

use super::levels::Scaled;
use super::probes::{Probe, length_and_depth};
use crate::math::quantile;
use crate::{Sample, Size, View};

/// With fewer probes than this, one object in the scene could pass for a fringe.
const LEAST_PROBES: usize = 48;

/// A tinted line is at most this wide, and is compared with so many pixels behind it.
const WIDEST_LINE: usize = 4;
const BEHIND: usize = 6;

/// A line ends in a jump of so many times the largest one behind it, and this many levels more.
const JUMP: (f32, f32) = (2.0, 2.0);

/// The share of the probes that must see that jump, beyond so many times the share that see one
/// inside the picture. Lower takes a pixel from clean edges; higher leaves lines in small skies.
const LINE_SHARE: (f32, f32) = (0.04, 3.0);

/// A halo is at most one part in so many of the picture's shorter side.
const WIDEST_HALO: usize = 12;

/// A halo changes the picture by at least this share, and by so many times its width over the
/// picture's shorter side. Lower takes vignetting for one.
const FAINTEST_HALO: (f32, f32) = (0.05, 4.0);

/// Against texture, probes are pooled in so many stretches a side, of at least so many probes.
const POOLS: (usize, usize) = (10, 8);

/// A halo ends where the slope falls to this share of its mean. Lower reaches into graded skies.
const LEVELLED: f32 = 0.15;

/// Three pools in four show at least this share of a halo's change.
const CONSISTENT: f32 = 0.35;

/// At most these shares of the change lie behind a halo's outer half, and behind its outer quarter.
/// All of it does for a step that follows ringing, or an edge in the scene.
const GRADUAL: (f32, f32) = (0.7, 0.9);

/// Changes are relative to at least this level, or the noise in shadows would count.
const SHADOW: f32 = 8.0;

/// The width of a line of another colour, such as halved chroma leaves beside transparency.
pub(super) fn line_width<T: Sample>(
    scaled: &Scaled<'_, T>,
    known: View<'_, bool>,
    probes: &[Probe],
) -> usize {
    const INSIDE: usize = WIDEST_LINE + BEHIND;
    let (mut count, mut seen) = (0, [0.0; INSIDE + 1]);
    for probe in probes {
        let path = probe.path(known.size()).take(INSIDE + 2).take_while(|&point| known[point]);
        let tones: Vec<_> = path.map(|point| scaled.tones(point)).collect();
        if tones.len() == INSIDE + 2 {
            let jump =
                |at: usize| (0..3).fold(0.0, |a, c| (tones[at][c] - tones[at + 1][c]).abs().max(a));
            let least = JUMP.0 * (WIDEST_LINE..INSIDE).map(jump).fold(0.0, f32::max) + JUMP.1;
            (0..=INSIDE).filter(|&at| jump(at) > least).for_each(|at| seen[at] += 1.0);
            count += 1;
        }
    }
    let least = LINE_SHARE.0 * count as f32 + LINE_SHARE.1 * seen[INSIDE];
    let last =
        seen[..WIDEST_LINE].iter().rposition(|&seen| seen >= least.max(LEAST_PROBES as f32 / 2.0));
    last.map_or(0, |at| at + 1)
}

/// The width of a blend in which `level` falls towards the gap, where it is `None`.
pub(super) fn halo_width(
    size: Size,
    probes: &[Probe],
    level: impl Fn((usize, usize)) -> Option<f32>,
) -> usize {
    // The lower quartile of the relative rise between two depths, and its mean without outliers.
    let change = |from: usize, to: usize| {
        let mut pools = [(0, 0.0, 0.0); 4 * POOLS.0];
        for probe in probes {
            let read = |ahead| probe.point(size, ahead).and_then(&level);
            let (Some(outer), Some(inner)) = (read(from), read(to)) else { continue };
            let along = if probe.side < 2 { probe.x } else { probe.y };
            let stretch = along * POOLS.0 / length_and_depth(size, probe.side).0;
            let pool = &mut pools[probe.side * POOLS.0 + stretch];
            *pool = (pool.0 + 1, pool.1 + outer, pool.2 + inner);
        }
        let mut changes: Vec<f32> = (pools.into_iter().filter(|pool| pool.0 >= POOLS.1))
            .map(|(count, outer, inner)| {
                (inner - outer) / inner.max(outer).max(SHADOW * count as f32)
            })
            .collect();
        let (low, high) = (quantile(&mut changes, 0.25)?, quantile(&mut changes, 0.75)?);
        let sum: f32 = changes.iter().map(|change| change.max(low).min(high)).sum();
        (changes.len() * POOLS.1 >= LEAST_PROBES).then_some((low, sum / changes.len() as f32))
    };
    let shorter = size.width.min(size.height);
    let is_halo = |width: usize| {
        let faintest = FAINTEST_HALO.0.max(FAINTEST_HALO.1 * width as f32 / shorter as f32);
        let (low, whole) = change(0, width).filter(|change| change.1 >= faintest)?;
        let behind = |part: usize| Some(change(width.div_ceil(part), width)?.1 / whole);
        let gradual = behind(2)? <= GRADUAL.0 && behind(4)? <= GRADUAL.1;
        let consistent = low >= CONSISTENT * whole;
        let further = width / 2 + 1;
        let slope_beyond = change(width, width + further)?.1 / further as f32;
        let levelled = slope_beyond / whole <= LEVELLED / width as f32;
        Some(consistent && levelled && gradual)
    };
    let widths = std::iter::successors(Some(1), |width| Some(width + 1 + width / 6));
    let mut widths = widths.take_while(|&width| width <= shorter / WIDEST_HALO);
    // A blend has a faint tail.
    widths.find(|&width| is_halo(width) == Some(true)).map_or(0, |width| width + width / 4)
}
