//! The patch fill's settings: what makes a good match (a [`Method`]), and how long to search for
//! one (a [`Schedule`]). The prediction's drafts have their own, which never change.

use super::kernel::MAX_WEIGHT;
use crate::Effort;

/// What makes one match better than another. All but the patch distance itself is an addition to
/// the paper, and the handicaps multiply a match's cost.
#[derive(Debug, Clone, Copy)]
pub(super) struct Method {
    /// The weight of the texture channel, without which averaging drifts towards flat sources.
    /// More keeps more grain, and minds colour less.
    pub texture_gain: u8,
    /// Added to every cost, so that the handicaps still choose among patches that all fit well.
    pub noise: f32,
    /// The cost of a shift that changes a source's hue. Free shifts let colour casts build up.
    pub tint: f32,
    /// The levels by which a source's colour may be shifted to fit. This hides the line along the
    /// border in skies; much more lets the wrong material fit as well.
    pub max_shift: f32,
    /// The further levels of shift for a target without texture, where any flat source will do.
    /// They let a sky go on darkening where the lens has shaded it.
    pub flat_shift: f32,
    /// The weight in the distance of a pixel that is only filled; a known one has `MAX_WEIGHT`.
    pub guess_weight: u8,
    /// The handicap of a source outside the restriction region.
    pub stray: f32,
    /// The handicap of a source a whole picture away: near things are more often the same thing.
    pub travel: f32,
    /// Travel up or down counts this many times travel to the side: scenes are layered.
    pub climb: f32,
    /// The handicap for each neighbour that copies from elsewhere. More gives larger, sharper
    /// copies, which fit each other less well.
    pub seam: f32,
    /// The same at fine levels, where the search would otherwise trade stars for blank sky.
    pub fine_seam: f32,
    /// The handicap for each time that a source is copied already, against visible repeats.
    pub reuse: f32,
    /// How much stronger a vote is for each neighbour that agrees with it. More keeps more grain.
    pub agreement: f32,
    /// A match that costs less than this is settled, and sits out most rounds. That saves in the
    /// sky what is spent on structure; more lets poor matches stand.
    pub settled: f32,
    /// A match that has outlasted n searches, beside others that stay too, is searched in one round
    /// of 2^n, up to this n. More is quicker, and slower to find a better match.
    pub most_rest: u8,
}

impl Method {
    pub const PAPER: Self = Self {
        texture_gain: 0,
        noise: 12.0,
        tint: 0.0,
        max_shift: 0.0,
        flat_shift: 0.0,
        guess_weight: MAX_WEIGHT,
        stray: 1e6,
        travel: 0.0,
        climb: 1.0,
        seam: 0.0,
        fine_seam: 0.0,
        reuse: 0.0,
        agreement: 0.0,
        settled: 0.0,
        most_rest: 0,
    };

    pub const IMPROVED: Self = Self {
        texture_gain: 13,
        noise: 24.0,
        tint: 0.3,
        max_shift: 8.0,
        flat_shift: 12.0,
        guess_weight: 3,
        stray: 1.4,
        travel: 4.0,
        climb: 3.0,
        seam: 0.05,
        fine_seam: 0.3,
        reuse: 0.15,
        agreement: 1.0,
        settled: 60.0,
        most_rest: 3,
    };
}

/// The work done at one level.
#[derive(Debug, Clone, Copy)]
pub(super) struct Rounds {
    /// How often search and vote take turns.
    pub count: usize,
    /// Pixels between targets. A wider stride is quicker, and averages less grain away.
    pub stride: usize,
    /// Random patches of its region that a target tries in a round.
    pub draws: usize,
    /// How far around its best source a target looks.
    pub radius: usize,
}

impl Rounds {
    /// The coarsest level starts from nothing, so it needs a real search however large it is.
    const LEAST_AT_COARSEST: Self = rounds(5, 1, 2, 8); // Frozen.

    pub fn at_coarsest(self) -> Self {
        let Self { count, draws, radius, .. } = Self::LEAST_AT_COARSEST;
        rounds(self.count.max(count), self.stride, self.draws.max(draws), self.radius.max(radius))
    }
}

pub(super) const fn rounds(count: usize, stride: usize, draws: usize, radius: usize) -> Rounds {
    Rounds { count, stride, draws, radius }
}

/// The rounds for a level with at most as many missing pixels as each of these, and for any larger.
/// Coarse levels decide what goes where and cost little, so they get most.
const MISSING_PIXELS: [usize; 4] = [2_000, 8_000, 32_000, 130_000]; // Frozen.

