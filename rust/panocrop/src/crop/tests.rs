//! The fast routines against slow, obvious twins. The Python tests check the invariants of a crop.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::coarse_sums::CoarseSums;
use super::exact_sums::WHOLE_LOSS;
use super::veto::Windows;
use super::*;
use crate::random::Random;
use crate::{Error, Grid, Size};

/// A mask of square gaps with something known, and a quality map.
fn scene(size: Size, seed: u64) -> (Grid<bool>, Grid<f32>) {
    let mut random = Random::new(seed);
    let (side, rarity) = (1 + random.below(6), 2 + random.below(20));
    let mut known =
        Grid::from_fn(size, |x, y| random.keyed(x / side).keyed(y / side).below(rarity) > 0);
    known[(random.below(size.width), random.below(size.height))] = true;
    let map = Size::new(1 + random.below(50), 1 + random.below(50));
    (known, Grid::from_fn(map, |u, v| random.keyed(u).keyed(v).unit() as f32))
}

/// A shape that no row or column crosses only once.
#[derive(Debug)]
struct Star;

impl Shape for Star {
    fn corners(&self, _: usize, parameters: &[f64]) -> Vec<Point> {
        let corner = |index: usize| {
            let (sine, cosine) = (0.1 + index as f64 * std::f64::consts::PI / 5.0).sin_cos();
            let radius = [1.0, 0.2 + 0.5 * parameters[0]][index % 2];
            (radius * sine, radius * cosine)
        };
        (0..10).map(corner).collect()
    }

    fn start(&self, random: &mut dyn FnMut() -> f64) -> Vec<f64> {
        vec![random()]
    }
}

fn holds(outline: &Outline, (x, y): (usize, usize)) -> bool {
    let (x, y) = (x as f64 + 0.5, y as f64 + 0.5);
    let crosses = |edge: &outline::Edge| edge.upper.1 < y && y <= edge.lower.1 && x <= edge.x_at(y);
    outline.edges().filter(crosses).count() % 2 == 1
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_conservative_crop_equals_a_search_of_all_rectangles(
        width in 1..16usize, height in 1..16usize, seed: u64,
    ) {
        let size = Size::new(width, height);
        let (known, _) = scene(size, seed);
        let is_known = |rect: &Rect| rect.points().all(|point| known[point]);
        let all = size.frame().points().flat_map(|(x, y)| {
            Rect::new(0, 0, x + 1, y + 1).points().map(move |(u, v)| Rect::spanning(u..x + 1, v..y + 1))
        });
        let found = conservative_crop(known.view())?;
        prop_assert!(is_known(&found));
        prop_assert_eq!(Some(found.size().area()), all.filter(is_known).map(|rect| rect.size().area()).max());
    }

    #[test]
    fn sums_inside_an_outline_equal_plain_loops(width in 9..90usize, height in 9..90usize, seed: u64) {
        let size = Size::new(width, height);
        let (known, quality) = scene(size, seed);
        let exact = ExactSums::new(&Gaps::new(known.view(), false)?, quality.view(), None, None)?;
        let bounds = Rect::new(1, 2, width - 1, height - 3);
        let outline = Outline::new(Star.corners(0, &[Random::new(seed).unit()]), bounds).unwrap();
        let (kept, filled): (Vec<_>, Vec<_>) =
            size.frame().points().filter(|&point| holds(&outline, point)).partition(|&point| known[point]);
        let map = quality.size();
        let loss = |&(x, y): &(usize, usize)| 1.0 - f64::from(quality[(x * map.width / width, y * map.height / height)]);

        let inside = exact.inside(&outline);
        prop_assert_eq!((inside.worth, inside.missing), (kept.len() as i64, filled.len() as i64));
        let expected: f64 = filled.iter().map(loss).sum();
        prop_assert!((inside.loss as f64 / WHOLE_LOSS as f64 - expected).abs() < 1e-5);
    }

    #[test]
    fn the_coarse_sums_are_exact_for_an_even_picture(width in 9..700usize, height in 9..700usize) {
        let known = Grid::new(Size::new(width, height), true);
        let quality = Grid::new(Size::new(1, 1), 0.0);
        let exact = ExactSums::new(&Gaps::new(known.view(), false)?, quality.view(), None, None)?;
        let outline = Outline::new(Star.corners(0, &[0.5]), known.size().frame()).unwrap();
        prop_assert!((CoarseSums::new(&exact).inside(&outline).worth - outline.area()).abs() < 1e-6);
    }

    #[test]
    fn a_shape_of_ones_own_is_searched_and_cut(seed: u64) {
        let (known, quality) = scene(Size::new(40, 30), seed);
        let options = CropOptions { shape: &Star, min_quality: Some(0.97), ..CropOptions::default() };
        let crop = best_crop(known.view(), quality.view(), &options, &Progress::new())?;
        prop_assert!(crop.meets_quality && crop.known_kept > 0.0);
        let image = crop.cut(Image::<f32>::from_rows(crop.bounds.size(), 1, |_, _| {}));
        let opaque: f32 = image.samples().iter().sum();
        prop_assert!((f64::from(opaque) - crop.outline.area()).abs() < 0.01);
    }
}

