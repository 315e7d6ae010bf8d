//! The leaderboards in SQL, which is the truth.

mod bests;
mod outbox;
mod ranking_state;
mod ranks;
mod weeks;

pub use self::{
    bests::{Offer, offer, offer_all, offer_next, on_board, recount, withdraw, withdraw_run},
    ranking_state::RankingState,
    ranks::BoardRow,
};
