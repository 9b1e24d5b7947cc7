use std::f64::consts::{PI, TAU};

use super::Extend;
use crate::crop::{CropOptions, Ellipse};
use crate::projection::horizon;
use crate::{Analysis, Area, Backend, Error, FillOptions, Grid, Image, Panorama, Progress};
use crate::{Projection, Rect, Size, Smooth, fill};

const SIZE: Size = Size::new(300, 100);

fn ramp(size: Size) -> (Image<u8>, Grid<bool>) {
    (Image::from_rows(size, 1, |y, row| row.fill(50 + y as u8)), Grid::new(size, true))
}

#[test]
fn the_sides_are_in_percent_and_the_input_comes_back_unchanged() {
    let (image, known) = ramp(SIZE);
    let panorama = Panorama::new(image.picture(), known.view()).unwrap();
    let subjects = [Rect::new(5, 5, 10, 10)];
    let extended = Extend::Percent([30.0, 1.0, 4.6, 10.0]).apply(&panorama.keeping(&subjects));
    let extended = extended.unwrap();
    let (panorama, frame) = (extended.panorama(), extended.frame());
    assert_eq!(frame.area(), (-30, -30, 333, 135));
    assert_eq!(frame.to_input(panorama.subjects()[0]), (5, 5, 10, 10));
    let filled =
        fill(&panorama, frame.size.frame(), &Smooth, FillOptions::default(), &Progress::new());
    let filled = filled.unwrap();
    assert_eq!(filled.picture().part(frame.input).to_image(), image);
    assert!(filled.samples().iter().all(|sample| (50..150).contains(sample)));
    assert!(frame.rect("it", (-31, 0, 5, 5)).is_err() && frame.rect("it", (0, 0, 5, 106)).is_err());
}

/// The crop of a picture with a notch that fills badly, in a wide frame that fills perfectly.
fn crop(options: CropOptions<'_>, keep: &[Area]) -> Area {
    let image = ramp(SIZE).0;
    let known = Grid::from_fn(SIZE, |x, y| y < 90 || !(100..200).contains(&x));
    let panorama = Panorama::new(image.picture(), known.view()).unwrap();
    let extended = Extend::Percent([200.0, 50.0, 0.0, 50.0]).apply(&panorama).unwrap();
    let frame = extended.frame();
    let quality = Grid::from_fn(frame.size, |_, y| if y < 290 { 1.0 } else { 0.5 });
    let keep: Vec<Rect> = keep.iter().map(|&area| frame.rect("keep", area).unwrap()).collect();
    let (veto, min_quality) = (Some(1e9), Some(0.9999));
    let options = CropOptions { min_quality, veto, keep: &keep, ..options };
    let analysis = Analysis::new(&extended.panorama(), Smooth.model(), quality);
    frame.to_input(analysis.best_crop(&options, &Progress::new()).unwrap().bounds)
}

#[test]
fn a_crop_takes_what_a_subject_or_a_ratio_needs() {
    let plain = CropOptions::default();
    assert_eq!(crop(plain, &[]), (0, 0, 300, 90));
    assert_eq!(crop(plain, &[(-5, -20, 50, 50)]), (-5, -20, 305, 110));
    assert_eq!(crop(CropOptions { aspect: Some(1.5), ..plain }, &[]), (0, -110, 300, 200));
    let (_, y, width, height) = crop(CropOptions { aspect: Some(5.0), ..plain }, &[]);
    assert_eq!((y, width, height), (0, 450, 90));
}

#[test]
fn canvas_does_not_pay_for_a_bad_fill() {
    let (image, known) = (ramp(SIZE).0, Grid::from_fn(SIZE, |x, y| y < 90 || x < 200));
    let panorama = Panorama::new(image.picture(), known.view()).unwrap();
    let extended = Extend::Percent([400.0, 0.0, 0.0, 0.0]).apply(&panorama).unwrap();
    let quality = Grid::from_fn(extended.frame().size, |_, y| if y < 400 { 1.0 } else { 0.5 });
    let analysis = Analysis::new(&extended.panorama(), Smooth.model(), quality);
    // With all of the canvas, the mean would allow all of the picture.
    for warp in [0.0, 50.0] {
        let (min_quality, veto) = (Some(0.995), Some(1e9));
        let options = CropOptions { min_quality, veto, warp, ..CropOptions::default() };
        let crop = analysis.best_crop(&options, &Progress::new()).unwrap();
        assert!(crop.bounds.y >= 400 && crop.known_kept < 1.0, "{crop:?}");
    }
}

