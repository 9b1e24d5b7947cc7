//! Any request is either refused or met, and a crop's figures are true.

#![no_main]

use libfuzzer_sys::fuzz_target;
use panocrop::crop::{Crop, CropOptions, PAPER_MIN_QUALITY, best_crop};
use panocrop::{Grid, Image, Progress, Rect};
use panocrop_fuzz::{Map, Mask, Request, size};

fuzz_target!(|input: ((u8, u8), Mask, Map, Request)| {
    let (sides, known, quality, request) = input;
    let (known, quality) = (known.draw(size(sides, 256), true), quality.draw());
    request.with_options(known.size(), |options| {
        if let Ok(crop) = best_crop(known.view(), quality.view(), &options, &Progress::new()) {
            check_form(&crop, &known, &options);
            if crop.outline.is_rectangle() {
                check_figures(&crop, &known, &quality, &options);
            }
        }
    });
});

fn points(rect: Rect) -> impl Iterator<Item = (usize, usize)> {
    rect.rows().flat_map(move |y| rect.columns().map(move |x| (x, y)))
}

fn check_form(crop: &Crop, known: &Grid<bool>, options: &CropOptions<'_>) {
    let bounds = crop.bounds;
    assert!(!bounds.is_empty() && known.size().frame().contains(bounds));
    assert!(!options.wrap || bounds.width == known.size().width);
    assert!(points(crop.conservative).all(|point| known[point]));
    for share in [crop.known_kept, crop.filled_share, crop.mean_quality] {
        assert!((0.0..=1.0).contains(&share));
    }
    if let Some(aspect) = options.aspect {
        let (width, height) = (bounds.width as f64, bounds.height as f64);
        assert!((width - height * aspect).abs().min((height - width / aspect).abs()) < 0.501);
    }
    let cut = crop.cut(Image::from_rows(bounds.size(), 2, |_, row| row.fill(u8::MAX)));
    for (x, y) in options.keep.iter().copied().flat_map(points) {
        assert_eq!(cut.picture().pixel(x - bounds.x, y - bounds.y), [u8::MAX; 2]);
    }
}

fn check_figures(crop: &Crop, known: &Grid<bool>, quality: &Grid<f32>, options: &CropOptions<'_>) {
    let (size, map) = (known.size(), quality.size());
    let threshold = options.min_quality.unwrap_or(PAPER_MIN_QUALITY);
    let at = |(x, y): (usize, usize)| match known[(x, y)] {
        true => 1.0,
        false => f64::from(quality[(x * map.width / size.width, y * map.height / size.height)]),
    };
    let mean = points(crop.bounds).map(at).sum::<f64>() / crop.bounds.size().area() as f64;
    assert!((mean - crop.mean_quality).abs() < 1e-8);
    assert!(!crop.meets_quality || mean > threshold - 1e-8);

    let is_free = options.keep.is_empty() && options.aspect.is_none();
    if is_free && options.importance.is_none() && !crop.conservative.is_empty() {
        assert!(crop.meets_quality);
        let kept = known.view().part(crop.bounds).count();
        assert!(kept >= crop.conservative.size().area());
        assert!(threshold < 1.0 || crop.bounds == crop.conservative);
        assert!(threshold > 0.0 || crop.known_kept == 1.0);
    }
}