#[test]
fn the_worst_window_equals_a_search_of_all_windows() {
    // Windows of 12 pixels start at every third one.
    let size = Size::new(234, 104);
    let known = Grid::from_fn(size, |x, y| y > 20 + x / 4);
    let quality =
        Grid::from_fn(size, |x, y| Random::new(0).keyed(x / 5).keyed(y / 5).unit() as f32);
    let exact =
        ExactSums::new(&Gaps::new(known.view(), false).unwrap(), quality.view(), None, None)
            .unwrap();
    for top in [0, 40, 60] {
        let outline =
            Outline::new(Star.corners(0, &[0.5]), Rect::spanning(3..200, top..100)).unwrap();
        let loss = Grid::from_fn(size, |x, y| match !known[(x, y)] && holds(&outline, (x, y)) {
            true => 1.0 - f64::from(quality[(x, y)]),
            false => 0.0,
        });
        let windows =
            Rect::new(0, 0, 75, 31).points().map(|(u, v)| Rect::new(3 * u, 3 * v, 12, 12));
        let means =
            windows.map(|window| window.points().map(|point| loss[point]).sum::<f64>() / 144.0);
        assert!(
            (Windows::new(&exact).worst(&exact, &outline) - means.fold(0.0, f64::max)).abs() < 1e-5
        );
    }
}

#[test]
fn a_cancelled_search_stops() {
    /// Cancels the search that asks for its corners.
    #[derive(Debug)]
    struct Impatient(Progress);

    impl Shape for Impatient {
        fn corners(&self, variant: usize, parameters: &[f64]) -> Vec<Point> {
            self.0.cancel();
            Ellipse.corners(variant, parameters)
        }
    }

    let (known, quality) = scene(Size::new(40, 30), 0);
    let shape = Impatient(Progress::new());
    let options = CropOptions { shape: &shape, ..CropOptions::default() };
    assert_eq!(best_crop(known.view(), quality.view(), &options, &shape.0), Err(Error::Cancelled));
}

#[test]
fn a_shape_without_an_area_is_an_error() {
    #[derive(Debug)]
    struct Broken(Vec<Point>);

    impl Shape for Broken {
        fn corners(&self, _: usize, _: &[f64]) -> Vec<Point> {
            self.0.clone()
        }
    }

    let (known, quality) = scene(Size::new(40, 30), 0);
    for corners in
        [vec![], vec![(0.0, 0.0), (1.0, 1.0)], vec![(0.0, 0.0), (1.0, 0.0), (f64::NAN, 1.0)]]
    {
        let options = CropOptions { shape: &Broken(corners), ..CropOptions::default() };
        let result = best_crop(known.view(), quality.view(), &options, &Progress::new());
        assert!(matches!(result, Err(Error::Invalid(_))), "{result:?}");
    }
}
