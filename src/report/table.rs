//! Rows of text, laid out in columns.

use comfy_table::{CellAlignment, Table, presets};

/// A table without borders. The first `words` columns align left, and the numbers after them right.
pub(super) fn table(
    header: Vec<String>,
    rows: impl IntoIterator<Item = Vec<String>>,
    words: usize,
) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header(header).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { 0 } else { 2 }, 0));
        column.set_cell_alignment(if index < words {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    table.trim_fmt()
}
