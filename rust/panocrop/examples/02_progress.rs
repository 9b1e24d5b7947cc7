//! Watching a fill from another thread, and cancelling it.

use std::thread;
use std::time::Duration;

use panocrop::{Effort, Error, FillOptions, Grid, Image, Panorama, PatchMatch, Progress, Size};

fn main() -> panocrop::Result<()> {
    let size = Size::new(3000, 1500);
    let image = Image::from_rows(size, 3, |y, row| row.fill(y as u8));
    let known = Grid::from_fn(size, |x, y| x + y > 1200);
    let panorama = Panorama::new(image.picture(), known.view())?;

    let (filler, progress) = (PatchMatch::default(), Progress::new());
    let options = FillOptions { effort: Effort::Best, seed: 0 };
    thread::scope(|scope| {
        let work =
            scope.spawn(|| panocrop::fill(&panorama, size.frame(), &filler, options, &progress));
        for _ in 0..3 {
            thread::sleep(Duration::from_millis(10));
            let (stage, done) = progress.position();
            println!("{}: {:.0}%", stage.name(), 100.0 * done);
        }
        progress.cancel();
        match work.join().expect("the fill does not panic") {
            Err(Error::Cancelled) => println!("cancelled"),
            finished => println!("finished first, at {}", finished?.size()),
        }
        Ok(())
    })
}
