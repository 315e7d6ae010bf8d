//! The log: one line an event, on standard error, with no secret at any level.

use std::{
    fmt::{self, Debug},
    io::IsTerminal,
};

use tracing::field::Field;
use tracing_subscriber::{
    EnvFilter,
    field::MakeExt,
    filter::filter_fn,
    fmt::format::{Writer, debug_fn},
    layer::SubscriberExt,
    util::SubscriberInitExt,
};

pub fn start(filter: EnvFilter) {
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(std::io::stderr)
        .with_ansi(std::io::stderr().is_terminal())
        .fmt_fields(debug_fn(write_field).delimited(" "))
        // Reporting that the log's disk is full would panic in whichever task was logging.
        .log_internal_errors(false)
        .finish()
        // It would show whole frames, and `hello` may hold a token.
        .with(filter_fn(|event| !event.target().contains("tungstenite")))
        .init();
}

fn write_field(line: &mut Writer<'_>, field: &Field, value: &dyn Debug) -> fmt::Result {
    match field.name() {
        "message" => {}
        // sqlx names each parameter of the URL that it does not know, `sslpassword` among them.
        "value" => return line.write_str("value=(hidden)"),
        name if name.starts_with("log.") => return Ok(()),
        name => write!(line, "{name}=")?,
    }
    // Whatever a client wrote cannot begin a line of its own, or steer a terminal.
    format!("{value:?}").chars().try_for_each(|character| match character {
        control if control.is_control() => write!(line, "{}", control.escape_default()),
        character => line.write_char(character),
    })
}
