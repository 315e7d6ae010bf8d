//! HTTP and WebSockets. They only translate: no rule lives here.

pub mod http;
pub mod socket;
pub mod tls;
