use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::*;
use crate::import::raster::{Coding, Dense, Samples, Sink};
use crate::terrain::{GridCell, Placement};
use crate::worlds::{Dice, assert_close, for_each_seed};
use crate::{Cell, Position, Window};

/// Gives its samples in tiles of 7 × 5, and notes the blocks that it is asked for.
struct Tiled(Dense<f64>, Arc<Mutex<Vec<Block>>>);

impl Samples for Tiled {
    fn read(&self, block: &Block, sink: Sink) -> Result<()> {
        self.1.lock().unwrap().push(block.clone());
        for col in (0..block.cols.end).step_by(7) {
            if let Some(part) = block.overlap(&Block { cols: col..col + 7, ..block.clone() }) {
                self.0.read(&part, sink)?;
            }
        }
        Ok(())
    }

    fn band(&self, row: u32) -> Range<u32> {
        row / 5 * 5..row / 5 * 5 + 5
    }
}

/// A block of a grid of 2 m cells whose top left corner is at 1000, 5000.
fn layer(block: &Block, sample: impl Fn(GridCell) -> f64, asked: &Arc<Mutex<Vec<Block>>>) -> Raster {
    let (cols, rows) = (block.cols.len() as u32, block.rows.len() as u32);
    let cells = block.rows.clone().flat_map(|row| block.cols.clone().map(move |col| GridCell { col, row }));
    let lower_left = [1000.0 + 2.0 * f64::from(block.cols.start), 5000.0 - 2.0 * f64::from(block.rows.end)];
    Raster {
        placement: Some(Placement::north_up(lower_left, [2.0; 2], rows)),
        coding: Coding { scale: Some(0.5), offset: Some(100.0), no_data: Some(7.0), ..Coding::default() },
        ..Raster::bare(
            cols,
            rows,
            Tiled(Dense { cols, samples: cells.map(sample).collect() }, Arc::clone(asked)),
        )
    }
}

fn span(dice: &mut Dice, side: u32, least: u32) -> Range<u32> {
    let first = dice.below(side - least + 1);
    first..first + least + dice.below(side - first - least + 1)
}

#[test]
fn any_window_of_any_tiles_at_any_coarseness_has_the_mean_of_the_source() {
    for_each_seed(150, |dice| {
        let ([cols, rows], factor) = ([(); 2].map(|()| 8 + dice.below(30)), dice.pick(&[1, 1, 2, 3, 4]));
        let fraction = dice.pick(&[0.0, 0.1]);
        let samples: Vec<f64> = (0..cols * rows)
            .map(|_| {
                if dice.chance(0.01) {
                    dice.pick(&[7.0, -9999.0, f64::NAN])
                } else {
                    f64::from(10 + dice.below(900)) + fraction
                }
            })
            .collect();
        let sample = |GridCell { col, row }| samples[(row * cols + col) as usize];
        // Four tiles that overlap by a cell, in any order.
        let (east, south, asked) = (1 + dice.below(cols - 2), 1 + dice.below(rows - 2), Arc::default());
        let mut blocks: Vec<_> = [0..east + 1, east..cols]
            .into_iter()
            .flat_map(|cols| [0..south + 1, south..rows].map(|rows| Block { cols: cols.clone(), rows }))
            .collect();
        blocks.rotate_left(dice.below(4) as usize);
        let blocks = if dice.chance(0.5) { blocks } else { vec![Block::whole(cols, rows)] };
        let layers = blocks.iter().map(|block| layer(block, sample, &asked)).collect();

        let (across, down) = (span(dice, cols, 8), span(dice, rows, 8));
        let (x, y) = (|col: u32| 1000.0 + 2.0 * f64::from(col), |row: u32| 5000.0 - 2.0 * f64::from(row));
        let window = if dice.chance(0.5) {
            Window::cells(Cell::new(across.start, down.start), Cell::new(across.end - 1, down.end - 1))
        } else {
            Window::map([x(across.end), y(down.start)], [x(across.start) + 0.3, y(down.end)])
        };
        let options = TerrainOptions::new().window(window).resample(factor);
        let whole = mosaic::join(layers, &vec![PathBuf::new(); blocks.len()], &options).unwrap();
        let terrain = from_layer(whole, None, &options).unwrap();

        assert_eq!(
            (terrain.cols(), terrain.rows()),
            (across.len() as u32 / factor, down.len() as u32 / factor)
        );
        assert_close(terrain.cell_size_m()[0], 2.0 * f64::from(factor), 0.0);
        let mut has_undeclared = false;
        for cell in terrain.cells() {
            let (west, north) = (cell.col - factor / 2, cell.row - factor / 2);
            let square: Vec<_> = (0..factor * factor)
                .map(|at| sample(GridCell::new(west + at % factor, north + at / factor)))
                .collect();
            has_undeclared |= square.contains(&-9999.0);
            match terrain.height_m(cell) {
                Some(height_m) => assert_close(
                    height_m,
                    100.0 + 0.5 * square.iter().sum::<f64>() / square.len() as f64,
                    1e-7,
                ),
                None => assert!(square.iter().any(|sample| sample.is_nan() || *sample < 10.0)),
            }
            let inside = Position::Map { x: x(west) + 0.1, y: y(north) - 0.1 };
            assert_eq!(
                [inside, Cell::new(west, north).into()].map(|at| terrain.locate(&at).unwrap()),
                [cell; 2]
            );
        }
        assert_eq!(terrain.warnings().len(), usize::from(has_undeclared));
        if blocks.len() == 1 {
            let wanted = Block { cols: across, rows: down };
            assert!(asked.lock().unwrap().iter().all(|block| block.overlap(&wanted).as_ref() == Some(block)));
        }
    });
}

