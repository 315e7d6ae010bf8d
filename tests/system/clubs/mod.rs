//! Clubs: who is in one, what its table says, and what becomes of it with its members' accounts.

mod accounts;
mod membership;
mod tables;
mod watching;

use parlor_shared::protocol::{ClubPage, ClubRole, Event, PlayerId, Request, api::ClubSummary};
use serde_json::{Value, json};

use crate::harness::{Database, Player, await_event};

pub struct Club {
    pub path: String,
    pub page: ClubPage,
}

impl Club {
    /// The first of them makes it, and nobody may be watched.
    pub async fn of(members: &[&Player]) -> Self {
        let made: ClubSummary = members[0].api.call("POST /clubs", json!({ "name": "7B" })).await;
        let path = format!("/clubs/{}", made.id);
        let club = Self { page: members[0].api.get(&path).await, path };
        for member in &members[1..] {
            assert_eq!(club.join(member).await, Some(ClubRole::Member));
        }
        club
    }

    /// Every player who was made after this one becomes a member.
    pub async fn seat_all_after(&self, database: &Database, player: PlayerId) {
        let seat = format!(
            "INSERT INTO club_members (club_id, player_id, role, is_name_locked, may_watch, joined_at)
             SELECT {}, id, 'member', FALSE, TRUE, 0 FROM players WHERE id > {player} ON CONFLICT DO NOTHING",
            self.page.id
        );
        database.execute(&seat).await;
    }

    fn joining(&self) -> String {
        format!("POST /clubs/codes/{}", self.page.code)
    }

    async fn join(&self, player: &Player) -> Option<ClubRole> {
        player.api.call::<ClubSummary>(&self.joining(), Value::Null).await.role
    }

    fn about(&self, method: &str, member: &Player) -> String {
        format!("{method} {}/members/{}", self.path, member.id())
    }

    pub async fn change(&self, by: &Player, member: &Player, change: Value) {
        by.api.text(&self.about("PATCH", member), change).await;
    }

    async fn read(&self, viewer: &Player) -> ClubPage {
        viewer.api.get(&self.path).await
    }

    async fn roles(&self, viewer: &Player) -> Vec<(PlayerId, ClubRole)> {
        self.read(viewer).await.members.iter().map(|it| (it.player.id, it.role)).collect()
    }

    async fn follow(&self, viewer: &mut Player) -> ClubPage {
        viewer.send(Request::FollowClub { club: self.page.id }).await;
        await_event!(viewer, Event::Club(page) => page)
    }
}
