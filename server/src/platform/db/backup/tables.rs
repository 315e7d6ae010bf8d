//! Copies every table between the two dialects. The SQLite side says which there are, so a new
//! migration needs nothing here.

use anyhow::{Context, bail};
use futures_util::TryStreamExt;
use sqlx::{AssertSqlSafe, PgConnection, QueryBuilder, Row, SqliteConnection};

/// Below SQLite's limit of 32,766 a statement.
const VALUES_PER_INSERT: usize = 16_000;

struct Table {
    name: String,
    /// Each with its SQLite type.
    columns: Vec<(String, String)>,
    /// Whether its ids are handed out in turn, and never twice.
    counts_ids: bool,
}

enum Cell {
    Integer(Option<i64>),
    Text(Option<String>),
    Blob(Option<Vec<u8>>),
    Boolean(Option<bool>),
}

fn quote(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// In the order that they were made, which puts each after those that it refers to.
async fn list(sqlite: &mut SqliteConnection) -> sqlx::Result<Vec<Table>> {
    let query = "SELECT name, sql LIKE '%AUTOINCREMENT%' FROM sqlite_schema WHERE type = 'table'
        AND name NOT LIKE 'sqlite%' AND name <> '_sqlx_migrations' ORDER BY rowid";
    let mut tables = Vec::new();
    for (name, counts_ids) in sqlx::query_as(query).fetch_all(&mut *sqlite).await? {
        let columns = sqlx::query_as("SELECT name, type FROM pragma_table_info($1)").bind(&name);
        tables.push(Table { columns: columns.fetch_all(&mut *sqlite).await?, name, counts_ids });
    }
    Ok(tables)
}

/// A macro, since sqlx's bounds for doing this generically are longer than the code.
macro_rules! copy_rows {
    ($table:expr, $source:expr, $target:expr) => {{
        let Table { name, columns, .. } = $table;
        let names = columns.iter().map(|(name, _)| quote(name)).collect::<Vec<_>>().join(", ");
        let select = AssertSqlSafe(format!("SELECT {names} FROM {}", quote(name)));
        let rows = sqlx::query(select).fetch(&mut *$source);
        let mut batches = rows.try_chunks(VALUES_PER_INSERT / columns.len());
        while let Some(rows) = batches.try_next().await.map_err(|failure| failure.1)? {
            let read = |row| {
                let cells = columns.iter().enumerate().map(move |(at, (_, kind))| {
                    Ok(match kind.as_str() {
                        "INTEGER" => Cell::Integer(Row::try_get(row, at)?),
                        "TEXT" => Cell::Text(Row::try_get(row, at)?),
                        "BLOB" => Cell::Blob(Row::try_get(row, at)?),
                        "BOOLEAN" => Cell::Boolean(Row::try_get(row, at)?),
                        _ => bail!("a column has the unknown type {kind:?}"),
                    })
                });
                cells.collect::<anyhow::Result<Vec<_>>>()
            };
            let rows = rows.iter().map(read).collect::<anyhow::Result<Vec<_>>>()?;
            let mut insert = QueryBuilder::new(format!("INSERT INTO {} ({names}) ", quote(name)));
            insert.push_values(rows, |mut values, cells| {
                for cell in cells {
                    match cell {
                        Cell::Integer(value) => values.push_bind(value),
                        Cell::Text(value) => values.push_bind(value),
                        Cell::Blob(value) => values.push_bind(value),
                        Cell::Boolean(value) => values.push_bind(value),
                    };
                }
            });
            let inserted = insert.build().execute(&mut *$target).await;
            inserted.with_context(|| format!("cannot copy the table {name}"))?;
        }
    }};
}

pub async fn to_postgres(from: &mut SqliteConnection, to: &mut PgConnection) -> anyhow::Result<()> {
    for table in &list(from).await? {
        copy_rows!(table, from, to);
    }
    let counters = sqlx::query_as("SELECT name, seq FROM sqlite_sequence WHERE seq > 0");
    let counters: Vec<(String, i64)> = counters.fetch_all(from).await?;
    for (table, last_id) in counters {
        let set = sqlx::query("SELECT setval(pg_get_serial_sequence($1, 'id'), $2)");
        set.bind(quote(&table)).bind(last_id).execute(&mut *to).await?;
    }
    Ok(())
}

pub async fn to_sqlite(from: &mut PgConnection, to: &mut SqliteConnection) -> anyhow::Result<()> {
    for table in &list(to).await? {
        copy_rows!(table, from, to);
        if table.counts_ids {
            let read =
                "SELECT coalesce(pg_sequence_last_value(pg_get_serial_sequence($1, 'id')), 0)";
            let read = sqlx::query_scalar(read).bind(quote(&table.name));
            let last_id: i64 = read.fetch_one(&mut *from).await?;
            let set = "DELETE FROM sqlite_sequence WHERE name = $1;
                INSERT INTO sqlite_sequence (name, seq) VALUES ($1, $2)";
            sqlx::query(set).bind(&table.name).bind(last_id).execute(&mut *to).await?;
        }
    }
    Ok(())
}
