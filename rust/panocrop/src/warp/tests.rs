//! The warp's invariants on random outlines. The Python tests look at its pictures.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Size;
use crate::geometry::Point;
use crate::random::Random;

/// A wild outline with pinholes, and a quality map.
fn ground(size: Size, seed: u64) -> (Grid<bool>, Grid<f32>) {
    let random = Random::new(seed);
    let depth = |side: usize, along: f64| {
        let mut random = random.keyed(side);
        0.35 * random.unit() * (along * 14.0 * random.unit() + 7.0 * random.unit()).sin().abs()
    };
    let known = Grid::from_fn(size, |x, y| {
        let (u, v) = (x as f64 / size.width as f64, y as f64 / size.height as f64);
        (depth(0, u)..1.0 - depth(1, u)).contains(&v)
            && (depth(2, v)..1.0 - depth(3, v)).contains(&u)
            && (!seed.is_multiple_of(3) || random.keyed(x).keyed(y).below(4000) > 0)
    });
    let quality = |u, v| 1.0 - random.keyed(u).keyed(v).unit().powi(3) as f32;
    (known, Grid::from_fn(Size::new(9, 6), quality))
}

fn turn(a: Point, b: Point, c: Point) -> f64 {
    (b.0 - a.0) * (c.1 - a.1) - (b.1 - a.1) * (c.0 - a.0)
}

/// A map is one to one if it keeps the sense of turning everywhere and its outline is simple.
fn is_one_to_one(mesh: &Mesh) -> bool {
    let at = |x: usize, y: usize| mesh.to_input((x as f64, y as f64));
    let keeps_sense = |(x, y)| turn(at(x, y), at(x + 1, y), at(x, y + 1)) > 0.0;
    let ring = mesh.outline();
    let edges: Vec<_> = ring.iter().zip(ring.iter().cycle().skip(1)).collect();
    let splits = |(&a, &b), (&c, &d)| turn(a, b, c) * turn(a, b, d) < -1e-9;
    mesh.size().frame().points().all(keeps_sense)
        && !edges.iter().any(|&one| edges.iter().any(|&two| splits(one, two) && splits(two, one)))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_warp_never_folds_meets_the_threshold_and_keeps_more_for_more(
        width in 80..260usize,
        height in 80..160usize,
        seed: u64,
        min_quality in prop::sample::select(vec![0.995, 0.999, 1.0]),
        aspect in prop::option::weighted(0.2, 0.8..2.0),
        amount in 1..100u8,
    ) {
        let (known, quality) = ground(Size::new(width, height), seed);
        let mut amounts = [0, amount, amount + 1, 100];
        amounts.sort_unstable();
        let mut kept = Vec::new();
        for warp in amounts.map(f64::from) {
            let min_quality = Some(min_quality);
            let options = CropOptions { warp, min_quality, aspect, ..CropOptions::default() };
            let crop = upright(known.view(), quality.view(), &[], &options, &Progress::new())?;
            prop_assert!(crop.meets_quality && crop.mesh.iter().all(is_one_to_one));
            let shown = crop.mapping().carry(known.view());
            prop_assert!(min_quality != Some(1.0) || !shown.values().contains(&false));
            let Size { width, height } = shown.size();
            prop_assert!(aspect.is_none_or(|aspect| (width as f64 - aspect * height as f64).abs() <= 1.0));
            kept.push(crop.known_kept);
        }
        prop_assert!(kept.is_sorted(), "{kept:?}");
        prop_assert!(aspect.is_some() || kept[0] < kept[3], "{kept:?}");
    }
}

#[test]
fn a_folded_mesh_is_refused() {
    let size = Size::new(10, 10);
    let mesh = |middle: f64| {
        let corner =
            |u, v| (if (u, v) == (1, 1) { middle } else { 5.0 * u as f64 }, 5.0 * v as f64);
        Mesh::new(Grid::from_fn(Size::new(3, 3), corner), size, size)
    };
    assert!(mesh(9.0).is_ok() && mesh(11.0).is_err() && mesh(f64::NAN).is_err());
}

#[test]
fn auto_warps_unless_that_is_refused() {
    assert_eq!(CropOptions::default().with_auto_warp().warp, 50.0);
    let round = CropOptions { shape: &crop::Ellipse, ..CropOptions::default() };
    assert_eq!(round.with_auto_warp().warp, 0.0);
}
