//! Holds the moves on a resampled terrain to what its source cells allow.

use std::sync::Arc;

use crate::base::parallel::for_each_chunk;
use crate::model::Direction;
use crate::navmesh::Mesh;
use crate::terrain::{Block, GridCell};

impl Mesh {
    /// Takes away each move out of a block's cells that the source cells do not allow.
    pub(crate) fn keep_source_limits(&mut self, block: &Block) {
        let (rules, grid) = (&self.rules, &self.rules.terrain.grid);
        let planes = Arc::make_mut(&mut self.exits)
            .iter_mut()
            .enumerate()
            .filter(|(_, it)| rules.source.is_some() && !it.is_empty());
        for (group, plane) in planes {
            let rows = &mut plane[grid.row(block.rows.start).start..grid.row(block.rows.end - 1).end];
            for_each_chunk(rows, grid.stride, |(): &mut (), row, exits| {
                for col in block.cols.clone() {
                    let node = grid.node(GridCell::new(col, block.rows.start + row as u32));
                    for way in Direction::each(u16::from(exits[col as usize]) << (8 * group)) {
                        exits[col as usize] &=
                            !(u8::from(rules.move_violation(node, way).is_some()) << (way.0 % 8));
                    }
                }
            });
        }
    }
}
