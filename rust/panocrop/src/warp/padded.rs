//! A panorama with missing pixels added around it, so that the corners which a turn brings in from
//! beyond the frame can be predicted and filled like any other gap.

use crate::geometry::Point;
use crate::{Grid, Image, Panorama, Rect, Sample, Size, View};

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
    pub fn new(original: &Panorama<'a, T>, (least, most): (Point, Point), depth: usize) -> Self {
        let frame = original.size();
        let margin = |beyond: f64| (beyond.ceil() as usize).min(depth);
        let place = Rect::new(margin(-least.0), margin(-least.1), frame.width, frame.height);
        let size = Size::new(
            place.right() + margin(most.0 - frame.width as f64),
            place.bottom() + margin(most.1 - frame.height as f64),
        );
        let padded = |mask: View<'_, bool>| {
            Grid::from_rows(size, |y, row| {
                if place.rows().contains(&y) {
                    row[place.columns()].copy_from_slice(mask.row(y - place.y));
                }
            })
        };
        let (picture, channels) = (original.picture, original.picture.channels());
        let copy = (size != frame).then(|| Copied {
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

    /// Its top left and bottom right corners, in the original's pixels.
    pub fn corners(&self) -> [Point; 2] {
        let (size, (left, top)) =
            (self.panorama().size(), (self.place.x as f64, self.place.y as f64));
        [(-left, -top), (size.width as f64 - left, size.height as f64 - top)]
    }
}
