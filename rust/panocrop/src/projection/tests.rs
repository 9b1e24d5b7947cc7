use std::f64::consts::{PI, TAU};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Spherical, Wrapped};
use crate::math::distance::nearest;
use crate::random::Random;
use crate::{Effort, Error, Filler, Grid, Image, Progress, Result, Sample, Size, Task};

/// Copies the nearest pixel that may be copied, and knows nothing of seams and poles.
struct Nearest;

impl Filler for Nearest {
    fn fill<T: Sample>(&self, task: &Task<'_, T>) -> Result<Image<T>> {
        let avoided = |x, y| task.avoid.is_some_and(|avoid| avoid[(x, y)]);
        let sources = Grid::from_fn(task.known.size(), |x, y| task.known[(x, y)] && !avoided(x, y));
        if sources.view().count() == 0 {
            return Err(Error::NoSource { side: 1 });
        }
        let (found, channels) = (nearest(sources.view()), task.picture.channels());
        Ok(Image::from_rows(task.area.size(), channels, |y, row| {
            for (x, pixel) in row.chunks_mut(channels).enumerate() {
                let from = found[(task.area.x + x, task.area.y + y)];
                pixel.copy_from_slice(task.picture.pixel(from.x as usize, from.y as usize));
            }
        }))
    }
}

/// Solves Laplace's equation in a grey picture, slowly.
struct Relaxing;

impl Filler for Relaxing {
    fn fill<T: Sample>(&self, task: &Task<'_, T>) -> Result<Image<T>> {
        let size = task.known.size();
        let gaps: Vec<_> = size.frame().points().filter(|&point| !task.known[point]).collect();
        let mut grey = Grid::from_fn(size, |x, y| task.picture.pixel(x, y)[0].to_f32());
        gaps.iter().for_each(|&point| grey[point] = 0.0);
        for &(x, y) in gaps.iter().cycle().take(600 * gaps.len()) {
            let (right, below) = ((x + 1).min(size.width - 1), (y + 1).min(size.height - 1));
            let around =
                [(x.saturating_sub(1), y), (right, y), (x, y.saturating_sub(1)), (x, below)];
            grey[(x, y)] +=
                1.8 * (around.map(|point| grey[point]).iter().sum::<f32>() / 4.0 - grey[(x, y)]);
        }
        Ok(Image::from_rows(task.area.size(), 1, |y, row| {
            let values = &grey.row(task.area.y + y)[task.area.x..];
            row.iter_mut().zip(values).for_each(|(to, &value)| *to = T::from_f32(value));
        }))
    }
}

fn grey(size: Size, value: impl Fn(usize, usize) -> f32 + Sync) -> Image<f32> {
    Image::from_rows(size, 1, |y, row| (0..size.width).for_each(|x| row[x] = value(x, y)))
}

fn fill(
    filler: &impl Filler,
    image: &Image<f32>,
    known: &Grid<bool>,
    avoid: Option<&Grid<bool>>,
) -> Result<Image<f32>> {
    let task = Task {
        picture: image.picture(),
        known: known.view(),
        exposure: crate::Exposure::of(image.picture(), known.view()),
        avoid: avoid.map(Grid::view),
        area: image.size().frame(),
        wanted: None,
        effort: Effort::Normal,
        seed: 0,
        progress: &Progress::new(),
    };
    task.run(filler)
}

const SIZE: Size = Size::new(128, 64);

/// One coordinate of the direction in which a pixel looks: smooth all over the sphere.
fn sideways(x: usize, y: usize) -> f32 {
    (((x as f64 + 0.5) / 128.0 * TAU).sin() * ((y as f64 + 0.5) / 64.0 * PI).sin()) as f32
}

#[test]
fn a_gap_across_the_edge_closes_without_a_seam() {
    let image = grey(SIZE, sideways);
    // Across the seam, on one side of it only, and too wide for one strip.
    for columns in [10..120, 12..128, 40..90] {
        let known = Grid::from_fn(SIZE, |x, _| columns.contains(&x));
        let step = |filled: Image<f32>| {
            (filled.picture().row(32)[0] - filled.picture().row(32)[127]).abs()
        };
        assert!(step(fill(&Wrapped(&Relaxing), &image, &known, None).unwrap()) < 0.06);
        assert!(step(fill(&Relaxing, &image, &known, None).unwrap()) > 0.4);
    }
}

#[test]
fn all_columns_agree_at_the_poles() {
    let image = grey(SIZE, sideways);
    for rows in [6..58, 26..36] {
        let known = Grid::from_fn(SIZE, |_, y| rows.contains(&y));
        let pinch = |filled: Image<f32>| {
            let ends = [0, 63].map(|y| filled.picture().row(y));
            ends.concat().into_iter().fold(0.0, |most, value| value.abs().max(most))
        };
        assert!(pinch(fill(&Spherical(&Relaxing), &image, &known, None).unwrap()) < 0.04);
        assert!(pinch(fill(&Wrapped(&Relaxing), &image, &known, None).unwrap()) > 0.25);
    }
}

