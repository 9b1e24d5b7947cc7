//! The edges of a crop that were moved by hand.

use serde::{Deserialize, Serialize};

/// Where one edge was moved to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "an edge is a whole number, or a pair of them")]
pub enum Edge {
    /// This column or row of the [canvas](super::Canvas), counted without its margin. It may lie
    /// beyond, and the canvas then grows.
    At(i32),
    /// Wherever the canvas shows this x and y of the input. Such an edge outlasts a warp or a turn.
    Through(i32, i32),
}

/// The crop's edges. `None` leaves one where the automatic crop has it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Edges {
    /// The first column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left: Option<Edge>,
    /// The first row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub top: Option<Edge>,
    /// One past the last column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub right: Option<Edge>,
    /// One past the last row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bottom: Option<Edge>,
}

impl Edges {
    pub(super) fn is_unmoved(&self) -> bool {
        *self == Self::default()
    }

    /// Left, top, right and bottom. An even index is a column.
    pub(super) fn sides(self) -> [Option<Edge>; 4] {
        [self.left, self.top, self.right, self.bottom]
    }

    /// Every choice of these edges, from all of them down to none.
    pub(super) fn choices(self) -> Vec<Self> {
        let mut choices: Vec<u8> = (0..16).rev().collect();
        choices.sort_by_key(|bits| bits.count_zeros());
        let chosen = |bits: u8| {
            let [left, top, right, bottom] =
                [(self.left, 8), (self.top, 4), (self.right, 2), (self.bottom, 1)]
                    .map(|(edge, bit)| edge.filter(|_| bits & bit != 0));
            Self { left, top, right, bottom }
        };
        choices.into_iter().map(chosen).collect()
    }
}
