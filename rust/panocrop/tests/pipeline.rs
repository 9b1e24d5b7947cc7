//! The promises of the whole crate, through its public interface.

use panocrop::{Backend, Error, FillOptions, Grid, Image, Options, Panorama, PatchMatch, Picture};
use panocrop::{Progress, Rect, Size, Smooth};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// As in a picture of 12 bits.
const OPAQUE: u16 = 4095;

fn noise(size: Size, channels: usize) -> Image<u16> {
    Image::from_rows(size, channels, |y, row| {
        row.iter_mut().enumerate().for_each(|(x, v)| *v = ((x * x + 31 * y) * 2_654_435) as u16);
        if channels.is_multiple_of(2) {
            row.chunks_exact_mut(channels).for_each(|pixel| pixel[channels - 1] = OPAQUE);
        }
    })
}

fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_area_is_filled_alike_on_any_threads_and_keeps_its_known_pixels(
        (width, height, channels) in (24..200usize, 12..90usize, 1..=4usize),
        (slope, x, y) in (1..6usize, 0..24usize, 0..12usize),
        as_published: bool,
    ) {
        let size = Size::new(width, height);
        let (image, area) = (noise(size, channels), Rect::spanning(x..width, y..height));
        let known = Grid::from_fn(size, |x, y| x < 10 || x + slope * y < width);
        let panorama = Panorama::new(image.picture(), known.view()).unwrap();
        let filler = if as_published { PatchMatch::paper() } else { PatchMatch::default() };
        let fill = || panocrop::fill(&panorama, area, &filler, FillOptions::default(), &Progress::new());
        let filled = on_threads(1, fill).unwrap();
        prop_assert_eq!(&on_threads(7, fill).unwrap(), &filled);
        for (x, y) in area.rows().flat_map(|y| area.columns().map(move |x| (x, y))) {
            let pixel = filled.picture().pixel(x - area.x, y - area.y);
            if known[(x, y)] {
                prop_assert_eq!(pixel, image.picture().pixel(x, y));
            } else if channels % 2 == 0 {
                prop_assert_eq!(pixel[channels - 1], OPAQUE);
            }
        }
    }
}

#[test]
fn each_backend_has_its_own_model() {
    let (improved, paper) = (PatchMatch::default(), PatchMatch::paper());
    let names = [improved.model(), paper.model(), Smooth.model()].map(|model| model.backend());
    assert_eq!(names, ["patchmatch", "paper", "smooth"]);
}

#[test]
fn bad_input_is_refused_before_any_work() {
    let size = Size::new(20, 10);
    let samples = vec![f32::NAN; size.area()];
    let picture = Picture::new(&samples, size, 1).unwrap();
    let refusal = |size, known| Panorama::new(picture, Grid::new(size, known).view()).unwrap_err();
    assert_eq!(refusal(size, false), Error::NothingKnown);
    assert!(matches!(refusal(Size::new(10, 20), true), Error::SizeMismatch { .. }));
    assert!(refusal(size, true).to_string().contains("NaN"));
    assert!(Picture::new(&samples, size, 3).is_err());
}

#[test]
fn a_cancelled_run_says_so() {
    let size = Size::new(60, 40);
    let (image, known) = (noise(size, 3), Grid::from_fn(size, |x, y| x + y > 9));
    let (panorama, progress) =
        (Panorama::new(image.picture(), known.view()).unwrap(), Progress::new());
    progress.cancel();
    let outcome = panocrop::run(&panorama, &PatchMatch::default(), &Options::default(), &progress);
    assert_eq!(outcome.unwrap_err(), Error::Cancelled);
}

#[test]
fn pixels_to_leave_are_outside_the_crop_and_unchanged_by_a_fill() -> panocrop::Result<()> {
    let size = Size::new(300, 160);
    let known = Grid::from_fn(size, |x, y| x + y >= 40 && (299 - x) + (159 - y) >= 40);
    let leave = Grid::from_fn(size, |x, _| x < 100);
    let image = Image::from_rows(size, 1, |y, row| {
        row.iter_mut().zip(known.row(y)).for_each(|(value, &known)| *value = 7 + 90 * known as u8);
    });
    let panorama = Panorama::new(image.picture(), known.view())?.leaving(leave.view())?;
    let (backend, progress) = (PatchMatch::default(), Progress::new());

    let mut options = Options::default();
    options.crop.min_quality = Some(0.0);
    let outcome = panocrop::run(&panorama, &backend, &options, &progress)?;
    assert_eq!(outcome.mapping.bounds(), Rect::new(40, 0, 260, 160));
    assert!(outcome.image.samples().iter().all(|&value| value == 97));
    assert_eq!(outcome.filled_mask(&panorama).view().count(), 40 * 41 / 2);

    let leave = known.view().map(|&known| !known);
    let panorama = panorama.leaving(leave.view())?;
    assert_eq!(panocrop::fill(&panorama, size.frame(), &backend, options.fill, &progress)?, image);
    Ok(())
}
