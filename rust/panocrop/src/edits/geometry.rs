//! Where a canvas lies in the input. It has an inner part, which a run gives, and a margin that
//! grows when an edge is moved beyond that.

use super::{Edge, Edges};
use crate::geometry::Point;
use crate::mesh::in_hundredths;
use crate::{Frame, Grid, Mapping, Mesh, Projection, Rect, Result, Size};

/// The widths that a margin can have, as shares of the inner part's shorter side. It grows ring by
/// ring, so that moving an edge further changes no pixel. More rings waste less, and show more seams.
const MARGINS: [f64; 4] = [0.0, 0.1, 0.25, 0.5];

/// The radius by which a mesh is blurred in the margin, over the distance from its rim. Half as much
/// lets a corner fold it, and twice as much a steep side.
const BLUR: f64 = 0.4;

/// The search for a point of the input takes so many steps, each this share of the way.
const INVERSE_STEPS: usize = 60;
const INVERSE_DAMPING: f64 = 0.6;

#[derive(Debug, Clone)]
pub(super) struct Geometry {
    /// The inner part's.
    pub mapping: Mapping,
    /// The panorama's, to which mappings lead.
    pub frame: Frame,
    pub projection: Projection,
    /// The result of the run, on the inner part.
    pub automatic: Rect,
    pub rings: usize,
}

impl Geometry {
    /// A circle has no left or right to grow at, and a sphere no side at all.
    fn margin(&self, rings: usize) -> Size {
        let Size { width, height } = self.mapping.size();
        let margin = (MARGINS[rings] * width.min(height) as f64).ceil() as usize;
        match self.projection {
            Projection::Flat => Size::new(margin, margin),
            Projection::Circle => Size::new(0, margin),
            Projection::Sphere => Size::new(0, 0),
        }
    }

    pub fn widest_margin(&self) -> Size {
        self.margin(MARGINS.len() - 1)
    }

    pub fn inner(&self) -> Rect {
        let (margin, size) = (self.margin(self.rings), self.mapping.size());
        Rect::new(margin.width, margin.height, size.width, size.height)
    }

    pub fn size(&self) -> Size {
        let inner = self.inner();
        Size::new(inner.right() + inner.x, inner.bottom() + inner.y)
    }

    /// Whether a further ring would hold more of the crop that `edges` give.
    pub fn is_too_small_for(&self, edges: Edges) -> bool {
        let shown = |geometry: &Self| geometry.area(edges).size();
        self.rings + 1 < MARGINS.len()
            && shown(self) != shown(&Self { rings: MARGINS.len() - 1, ..self.clone() })
    }

    /// The crop that `edges` give, as far as it is on the canvas. It is empty if two have crossed.
    pub fn area(&self, edges: Edges) -> Rect {
        let (inner, sides) = (self.inner(), edges.sides());
        let automatic = self.automatic.placed(inner);
        let usual = [automatic.x, automatic.y, automatic.right(), automatic.bottom()];
        let [left, top, right, bottom] = std::array::from_fn(|side| {
            let at = match sides[side] {
                None => return usual[side],
                Some(Edge::At(at)) => f64::from(at),
                Some(Edge::Through(x, y)) => {
                    let (x, y) = self.locate(self.frame.point_from_input((x.into(), y.into())));
                    [x, y][side % 2].round()
                }
            };
            (at + [inner.x, inner.y][side % 2] as f64) as usize
        });
        Rect::spanning(left..right, top..bottom).intersection(self.size().frame())
    }

    /// The mapping of an `area` of the canvas. Only a mesh can lead beyond the frame.
    pub fn mapping_of(&self, area: Rect) -> Result<Mapping> {
        let inner = self.inner();
        let cells = match &self.mapping {
            whole if area == inner => return Ok(whole.clone()),
            Mapping::Cut(_) if inner.contains(area) => return Ok(Mapping::Cut(area.within(inner))),
            Mapping::Mesh(mesh) if inner.contains(area) => {
                return mesh.part(area.within(inner)).map(Mapping::Mesh);
            }
            Mapping::Cut(_) => Size::new(1, 1),
            // As in `Mesh::part`, a finer grid follows the same curves.
            Mapping::Mesh(mesh) => {
                let (cell, size) = (cell_side(mesh).div_ceil(2), area.size());
                size.in_cells(cell)
            }
        };
        let corners = Grid::from_fn(Size::new(cells.width + 1, cells.height + 1), |u, v| {
            let x = area.x as f64 + (u * area.width) as f64 / cells.width as f64;
            let y = area.y as f64 + (v * area.height) as f64 / cells.height as f64;
            let (x, y) = self.in_frame((x - inner.x as f64, y - inner.y as f64));
            (in_hundredths(x), in_hundredths(y))
        });
        Mesh::new(corners, area.size(), self.frame.size).map(Mapping::Mesh)
    }

