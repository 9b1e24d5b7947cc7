//! More canvas around a picture, which the paper lacks. It is gap like any other.

use serde::Deserialize;

use crate::projection::horizon;
use crate::{Error, Frame, PaddedPanorama, Panorama, Projection, Rect, Result, Sample, Size};

/// The most that a side may gain, in percent. It takes a strip of 10:1 to a square.
const MOST_PERCENT: f64 = 1000.0;

/// No frame is made with more pixels, as a failed allocation would end the program.
const MOST_PIXELS: f64 = 4e9;

/// By how many rows a picture may pass a pole, after a stitcher or a resize has rounded its size.
const ROUNDING: f64 = 2.0;

/// How much canvas to add.
///
/// [`fill`](crate::fill()) fills whatever it is asked for. [`run`](crate::run) takes what the kept
/// areas or the aspect ratio need, and no more.
///
/// ```
/// use panocrop::{Extend, Grid, Image, Options, Panorama, Progress, Size, Smooth};
///
/// let size = Size::new(300, 100);
/// let (image, known) = (Image::from_rows(size, 1, |_, row| row.fill(150u8)), Grid::new(size, true));
/// let panorama = Panorama::new(image.picture(), known.view())?;
/// let extended = Extend::Percent([50.0, 0.0, 0.0, 0.0]).apply(&panorama)?;
///
/// // Headroom of 20 pixels.
/// let (frame, mut options) = (extended.frame(), Options::default());
/// let keep = [frame.rect("the tower", (140, -20, 20, 120))?];
/// (options.crop.keep, options.crop.min_quality) = (&keep, Some(0.0));
/// let outcome = panocrop::run(&extended.panorama(), &Smooth, &options, &Progress::new())?;
/// assert_eq!(frame.to_input(outcome.crop.bounds), (0, -20, 300, 120));
/// # Ok::<(), panocrop::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "Named")]
#[non_exhaustive]
pub enum Extend {
    /// So many percent of the height or the width, at the top, right, bottom and left.
    Percent([f64; 4]),
    /// As many rows as make a 360-degree picture a whole sphere. Any chosen crop keeps all of it.
    Sphere {
        /// How many rows of the picture lie above the horizon. Without it, that is
        /// [estimated](horizon).
        horizon: Option<f64>,
    },
}

impl Default for Extend {
    /// Adds nothing.
    fn default() -> Self {
        Self::Percent([0.0; 4])
    }
}

impl Extend {
    /// Refuses values that are out of range for any picture.
    ///
    /// # Errors
    /// [`Error::Invalid`], naming the value.
    pub fn check(self) -> Result<()> {
        let Self::Percent(sides) = self else { return Ok(()) };
        match sides.into_iter().find(|side| !(0.0..=MOST_PERCENT).contains(side)) {
            Some(side) => refuse(format!(
                "extend has {side:?}; each side must be from 0 to {MOST_PERCENT} percent"
            )),
            None => Ok(()),
        }
    }

    /// The frame around a picture of this `size`. A horizon that is not given is its middle row.
    ///
    /// # Errors
    /// If a value is out of range, the frame is too large, or the picture does not fit a sphere.
    pub fn frame(self, size: Size) -> Result<Frame> {
        self.check()?;
        let (width, height) = (size.width as f64, size.height as f64);
        let [top, right, bottom, left] = match self {
            Self::Percent([top, right, bottom, left]) => {
                [top * height, right * width, bottom * height, left * width]
                    .map(|hundredths| (hundredths / 100.0).round())
            }
            Self::Sphere { horizon } => to_the_poles(size, horizon.unwrap_or(height / 2.0))?,
        };
        let (width, height) = (left + width + right, top + height + bottom);
        if width * height > MOST_PIXELS {
            return refuse(format!(
                "extended, the {size} picture would be {width}x{height}; \
                 extend it less or scale it down"
            ));
        }
        let input = Rect::new(left as usize, top as usize, size.width, size.height);
        Ok(Frame { size: Size::new(width as usize, height as usize), input })
    }

    /// `panorama` with the canvas added. Its masks and subjects move with it.
    ///
    /// # Errors
    /// If its projection has no room for the canvas, and as [`frame`](Self::frame).
    pub fn apply<'a, T: Sample>(self, panorama: &Panorama<'a, T>) -> Result<PaddedPanorama<'a, T>> {
        self.check_projection(panorama.projection)?;
        let padded = |extend: Self| {
            let Frame { size, input } = extend.frame(panorama.size())?;
            Ok(PaddedPanorama::new(panorama, size, input))
        };
        let Self::Sphere { horizon: given } = self else { return padded(self) };
        let horizon = given.or_else(|| Some(horizon(panorama)));
        padded(Self::Sphere { horizon }).map(PaddedPanorama::closed)
    }

    /// Refuses canvas where a picture of this `projection` has no edge.
    ///
    /// # Errors
    /// [`Error::Invalid`].
    pub fn check_projection(self, projection: Projection) -> Result<()> {
        refuse(String::from(match (self, projection) {
            (Self::Sphere { .. }, Projection::Flat) => {
                "only a 360-degree picture extends to a sphere; turn wrap on if this is one"
            }
            (Self::Percent(sides), Projection::Sphere) if sides != [0.0; 4] => {
                "the picture is a whole sphere, with no edge to extend; drop extend or turn wrap off"
            }
            (Self::Percent([_, right, _, left]), Projection::Circle) if left + right > 0.0 => {
                "a 360-degree picture has no left or right edge; \
                 extend only its top and bottom, or turn wrap off"
            }
            _ => return Ok(()),
        }))
    }
}

/// The margins that put the `horizon` of a full circle in the middle of a frame of 2:1.
fn to_the_poles(size: Size, horizon: f64) -> Result<[f64; 4]> {
    let (height, full) = (size.height as f64, size.width.div_ceil(2) as f64);
    if height > full + ROUNDING {
        return refuse(format!(
            "{size} is too tall for a full circle on a sphere, which is at least 2:1; \
             stitch it as equirectangular"
        ));
    }
    let (top, room) = ((full / 2.0 - horizon).floor(), (full - height).max(0.0));
    if !(-ROUNDING..=room + ROUNDING).contains(&top) {
        let last = (full / 2.0).floor();
        return refuse(format!(
            "a horizon on row {horizon:.0} puts the picture past a pole; \
             give the horizon a row from {} to {last}",
            last - room
        ));
    }
    let top = top.clamp(0.0, room);
    Ok([top, 0.0, room - top, 0.0])
}

fn refuse<V>(message: String) -> Result<V> {
    Err(Error::Invalid(message))
}

/// The options `extend` and `horizon`, as the Python package and edits have them.
#[derive(Deserialize)]
struct Named {
    extend: Option<Amount>,
    horizon: Option<f64>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Amount {
    Percent([f64; 4]),
    Word(String),
}

impl TryFrom<Named> for Extend {
    type Error = String;

    fn try_from(Named { extend, horizon }: Named) -> std::result::Result<Self, String> {
        match extend {
            None => Ok(Self::default()),
            Some(Amount::Percent(sides)) => Ok(Self::Percent(sides)),
            Some(Amount::Word(word)) if word == "sphere" => Ok(Self::Sphere { horizon }),
            Some(Amount::Word(word)) => Err(format!("extend is {word:?}, not sphere or 4 numbers")),
        }
    }
}

#[cfg(test)]
mod tests;
