//! The live boards of two leading racers, for a screen that the racers cannot see.

use leptos::prelude::*;
use parlor_shared::protocol::{Player, Screen};

use crate::{
    board::{BoardModel, Stage},
    features::watching::Feed,
    net::Subject,
    ui::{self, Icon},
};

const BOARDS: usize = 2;

pub fn view(screen: Memo<Screen>) -> AnyView {
    // A board stays until its racer is done, however the places change.
    let followed = Memo::new(move |last: Option<&Vec<Player>>| {
        let screen = screen.read();
        let racing =
            || screen.runners.iter().filter(|it| it.outcome.is_none()).map(|it| &it.player);
        let mut followed = last.cloned().unwrap_or_default();
        followed.retain(|player| racing().any(|other| other == player));
        let others: Vec<_> =
            racing().filter(|player| !followed.contains(player)).cloned().collect();
        followed.extend(others);
        followed.truncate(BOARDS);
        followed
    });
    let code = screen.read().lobby.code.clone();
    let boards = ui::each(
        move || followed.read().iter().map(|player| player.id.to_string()).collect(),
        move |id| {
            ui::maybe(
                followed
                    .read()
                    .iter()
                    .find(|it| it.id.to_string() == id)
                    .map(|it| board(&code, it)),
            )
        },
    );
    ui::div("screen-panel screen-boards", vec![boards])
}

fn board(code: &str, player: &Player) -> AnyView {
    let feed = Feed::through(Some(code.to_owned()), Subject::Id(player.id), BoardModel::new());
    view! {
        <div class="screen-board">
            <div class="screen-stage" inert>
                <Stage model=feed.model is_live=false />
                {move || (!feed.has_board()).then(|| Icon::Race.view())}
            </div>
            {ui::div("screen-chip", vec![ui::avatar(player), ui::player_name(player)])}
        </div>
    }
    .into_any()
}
