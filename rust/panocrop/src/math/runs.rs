//! Runs of equal flags along a row.

use std::ops::Range;

/// The columns of each run of `value` in `row`, from the left.
pub(crate) fn runs(row: &[bool], value: bool) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + leading(&row[end..], !value);
        end = start + leading(&row[start..], value);
        (start < end).then_some(start..end)
    })
}

/// How many of the first flags equal `value`. Whole blocks are compared at once.
fn leading(flags: &[bool], value: bool) -> usize {
    const BLOCK: usize = 32;
    let (blocks, _) = flags.as_chunks::<BLOCK>();
    let skipped = BLOCK * blocks.iter().take_while(|&&block| block == [value; BLOCK]).count();
    skipped + flags[skipped..].iter().take_while(|&&flag| flag == value).count()
}
