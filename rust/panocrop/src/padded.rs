//! A panorama with missing pixels added around it. They are predicted and filled like any other
//! gap, whether an extension asks for them or a turn brings them in from beyond the frame.

use rayon::prelude::*;

use crate::{Frame, Grid, Image, Panorama, Projection, Rect, Result, Sample, Size, View};

/// A panorama in a larger frame, as [`Extend::apply`](crate::Extend::apply) makes it.
#[derive(Debug)]
pub struct PaddedPanorama<'a, T> {
    original: Panorama<'a, T>,
    input: Rect,
    subjects: Vec<Rect>,
    projection: Projection,
    /// `None` if nothing had to be added.
    copy: Option<PaddedPixels<T>>,
}

/// The picture and the masks of a [`PaddedPanorama`]. All that was added is zero or false.
#[derive(Debug)]
#[non_exhaustive]
pub struct PaddedPixels<T> {
    /// The picture.
    pub image: Image<T>,
    /// True where it is known.
    pub known: Grid<bool>,
    /// True where it is never filled.
    pub leave: Option<Grid<bool>>,
    /// True where nothing is copied from.
    pub avoid: Option<Grid<bool>>,
}

/// A finished area of a panorama.
pub(crate) struct Filled<T> {
    pub image: Image<T>,
    pub area: Rect,
}

impl<T: Sample> Filled<T> {
    pub fn cut(self, area: Rect) -> Result<Image<T>> {
        self.image.into_part(area.within(self.area))
    }
}

impl<T: Sample> PaddedPixels<T> {
    fn new(original: &Panorama<'_, T>, size: Size, place: Rect) -> Self {
        let padded = |mask: View<'_, bool>| mask.padded(size, place);
        let mut image = Image::from_rows(size, original.picture.channels(), |_, _| ());
        image.paste(original.picture, place);
        let (leave, avoid) = (original.leave.map(padded), original.avoid.map(padded));
        Self { image, known: padded(original.known), leave, avoid }
    }
}

impl<'a, T: Sample> PaddedPanorama<'a, T> {
    /// The one of this `size` that has the `original` at `place`.
    pub(crate) fn new(original: &Panorama<'a, T>, size: Size, place: Rect) -> Self {
        let copy = (size != original.size()).then(|| PaddedPixels::new(original, size, place));
        let subjects = original.subjects.iter().map(|area| area.placed(place)).collect();
        let (input, projection) = (original.input.placed(place), original.projection);
        Self { original: *original, input, subjects, projection, copy }
    }

    /// Takes a finished area as known, so that a fill of the rest continues it. What was made up
    /// there is avoided, since a copy of a copy is soft.
    pub(crate) fn settle(&mut self, Filled { image: finished, area }: Filled<T>) {
        let size = self.original.size();
        let own = || PaddedPixels::new(&self.original, size, size.frame());
        let PaddedPixels { image, known, leave, avoid } = self.copy.get_or_insert_with(own);
        image.paste(finished.picture(), area);
        let avoid = avoid.get_or_insert_with(|| Grid::new(known.size(), false));
        let rows = known.par_rows_mut().zip(avoid.par_rows_mut());
        rows.skip(area.y).take(area.height).for_each(|(known, avoid)| {
            let (known, avoid) = (&mut known[area.columns()], &mut avoid[area.columns()]);
            avoid.iter_mut().zip(&*known).for_each(|(avoided, known)| *avoided |= !known);
            known.fill(true);
        });
        leave.iter().for_each(|leave| known.merge(leave.view(), |known, leave| known & !leave));
    }

    /// The same as a sphere, all of which is to be kept.
    pub(crate) fn closed(mut self) -> Self {
        self.subjects.push(self.frame().size.frame());
        Self { projection: Projection::Sphere, ..self }
    }

    /// The panorama to work on. Its positions count from the corner of the larger frame.
    pub fn panorama(&self) -> Panorama<'_, T> {
        let (input, subjects, projection) = (self.input, &self.subjects[..], self.projection);
        let same = Panorama { input, subjects, projection, ..self.original };
        self.copy.as_ref().map_or(same, |copy| Panorama {
            picture: copy.image.picture(),
            known: copy.known.view(),
            leave: copy.leave.as_ref().map(Grid::view),
            avoid: copy.avoid.as_ref().map(Grid::view),
            ..same
        })
    }

    /// Its size, and where the input lies in it.
    pub fn frame(&self) -> Frame {
        self.panorama().frame()
    }

    /// Its own pixels, which it has unless nothing was added.
    pub fn into_pixels(self) -> Option<PaddedPixels<T>> {
        self.copy
    }
}