/// More pixels find thinner things, and take longer.
pub(super) struct Survey {
    pub lines: usize,
    pub regions: usize,
    pub border: usize,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Schedule {
    rounds: [Rounds; MISSING_PIXELS.len() + 1],
    /// Large pictures are searched at no more than one pixel in this many.
    reduction: usize,
    /// Levels of up to this many pixels are guided everywhere, and finer ones only along lines.
    /// More finds a thin strip of sky, and takes longer. With 0 there is no [guide](super::guide).
    pub guided_pixels: usize,
}

impl Schedule {
    /// Pictures are searched at their full size up to the first of these, and never above the
    /// second, which bounds the memory. Their own samples are copied all the same.
    const FULLY_SEARCHED_PIXELS: usize = 1_000_000;
    const MOST_SEARCHED_PIXELS: usize = 32_000_000;

    /// A reduced picture with more is halved again. Less places the copies less exactly.
    const AMPLE_PIXELS: usize = 8_000_000;

    /// A schedule that searches pictures at their full size.
    pub const fn new(rounds: [Rounds; MISSING_PIXELS.len() + 1]) -> Self {
        Self { rounds, reduction: 1, guided_pixels: 0 }
    }

    pub fn improved(effort: Effort) -> Self {
        let schedule = Self::basic(effort);
        match effort {
            Effort::Fast => Self {
                rounds: [
                    rounds(8, 1, 2, 4),
                    rounds(6, 2, 2, 4),
                    rounds(4, 3, 1, 2),
                    rounds(1, 4, 0, 2),
                    rounds(1, 4, 0, 2),
                ],
                guided_pixels: 60_000,
                ..schedule
            },
            // A search of the last level would change nothing that can be seen.
            Effort::Normal => Self {
                rounds: [
                    rounds(32, 1, 3, 8),
                    rounds(14, 1, 2, 4),
                    rounds(12, 2, 2, 4),
                    rounds(3, 2, 0, 2),
                    rounds(1, 4, 0, 2),
                ],
                reduction: 4,
                guided_pixels: 300_000,
            },
            Effort::Best => Self { guided_pixels: 300_000, ..schedule },
        }
    }

    /// The paper has a target at every pixel.
    pub fn paper(effort: Effort) -> Self {
        let schedule = Self::basic(effort);
        Self { rounds: schedule.rounds.map(|rounds| Rounds { stride: 1, ..rounds }), ..schedule }
    }

    /// The paper's rounds, which the default filler shares at its best.
    fn basic(effort: Effort) -> Self {
        let rounds = match effort {
            Effort::Fast => [
                rounds(12, 1, 2, 8),
                rounds(6, 2, 2, 4),
                rounds(4, 3, 1, 4),
                rounds(2, 4, 0, 2),
                rounds(1, 4, 0, 2),
            ],
            Effort::Normal => [
                rounds(36, 1, 3, 8),
                rounds(16, 1, 2, 8),
                rounds(8, 2, 1, 4),
                rounds(4, 2, 1, 4),
                rounds(2, 4, 0, 2),
            ],
            Effort::Best => [
                rounds(240, 1, 3, 8),
                rounds(120, 1, 2, 8),
                rounds(48, 1, 1, 8),
                rounds(24, 2, 1, 4),
                rounds(8, 3, 0, 2),
            ],
        };
        Self { reduction: if effort == Effort::Fast { 16 } else { 1 }, ..Self::new(rounds) }
    }

    /// The most pixels of the levels on which the picture is surveyed before the search.
    pub fn survey(&self) -> Survey {
        let guided = self.guided_pixels;
        Survey { lines: 2 * guided, regions: guided * 3 / 2, border: guided / 6 }
    }

    pub fn rounds(&self, missing_pixels: usize) -> Rounds {
        self.rounds[MISSING_PIXELS.partition_point(|&most| most < missing_pixels)]
    }

    /// The most pixels at which a picture of `pixels` is searched.
    pub fn searched_pixels(&self, pixels: usize) -> usize {
        let reduced = pixels / self.reduction;
        let is_ample = self.reduction > 1 && reduced > Self::AMPLE_PIXELS;
        // Half as many again, as the sides of a reduced picture are rounded up.
        (if is_ample { reduced / 4 } else { reduced } * 3 / 2)
            .clamp(Self::FULLY_SEARCHED_PIXELS, Self::MOST_SEARCHED_PIXELS)
    }
}
