//! The leaderboards in SQL, which is the truth.

mod bests;
mod outbox;
mod ranking_state;
mod ranks;
mod weeks;

pub use self::{
    bests::{
        Candidate, UNRANKED, best_key, bind_key, personal_bests, recount, recount_first_runs,
        recount_next_runs, update_bests, withdraw, withdraw_run,
    },
    outbox::{clear_outbox, count_outbox, lock_rankings, read_outbox},
    ranking_state::{
        RankingState, begin_generation, begin_ranking_write, confirm_ranking_write, ranking_state,
    },
    ranks::{
        LeaderboardRow, count_ranks, leaderboard_rows, rank_keys, ranked_among_friends,
        ranked_players,
    },
    weeks::{day_leaders, keep_week, week_rows},
};
