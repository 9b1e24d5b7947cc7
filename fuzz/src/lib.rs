//! Inputs that the targets share. Most bytes give a valid request, so that runs get past the checks.

use arbitrary::Arbitrary;
use panocrop::crop::{CropOptions, Ellipse, LShape, Polygon, Rectangle, Shape, TShape, Trapezoid};
use panocrop::{Grid, Rect, Size};

/// Mostly a number from 0 to 1, sometimes any float at all.
#[derive(Debug, Clone, Copy, Arbitrary)]
pub struct Number(u8, f32);

impl Number {
    pub fn get(self) -> f32 {
        if self.0 <= 250 { f32::from(self.0) / 250.0 } else { self.1 }
    }
}

/// A rectangle in 256ths of a frame.
#[derive(Debug, Clone, Copy, Arbitrary)]
pub struct Area([u8; 4]);

impl Area {
    fn inside(self, Size { width, height }: Size) -> Rect {
        let [left, top, right, bottom] = self.0.map(usize::from);
        let span =
            |a: usize, b: usize, length| a.min(b) * length / 256..a.max(b) * length / 256 + 1;
        Rect::spanning(span(left, right, width), span(top, bottom, height))
    }
}

/// Rectangles and a repeating speckle, each of which flips the pixels under it.
#[derive(Debug, Arbitrary)]
pub struct Mask {
    areas: [Option<Area>; 6],
    speckle: Option<(u8, u8)>,
}

impl Mask {
    pub fn draw(&self, size: Size, background: bool) -> Grid<bool> {
        let areas: Vec<Rect> = self.areas.iter().flatten().map(|area| area.inside(size)).collect();
        Grid::from_fn(size, |x, y| {
            let speckled = self.speckle.is_some_and(|(slope, period)| {
                (x + y * usize::from(slope)).is_multiple_of(usize::from(period) + 2)
            });
            let flips = areas.iter().filter(|area| area.contains(Rect::new(x, y, 1, 1))).count();
            background ^ speckled ^ (flips % 2 == 1)
        })
    }
}

/// A quality or importance map.
#[derive(Debug, Arbitrary)]
pub struct Map {
    size: (u8, u8),
    values: [Number; 3],
}

impl Map {
    pub fn draw(&self) -> Grid<f32> {
        Grid::from_fn(size(self.size, 64), |x, y| self.values[(x + x * y / 3) % 3].get())
    }
}

/// A size from 1 to `most` each way.
pub fn size((width, height): (u8, u8), most: usize) -> Size {
    Size::new(1 + usize::from(width) % most, 1 + usize::from(height) % most)
}

/// The options of a crop.
#[derive(Debug, Arbitrary)]
pub struct Request {
    min_quality: Option<Number>,
    veto: Option<Number>,
    aspect: Option<Number>,
    shape: u8,
    keep: [Option<Area>; 2],
    importance: Option<Map>,
    wrap: bool,
}

impl Request {
    /// Calls `work` with the options for a picture of this `size`.
    pub fn with_options<R>(&self, size: Size, work: impl FnOnce(CropOptions<'_>) -> R) -> R {
        let polygon = Polygon::new(3 + usize::from(self.shape % 4)).expect("a few sides");
        // Shapes take far longer than the rectangle, so they are rare.
        let shape: &dyn Shape = match self.shape {
            248..=251 => &polygon,
            252 => &Trapezoid,
            253 => &Ellipse,
            254 => &TShape,
            255 => &LShape,
            _ => &Rectangle,
        };
        let keep: Vec<Rect> = self.keep.iter().flatten().map(|area| area.inside(size)).collect();
        let importance = self.importance.as_ref().map(Map::draw);
        work(CropOptions {
            min_quality: self.min_quality.map(|number| 1.0 - f64::from(number.get()).powi(3)),
            veto: self.veto.map(|number| 40.0 * f64::from(number.get())),
            aspect: self.aspect.map(|number| 5.0 * f64::from(number.get())),
            shape,
            keep: &keep,
            importance: importance.as_ref().map(Grid::view),
            wrap: self.wrap,
            ..CropOptions::default()
        })
    }
}