#[test]
fn one_odd_sample_anywhere_in_a_row_gives_the_heights_of_a_plain_terrain() {
    let options = TerrainOptions::new().cell_size_m([1.0; 2]);
    for odd in [2000.1, 1500.25, 2600.0, -0.1, f64::NAN] {
        for at in 0..19 {
            let mut samples = vec![2000.0; 19];
            samples[at] = odd;
            let plain = Terrain::from_heights(19, 1, [1.0; 2], &samples).unwrap();
            let read = from_layer(Raster::bare(19, 1, Dense { cols: 19, samples }), None, &options).unwrap();
            let facts = |terrain: &Terrain| {
                (
                    terrain.height_range_m(),
                    terrain.cells().map(|cell| terrain.height_m(cell)).collect::<Vec<_>>(),
                )
            };
            assert_eq!(facts(&read), facts(&plain));
        }
    }
}

#[test]
fn tiles_that_do_not_line_up_are_refused() {
    let tile = |col| layer(&Block { cols: col..col + 4, rows: 0..4 }, |_| 1.0, &Arc::default());
    let moved = |by: f64, step: f64| Raster {
        placement: Some(Placement::north_up([1008.0 + by, 4992.0], [step; 2], 4)),
        ..tile(4)
    };
    let rescaled = Raster { coding: Coding::default(), ..tile(4) };
    for (second, cause) in
        [(moved(0.5, 2.0), "line up"), (moved(0.0, 2.1), "another size"), (rescaled, "another scale")]
    {
        let paths = ["a.tif", "b.tif"].map(PathBuf::from);
        let error =
            mosaic::join(vec![tile(0), second], &paths, &TerrainOptions::new()).err().unwrap().to_string();
        assert!(error.starts_with("b.tif") && error.contains(cause), "{error}");
    }
}

#[test]
fn small_cells_near_zero_are_metres_only_where_the_ground_is_plausible() {
    let open = |step: f64, rise: f64, options: &TerrainOptions| {
        let bare = Raster::bare(2, 1, Dense { cols: 2, samples: vec![0.0, rise] });
        from_layer(
            Raster { placement: Some(Placement::north_up([10.0, 45.0], [step; 2], 1)), ..bare },
            None,
            options,
        )
    };
    let unstated = TerrainOptions::new();
    assert!(open(0.05, 0.01, &unstated).is_ok());
    for (step, rise) in [(0.05, 40.0), (0.001, 0.0)] {
        assert!(open(step, rise, &unstated).unwrap_err().to_string().contains("`crs"));
        assert!(open(step, rise, &TerrainOptions::new().crs("local")).is_ok());
    }
}
