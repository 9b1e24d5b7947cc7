//! Looking for a border's colour along the outermost known pixels, which costs next to nothing.

use super::Colour;
use super::levels::{Scaled, Tones, level};
use super::probes::{Probe, length_and_depth};
use crate::{Sample, View};

/// The highest level that a border's own colour may have, after lossy coding and conversions.
const MAX_FLOOR: u8 = 8;

/// The perimeter is judged in stretches of this many pixels.
const STRETCH: usize = 16;

/// At most so many stretches of a side are looked at.
const MOST_STRETCHES: usize = 128;

/// Pixels side by side.
struct Stretch {
    side: usize,
    /// The share of the side that it stands for.
    length: f64,
    first: (usize, usize),
    tones: Vec<Tones>,
}

/// The first known pixels that are seen from each side of the frame.
pub(super) struct Perimeter(Vec<Stretch>);

/// What the perimeter has of one colour.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sighting {
    pub colour: Colour,
    pub tones: Tones,
    /// For the top, bottom, left and right, the share of its length that has the colour.
    pub sides: [f64; 4],
    /// The level of the border itself, noise included.
    pub floor: u8,
}

impl Sighting {
    pub fn is_black_or_white(&self) -> bool {
        !matches!(self.colour, Colour::Rgb(_))
    }
}

impl Perimeter {
    /// Reads the pixels that lie `inset` further in than the first known ones.
    pub fn new<T: Sample>(scaled: &Scaled<'_, T>, known: View<'_, bool>, inset: usize) -> Self {
        let size = known.size();
        let stretches = (0..4).flat_map(|side| {
            let (length, _) = length_and_depth(size, side);
            let step = STRETCH.max(length / MOST_STRETCHES);
            (0..length).step_by(step).filter_map(move |start| {
                let seen = |along| {
                    let path = Probe::from_side(size, side, along).path(size);
                    path.filter(|&point| known[point]).nth(inset)
                };
                let points: Vec<_> = (start..length.min(start + STRETCH)).map_while(seen).collect();
                let tones = points.iter().map(|&point| scaled.tones(point)).collect();
                let length = step.min(length - start) as f64 / length as f64;
                Some(Stretch { side, length, first: *points.first()?, tones })
            })
        });
        Self(stretches.collect())
    }

    /// Where it has `colour`, whose tones are given.
    pub fn sighting(&self, colour: Colour, tones: Tones) -> Sighting {
        let (mut sides, mut peaks) = ([0.0; 4], Vec::new());
        for stretch in &self.0 {
            let peak = stretch.tones.iter().fold(0, |peak, &pixel| level(pixel, tones).max(peak));
            if peak <= MAX_FLOOR {
                sides[stretch.side] += stretch.length;
                peaks.push(peak);
            }
        }
        peaks.sort_unstable();
        // Higher peaks may be ringing or scene. But if even the low ones show noise, it needs room.
        let low = peaks.get(peaks.len() / 8).copied().unwrap_or(0);
        Sighting { colour, tones, sides, floor: low + low / 2 }
    }

    /// Where it has black, white, and the commonest other colour that is perfectly flat.
    pub fn sightings<T: Sample>(&self, scaled: &Scaled<'_, T>) -> Vec<Sighting> {
        let usual = [Colour::Black, Colour::White].map(|c| self.sighting(c, scaled.tones_for(c)));
        let mut flat: Vec<&Stretch> = (self.0.iter())
            .filter(|stretch| stretch.tones == [stretch.tones[0]; STRETCH])
            .filter(|stretch| usual.iter().all(|c| level(stretch.tones[0], c.tones) > MAX_FLOOR))
            .collect();
        flat.sort_by_key(|stretch| stretch.tones[0].map(f32::to_bits));
        let commonest = flat.chunk_by(|a, b| a.tones == b.tones).max_by_key(|same| same.len());
        let other = commonest.map(|same| {
            let mut sides = [0.0; 4];
            same.iter().for_each(|stretch| sides[stretch.side] += stretch.length);
            Sighting {
                colour: scaled.colour(same[0].first),
                tones: same[0].tones[0],
                sides,
                floor: 0,
            }
        });
        usual.into_iter().chain(other).collect()
    }
}
