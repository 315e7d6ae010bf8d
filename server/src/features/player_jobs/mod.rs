//! Work on one player's rows that may be too long for one transaction.

pub mod store;
