//! Runs the crate alone on raw pixels, so that `test_parity.py` can compare it with the package.
//!
//! Its argument is a [`Case`] in JSON. It reads the samples, and then those of an RGB mask if one
//! is named. It writes the result's samples and, after a run, its filled mask.

use std::error::Error;
use std::io::{Read, Write};

use panocrop::crop::{Ellipse, LShape, Rectangle};
use panocrop::edits::{Edits, Settings};
use panocrop::{
    GapOptions, Mask, OwnGap, PatchMatch, Picture, Progress, Sample, Size, States, gap,
};

#[derive(serde::Deserialize)]
struct Case {
    /// `run` or `fill`.
    call: String,
    width: usize,
    height: usize,
    channels: usize,
    samples: String,
    /// `known` or `missing`.
    mask: Option<String>,
    #[serde(default)]
    settings: Settings,
    edits: Option<String>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let case: Case = serde_json::from_str(&std::env::args().nth(1).ok_or("give a case")?)?;
    let mut input = Vec::new();
    std::io::stdin().read_to_end(&mut input)?;
    let output = match case.samples.as_str() {
        "uint8" => process(case, &input, u8::from_le_bytes, u8::to_le_bytes),
        "uint16" => process(case, &input, u16::from_le_bytes, u16::to_le_bytes),
        _ => process(case, &input, f32::from_le_bytes, f32::to_le_bytes),
    };
    Ok(std::io::stdout().write_all(&output?)?)
}

fn process<T: Sample, const N: usize>(
    case: Case,
    input: &[u8],
    from_bytes: fn([u8; N]) -> T,
    to_bytes: fn(T) -> [u8; N],
) -> panocrop::Result<Vec<u8>> {
    let size = Size::new(case.width, case.height);
    let (samples, mask_samples) = input.split_at(size.area() * case.channels * N);
    let samples: Vec<T> = samples.as_chunks().0.iter().copied().map(from_bytes).collect();
    let picture = Picture::new(&samples, size, case.channels)?;
    let marked = Picture::new(mask_samples, size, 3).ok().map(gap::marked);
    let edits = case.edits.as_deref().map(Edits::from_json).transpose()?;
    let settings = edits.as_ref().map_or(&case.settings, |edits| &edits.settings);

    let (backend, progress) = (PatchMatch::default(), Progress::new());
    let polarity = if case.mask.as_deref() == Some("known") { Mask::Known } else { Mask::Missing };
    let options = GapOptions {
        mask: marked.as_ref().map(|marked| polarity(marked.view())),
        own_gap: if case.call == "run" { OwnGap::Finish } else { OwnGap::Leave },
        ..settings.gap_options()?
    };
    let states = States::settle(picture, &options, &progress)?;
    let panorama = states.panorama(picture)?.projected(settings.projection(None, size));
    let extended = settings.extend()?.apply(&panorama)?;
    let (panorama, size) = (extended.panorama(), extended.frame().size);
    let mut options = settings.options()?;
    options.crop.shape = match settings.0.get("shape").and_then(|shape| shape.as_str()) {
        Some("ellipse") => &Ellipse,
        Some("l") => &LShape,
        _ => &Rectangle,
    };
    let bytes = |samples: &[T]| samples.iter().copied().flat_map(to_bytes).collect::<Vec<_>>();
    if case.call == "fill" {
        let image = panocrop::fill(&panorama, size.frame(), &backend, options.fill, &progress)?;
        return Ok(bytes(image.samples()));
    }
    let outcome = match &edits {
        Some(edits) => edits.replay(&panorama, &backend, &options, &progress)?,
        None => panocrop::run(&panorama, &backend, &options, &progress)?,
    };
    let mask = outcome.filled_mask(&panorama).into_values().into_iter().map(u8::from);
    Ok(bytes(outcome.image.samples()).into_iter().chain(mask).collect())
}
