//! One analysis, several crops, and a fill of the one that is liked best.

use panocrop::crop::{CropOptions, Ellipse};
use panocrop::{Backend, FillOptions, Grid, Image, Panorama, PatchMatch, Progress, Size};

fn main() -> panocrop::Result<()> {
    let size = Size::new(900, 400);
    let image = Image::from_rows(size, 1, |y, row| row.fill(20_000 + 50 * y as u16));
    let known = Grid::from_fn(size, |x, y| y > x.abs_diff(450) / 6);
    let panorama = Panorama::new(image.picture(), known.view())?;

    let (backend, progress) = (PatchMatch::default(), Progress::new());
    let analysis = panocrop::analyze(&panorama, backend.model(), &progress)?;
    for min_quality in [0.99, 0.999, 1.0] {
        let options = CropOptions { min_quality: Some(min_quality), ..CropOptions::default() };
        let crop = analysis.best_crop(&options, &progress)?;
        println!("{min_quality}: {} keeps {:.1}%", crop.bounds, 100.0 * crop.known_kept);
    }

    let oval = CropOptions { shape: &Ellipse, aspect: Some(2.0), ..CropOptions::default() };
    let crop = analysis.best_crop(&oval, &progress)?;
    let filled =
        panocrop::fill(&panorama, crop.bounds, &backend, FillOptions::default(), &progress)?;
    assert_eq!(crop.cut(filled).channels(), 2, "the outside of the oval is transparent");
    Ok(())
}
