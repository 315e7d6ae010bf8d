//! What became of a run, for a player who misses a result.

use leptos::prelude::*;
use parlor_shared::game::Ending;
use parlor_shared::protocol::{
    PlayerId,
    api::{Ranking, RunDetails},
};

use super::parts::{List, address_of};
use crate::{
    games::{self, emblem},
    text::{format, t},
    ui::{self, Icon},
};

pub fn of_player(player: PlayerId) -> AnyView {
    let list = List {
        path: format!("players/{player}/details?"),
        id: |details: &RunDetails| details.run.id.0,
        row,
        if_empty: t!("admin.player.no_runs"),
    };
    list.view()
}

/// It leads to the replay, if that is a moderator's business.
pub fn row(details: &RunDetails) -> AnyView {
    let RunDetails { run, deadline, last_move, progress, result, ranking, .. } = details;
    let Some(game) = games::find(&run.game) else { return ui::nothing() };
    let last_move = match last_move {
        Some(it) => t!(
            "admin.details.last_move",
            number = it.number,
            when = format::moment(it.at),
            progress = game.measure().label(*progress)
        ),
        None => t!("admin.details.no_move"),
    };
    let ending = |ending| match ending {
        Ending::Resigned => t!("admin.details.resigned"),
        ending => game.ending(ending),
    };
    let end = match (result, deadline) {
        (Some(it), _) => t!(
            "admin.details.ended",
            when = format::moment(it.ended_at),
            how = [ending(it.outcome.ending), format::outcome(&it.outcome)].join(" · ")
        ),
        (None, Some(at)) => t!("admin.details.open_until", when = format::moment(*at)),
        (None, None) => t!("admin.details.open"),
    };
    let began = t!("admin.details.began", id = run.id, when = format::moment(run.starts_at));
    let mut words = vec![view! { <strong>{game.full_title(run)}</strong> }.into_any()];
    words.push(ui::span("", t!(format!("admin.ranking.{}", <&str>::from(*ranking)))));
    words.extend([began, last_move, end].map(|line| ui::span("caption", line)));
    let mut parts = vec![emblem(game), ui::div("tile-text", words)];
    if !matches!(ranking, Ranking::Ranked | Ranking::Outdone | Ranking::Held | Ranking::Struck) {
        return ui::div("row admin-details", parts);
    }
    parts.push(Icon::Forward.view());
    ui::link("row admin-details", address_of(&format!("runs/{}", run.id)), parts)
}

#[cfg(test)]
mod tests {
    use strum::IntoEnumIterator;

    use super::*;
    use crate::text::tests::assert_catalogued;

    #[test]
    fn every_reason_has_words() {
        assert_catalogued("admin.ranking", Ranking::iter().map(<&str>::from));
    }
}
