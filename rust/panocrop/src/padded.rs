//! A panorama with missing pixels added around it. They are predicted and filled like any other
//! gap, whether an extension asks for them or a turn brings them in from beyond the frame.

use crate::{Frame, Grid, Image, Panorama, Projection, Rect, Sample, Size, View};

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

impl<'a, T: Sample> PaddedPanorama<'a, T> {
    /// The one of this `size` that has the `original` at `place`.
    pub(crate) fn new(original: &Panorama<'a, T>, size: Size, place: Rect) -> Self {
        let padded = |mask: View<'_, bool>| mask.padded(size, place);
        let (picture, channels) = (original.picture, original.picture.channels());
        let copy = (size != original.size()).then(|| PaddedPixels {
            image: Image::from_rows(size, channels, |y, row| {
                if place.rows().contains(&y) {
                    let samples = picture.row(y - place.y);
                    row[place.x * channels..][..samples.len()].copy_from_slice(samples);
                }
            }),
            known: padded(original.known),
            leave: original.leave.map(padded),
            avoid: original.avoid.map(padded),
        });
        let subjects = original.subjects.iter().map(|area| area.placed(place)).collect();
        let (input, projection) = (original.input.placed(place), original.projection);
        Self { original: *original, input, subjects, projection, copy }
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
