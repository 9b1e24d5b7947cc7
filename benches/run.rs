//! The crate's column of `features.py`: the seconds that it takes to find the gap and run.
//!
//! The arguments are a file of raw RGB, its width and height, and the options as JSON.

use std::error::Error;
use std::time::Instant;

use panocrop::gap::{self, Border};
use panocrop::{Options, Panorama, PatchMatch, Picture, Progress, Size};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, path, width, height, options, ..] = &arguments[..] else {
        return Err("features.py runs this".into());
    };
    let (samples, size) = (std::fs::read(path)?, Size::new(width.parse()?, height.parse()?));
    let (crop, fill) = (serde_json::from_str(options)?, serde_json::from_str(options)?);
    let (picture, progress) = (Picture::new(&samples, size, 3)?, Progress::new());

    let start = Instant::now();
    let gap = gap::find(picture, Border::Auto, &progress)?;
    let panorama = Panorama::new(picture, gap.known.view())?;
    panocrop::run(&panorama, &PatchMatch::default(), &Options { crop, fill }, &progress)?;
    println!("{}", start.elapsed().as_secs_f64());
    Ok(())
}
