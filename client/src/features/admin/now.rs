//! How the site is doing now.

use leptos::prelude::*;
use parlor_shared::protocol::api::{DayCount, Overview, Trouble, TroubleKind};

use super::api;
use crate::{
    text::{format, t},
    ui::{self, Icon},
};

pub fn section() -> AnyView {
    let content = ui::when_loaded(api::polled("overview"), |overview: Overview| {
        let backup =
            ui::button_look("", Icon::Download, t!("admin.backup")).downloads(api::BACKUP.into());
        let parts = vec![
            troubles(&overview.troubles),
            ui::div(
                "admin-counts",
                vec![
                    count(overview.players_online, t!("admin.now.online")),
                    count(overview.races, t!("admin.now.races")),
                ],
            ),
            plot(&overview.days),
            facts(&overview),
            backup,
            ui::paragraph("caption", t!("admin.backup.purpose")),
        ];
        ui::div("stacked", parts)
    });
    ui::section(t!("admin.now"), ui::nothing(), vec![content])
}

fn troubles(troubles: &[Trouble]) -> AnyView {
    if troubles.is_empty() {
        return ui::div("admin-well", vec![Icon::Check.view(), ui::span("", t!("admin.now.well"))]);
    }
    let card = |Trouble { kind, detail }: &Trouble| {
        let words = ui::paragraph("", t!(format!("admin.trouble.{}", <&str>::from(kind))));
        let detail =
            (!detail.is_empty()).then(|| view! { <code lang="en">{detail.clone()}</code> });
        view! { <div class="note admin-trouble">{words} {detail}</div> }.into_any()
    };
    troubles.iter().map(card).collect::<Vec<_>>().into_any()
}

fn count(number: u32, label: String) -> AnyView {
    ui::div(
        "card",
        vec![ui::span("headline", format::number(number.into())), ui::span("caption", label)],
    )
}

fn plot(days: &[DayCount]) -> AnyView {
    let (Some(first), Some(today)) = (days.first(), days.last()) else { return ui::nothing() };
    let most = days.iter().map(|day| day.players).max().unwrap_or(0);
    if most == 0 {
        return ui::div("card", vec![ui::captioned(t!("admin.plot"), t!("admin.plot.none"))]);
    }
    let words = |count: &DayCount| format!("{}: {}", format::day(count.day), count.players);
    let bar = |count: &DayCount| {
        let height = format!("{}%", (count.players * 100).div_ceil(most));
        view! { <i class:top=count.day == today.day title=words(count) style:height=height /> }
    };
    let played = days.iter().filter(|count| count.players > 0 || count.day == today.day);
    let label = played.map(words).collect::<Vec<_>>().join(", ");
    view! {
        <div class="card">
            {ui::ends(t!("admin.plot"), t!("admin.plot.most", count = format::number(most.into())))}
            <div class="chart admin-plot" role="img" aria-label=label>{days.iter().map(bar).collect_view()}</div>
            {ui::ends(format::day(first.day), t!("admin.plot.today", count = format::number(today.players.into())))}
        </div>
    }
    .into_any()
}

fn facts(overview: &Overview) -> AnyView {
    let has = |kind| overview.troubles.iter().any(|trouble| trouble.kind == kind);
    let state = |is_failing| if is_failing { t!("admin.failing") } else { t!("admin.working") };
    let saving = state(has(TroubleKind::CannotSave) || has(TroubleKind::RunsSetAside));
    let facts = [
        (t!("admin.now.saving"), Some(saving)),
        (
            t!("admin.now.database"),
            Some(format!("{} · {}", overview.database, size(overview.database_bytes))),
        ),
        ("Redis".into(), overview.has_redis.then(|| state(has(TroubleKind::RedisDown)))),
        (t!("admin.now.disk"), overview.free_bytes.map(size)),
        (
            t!("admin.now.backup"),
            Some(overview.last_backup_at.map_or_else(|| t!("admin.never"), format::moment)),
        ),
        (t!("admin.now.time_zone"), Some(overview.time_zone.replace('_', " "))),
        (t!("admin.now.nodes"), (overview.nodes > 1).then(|| overview.nodes.to_string())),
        (t!("admin.now.version"), Some(overview.version.clone())),
    ];
    let fact = |(name, value): (String, Option<String>)| {
        Some(view! { <div><dt>{name}</dt> <dd>{value?}</dd></div> })
    };
    view! { <dl class="card admin-facts">{facts.into_iter().filter_map(fact).collect_view()}</dl> }
        .into_any()
}

fn size(bytes: u64) -> String {
    let megabytes = bytes.div_ceil(1_000_000);
    match megabytes {
        ..10_000 => format!("{} MB", format::number(megabytes)),
        _ => format!("{} GB", format::number(megabytes / 1000)),
    }
}

#[cfg(test)]
mod tests {
    use strum::IntoEnumIterator;

    use super::*;
    use crate::text::tests::assert_catalogued;

    #[test]
    fn every_trouble_has_words() {
        assert_catalogued("admin.trouble", TroubleKind::iter().map(<&str>::from));
    }
}
