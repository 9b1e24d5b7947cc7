//! A filler of one's own. The pipeline restores the known pixels and checks the rest.

use panocrop::{Backend, Filler, Grid, Image, Model, Options, Panorama, Progress, Sample, Size};
use panocrop::{Smooth, Task};

/// Paints every gap mid-grey.
struct Grey;

impl Filler for Grey {
    fn fill<T: Sample>(&self, task: &Task<'_, T>) -> panocrop::Result<Image<T>> {
        task.progress.check()?;
        let grey = T::from_f32(T::FULL.to_f32() / 2.0);
        Ok(Image::from_rows(task.area.size(), task.picture.channels(), |_, row| row.fill(grey)))
    }
}

impl Backend for Grey {
    /// Borrowed for the example. A real filler reads its own with `Model::from_json`.
    fn model(&self) -> &Model {
        Smooth.model()
    }
}

fn main() -> panocrop::Result<()> {
    let size = Size::new(300, 200);
    let image = Image::from_rows(size, 1, |_, row| row.fill(0.4f32));
    let known = Grid::from_fn(size, |x, y| x + y > 10);
    let panorama = Panorama::new(image.picture(), known.view())?;
    let outcome = panocrop::run(&panorama, &Grey, &Options::default(), &Progress::new())?;
    assert_eq!((outcome.image.samples()[0], outcome.image.samples()[20]), (0.5, 0.4));
    Ok(())
}
