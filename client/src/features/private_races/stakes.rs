//! What a round on the daily would cost the player.

use parlor_shared::protocol::{
    Lobby, RunId,
    api::{Attempt, Dailies},
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stakes {
    /// A fresh deal.
    None,
    RankedAttempt,
    /// The attempt is used, or the day is over.
    Practice,
    /// This run is their attempt, and they cannot see the board again until it is over.
    OpenAttempt(RunId),
}

impl Stakes {
    /// Until the dailies are known, it supposes the most.
    pub fn of(lobby: &Lobby, dailies: Option<Dailies>) -> Self {
        let Some(dailies) = dailies.filter(|_| lobby.is_daily) else {
            return if lobby.is_daily { Self::RankedAttempt } else { Self::None };
        };
        let daily = dailies.games.iter().find(|daily| daily.game == lobby.game);
        match daily.map(|daily| &daily.attempt) {
            _ if lobby.day < dailies.day => Self::Practice,
            _ if lobby.day > dailies.day => Self::RankedAttempt,
            Some(&Attempt::Running { run }) => Self::OpenAttempt(run),
            Some(Attempt::Finished { .. } | Attempt::GivenUp) => Self::Practice,
            _ => Self::RankedAttempt,
        }
    }
}
