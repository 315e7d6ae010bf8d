//! CSV that opens right in a spreadsheet.

use axum::response::Response;
use parlor_shared::game::Outcome;
use serde::Serialize;

use crate::platform::{
    error::{Error, Result},
    http::{CSV, download},
};

/// Without it, Excel reads Khmer as Windows-1252.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// Users' text in the rows must have been through [`as_text`].
pub fn write(header: &[&str], rows: impl IntoIterator<Item = impl Serialize>) -> Result<Vec<u8>> {
    let write = || {
        let mut sheet = csv::Writer::from_writer(Vec::from(BYTE_ORDER_MARK));
        sheet.write_record(header)?;
        rows.into_iter().try_for_each(|row| sheet.serialize(row))?;
        anyhow::Ok(sheet.into_inner()?)
    };
    write().map_err(|cause| Error::Internal(cause.to_string()))
}

pub fn as_download(name: &str, sheet: Vec<u8>) -> Response {
    download(name, CSV, sheet)
}

/// The columns `score`, `seconds` and `moves`.
pub fn figures(outcome: Option<&Outcome>) -> (Option<u64>, Option<f64>, Option<u32>) {
    let merit = outcome.map(|it| it.merit).unwrap_or_default();
    let score = merit.score.filter(|_| merit.race_time_ms.is_none());
    (score, merit.race_time_ms.map(|ms| ms as f64 / 1000.0), outcome.map(|it| it.moves))
}

/// Where the list separator is a semicolon, a spreadsheet begins a new cell after each.
pub fn as_text(name: &str) -> String {
    let guard = |part: &str| {
        let is_formula = part
            .trim_start_matches([' ', '"'])
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    name.split(';').map(guard).collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_part_of_a_name_is_a_formula() {
        let guarded = ["=1+1", "a;@b", "a; \"-1", "Jo-Ann", "សុខា"].map(super::as_text);
        assert_eq!(guarded, ["'=1+1", "a;'@b", "a;' \"-1", "Jo-Ann", "សុខា"]);
    }
}