#[test]
fn a_cap_comes_back_where_it_belongs() {
    let known = Grid::from_fn(SIZE, |_, y| (5..57).contains(&y));
    // A smooth fill restores an even slope. Below, that is one along the flat ground.
    let downwards = |y: usize| -((y as f32 + 0.5) / 64.0 * PI as f32).cos();
    let slope = |x, y| if y < 48 { sideways(x, y) } else { sideways(x, y) / downwards(y) };
    let filled = fill(&Spherical(&Relaxing), &grey(SIZE, slope), &known, None).unwrap();
    for (x, y) in SIZE.frame().points() {
        assert!((filled.picture().pixel(x, y)[0] - slope(x, y)).abs() < 0.01, "{x}, {y}");
    }
}

#[test]
fn a_cap_copies_nothing_that_is_avoided() {
    let known = Grid::from_fn(SIZE, |_, y| y >= 10);
    let avoid = Grid::from_fn(SIZE, |_, y| y < 14);
    let image = grey(SIZE, |x, y| if avoid[(x, y)] { 9.0 } else { 0.5 });
    let filled = fill(&Spherical(&Nearest), &image, &known, Some(&avoid)).unwrap();
    // The last rows before the rim blend into it.
    assert!(filled.samples()[..8 * SIZE.width].iter().all(|&value| value == 0.5));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn nothing_missing_or_avoided_is_copied(width in 1..70usize, height in 1..40usize, seed: u64) {
        let size = Size::new(width, height);
        let blocks = |key: usize, rarity: usize| {
            let random = Random::new(seed).keyed(key);
            Grid::from_fn(size, |x, y| random.keyed(x / 6).keyed(y / 6).below(rarity) == 0)
        };
        let (known, avoid) = (blocks(0, 2), blocks(1, 5));
        prop_assume!(size.frame().points().any(|point| known[point] && !avoid[point]));
        let image = grey(size, |x, y| match (known[(x, y)], avoid[(x, y)]) {
            (false, _) => f32::NAN,
            (true, true) => 9.0,
            (true, false) => 0.5,
        });
        let expected = grey(size, |x, y| if known[(x, y)] && avoid[(x, y)] { 9.0 } else { 0.5 });
        prop_assert_eq!(&fill(&Wrapped(&Nearest), &image, &known, Some(&avoid))?, &expected);

        let image = grey(size, |x, y| if known[(x, y)] { 0.5 } else { f32::NAN });
        let filled = fill(&Spherical(&Nearest), &image, &known, Some(&avoid))?;
        prop_assert_eq!(filled, grey(size, |_, _| 0.5));
    }
}

#[test]
fn the_progress_is_shared_among_the_fills_of_a_sphere() {
    /// Notes the position before it says that it has finished.
    struct Noting(std::sync::Mutex<Vec<f32>>);
    impl Filler for Noting {
        fn fill<T: Sample>(&self, task: &Task<'_, T>) -> Result<Image<T>> {
            task.progress.report(0.5)?;
            self.0.lock().unwrap().push(task.progress.position().1);
            task.progress.report(1.0)?;
            Nearest.fill(task)
        }
    }
    let size = Size::new(128, 64);
    let known = Grid::from_fn(size, |x, y| (6..58).contains(&y) && (y != 32 || x % 64 > 3));
    let filler = Noting(Vec::new().into());
    fill(&Spherical(&filler), &grey(size, |_, _| 0.5), &known, None).unwrap();
    let positions = filler.0.into_inner().unwrap();
    assert_eq!(positions.len(), 4, "the seam, the rest of the belt, and two caps");
    assert!(positions.windows(2).all(|pair| pair[1] > pair[0] + 0.1), "{positions:?}");
    assert!((0.7..0.95).contains(&positions[3]));
}

#[test]
fn the_ground_has_one_scale_in_the_view_down() {
    /// Keeps the known part of the row that runs from the middle of its view to the right.
    struct Looking(std::sync::Mutex<Vec<f32>>);
    impl Filler for Looking {
        fn fill<T: Sample>(&self, task: &Task<'_, T>) -> Result<Image<T>> {
            let middle = task.known.size().width / 2;
            let known = (middle..2 * middle).filter(|&x| task.known[(x, middle)]);
            let seen = known.map(|x| task.picture.pixel(x, middle)[0].to_f32());
            *self.0.lock().unwrap() = seen.collect();
            Nearest.fill(task)
        }
    }
    let size = Size::new(720, 360);
    // Each pixel of the ground holds its distance from the camera's foot.
    let image = grey(size, |_, y| ((359.5 - y as f32).to_radians() / 2.0).tan().clamp(0.0, 99.0));
    for gap in [30, 110] {
        let filler = Looking(Vec::new().into());
        let known = Grid::from_fn(size, |_, y| y < 360 - gap);
        fill(&Spherical(&filler), &image, &known, None).unwrap();
        let distances = filler.0.into_inner().unwrap();
        let steps: Vec<f32> = distances.windows(2).map(|pair| pair[1] - pair[0]).collect();
        assert!(steps.len() > 50);
        assert!(steps.iter().all(|step| (step / steps[0] - 1.0).abs() < 0.05), "{steps:?}");
    }
}
