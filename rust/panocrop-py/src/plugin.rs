//! A Python function as a [`Filler`], so that the crate's checks and projections serve it too.

use std::any::Any;
use std::sync::Arc;

use numpy::{Element, PyReadonlyArray3};
use panocrop::{Filler, Grid, Image, Sample, Task};
use pyo3::prelude::*;

use crate::arrays::{Array, picture};
use crate::call::Caller;

/// `function(image, known, avoid, effort, seed)` must return an array like `image`.
pub struct Plugin<'a> {
    pub function: &'a Arc<Py<PyAny>>,
    pub caller: &'a Caller,
}

/// What a plug-in gets: its own copies, without alpha and with zeros in the gap.
struct Request {
    image: Box<dyn Any + Send>,
    known: Grid<bool>,
    avoid: Option<Grid<bool>>,
    effort: &'static str,
    seed: u64,
}

impl Filler for Plugin<'_> {
    fn fill<T: Sample>(&self, task: &Task<'_, T>) -> panocrop::Result<Image<T>> {
        let Task { picture, known, avoid, area, effort, seed, .. } = *task;
        let (channels, colours) = (picture.channels(), picture.colours());
        let image = Image::from_rows(picture.size(), colours, |y, row: &mut [T]| {
            for (x, pixel) in row.chunks_mut(colours).enumerate().filter(|&(x, _)| known[(x, y)]) {
                pixel.copy_from_slice(&picture.pixel(x, y)[..colours]);
            }
        });
        let (known, avoid) = (known.map(|&k| k), avoid.map(|avoid| avoid.map(|&a| a)));
        let request = Request { image: Box::new(image), known, avoid, effort: effort.name(), seed };
        let function = Arc::clone(self.function);
        // `Sample` says nothing of NumPy, so the type is found again at run time.
        let answer = self.caller.ask(move |py| match &*request.image {
            image if image.is::<Image<u8>>() => request.send::<u8>(function.bind(py)),
            image if image.is::<Image<u16>>() => request.send::<u16>(function.bind(py)),
            _ => request.send::<f32>(function.bind(py)),
        })?;
        let filled: Box<Image<T>> = answer.downcast().expect("the answer has the request's type");
        let filled = filled.picture().part(area);
        Ok(Image::from_rows(area.size(), channels, |y, row: &mut [T]| {
            for (pixel, colour) in row.chunks_mut(channels).zip(filled.row(y).chunks(colours)) {
                pixel[..colours].copy_from_slice(colour);
            }
        }))
    }
}

impl Request {
    fn send<T: Sample + Element>(
        self,
        function: &Bound<'_, PyAny>,
    ) -> PyResult<Box<dyn Any + Send>> {
        let image: Box<Image<T>> = self.image.downcast().expect("there are three sample types");
        let (known, avoid) = (Array::from(self.known), self.avoid.map(Array::from));
        let arguments = (Array::from(*image), known, avoid, self.effort, self.seed);
        let filled: PyReadonlyArray3<'_, T> = function.call1(arguments)?.extract()?;
        // Copied row by row on this thread: it belongs to no pool.
        let filled = picture(&filled)?;
        let samples = (0..filled.size().height).flat_map(|y| filled.row(y)).copied().collect();
        Ok(Box::new(
            Image::new(samples, filled.size(), filled.channels()).map_err(crate::errors::raise)?,
        ))
    }
}
