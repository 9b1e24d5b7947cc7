//! A panorama with missing pixels added around it, so that the corners which a turn brings in from
//! beyond the frame can be predicted and filled like any other gap.

use crate::geometry::Point;
use crate::{Grid, Image, Panorama, Rect, Sample, View};

#[derive(Debug)]
pub(super) struct PaddedPanorama<'a, T> {
    original: Panorama<'a, T>,
    /// Where the original lies in it.
    pub place: Rect,
    /// `None` if nothing had to be added.
    copy: Option<Copied<T>>,
}

#[derive(Debug)]
struct Copied<T> {
    image: Image<T>,
    known: Grid<bool>,
    leave: Option<Grid<bool>>,
    avoid: Option<Grid<bool>>,
}

impl<'a, T: Sample> PaddedPanorama<'a, T> {
    /// The one that also holds the box between two points, as far as it lies within `depth`
    /// pixels of the frame.
    pub fn new(original: &Panorama<'a, T>, extremes: (Point, Point), depth: usize) -> Self {
        let (size, place) = original.size().extended(extremes, depth);
        let padded = |mask: View<'_, bool>| mask.padded(size, place);
        let (picture, channels) = (original.picture, original.picture.channels());
        let copy = (size != original.size()).then(|| Copied {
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
        Self { original: *original, place, copy }
    }

    pub fn panorama(&self) -> Panorama<'_, T> {
        self.copy.as_ref().map_or(self.original, |copy| Panorama {
            picture: copy.image.picture(),
            known: copy.known.view(),
            leave: copy.leave.as_ref().map(Grid::view),
            avoid: copy.avoid.as_ref().map(Grid::view),
            ..self.original
        })
    }
}