#[test]
fn a_round_shape_gets_the_room_to_hold_its_subject() {
    let oval = CropOptions { shape: &Ellipse, ..CropOptions::default() };
    let (_, y, ..) = crop(oval, &[(130, -20, 40, 40)]);
    assert!((-45..-20).contains(&y), "{y}");
}

#[test]
fn what_makes_no_sense_is_refused() {
    let (image, known) = ramp(SIZE);
    let flat = Panorama::new(image.picture(), known.view()).unwrap();
    let (circle, sphere) = (flat.projected(Projection::Circle), flat.projected(Projection::Sphere));
    for (extend, panorama, words) in [
        (Extend::Percent([-1.0, 0.0, 0.0, 0.0]), flat, "from 0 to 1000"),
        (Extend::Percent([0.0, f64::NAN, 0.0, 0.0]), flat, "NaN"),
        (Extend::Percent([0.0, 0.0, 0.0, 1.0]), circle, "no left or right"),
        (Extend::Percent([1.0, 0.0, 0.0, 0.0]), sphere, "whole sphere"),
        (Extend::Sphere { horizon: None }, flat, "turn wrap on"),
        (Extend::Sphere { horizon: Some(90.0) }, circle, "from 25 to 75"),
        (Extend::Sphere { horizon: Some(f64::NAN) }, circle, "past a pole"),
    ] {
        let error = extend.apply(&panorama).unwrap_err();
        assert!(matches!(&error, Error::Invalid(text) if text.contains(words)), "{error}");
    }
    assert!(Extend::Sphere { horizon: None }.frame(Size::new(100, 60)).is_err());
    assert!(Extend::Percent([1000.0; 4]).frame(Size::new(9000, 3000)).is_err());
}

/// The `rows` of a sphere of 360 rows, seen off centre in a room with striped walls.
fn room(rows: std::ops::Range<usize>) -> Image<u8> {
    Image::from_rows(Size::new(720, rows.len()), 1, |y, row| {
        let slope = (PI / 2.0 - ((rows.start + y) as f64 + 0.5) / 360.0 * PI).tan();
        for (x, sample) in row.iter_mut().enumerate() {
            let (sine, cosine) = ((x as f64 + 0.5) / 720.0 * TAU).sin_cos();
            let distance = 1.0 / (sine / 2.0).max(-sine / 3.0).max(cosine / 4.0).max(-cosine / 2.5);
            *sample = (128.0 + 80.0 * (9.0 * (distance * slope).clamp(-2.0, 3.0)).sin()) as u8;
        }
    })
}

#[test]
fn the_horizon_is_found_wherever_the_band_lies() {
    for rows in [60..210, 160..280, 20..300] {
        let image = room(rows.clone());
        let known = Grid::new(image.size(), true);
        let panorama = Panorama::new(image.picture(), known.view()).unwrap();
        let extend = Extend::Sphere { horizon: None };
        let sphere = extend.apply(&panorama.projected(Projection::Circle)).unwrap();
        assert_eq!(sphere.frame().size, Size::new(720, 360));
        assert!(sphere.frame().input.y.abs_diff(rows.start) <= 3, "{:?}", sphere.frame());
        assert_eq!(horizon(&sphere.panorama()), horizon(&panorama));
    }
}

#[test]
fn without_edges_the_horizon_is_in_the_middle() {
    for size in [SIZE, Size::new(1, 1), Size::new(4000, 1), Size::new(3, 90)] {
        let (image, known) = (Image::from_rows(size, 1, |_, row| row.fill(9u8)), ramp(size).1);
        let panorama = Panorama::new(image.picture(), known.view()).unwrap();
        assert_eq!(horizon(&panorama), size.height as f64 / 2.0);
    }
}
