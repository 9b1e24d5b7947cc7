use super::*;
use crate::{Error, Image, Size, random::Random};

const SIZE: Size = Size::new(240, 160);

/// A barrel with a narrow notch from the top.
fn stitched(x: usize, y: usize) -> bool {
    let sag = 4 + x.abs_diff(120).pow(2) / 700;
    (sag..SIZE.height - sag).contains(&y) && (5..232).contains(&x) && !(x / 2 == 50 && y < 90)
}

/// Noisy grey where `known`, and `border` elsewhere.
fn photograph<T: Sample>(border: T, known: impl Fn(usize, usize) -> bool + Sync) -> Image<T> {
    Image::from_rows(SIZE, 3, |y, row| {
        for (x, pixel) in row.chunks_mut(3).enumerate() {
            let tone = 0.4 + Random::new(1).keyed(x).keyed(y).below(100) as f32 / 1000.0;
            pixel.fill(if known(x, y) { T::from_f32(tone * T::FULL.to_f32()) } else { border });
        }
    })
}

fn found<T: Sample>(image: &Image<T>, border: Border) -> Result<Gap> {
    find(image.picture(), border, &Progress::new())
}

fn assert_exact<T: Sample>() {
    for (value, colour) in [(T::default(), Colour::Black), (T::FULL, Colour::White)] {
        let gap = found(&photograph(value, stitched), Border::Auto).unwrap();
        assert!(gap.known == Grid::from_fn(SIZE, stitched), "{value:?}");
        assert_eq!((gap.colour, gap.doubtful, gap.enclosed), (Some(colour), false, None));
    }
}

#[test]
fn a_crisp_border_is_found_exactly() {
    assert_exact::<u8>();
    assert_exact::<u16>();
    assert_exact::<f32>();
}

#[test]
fn enclosed_areas_count_only_if_the_colour_is_given() {
    let holed = |x: usize, y: usize| stitched(x, y) && x.abs_diff(170).max(y.abs_diff(80)) > 9;
    let image = photograph(0u8, holed);
    let known = |border| found(&image, border).unwrap().known;
    assert!(known(Border::Auto) == Grid::from_fn(SIZE, stitched));
    assert!(known(Border::Of(Colour::Black)) == Grid::from_fn(SIZE, holed));
    assert!(known(Border::Of(Colour::White)) == Grid::new(SIZE, true));
    assert!(known(Border::None) == Grid::new(SIZE, true));
}

#[test]
fn the_sky_over_a_ragged_skyline_is_picture() {
    let land = |x, y| y > 40 + Random::new(2).keyed(x / 2).below(25);
    assert_eq!(found(&photograph(0u8, land), Border::Auto).unwrap().colour, None);
}

#[test]
fn a_small_disc_on_black_is_refused() {
    let moon = |x: usize, y: usize| x.abs_diff(120).pow(2) + y.abs_diff(80).pow(2) < 2500;
    assert!(matches!(
        found(&photograph(0u8, moon), Border::Auto),
        Err(Error::UnsureOfBorder { .. })
    ));
}

#[test]
fn tiny_pictures_of_any_content_are_answered() {
    for (width, height) in Size::new(11, 11).frame().points() {
        let (size, random) = (Size::new(width + 1, height + 1), Random::new(width as u64));
        let image = Image::from_rows(size, 1, |y, row| {
            let tone = |x| [0, 0, 0, 9, 255u8][random.keyed(x / 3).keyed(y / 2).below(5)];
            row.iter_mut().enumerate().for_each(|(x, value)| *value = tone(x));
        });
        assert_eq!(found(&image, Border::Of(Colour::Black)).unwrap().known.size(), size);
        assert!(matches!(found(&image, Border::Auto), Ok(_) | Err(Error::UnsureOfBorder { .. })));
    }
}

#[test]
fn it_can_be_cancelled() {
    let progress = Progress::new();
    progress.cancel();
    let image = photograph(0u8, stitched);
    assert_eq!(find(image.picture(), Border::Auto, &progress), Err(Error::Cancelled));
}

#[test]
fn extreme_floats_are_answered() {
    let values = [0.0, 1.0, 1e-44, 3e38, -3e38, f32::INFINITY, f32::NAN];
    for seed in 0..40 {
        let random = Random::new(seed);
        let image = Image::from_rows(Size::new(130, 70), 1 + seed as usize % 4, |y, row| {
            let value = |x: usize| values[random.keyed(x / 48).keyed(y / 16).below(values.len())];
            row.iter_mut().enumerate().for_each(|(x, sample)| *sample = value(x + x % 2 * 48));
        });
        assert!(matches!(found(&image, Border::Auto), Ok(_) | Err(Error::UnsureOfBorder { .. })));
    }
}

#[test]
fn a_border_parses_from_its_name() {
    for colour in [Colour::Black, Colour::White, Colour::Rgb([1, 128, 255])] {
        assert_eq!(colour.to_string().parse(), Ok(Border::Of(colour)));
    }
    assert_eq!("#FFFFFF".parse(), Ok(Border::Of(Colour::White)));
    for text in ["", "grey", "808080", "#808", "#+80808", "#80808g", "#8080800"] {
        assert!(text.parse::<Border>().is_err(), "{text}");
    }
}
