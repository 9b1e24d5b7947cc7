//! Runs the crate alone on raw pixels, so that `test_parity.py` can compare it with the package.
//!
//! Arguments: `run` or `fill`, the width, height and channels, a shape, `flat` or `wrap`, and
//! `none`, `known` or `missing`. Input: the samples, then those of an RGB mask if one is named.

use std::io::{Read, Write};

use panocrop::crop::{CropOptions, Ellipse, LShape, Rectangle, Shape};
use panocrop::{FillOptions, GapOptions, Mask, Options, OwnGap, PatchMatch, Picture, Progress};
use panocrop::{Projection, Size, States, gap};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [call, width, height, channels, shape, edges, mask] = &arguments[..] else {
        return Err("seven arguments are needed; see the source".into());
    };
    let (size, channels) = (Size::new(width.parse()?, height.parse()?), channels.parse()?);
    let mut input = Vec::new();
    std::io::stdin().read_to_end(&mut input)?;
    let (samples, mask_samples) = input.split_at(size.area() * channels);
    let picture = Picture::new(samples, size, channels)?;
    let marked = Picture::new(mask_samples, size, 3).ok().map(gap::marked);

    let (backend, progress) = (PatchMatch::default(), Progress::new());
    let polarity = if mask == "known" { Mask::Known } else { Mask::Missing };
    let options = GapOptions {
        mask: marked.as_ref().map(|marked| polarity(marked.view())),
        own_gap: if call == "run" { OwnGap::Finish } else { OwnGap::Leave },
        ..GapOptions::default()
    };
    let states = States::settle(picture, &options, &progress)?;
    let projection = Projection::infer(Some(edges == "wrap"), None, size);
    let panorama = states.panorama(picture)?.projected(projection);
    let shape: &dyn Shape = match shape.as_str() {
        "ellipse" => &Ellipse,
        "l" => &LShape,
        _ => &Rectangle,
    };
    let image = if call == "run" {
        let crop = CropOptions { shape, ..CropOptions::default() };
        panocrop::run(&panorama, &backend, &Options { crop, ..Options::default() }, &progress)?
            .image
    } else {
        panocrop::fill(&panorama, size.frame(), &backend, FillOptions::default(), &progress)?
    };
    Ok(std::io::stdout().write_all(image.samples())?)
}
