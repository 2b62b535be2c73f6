//! Formulas whose text depends on the size of a vector or a matrix.

use crate::compiler::front::glsl::tree::Type;

fn joined(count: u8, separator: &str, item: impl Fn(u8) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

pub fn component_product(types: &[Type]) -> String {
    format!(
        "T({})",
        joined(types[0].shape().0, ", ", |column| format!(
            "a[{column}] * b[{column}]"
        ))
    )
}

pub fn outer_product(types: &[Type]) -> String {
    format!(
        "T({})",
        joined(types[1].rows(), ", ", |column| format!("a * b[{column}]"))
    )
}

/// The determinant of `a` without one column and one row, with its cofactor's sign.
fn cofactor(size: u8, column: u8, row: u8) -> String {
    let skip = |index: u8, removed: u8| index + u8::from(index >= removed);
    let entries = joined(size - 1, ", ", |c| {
        joined(size - 1, ", ", |r| {
            format!("a[{}][{}]", skip(c, column), skip(r, row))
        })
    });
    let sign = if (column + row).is_multiple_of(2) {
        ""
    } else {
        "-"
    };
    if size == 2 {
        format!("{sign}{entries}")
    } else {
        format!("{sign}determinant(mat{}({entries}))", size - 1)
    }
}

pub fn inverse(types: &[Type]) -> String {
    let size = types[0].rows();
    format!(
        "T({}) / determinant(a)",
        joined(size, ", ", |column| joined(size, ", ", |row| cofactor(
            size, row, column
        )))
    )
}
