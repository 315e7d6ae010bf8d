//! The order of a club's members over a span of days.

use std::cmp::Reverse;

use parlor_shared::protocol::{ClubMember, ClubPage, ClubRole, Period};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Span {
    Today,
    Longer(Period),
}

impl Span {
    pub const ALL: [Self; 3] =
        [Self::Today, Self::Longer(Period::Week), Self::Longer(Period::Month)];

    pub fn name(self) -> &'static str {
        match self {
            Self::Today => "today",
            Self::Longer(period) => period.into(),
        }
    }
}

pub struct Standing<'a> {
    /// `None` without points. Equal points share a place.
    pub place: Option<usize>,
    pub member: &'a ClubMember,
    /// For each game.
    pub points: Vec<u32>,
}

impl Standing<'_> {
    /// In one game, or else in all.
    pub fn points_in(&self, game: Option<usize>) -> u32 {
        game.map_or_else(|| self.points.iter().sum(), |game| self.points[game])
    }
}

pub fn standings(page: &ClubPage, span: Span, game: Option<usize>) -> Vec<Standing<'_>> {
    let members =
        Vec::from_iter(page.members.iter().filter(|member| member.role >= ClubRole::Member));
    let place_in =
        |member: &ClubMember, game: usize| member.today[game].as_ref().map(|it| it.place);
    let todays_points = |member, game| {
        let Some(place) = place_in(member, game) else { return 0 };
        1 + members.iter().filter(|other| place_in(other, game) > Some(place)).count() as u32
    };
    let mut table = Vec::from_iter(members.iter().map(|&member| {
        let points = match span {
            Span::Today => (0..page.games.len()).map(|game| todays_points(member, game)).collect(),
            Span::Longer(Period::Week) => member.week.clone(),
            Span::Longer(Period::Month) => member.month.clone(),
        };
        Standing { place: None, member, points }
    }));
    table.sort_by_key(|row| Reverse(row.points_in(game)));
    let totals = Vec::from_iter(table.iter().map(|row| row.points_in(game)));
    for (row, &total) in table.iter_mut().zip(&totals) {
        row.place = (total > 0).then(|| totals.partition_point(|&other| other > total) + 1);
    }
    table
}

#[cfg(test)]
pub mod tests {
    use parlor_shared::protocol::{ClubId, ClubResult, Player, PlayerId, RunId};

    use super::*;

    /// Two games, with each member's places today. Their points for the week are their places.
    pub fn club(members: &[(&str, ClubRole, [Option<u32>; 2])]) -> ClubPage {
        let result = |place: u32| ClubResult {
            run: RunId(1),
            place,
            score: Some(900 / u64::from(place)),
            race_time_ms: None,
        };
        let member = |&(name, role, places): &(&str, ClubRole, [Option<u32>; 2])| ClubMember {
            player: Player { id: PlayerId(1), name: name.into() },
            role,
            may_watch: false,
            playing: None,
            today: places.map(|place| place.map(result)).into(),
            week: places.map(Option::unwrap_or_default).into(),
            month: vec![0, 0],
        };
        ClubPage {
            id: ClubId(1),
            name: "7B".into(),
            code: String::new(),
            needs_approval: false,
            day: "2027-01-06".parse().unwrap(),
            games: vec!["blocks".into(), "pour".into()],
            members: members.iter().map(member).collect(),
            champions: Vec::new(),
            races: Vec::new(),
        }
    }

    #[test]
    fn equal_points_share_a_place_and_those_who_have_not_played_have_none() {
        let page = club(&[
            ("Idle", ClubRole::Owner, [None, None]),
            ("Outside", ClubRole::Asking, [None, None]),
            ("Third", ClubRole::Member, [Some(3), None]),
            ("Ana", ClubRole::Member, [Some(1), Some(2)]),
            ("Ben", ClubRole::Host, [Some(2), Some(1)]),
        ]);
        let table = |span, game| {
            let rows = standings(&page, span, game).into_iter();
            Vec::from_iter(
                rows.map(|row| (row.place, &*row.member.player.name, row.points_in(game))),
            )
        };
        let idle = (None, "Idle", 0);
        assert_eq!(
            table(Span::Today, None),
            [(Some(1), "Ana", 4), (Some(1), "Ben", 4), (Some(3), "Third", 1), idle]
        );
        assert_eq!(
            table(Span::Longer(Period::Week), Some(1)),
            [(Some(1), "Ana", 2), (Some(2), "Ben", 1), idle, (None, "Third", 0)]
        );
    }
}
