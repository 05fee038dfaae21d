//! The methods of `TerrainOptions` that only some formats take.

use crate::{ByteOrder, FirstRow, TerrainOptions, UpAxis};

impl TerrainOptions {
    /// For a scan or a mesh: gaps in the ground that are narrower than this are filled. The default is three cells.
    pub fn fill_gaps_m(mut self, size_m: f64) -> Self {
        self.formats.fill_gaps_m = Some(size_m);
        self
    }

    /// For a scan with no ground class: the widest thing that is not ground, by default 20 m. With 0, the lowest points
    /// of every cell are ground.
    pub fn object_size_m(mut self, size_m: f64) -> Self {
        self.formats.object_size_m = Some(size_m);
        self
    }

    /// For a scan or a mesh: the axis that points up.
    pub fn up_axis(mut self, axis: UpAxis) -> Self {
        self.formats.up_axis = Some(axis);
        self
    }

    /// For a scan or a mesh: what multiplies all three coordinates, such as 0.001 for millimetres.
    pub fn coordinate_scale(mut self, scale: f64) -> Self {
        self.formats.coordinate_scale = Some(scale);
        self
    }

    /// For a `.raw` or `.r16` file that is not square: its number of columns.
    pub fn raw_cols(mut self, cols: u32) -> Self {
        self.formats.raw_cols = Some(cols);
        self
    }

    /// For such a file: the order of each sample's bytes, by default the low one first.
    pub fn byte_order(mut self, order: ByteOrder) -> Self {
        self.formats.byte_order = Some(order);
        self
    }

    /// For such a file: the side that it starts with, by default the north.
    pub fn first_row(mut self, side: FirstRow) -> Self {
        self.formats.first_row = Some(side);
        self
    }
}