    /// The mean step in the frame for one pixel of the inner part, across and down.
    fn axes(&self) -> [Point; 2] {
        let Size { width, height } = self.mapping.size();
        let (width, height) = (width as f64, height as f64);
        let [a, b, c, d] = [(0.0, 0.0), (width, 0.0), (0.0, height), (width, height)]
            .map(|corner| self.mapping.to_input(corner));
        let mean = |from: [Point; 2], to: [Point; 2], length: f64| {
            let x = to[0].0 + to[1].0 - from[0].0 - from[1].0;
            (x / 2.0 / length, (to[0].1 + to[1].1 - from[0].1 - from[1].1) / 2.0 / length)
        };
        [mean([a, c], [b, d], width), mean([a, b], [c, d], height)]
    }

    /// Where a point lies in the frame, counted from the inner part's corner.
    ///
    /// A mesh is [`continued`], and blurred more the further it goes. Otherwise a pinched corner
    /// would fold it.
    fn in_frame(&self, point @ (x, y): Point) -> Point {
        let Mapping::Mesh(mesh) = &self.mapping else { return self.mapping.to_input(point) };
        let (axes, (_, distance)) = (self.axes(), beyond(mesh.size(), point));
        // A circle has no corners, and its two ends must stay alike.
        if distance == 0.0 || self.projection != Projection::Flat {
            return continued(mesh, axes, point);
        }
        let offsets = [-BLUR * distance, 0.0, BLUR * distance];
        let taps = offsets.iter().flat_map(|dx| offsets.map(|dy| (x + dx, y + dy)));
        let count = offsets.len().pow(2) as f64;
        taps.map(|tap| continued(mesh, axes, tap))
            .fold((0.0, 0.0), |mean, at| (mean.0 + at.0 / count, mean.1 + at.1 / count))
    }

    /// The inverse of [`in_frame`](Self::in_frame).
    fn locate(&self, target: Point) -> Point {
        let [across, down] = self.axes();
        let gain = INVERSE_DAMPING / (across.0 * down.1 - down.0 * across.1);
        (0..INVERSE_STEPS).fold(target, |(x, y), _| {
            let reached = self.in_frame((x, y));
            let off = (target.0 - reached.0, target.1 - reached.1);
            let step = (down.1 * off.0 - down.0 * off.1, across.0 * off.1 - across.1 * off.0);
            (x + gain * step.0, y + gain * step.1)
        })
    }
}

/// Where a point lies in the input. Beyond its rim `mesh` goes on with no kink, and soon along its
/// mean axes. Its own slopes would fold it.
fn continued(mesh: &Mesh, [across, down]: [Point; 2], point: Point) -> Point {
    let (way, distance) = beyond(mesh.size(), point);
    let share = distance / (cell_side(mesh) as f64 + distance);
    let rest = (share * way.0, share * way.1);
    let near = mesh.to_input((point.0 - rest.0, point.1 - rest.1));
    (near.0 + rest.0 * across.0 + rest.1 * down.0, near.1 + rest.0 * across.1 + rest.1 * down.1)
}

/// The way to a point from the nearest one in a frame of this `size`, and its length.
fn beyond(size: Size, (x, y): Point) -> (Point, f64) {
    let way = (x - x.clamp(0.0, size.width as f64), y - y.clamp(0.0, size.height as f64));
    (way, way.0.hypot(way.1))
}

/// The longer side of a cell of `mesh`, in pixels.
fn cell_side(mesh: &Mesh) -> usize {
    let (corners, size) = (mesh.corners().size(), mesh.size());
    size.width.div_ceil(corners.width - 1).max(size.height.div_ceil(corners.height - 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_margin_of_a_pinched_corner_does_not_fold() {
        // As under a dome, the sides leave the top corners nearly level. The bottom slopes.
        let (size, frame) = (Size::new(400, 400), Frame::of(Size::new(600, 600)));
        let corners = Grid::from_fn(Size::new(41, 41), |u, v| {
            let (across, down) = (u as f64 / 20.0 - 1.0, v as f64 / 40.0);
            let pinch = (-10.0 * down).exp();
            let y = 400.0 * down + 36.0 * pinch + 80.0 * across * down * down;
            (300.0 + across * (200.0 - 50.0 * pinch), y)
        });
        let mapping = Mapping::Mesh(Mesh::new(corners, size, frame.size).unwrap());
        let (projection, automatic) = (Projection::Flat, size.frame());
        for rings in 1..MARGINS.len() {
            let canvas = Geometry { mapping: mapping.clone(), frame, projection, automatic, rings };
            canvas.mapping_of(canvas.size().frame()).unwrap();
        }
    }
}
