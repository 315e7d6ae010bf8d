//! The call for today's dailies.

use parlor_shared::{
    calendar::Calendar,
    day::Timestamp,
    protocol::api::{Attempt, Dailies},
};

use crate::{
    net::{
        Connection, Remote,
        api::{Reply, read},
    },
    offline::kept::{self, Answer},
    platform::site,
};

const PATH: &str = "dailies";

pub async fn dailies() -> Reply<Dailies> {
    read(kept::fetch(PATH).await?.into())
}

/// With no network, it is what the last answer means today.
pub fn as_last_known() -> Remote<Dailies> {
    let connection = Connection::get();
    Remote::or_kept(move || async move {
        match kept::get(connection, PATH).await? {
            Answer::Fresh(text) => read(text.into()),
            Answer::Kept(text) => {
                Ok(carried_on(read(text.into())?, &site::get().calendar, connection.time()))
            }
        }
    })
}

fn carried_on(mut kept: Dailies, calendar: &Calendar, now: Timestamp) -> Dailies {
    let today = calendar.day_at(now);
    kept.playing = 0;
    if today > kept.day {
        kept.day = today;
        kept.next_at = calendar.start_of(today.next());
        for daily in &mut kept.games {
            daily.attempt = Attempt::Unused;
            daily.rank = None;
            daily.open_race = None;
        }
        if kept.recent_days.last().is_none_or(|last| last.next() < today) {
            kept.streak = 0;
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use parlor_shared::{day::Day, protocol::api::Daily};

    use super::*;

    #[test]
    fn a_kept_streak_lives_until_a_whole_day_is_missed() {
        let day = Day::containing(0).plus(9);
        let played = Daily {
            game: "pour".into(),
            attempt: Attempt::GivenUp,
            finishers: None,
            rank: None,
            open_race: None,
        };
        let kept = Dailies {
            day,
            now: 0,
            next_at: day.next().starts_at(),
            first_day: day,
            games: vec![played],
            streak: 4,
            recent_days: vec![day],
            playing: 7,
        };
        let after =
            |days| carried_on(kept.clone(), &Calendar::default(), day.plus(days).starts_at());
        let read = |it: Dailies| (it.streak, it.games[0].attempt == Attempt::Unused, it.playing);
        assert_eq!([0, 1, 2].map(after).map(read), [(4, false, 0), (4, true, 0), (0, true, 0)]);
    }
}
