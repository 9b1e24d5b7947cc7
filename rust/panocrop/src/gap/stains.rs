//! Removing the soft, dark stains that come with a blender's [specks](super::specks).
//!
//! A stain shows only in a smooth scene, and only there can it be told from a shadow.

use rayon::prelude::*;

use super::levels::Scaled;
use super::probes::probes;
use crate::{Grid, Rect, Sample};

/// A stain ends within this many pixels of the gap, and is compared with so many behind those.
const DEEPEST: usize = 6;
const BEHIND: usize = 6;

/// At the gap, a stain is darker than the scene by so many times the scene's own range, and this
/// many levels more. Lower takes the edges of clouds.
const DARKER: (f32, f32) = (3.0, 14.0);

/// It ends where it is within the scene's range and this many levels.
const FADED: f32 = 3.0;

/// Takes the stains out of `known`, with the pixels that touch them.
pub(super) fn remove<T: Sample>(scaled: &Scaled<'_, T>, known: &mut Grid<bool>) {
    let (size, view) = (known.size(), known.view());
    let stained = probes(view, true, usize::MAX).flat_map_iter(|probe| {
        let path = probe.path(size).take(DEEPEST + BEHIND).take_while(|&point| view[point]);
        let levels: Vec<f32> = path.map(|point| scaled.brightness(point)).collect();
        probe.path(size).take(depth(&levels).unwrap_or(0))
    });
    for (x, y) in stained.collect::<Vec<_>>() {
        Rect::new(x, y, 1, 1).grown(1, size).points().for_each(|point| known[point] = false);
    }
}

/// The depth of the stain, if these `levels` from the gap inwards begin with one.
fn depth(levels: &[f32]) -> Option<usize> {
    let scene = levels.get(DEEPEST..DEEPEST + BEHIND)?;
    let low = scene.iter().copied().fold(f32::INFINITY, f32::min);
    let range = scene.iter().copied().fold(low, f32::max) - low;
    let end = levels[..DEEPEST].iter().position(|&level| level >= low - range - FADED);
    end.filter(|_| levels[0] < low - DARKER.0 * range - DARKER.1)
}
