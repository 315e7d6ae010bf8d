//! The browser and the address bar. Nothing here knows a game or a feature.

pub mod browser;
pub mod navigation;
pub mod shell;
pub mod signals;
pub mod site;
