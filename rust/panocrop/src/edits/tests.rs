use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use proptest::prelude::*;

use super::retouch::Retouch;
use super::stroke::painted;
use super::*;
use crate::padded::Filled;
use crate::testing::{ragged, scene};
use crate::{Filler, Grid, Image, Model, Rect, Size, Smooth, Task};

const SIZE: Size = Size::new(120, 80);

fn with_panorama<R>(test: impl FnOnce(&Panorama<'_, u8>) -> R) -> R {
    let (image, known) = (scene::<u8>(SIZE, 3), ragged(SIZE));
    test(&Panorama::new(image.picture(), known.view()).unwrap())
}

/// The distance from a pixel to the nearest point between `start` and `end`.
fn distance((x, y): (usize, usize), start: (i64, i64), end: (i64, i64)) -> f64 {
    let way = ((end.0 - start.0) as f64, (end.1 - start.1) as f64);
    let off = (x as f64 - start.0 as f64, y as f64 - start.1 as f64);
    let along = (off.0 * way.0 + off.1 * way.1) / (way.0 * way.0 + way.1 * way.1).max(1.0);
    (off.0 - along.clamp(0.0, 1.0) * way.0).hypot(off.1 - along.clamp(0.0, 1.0) * way.1)
}

proptest! {
    #![proptest_config(crate::testing::seeded(64))]

    #[test]
    fn a_stroke_covers_what_is_within_its_radius(
        points in prop::collection::vec((-20..60i64, -20..50i64), 1..5),
        radius in 1..16i64,
    ) {
        let size = Size::new(40, 30);
        let expected = Grid::from_fn(size, |x, y| {
            let mut legs = points[..1].iter().chain(&points).zip(&points);
            legs.any(|(&start, &end)| distance((x, y), start, end) <= radius as f64 + 1e-9)
        });
        prop_assert_eq!(painted([&Stroke::new(Brush::Keep, radius, points)], crate::Frame::of(size)), expected);
    }

    #[test]
    fn a_spherical_dab_covers_what_is_within_its_angle(
        centre in (0..80i64, 0..40i64),
        radius in 1..30i64,
    ) {
        let (size, row) = (Size::new(80, 40), std::f64::consts::PI / 40.0);
        let dab = Stroke { spherical: true, ..Stroke::new(Brush::Keep, radius, vec![centre]) };
        let mask = painted([&dab], crate::Frame::of(size));
        for (x, y) in size.frame().points() {
            let [own, other] = [y as i64, centre.1].map(|y| (y as f64 + 0.5) * row);
            let bearing = (x as i64 - centre.0) as f64 * row;
            let cosine = own.cos() * other.cos() + own.sin() * other.sin() * bearing.cos();
            let beyond = cosine.clamp(-1.0, 1.0).acos() / row - radius as f64;
            prop_assert!(beyond.abs() < 1e-6 || mask[(x, y)] == (beyond < 0.0));
        }
    }
}

#[test]
fn a_sampled_part_of_a_retouched_canvas_is_that_part_of_the_whole() {
    with_panorama(|panorama| {
        let mut edits = Edits::new(panorama.picture);
        edits.strokes.push(Stroke::new(Brush::Remove, 9, vec![(50, 40), (70, 45)]));
        edits.strokes.push(Stroke::new(Brush::Refill, 12, vec![(60, 0), (60, 40)]));
        let (options, progress) = (Options::default(), Progress::new());
        let layout = Replayer::default().layout(&edits, panorama, &Smooth, &options, &progress);
        let canvas = layout.unwrap().canvas;
        assert_eq!(canvas.steps().count(), 3);
        let (whole, filled) = (canvas.pixels(SIZE.frame(), 1), canvas.filled(SIZE.frame(), 1));
        for (area, stride) in [(SIZE.frame(), 4), (Rect::new(53, 10, 40, 47), 3)] {
            let (part, part_filled) = (canvas.pixels(area, stride), canvas.filled(area, stride));
            for (u, v) in area.size().in_cells(stride).frame().points() {
                let (x, y) = (area.x + u * stride, area.y + v * stride);
                assert_eq!(part.picture().pixel(u, v), whole.picture().pixel(x, y));
                assert_eq!(part_filled[(u, v)], filled[(x, y)]);
            }
        }
    });
}

#[test]
fn a_retouch_does_not_continue_fill_that_is_outside_the_crop() {
    with_panorama(|panorama| {
        let filled = Filled { image: panorama.picture.to_image(), area: SIZE.frame() };
        let canvas = Canvas::around(filled, SIZE.frame(), panorama, |_, _| unreachable!()).unwrap();
        let edges = Edges { left: Some(Edge::At(60)), ..Edges::default() };
        let stroke = Stroke { edges, ..Stroke::new(Brush::Remove, 4, vec![(70, 40)]) };
        let look = |asked: &Panorama<'_, u8>, area| -> Result<Image<u8>> {
            let (outside, inside) = (Rect::new(0, 0, 60, 80), Rect::new(80, 0, 40, 80));
            for (part, stays) in [(outside, false), (inside, true)] {
                assert!(part.points().any(|at| !panorama.known[at]));
                assert!(part.points().all(|at| asked.known[at] == (stays || panorama.known[at])));
            }
            Ok(asked.picture.part(area).to_image())
        };
        let retouch = Retouch { stroke, selection: Vec::new() };
        assert_eq!(retouch.applied(&canvas, panorama, look).unwrap().steps().count(), 2);
    });
}

