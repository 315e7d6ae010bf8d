//! A race and its rounds in words.

use parlor_shared::{
    day::Timestamp,
    game::{DAILY, dealt_mode},
    games::is_custom,
    protocol::Lobby,
};

use crate::{
    games::{self, Game},
    net::Connection,
    text::{self, format, t},
};

pub fn race(lobby: &Lobby) -> String {
    let unnamed = || if lobby.is_tournament() { t!("tournament") } else { t!("race") };
    lobby.title.clone().unwrap_or_else(unnamed)
}

/// `None` while there is no telling that more will follow.
pub fn round_number(lobby: &Lobby) -> Option<String> {
    match lobby.rounds {
        Some(rounds) => Some(t!("race.round_of", round = lobby.round, rounds = rounds)),
        None => (lobby.round > 1 || lobby.is_tournament())
            .then(|| t!("race.round", round = lobby.round)),
    }
}

/// Such as "Pour · Easy".
pub fn deal(lobby: &Lobby) -> String {
    let daily = lobby.is_daily.then(|| t!("kind.daily", day = format::day(lobby.day)));
    game_and_board(&lobby.game, &lobby.mode, daily)
}

pub fn game_and_board(game: &str, mode: &str, daily: Option<String>) -> String {
    let Some(game) = games::find(game) else { return String::new() };
    let board = daily.unwrap_or_else(|| board(game, dealt_mode(mode).unwrap_or(mode)));
    t!("game_and_mode", game = game.text("title"), mode = board)
}

/// For the mode that a round is dealt in.
pub fn board(game: Game, mode: &str) -> String {
    match text::find(&format!("{}.mode.{mode}", game.name())) {
        _ if mode == DAILY => t!("race.fresh"),
        _ if is_custom(mode) => t!("race.hosts_board"),
        Some(title) => title.to_owned(),
        None => game.mode_title(mode),
    }
}

/// What wins the round, and in what time.
pub fn rule(lobby: &Lobby) -> String {
    let rule = games::find(&lobby.game).map(|game| game.race_rule(&lobby.mode, Some(lobby.day)));
    let rule = rule.unwrap_or_default();
    if lobby.is_tournament() {
        t!("race.rule_and_limit", rule = rule, limit = limit(lobby.limit_ms))
    } else {
        rule
    }
}

pub fn limit(ms: u64) -> String {
    if ms.is_multiple_of(60_000) {
        t!("race.minutes", count = ms / 60_000)
    } else {
        format::clock(ms)
    }
}

pub fn starts_when(at: Timestamp) -> String {
    match Connection::get().time_until(at) {
        ms @ ..3_600_000 => t!("race.starts_in", time = format::time_left(ms)),
        _ => t!("race.starts_at", time = format::moment(at)),
    }
}
