//! [`Tables`] as bytes: a few counts, and then each plane as it is, with its lowest bytes first.

use std::io::{self, Read, Write};

use fixedbitset::FixedBitSet;

use super::Tables;
use super::components::{Component, Components};
use super::landmarks::{Landmark, Landmarks};
use super::partition_tables::tables::PartitionTables;
use crate::NavMesh;
use crate::navmesh::Metric;
use crate::search::SearchDirection;
use crate::search::grid::scale::Scale;

const AT_ONCE: usize = 1 << 16;

impl Tables {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let (marks, shift) = self.landmarks.as_ref().map_or((&[][..], 0), |it| (&it.marks, it.shift));
        out.write_all(&[
            self.components.0.len() as u8,
            marks.len() as u8,
            shift as u8,
            self.partition.is_some().into(),
        ])?;
        for cells in self.components.0.iter().flat_map(|it| [&it.onward, &it.leading]) {
            write(cells.as_slice(), usize::to_le_bytes, out)?;
        }
        for Landmark { flow, levels } in marks {
            out.write_all(&[u8::from(*flow == SearchDirection::Forward)])?;
            write(levels, u16::to_le_bytes, out)?;
        }
        self.partition.iter().try_for_each(|it| write(it.words.all(), u32::to_le_bytes, out))
    }

    /// Reads what was written for the same navmesh and metric. Nothing is checked but its length: `is_whole` must say that
    /// the bytes were the right ones.
    pub fn read<R: Read>(
        mesh: &NavMesh,
        metric: &Metric,
        from: &mut R,
        is_whole: impl FnOnce(&mut R) -> bool,
    ) -> io::Result<Self> {
        let (len, mut counts) = (mesh.terrain().grid.plane_len(), [0; 4]);
        from.read_exact(&mut counts)?;
        let [components, marks, shift, has_partition] = counts;
        let mut cells = || {
            let mut cells = FixedBitSet::with_capacity(len);
            read(cells.as_mut_slice(), usize::from_le_bytes, from).map(|()| cells)
        };
        let components = (0..components).map(|_| Ok(Component { onward: cells()?, leading: cells()? }));
        let components = Components(components.collect::<io::Result<_>>()?);
        let mark = |_| {
            let (mut flow, mut levels) = ([0], vec![0; len]);
            crate::base::pages::prefer_huge(&mut levels);
            from.read_exact(&mut flow).and_then(|()| read(&mut levels, u16::from_le_bytes, from))?;
            Ok(Landmark {
                flow: if flow == [1] { SearchDirection::Forward } else { SearchDirection::Backward },
                levels,
            })
        };
        let landmarks =
            Landmarks { marks: (0..marks).map(mark).collect::<io::Result<_>>()?, shift: shift.into() };
        let scale = Scale::new(mesh, metric).filter(|_| has_partition == 1);
        let mut partition = scale.map(|scale| PartitionTables::blank(mesh, metric, scale));
        partition.iter_mut().try_for_each(|it| read(it.words.all_mut(), u32::from_le_bytes, from))?;
        if is_whole(from) {
            Ok(Self::of(components, Some(landmarks), partition))
        } else {
            Err(io::ErrorKind::InvalidData.into())
        }
    }
}

fn write<T: Copy, const N: usize>(
    values: &[T],
    bytes: impl Fn(T) -> [u8; N],
    out: &mut dyn Write,
) -> io::Result<()> {
    values.chunks(AT_ONCE).try_for_each(|values| {
        out.write_all(values.iter().map(|&value| bytes(value)).collect::<Vec<_>>().as_flattened())
    })
}

fn read<T, const N: usize>(
    values: &mut [T],
    value: impl Fn([u8; N]) -> T,
    from: &mut dyn Read,
) -> io::Result<()> {
    let mut bytes = vec![[0; N]; AT_ONCE];
    values.chunks_mut(AT_ONCE).try_for_each(|values| {
        from.read_exact(bytes[..values.len()].as_flattened_mut())?;
        values.iter_mut().zip(&bytes).for_each(|(own, &bytes)| *own = value(bytes));
        Ok(())
    })
}
