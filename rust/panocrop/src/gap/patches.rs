//! Patches: areas of the backdrop's very colour that an outline has left in the picture.
//!
//! Most are shadows or highlights, which fade out somewhere. One that is cut out sharply all round
//! is a notch, a crack or a hole.

use super::probes::Probe;
use super::rays::{Search, Stop};
use crate::math::components::{Components, Connectivity};
use crate::{Grid, Rect, Size};

/// The side of the squares that make a patch's core, where it is more than speckle.
const CELL: usize = 4;

/// Ringing hides a patch's rim for at most so many strides.
const REACH: usize = 16;

/// A rim is sharp where the picture rises at once by so many levels, and by this share of its step.
const LEAST_RISE: f32 = 16.0;
const SUDDEN: f32 = 0.4;

/// A patch is cut out if this share of its rim is sharp. Lower takes silhouettes and blown skies.
const CUT_OUT: f32 = 0.97;

/// A crack is at most this many pixels wide.
const WIDEST_CRACK: usize = 16;

/// A patch is judged by one in so many of its pixels' rays.
const SAMPLING: usize = 3;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Patch {
    area: usize,
    bounds: Rect,
    /// The number of whole squares in it, and the box around them.
    pub cells: usize,
    pub core: Rect,
    /// The pixels along which it touches the gap, and those along which it touches the frame.
    pub on_gap: usize,
    on_frame: usize,
    /// The rays sampled along its rim, those that met a sharp step, and those that met it at once.
    rim: usize,
    sharp: usize,
    crisp: usize,
    /// Those that met it within the reach of ringing. A highlight fades for longer.
    prompt: usize,
}

impl Patch {
    /// Whether it is a part of the border that the outline passed by: a notch or a sliver.
    pub fn is_notch(&self) -> bool {
        let is_solid = self.cells > 0 || self.is_crisp();
        self.on_gap > 0 && self.rim == 0
            || self.on_gap + self.on_frame > 0 && is_solid && self.is_cut_out()
    }

    /// Whether it is worth a note, although no border reaches it. With ringing, it must have most
    /// of `all` the cells of its colour, or it is one of the scene's highlights or shadows.
    pub fn is_hole(&self, all: usize) -> bool {
        let is_alone = 3 * self.prompt > self.rim && 2 * self.cells > all;
        self.cells >= 4 && self.is_cut_out() && (self.is_crisp() || is_alone)
    }

    /// Whether it is a thin line right across a frame of this `size`.
    pub fn is_crack(&self, size: Size) -> bool {
        let crosses = self.bounds.width == size.width || self.bounds.height == size.height;
        crosses && self.is_cut_out() && 2 * self.area <= WIDEST_CRACK * SAMPLING * self.rim
    }

    /// Whether it mostly ends without ringing or a blend.
    pub fn is_crisp(&self) -> bool {
        4 * self.crisp >= 3 * self.rim
    }

    fn is_cut_out(&self) -> bool {
        // Any corner blunts a few rays.
        2 * self.sharp > self.rim && (self.sharp + 2) as f32 >= CUT_OUT * self.rim as f32
    }
}

pub(super) struct Patches<'a> {
    search: Search<'a>,
    near: Grid<bool>,
    components: Components,
    pub all: Vec<Patch>,
}

impl<'a> Patches<'a> {
    pub fn new(search: Search<'a>) -> Self {
        // A shadow can be within the noise all over, so the very colour is held to a level less.
        let tolerance = (search.backdrop.noise - 1.0).max(0.0);
        let near = search.levels.near(search.backdrop.rgb, tolerance, search.known);
        let components = Components::new(near.view(), true, Connectivity::Four);
        let mut patches = Self { search, near, components, all: Vec::new() };
        patches.all =
            patches.components.fold(Patch::default(), |patch, run| patches.with(patch, run));
        patches
    }

    /// The `chosen` patches and their ringing, in strips.
    pub fn areas(self, chosen: impl Fn(&Patch) -> bool) -> Vec<Rect> {
        let mut areas = Vec::new();
        for (run, label) in self.components.runs().filter(|&(_, label)| chosen(&self.all[label])) {
            areas.push(run);
            if !self.all[label].is_crisp() {
                areas.extend(self.leaving(run).map(|probe| {
                    let depth = self.end(probe).map_or(REACH / 2, |stop| stop.depth + 1);
                    let (x, y) = probe.beside(self.near.size(), depth as isize - 1, 0);
                    Rect::new(probe.x, probe.y, 1, 1).union(Rect::new(x, y, 1, 1))
                }));
            }
        }
        areas
    }

    /// The probes from `run` to a neighbour that is not of the patch.
    fn leaving(&self, run: Rect) -> impl Iterator<Item = Probe> {
        let size = self.near.size();
        let vertical = run.points().flat_map(|(x, y)| [0, 1].map(|side| Probe { x, y, side }));
        let ends = [(run.right() - 1, 2), (run.x, 3)].map(|(x, side)| Probe { x, y: run.y, side });
        vertical
            .chain(ends)
            .filter(move |probe| probe.point(size, 1).is_none_or(|next| !self.near[next]))
    }

    fn end(&self, probe: Probe) -> Option<Stop> {
        self.search.cast(probe, 1..REACH * self.search.stride)
    }

    fn with(&self, mut patch: Patch, run: Rect) -> Patch {
        let (search, size) = (&self.search, self.near.size());
        let widened = |all: Rect, more| if all.is_empty() { more } else { all.union(more) };
        patch.area += run.width;
        patch.bounds = widened(patch.bounds, run);
        if run.y.is_multiple_of(CELL) && run.y + CELL <= size.height {
            let cells = (run.x.div_ceil(CELL)..run.right() / CELL)
                .map(|at| Rect::new(at * CELL, run.y, CELL, CELL));
            for cell in cells.filter(|cell| cell.points().all(|point| self.near[point])) {
                (patch.cells, patch.core) = (patch.cells + 1, widened(patch.core, cell));
            }
        }
        for probe in self.leaving(run) {
            match probe.point(size, 1) {
                None => patch.on_frame += 1,
                Some(next) if !search.known[next] => patch.on_gap += 1,
                Some(_) if (probe.x + probe.y) % SAMPLING != 0 => {}
                Some(_) if patch.rim > 2 * patch.sharp + 200 => {}
                Some(_) => {
                    let Some(stop) = self.end(probe) else { continue };
                    let rise = search.height(stop, 0).max(search.height(stop, 1));
                    let is_sharp = rise >= LEAST_RISE.max(SUDDEN * search.step(stop, 6));
                    patch.rim += 1;
                    patch.sharp += usize::from(is_sharp);
                    patch.crisp += usize::from(stop.depth == 1);
                    patch.prompt += usize::from(stop.depth <= CELL);
                }
            }
        }
        patch
    }
}