#[test]
fn only_the_stages_that_differ_are_made_again() {
    with_panorama(|panorama| {
        let (mut replayer, mut edits) = (Replayer::default(), Edits::new(panorama.picture));
        let mut steps = |edits: &Edits| -> Vec<u64> {
            let layout =
                replayer.layout(edits, panorama, &Smooth, &Options::default(), &Progress::new());
            layout.unwrap().canvas.steps().map(|(id, _)| id).collect()
        };
        let untouched = edits.clone();
        edits.strokes.push(Stroke::new(Brush::Remove, 5, vec![(60, 40)]));
        let first = steps(&edits);
        assert_eq!(steps(&untouched), first[..1]);
        edits.edges.left = Some(Edge::At(30));
        assert_eq!(steps(&edits), first);
        edits.strokes.push(Stroke::new(Brush::Avoid, 5, vec![(20, 40)]));
        assert!(steps(&edits).iter().all(|id| !first.contains(id)));
    });
}

/// Counts the fills of the first retouch, which has the seed after the run's.
struct Counting(AtomicUsize);

impl Filler for Counting {
    fn fill<T: Sample>(&self, task: &Task<'_, T>) -> Result<Image<T>> {
        self.0.fetch_add(usize::from(task.seed == 1), Relaxed);
        Smooth.fill(task)
    }
}

impl Backend for Counting {
    fn model(&self) -> &Model {
        Smooth.model()
    }
}

#[test]
fn a_retouch_is_filled_again_only_if_its_request_changes() {
    with_panorama(|panorama| {
        let (mut replayer, backend) = (Replayer::default(), Counting(AtomicUsize::new(0)));
        let mut fills = |edits: &Edits| {
            let (mut options, progress) = (edits.settings.options().unwrap(), Progress::new());
            options.crop.fixed = Some(SIZE.frame());
            let kept = replayer.layout(edits, panorama, &backend, &options, &progress);
            let fresh = Replayer::default().layout(edits, panorama, &Smooth, &options, &progress);
            let [kept, fresh] = [kept, fresh].map(|it| it.unwrap().canvas.pixels(SIZE.frame(), 1));
            assert!(kept == fresh);
            backend.0.swap(0, Relaxed)
        };
        let mut edits = Edits::new(panorama.picture);
        edits.strokes.push(Stroke::new(Brush::Remove, 5, vec![(60, 40)]));
        assert_eq!(fills(&edits), 1);
        edits.settings.0.insert("min_quality".into(), 0.5.into());
        assert_eq!(fills(&edits), 0);
        for (name, value) in [("effort", "fast"), ("backend", "another")] {
            edits.settings.0.insert(name.into(), value.into());
            assert_eq!(fills(&edits), 1);
        }
        edits.strokes.push(Stroke::new(Brush::Avoid, 5, vec![(40, 40)]));
        assert_eq!(fills(&edits), 1);
        edits.strokes[0].radius = 6;
        assert_eq!(fills(&edits), 1);
    });
}

#[test]
fn a_retouch_is_only_resampled_for_a_new_angle() {
    let size = Size::new(520, 500);
    let (image, known) = (scene::<u8>(size, 3), Grid::new(size, true));
    let panorama = Panorama::new(image.picture(), known.view()).unwrap();
    let (mut replayer, backend) = (Replayer::default(), Counting(AtomicUsize::new(0)));
    let mut edits = Edits::new(panorama.picture);
    edits.strokes.push(Stroke::new(Brush::Remove, 9, vec![(250, 250), (270, 255)]));
    let mut canvas_at = |angle: f64| {
        edits.settings.0.insert("rotate".into(), angle.into());
        let (options, progress) = (edits.settings.options().unwrap(), Progress::new());
        replayer.layout(&edits, &panorama, &backend, &options, &progress).unwrap().canvas
    };
    let (level, turned) = (canvas_at(0.0).pixels(size.frame(), 1), canvas_at(7.0));
    assert_eq!(backend.0.load(Relaxed), 1);

    let crate::Mapping::Mesh(mesh) = turned.mapping() else { panic!("it is turned") };
    let expected = crate::warp::resample(level.picture(), None, mesh, &Progress::new()).unwrap();
    let (_, area) = turned.steps().last().unwrap();
    let (shown, filled) = (turned.pixels(area, 1), turned.filled(area, 1));
    let under = mesh.carry(painted(&edits.strokes, panorama.frame()).view());
    assert_eq!(area, under.view().bounds());
    for (x, y) in area.points().filter(|&at| under[at]) {
        let (u, v) = (x - area.x, y - area.y);
        let pairs = shown.picture().pixel(u, v).iter().zip(expected.picture().pixel(x, y));
        assert!(filled[(u, v)] && pairs.into_iter().all(|(a, b)| a.abs_diff(*b) <= 1), "{x},{y}");
    }
}
