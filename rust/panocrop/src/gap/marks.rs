//! The marks that blenders and codecs leave in the first pixels of the picture, as probes see them.

use super::levels::{Levels, Rgb, distance, mean};
use super::probes::Probe;
use crate::View;

/// Marks end within so many pixels of the gap, and are compared with so many behind those.
const DEEPEST: usize = 8;
const BEHIND: usize = 6;

/// A scene is smooth if it strays no more than so many levels, and shows a mark of so many more.
const SMOOTH: f32 = 2.0;
pub(super) const VISIBLE: f32 = 3.0;

/// The brightest that lossy coding makes a speck. Higher takes the tips of twigs.
const BRIGHTEST_SPECK: f32 = 64.0;

/// A speck up to this level is as black as a blender leaves it.
const BLACK: f32 = 12.0;

/// A remnant shows in a scene that is so many levels from the border's colour, and is itself
/// within this share of that. More takes the thin, dark things that touch a black border.
const DISTINCT: f32 = 48.0;
const REMNANT: f32 = 0.3;

/// A tinted line is at most this wide.
const WIDEST_LINE: usize = 4;

/// This share of the probes, and at least so many, must see it end at one depth, beyond those that
/// chance explains. Lower takes a pixel from clean edges; higher leaves lines in small skies.
const LINE_SHARE: f32 = 0.065;
const LINE_PROBES: f32 = 24.0;

/// A picture, and what is known of it.
#[derive(Clone, Copy)]
pub(super) struct Edge<'a> {
    pub levels: &'a dyn Levels,
    pub known: View<'a, bool>,
}

pub(super) struct Speck {
    pub depth: usize,
    /// Whether it is black and alone in a smooth scene, as no shadow is.
    pub is_certain: bool,
    /// Whether it is that, or black and one pixel thin in any light scene.
    pub is_likely: bool,
}

impl Edge<'_> {
    /// Whether `probe` leads away from the gap, and does not run along it.
    pub fn is_faced_by(self, probe: Probe) -> bool {
        [-4, 4].iter().all(|&aside| self.known[probe.beside(self.known.size(), 6, aside)])
    }

    /// The speck at which `probe` starts, as Hugin's blender leaves them: thin, dark and abrupt.
    pub fn speck(self, probe: Probe) -> Option<Speck> {
        let Self { levels, known } = self;
        let at = |ahead: usize, aside| probe.beside(known.size(), ahead as isize, aside);
        let own = Some(levels.brightness(at(0, 0))).filter(|&own| own <= BRIGHTEST_SPECK)?;
        let is_dark = |point| {
            known[point] && levels.brightness(point) <= BRIGHTEST_SPECK.min(2.0 * own + 8.0)
        };
        let depth =
            (0..=DEEPEST).find(|&ahead| !is_dark(at(ahead, 0))).filter(|&depth| depth > 0)?;
        let behind = (1..=4).flat_map(|ahead| (-3..=3).map(move |aside| at(depth + ahead, aside)));
        let scene: Vec<f32> =
            behind.filter(|&point| known[point]).map(|point| levels.brightness(point)).collect();
        let (low, high) =
            (scene.iter().copied().reduce(f32::min)?, scene.iter().copied().reduce(f32::max)?);
        let is_smooth = low.min(levels.brightness(at(depth, 0))) >= 0.75 * high;
        let is_certain = own <= BLACK && is_smooth && low >= 4.0 * own + 16.0;
        let against =
            if own <= BLACK { scene.iter().sum::<f32>() / scene.len() as f32 } else { low };
        let is_likely = is_certain || own <= BLACK && depth == 1 && low >= DISTINCT;
        (against >= 2.5 * own + 8.0).then_some(Speck { depth, is_certain, is_likely })
    }

    /// The depth of a remnant of a `border`, as stays where a straight outline cuts a corner short.
    pub fn remnant(self, probe: Probe, border: Rgb) -> Option<usize> {
        let stride = self.levels.stride();
        let off = self.path(probe, stride)?.map(|rgb| distance(rgb, border));
        let scene = off[DEEPEST..].iter().copied().fold(f32::MAX, f32::min);
        let stands_out = scene >= DISTINCT && off[0] <= REMNANT * scene;
        stands_out.then(|| stride * off.iter().take_while(|&&off| off <= scene / 2.0).count())
    }

    /// The depth of a stain or of ringing, if it stands out from a smooth scene by `least` levels.
    pub fn blemish(self, probe: Probe, least: f32) -> Option<usize> {
        let path = self.path(probe, 1).filter(|_| self.is_faced_by(probe))?;
        let scene = mean(&path[DEEPEST..]);
        let off = path.map(|rgb| distance(rgb, scene));
        let spread = off[DEEPEST..].iter().copied().fold(0.0, f32::max);
        let stands_out = off[..DEEPEST].iter().any(|&off| off > spread + least);
        let last = off[..DEEPEST].iter().rposition(|&off| off > spread + VISIBLE)?;
        (stands_out && spread <= SMOOTH).then_some(last + 1)
    }

    /// The width of a line of another colour, such as halved chroma leaves beside transparency.
    pub fn line_width(self, probes: &[Probe]) -> usize {
        const INSIDE: usize = WIDEST_LINE + BEHIND;
        let mut seen = [0.0; INSIDE + 1];
        for path in probes.iter().filter_map(|&probe| self.path(probe, 1)) {
            let tints = path.map(|[red, green, blue]| [red - green, blue - green]);
            let jump =
                |at: usize| (0..2).fold(0.0, |a, c| (tints[at][c] - tints[at + 1][c]).abs().max(a));
            let least = 2.0 * (WIDEST_LINE..INSIDE).map(jump).fold(0.0, f32::max) + 2.0;
            (0..=INSIDE).filter(|&at| jump(at) > least).for_each(|at| seen[at] += 1.0);
        }
        let least = (LINE_SHARE * probes.len() as f32 + 3.0 * seen[INSIDE]).max(LINE_PROBES);
        seen[..WIDEST_LINE].iter().rposition(|&seen| seen >= least).map_or(0, |at| at + 1)
    }

    /// Every `stride`th pixel ahead of `probe`, if they are all known.
    fn path(self, probe: Probe, stride: usize) -> Option<[Rgb; DEEPEST + BEHIND]> {
        let mut path = [Rgb::default(); DEEPEST + BEHIND];
        for (ahead, rgb) in path.iter_mut().enumerate() {
            let point = probe
                .point(self.known.size(), ahead * stride)
                .filter(|&point| self.known[point])?;
            *rgb = self.levels.at(point);
        }
        Some(path)
    }
}
