//! Rows of text, set in columns.

use std::fmt;

/// Starts a line for each row. The first `texts` columns are set to the left, and none is padded past `widest`.
pub(crate) fn table<const N: usize>(
    f: &mut fmt::Formatter<'_>,
    rows: &[[String; N]],
    texts: usize,
    widest: usize,
) -> fmt::Result {
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(widest)
    });
    for row in rows {
        let cells = row.iter().zip(widths).enumerate().map(|(column, (text, width))| {
            let text = text.replace(['\n', '\r', '\t'], " ");
            if column < texts { format!("  {text:<width$}") } else { format!("  {text:>width$}") }
        });
        write!(f, "\n{}", cells.collect::<String>().trim_end())?;
    }
    Ok(())
}
