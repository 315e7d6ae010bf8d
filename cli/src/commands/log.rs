//! The log: one line an event, on standard error, with no secret at any level.

use std::{
    fmt::{self, Debug},
    io::IsTerminal,
};

use tracing::{Metadata, field::Field};
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::{
    EnvFilter, Layer,
    field::MakeExt,
    filter::filter_fn,
    fmt::format::{Writer, debug_fn},
    layer::SubscriberExt,
    util::SubscriberInitExt,
};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// A rush's results, and a little more.
const MOST_WAITING_LINES: usize = 16_000;

/// A thread of its own writes the lines, so that a log which is not read cannot hold up saving.
/// Dropping the guard writes those that wait.
pub fn start(filter: EnvFilter, format: Format) -> WorkerGuard {
    let writer = NonBlockingBuilder::default().buffered_lines_limit(MOST_WAITING_LINES);
    let (writer, guard) = writer.finish(std::io::stderr());
    let lines = tracing_subscriber::fmt::layer().with_writer(writer);
    let lines = match format {
        Format::Json => lines.json().flatten_event(true).with_span_list(false).boxed(),
        Format::Text => lines
            .with_ansi(std::io::stderr().is_terminal())
            .fmt_fields(debug_fn(write_field).delimited(" "))
            .boxed(),
    };
    tracing_subscriber::registry().with(lines).with(filter).with(filter_fn(holds_no_secret)).init();
    guard
}

/// tungstenite shows whole frames, and `hello` may hold a token. sqlx shows the `value` of each
/// parameter of the URL that it does not know, `sslpassword` among them.
fn holds_no_secret(event: &Metadata<'_>) -> bool {
    !event.target().contains("tungstenite") && event.fields().field("value").is_none()
}

fn write_field(line: &mut Writer<'_>, field: &Field, value: &dyn Debug) -> fmt::Result {
    match field.name() {
        "message" => {}
        name if name.starts_with("log.") => return Ok(()),
        name => write!(line, "{name}=")?,
    }
    // Whatever a client wrote cannot begin a line of its own, or steer a terminal.
    format!("{value:?}").chars().try_for_each(|character| match character {
        control if control.is_control() => write!(line, "{}", control.escape_default()),
        character => line.write_char(character),
    })
}
