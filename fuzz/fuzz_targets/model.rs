//! Any text is either refused or a model that works.

#![no_main]

use libfuzzer_sys::fuzz_target;
use panocrop::{Grid, Image, Model, Panorama, Progress, Size, analyze};

fuzz_target!(|text: &str| {
    let Ok(model) = Model::from_json(text) else { return };
    let saved = model.to_json();
    assert_eq!(Model::from_json(&saved).expect("a saved model loads").to_json(), saved);

    let size = Size::new(24, 16);
    let image = Image::from_rows(size, 1, |y, row| row.fill(16 * y as u8));
    let known = Grid::from_fn(size, |x, y| x + y > 6);
    let panorama = Panorama::new(image.picture(), known.view()).expect("something is known");
    let analysis = analyze(&panorama, &model, &Progress::new()).expect("a model predicts");
    assert!(analysis.quality.values().iter().all(|quality| (0.0..=1.0).contains(quality)));
    analysis.best_crop(&Default::default(), &Progress::new()).expect("its defaults give a crop");
});
