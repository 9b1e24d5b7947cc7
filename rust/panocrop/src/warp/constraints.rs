//! Makes a mesh of a spline, and holds it to the crop's rules, exactly and at full size.

use super::WarpInput;
use super::spline::Spline;
use crate::crop::{CropOptions, Figures, Outline, Survey};
use crate::geometry::Point;
use crate::mesh::in_hundredths;
use crate::{Grid, Mesh, Result, Size};

/// A spline's cell becomes this many of a mesh each way. More hide the mesh's kinks better.
const SUBDIVISIONS: usize = 3;

/// At how many places along the result a window of the wanted aspect is tried.
const WINDOWS: usize = 9;

/// A mesh that meets the crop's rules, and what is inside it.
#[derive(Debug, Clone)]
pub(super) struct Bent {
    pub mesh: Mesh,
    pub figures: Figures,
}

pub(super) struct ConstraintCheck<'a> {
    input: WarpInput<'a>,
    /// The pixels in a spline's unit of length.
    cell: usize,
    pub survey: Survey<'a>,
    /// Counts the pixels that may not be filled as missing, and has the plain crop's count.
    barred: Option<(Survey<'a>, i64)>,
    /// What is inside the plain crop.
    pub plain: Figures,
}

impl<'a> ConstraintCheck<'a> {
    pub fn new(input: WarpInput<'a>, cell: usize) -> Result<Self> {
        let outline = Outline::through(Mesh::flat(input.plain, input.known.size()).outline());
        let survey = Survey::new(input.known, input.quality, input.options)?;
        let barred = input.allowed.map(|allowed| -> Result<_> {
            let survey = Survey::new(allowed, crate::crop::hopeless(), &CropOptions::default())?;
            let count = survey.measure(&outline).missing;
            Ok((survey, count))
        });
        Ok(Self {
            input,
            cell,
            plain: survey.measure(&outline),
            survey,
            barred: barred.transpose()?,
        })
    }

    /// The mesh of `spline` that keeps most, among those that meet the rules.
    pub fn best_mesh(&self, spline: &Spline) -> Option<Bent> {
        let (width, height) = spline.extent();
        let (width, height) = (width * self.cell as f64, height * self.cell as f64);
        let (size, windows) = match self.input.options.aspect {
            Some(aspect) => (largest_within(width.round(), height.round(), aspect), WINDOWS),
            None => (Size::new(width.round() as usize, height.round() as usize), 1),
        };
        if spline.wrap && size.width != self.input.known.size().width {
            return None;
        }
        let share = |side: usize, whole: f64| (side as f64 / whole.round()).min(1.0);
        let shown = (share(size.width, width), share(size.height, height));
        (0..windows)
            .map(|index| index as f64 / (WINDOWS - 1) as f64)
            .filter_map(|along| self.mesh(spline, size, shown, along))
            .filter_map(|mesh| self.checked(mesh))
            .max_by(|a, b| a.figures.worth.total_cmp(&b.figures.worth))
    }

    /// The mesh for the shares `shown` of the spline, `along` the room that they leave.
    fn mesh(&self, spline: &Spline, size: Size, shown: Point, along: f64) -> Option<Mesh> {
        let (frame, cell) = (self.input.known.size(), self.cell as f64);
        let Size { width: columns, height: rows } = spline.cells();
        let (columns, rows) = (columns * SUBDIVISIONS, rows * SUBDIVISIONS);
        let place = |index: usize, count: usize, shown: f64| {
            (1.0 - shown) * along + shown * index as f64 / count as f64
        };
        let corners = Grid::from_fn(Size::new(columns + 1, rows + 1), |u, v| {
            let site = spline.site((place(u, columns, shown.0), place(v, rows, shown.1)));
            let (x, y) = spline.position(site);
            let pixels =
                |at: f64, length: usize| in_hundredths(at * cell).clamp(0.0, length as f64);
            (pixels(x, frame.width), pixels(y, frame.height))
        });
        Mesh::new(corners, size, frame).ok()
    }

    /// Measures `mesh`. It must meet each rule, or break it no more than the plain crop does.
    fn checked(&self, mesh: Mesh) -> Option<Bent> {
        let outline = Outline::through(mesh.outline());
        let figures = self.survey.measure(&outline);
        let least_quality = self.input.options.threshold().min(self.plain.mean_quality);
        let passes = figures.holds_kept
            && figures.mean_quality >= least_quality
            && figures.worst_window <= self.plain.worst_window
            && self.barred.iter().all(|(barred, most)| barred.measure(&outline).missing <= *most);
        passes.then_some(Bent { mesh, figures })
    }
}

/// The largest size of this `aspect`, to half a pixel, within a width and a height.
pub(super) fn largest_within(width: f64, height: f64, aspect: f64) -> Size {
    if aspect < 1.0 {
        let turned = largest_within(height, width, 1.0 / aspect);
        return Size::new(turned.height, turned.width);
    }
    let height = height.min(((width + 0.5) / aspect).floor());
    Size::new((height * aspect).round().min(width) as usize, height as usize)
}
