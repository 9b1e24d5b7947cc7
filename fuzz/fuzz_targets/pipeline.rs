//! A small picture through every stage: known pixels come back, and missing ones have no effect.

#![no_main]

use arbitrary::Arbitrary;
use libfuzzer_sys::fuzz_target;
use panocrop::{Backend, Effort, FillOptions, Grid, Image, Options, Panorama, PatchMatch};
use panocrop::{Progress, Projection, Rect, Result, Sample, Smooth};
use panocrop_fuzz::{Mask, Number, Request, size};

#[derive(Debug, Arbitrary)]
struct Input {
    sides: (u8, u8),
    channels: u8,
    depth: u8,
    backend: u8,
    projection: u8,
    effort: u8,
    seed: u8,
    known: Mask,
    avoid: Option<Mask>,
    tones: [Number; 5],
    /// Without one, the whole frame is filled.
    crop: Option<Request>,
}

fuzz_target!(|input: Input| match input.depth % 3 {
    0 => with_depth::<u8>(&input),
    1 => with_depth::<u16>(&input),
    _ => with_depth::<f32>(&input),
});

fn with_depth<T: Sample>(input: &Input) {
    match input.backend % 3 {
        0 => check::<T>(input, &PatchMatch::default()),
        1 => check::<T>(input, &PatchMatch::paper()),
        _ => check::<T>(input, &Smooth),
    }
}

fn check<T: Sample>(input: &Input, backend: &impl Backend) {
    let known = input.known.draw(size(input.sides, 80), true);
    let [clean, dirty] = [0.0, f32::INFINITY].map(|junk| paint::<T>(input, &known, junk));
    let (area, result) = match process(input, &clean, &known, backend) {
        Ok(done) => done,
        Err(error) => return assert!(!matches!(error, panocrop::Error::Filler(_)), "{error}"),
    };
    assert_eq!(result.size(), area.size());
    let colours = clean.picture().colours();
    let (_, again) = process(input, &dirty, &known, backend).expect("junk is no reason to fail");
    for (x, y) in area.rows().flat_map(|y| area.columns().map(move |x| (x, y))) {
        let [colour, other] = [&result, &again]
            .map(|image| &image.picture().pixel(x - area.x, y - area.y)[..colours]);
        assert_eq!(colour, other);
        assert!(!known[(x, y)] || colour == &clean.picture().pixel(x, y)[..colours]);
    }
}

/// Stripes and checks of the input's tones, with `junk` where nothing is known.
fn paint<T: Sample>(input: &Input, known: &Grid<bool>, junk: f32) -> Image<T> {
    let channels = 1 + usize::from(input.channels % 4);
    Image::from_rows(known.size(), channels, |y, row| {
        for (index, sample) in row.iter_mut().enumerate() {
            let x = index / channels;
            let tone = input.tones[(x / 5 * (y / 7) + y / 11 + index % channels) % 5].get();
            *sample = T::from_f32(if known[(x, y)] { tone * T::FULL.to_f32() } else { junk });
        }
    })
}

fn process<T: Sample>(
    input: &Input,
    image: &Image<T>,
    known: &Grid<bool>,
    backend: &impl Backend,
) -> Result<(Rect, Image<T>)> {
    let (size, progress) = (known.size(), Progress::new());
    let avoid = input.avoid.as_ref().map(|mask| mask.draw(size, false));
    let projections = [Projection::Flat, Projection::Circle, Projection::Sphere];
    let mut panorama = Panorama::new(image.picture(), known.view())?
        .projected(projections[usize::from(input.projection % 3)]);
    if let Some(avoid) = &avoid {
        panorama = panorama.avoiding(avoid.view())?;
    }
    let effort = [Effort::Fast, Effort::Normal, Effort::Best][usize::from(input.effort % 3)];
    let fill = FillOptions { effort, seed: input.seed.into() };
    match &input.crop {
        None => {
            Ok((size.frame(), panocrop::fill(&panorama, size.frame(), backend, fill, &progress)?))
        }
        Some(request) => request.with_options(size, |crop| {
            let outcome = panocrop::run(&panorama, backend, &Options { crop, fill }, &progress)?;
            Ok((outcome.crop.bounds, outcome.image))
        }),
    }
}
