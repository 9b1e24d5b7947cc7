//! Halving the rows of a working image.

use super::original::Reader;
use super::{Original, Pixel, WHOLE};
use crate::Sample;
use crate::math::simd::autovectorised;

/// The pixels of a row, and their known shares.
type Row<'a> = (&'a [Pixel], &'a [u8]);
type RowMut<'a> = (&'a mut [Pixel], &'a mut [u8]);

/// Writes the means of the squares of four in two rows. An odd side's last pixels repeat.
pub(super) fn halve([above, below]: [Row<'_>; 2], (pixels, shares): RowMut<'_>) {
    autovectorised(
        #[inline(always)]
        || {
            // Nearly all squares are wholly known or wholly missing, and need no weights.
            let squares = above.0.as_chunks::<2>().0.iter().zip(below.0.as_chunks::<2>().0);
            for (pixel, (&[a, b], &[c, d])) in pixels.iter_mut().zip(squares) {
                *pixel = plain_mean([a, b, c, d]);
            }
            let squares = above.1.as_chunks::<2>().0.iter().zip(below.1.as_chunks::<2>().0);
            for (share, (&[a, b], &[c, d])) in shares.iter_mut().zip(squares) {
                *share = if a & b & c & d == WHOLE { WHOLE } else { u8::from(a | b | c | d > 0) };
            }
        },
    );
    let last = above.0.len() - 1;
    shares[last / 2] = 1;
    let is_partial = |share: &u8| *share == 1;
    for (first, block) in (0..).step_by(BLOCK).zip(shares.chunks_mut(BLOCK)) {
        if !block.iter().fold(false, |any, share| any | is_partial(share)) {
            continue;
        }
        for (x, share) in (first..).zip(block).filter(|(_, share)| is_partial(share)) {
            let (left, right) = (2 * x, (2 * x + 1).min(last));
            let square = [(above, left), (above, right), (below, left), (below, right)];
            (pixels[x], *share) = weighted_mean(square.map(|(row, x)| (row.0[x], row.1[x])));
        }
    }
}

/// Partly known pixels are looked for in blocks of so many.
const BLOCK: usize = 32;

#[inline(always)]
fn plain_mean([a, b, c, d]: [Pixel; 4]) -> Pixel {
    // Two channels at a time, each with a byte of room for its sum.
    let mean = |shift: u32| {
        let part = |pixel| u32::from_ne_bytes(pixel) >> shift & 0xFF_00FF;
        ((part(a) + part(b) + part(c) + part(d) + 0x2_0002) >> 2 & 0xFF_00FF) << shift
    };
    (mean(0) | mean(8)).to_ne_bytes()
}

/// The mean of the known parts of four pixels, and how much of them is known.
fn weighted_mean(square: [(Pixel, u8); 4]) -> (Pixel, u8) {
    let known: u32 = square.iter().map(|&(_, share)| u32::from(share)).sum();
    if known == 0 {
        return ([0; 4], 0);
    }
    let sum = |c: usize| square.iter().map(|&(p, s)| u32::from(p[c]) * u32::from(s)).sum::<u32>();
    (std::array::from_fn(|c| ((sum(c) + known / 2) / known) as u8), (known / 4).max(1) as u8)
}

/// Reads the rows of a picture that is halved several times, and holds only two of each size.
pub(super) struct Halver<'a, T> {
    source: Original<'a, T>,
    reader: Reader<'a, T>,
    /// The finest first.
    pairs: Vec<[(Vec<Pixel>, Vec<u8>); 2]>,
}

impl<'a, T: Sample> Halver<'a, T> {
    pub fn new(source: Original<'a, T>, scale: usize) -> Self {
        let pair = |halvings: u32| {
            let width = source.picture.size().width.div_ceil(1 << halvings);
            [(); 2].map(|()| (vec![[0; 4]; width], vec![0; width]))
        };
        Self { source, reader: Reader::new(source), pairs: (0..scale.ilog2()).map(pair).collect() }
    }

    pub fn write(&mut self, y: usize, row: RowMut<'_>) {
        let Some(mut pair) = self.pairs.pop() else {
            row.0.copy_from_slice(self.reader.row(y));
            let known = self.source.known.row(y);
            return row.1.iter_mut().zip(known).for_each(|(to, &k)| *to = WHOLE * u8::from(k));
        };
        let last = self.source.picture.size().height.div_ceil(1 << self.pairs.len()) - 1;
        for (y, (pixels, shares)) in (2 * y..).zip(&mut pair) {
            self.write(y.min(last), (pixels, shares));
        }
        halve(pair.each_ref().map(|(pixels, shares)| (&pixels[..], &shares[..])), row);
        self.pairs.push(pair);
    }
}
