//! The listener, what holds for every request, and the pages.

mod assets;
mod guard;
mod listener;
mod page;
mod previews;

pub use self::{
    assets::{Assets, asset, worker},
    listener::{listen, serve},
    page::any,
    previews::router,
};
