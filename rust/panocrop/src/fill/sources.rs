//! The restriction regions as they apply at one level: which patches a target may copy.

use rayon::prelude::*;

use super::kernel::PATCH;
use super::pyramid::Level;
use crate::random::Random;
use crate::regions::{Regions, TileSet, Tiling};
use crate::{Rect, Size};

/// A region with fewer patches than this is widened, or its whole gap would repeat those few.
const FEWEST_PATCHES: usize = 40; // Frozen.

/// The top left pixel of a patch.
pub(super) type Point = (usize, usize);

pub(super) struct Sources<'a> {
    level: &'a Level,
    /// The tile of a patch's centre is the sum of these two, by the patch's column and row.
    tile_parts: (Vec<u32>, Vec<u32>),
    /// For each tile, the patches whose centres it holds.
    by_tile: Vec<TileSources>,
    /// Empty if the search is not restricted.
    regions: Vec<Option<TileSet>>,
    everywhere: TileSet,
}

#[derive(Default)]
struct TileSources {
    corners: Rect,
    count: usize,
    first: Point,
}

impl<'a> Sources<'a> {
    /// `level` must have a source. Without `regions`, every target may copy any.
    pub fn new(level: &'a Level, regions: Option<&Regions>) -> Self {
        let tiling = regions.map_or(Regions::tiling(level.size()), |regions| regions.tiling);
        let size @ Size { width, height } = level.size();
        let centre = |corner: usize, length: usize| (corner + PATCH / 2).min(length - 1);
        let tile_parts = (
            (0..width)
                .map(|x| size.under_centre((centre(x, width), 0), tiling.0).0 as u32)
                .collect(),
            (0..height)
                .map(|y| size.under_centre((0, centre(y, height)), tiling.0).1)
                .map(|row| (row * tiling.0.width) as u32)
                .collect(),
        );
        let by_tile: Vec<_> = (0..tiling.count())
            .into_par_iter()
            .map(|tile| TileSources::new(level, tiling.rect(tile, size)))
            .collect();
        let mut everywhere = TileSet::new(tiling);
        (0..by_tile.len()).filter(|&t| by_tile[t].count > 0).for_each(|t| everywhere.insert(t));
        let regions = (0..regions.map_or(0, |_| tiling.count()))
            .into_par_iter()
            .map(|tile| {
                let region = regions?.regions[tile].as_ref()?;
                let drawn = !tiling.rect(tile, size).is_empty();
                drawn.then(|| widened(&region.tiles, &by_tile, tiling))?
            })
            .collect();
        Self { level, tile_parts, by_tile, regions, everywhere }
    }

    #[inline]
    fn tile(&self, (x, y): Point) -> usize {
        (self.tile_parts.0[x] + self.tile_parts.1[y]) as usize
    }

    /// The region of the target at `corner`. A coarse patch may reach a gap from a tile that has
    /// none; it takes the region of the nearest tile that does.
    #[inline]
    pub fn region(&self, corner: Point) -> &TileSet {
        match self.regions.get(self.tile(corner)) {
            Some(Some(region)) => region,
            Some(None) => self.nearest_region(corner).unwrap_or(&self.everywhere),
            None => &self.everywhere,
        }
    }

    fn nearest_region(&self, (x, y): Point) -> Option<&TileSet> {
        let around = |reach| Rect::new(x, y, 1, 1).grown(reach, self.level.size()).points();
        (1..=PATCH / 2).flat_map(around).find_map(|at| self.regions[self.tile(at)].as_ref())
    }

    /// Whether the source at `corner` is in `region`.
    #[inline]
    pub fn is_in(&self, region: &TileSet, corner: Point) -> bool {
        region.contains(self.tile(corner))
    }

    /// A random patch of `region`.
    #[inline]
    pub fn draw(&self, region: &TileSet, random: &mut Random) -> Point {
        let sources = &self.by_tile[region.list()[random.below(region.list().len())] as usize];
        let Rect { x, y, width, height } = sources.corners;
        let corner = (x + random.below(width), y + random.below(height));
        if self.level.sources[corner] { corner } else { sources.first }
    }
}

impl TileSources {
    fn new(level: &Level, centres: Rect) -> Self {
        let back = |at: usize| at.saturating_sub(PATCH / 2);
        let corners = Rect::spanning(
            back(centres.x)..back(centres.right()),
            back(centres.y)..back(centres.bottom()),
        );
        let rows = level.sources.view().part(corners).rows();
        let count = rows.map(|row| row.iter().map(|&ok| usize::from(ok)).sum::<usize>()).sum();
        let first = (count > 0).then(|| corners.points().find(|&corner| level.sources[corner]));
        Self { corners, count, first: first.flatten().unwrap_or_default() }
    }
}

/// The tiles of `region` that have patches, and of the rings around it until there are enough.
fn widened(region: &TileSet, by_tile: &[TileSources], tiling: Tiling) -> Option<TileSet> {
    let (mut reached, mut kept) = (region.clone(), TileSet::new(tiling));
    let (mut seen, mut patches) = (0, 0);
    while seen < reached.list().len() {
        let ring = seen..reached.list().len();
        seen = ring.end;
        for &tile in reached.list()[ring.clone()].iter().filter(|&&t| by_tile[t as usize].count > 0)
        {
            kept.insert(tile as usize);
            patches += by_tile[tile as usize].count;
        }
        if patches >= FEWEST_PATCHES {
            return Some(kept);
        }
        for index in ring {
            let neighbours = tiling.neighbours(reached.list()[index] as usize);
            neighbours.into_iter().flatten().for_each(|tile| reached.insert(tile));
        }
    }
    None
}
