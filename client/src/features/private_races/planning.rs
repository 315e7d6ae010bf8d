//! Making a tournament.

use js_sys::Date;
use leptos::{html, prelude::*};
use parlor_shared::{
    day::Timestamp,
    protocol::{
        ClubId, MAX_ROUNDS, Pacing,
        api::{RaceRequest, RoundPlan},
    },
};

use super::{
    api::{self, CALLS, Change},
    round_editor,
};
use crate::{
    address,
    games::{GAMES, Game},
    net::api::{Reply, json, read},
    platform::{browser::StorageKey, navigation},
    text::t,
    ui::{
        self, Icon,
        form::{self, Need},
    },
};

const DRAFT: StorageKey = StorageKey::Session("parlor.tournament");

#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
enum Preset {
    Short,
    Long,
    Dailies,
    Open,
}

impl Preset {
    /// With their breaks, the first two take at most the time that they are named for.
    fn rounds(self) -> Vec<RoundPlan> {
        let round = |game: Game, level: usize, minutes| {
            round_editor::plan(game, game.round_modes().get(level).copied(), minutes)
        };
        let games = GAMES.iter().copied().cycle();
        match self {
            Self::Short => games.take(6).map(|game| round(game, 0, 2)).collect(),
            Self::Long => games.take(6).map(|game| round(game, 1, 4)).collect(),
            Self::Dailies => {
                let daily =
                    |&game| RoundPlan { is_daily: true, ..round_editor::plan(game, None, 10) };
                GAMES.iter().map(daily).collect()
            }
            Self::Open => vec![round(GAMES[0], 0, 3)],
        }
    }

    fn pacing(self) -> Pacing {
        match self {
            Self::Short | Self::Long => Pacing::Auto,
            Self::Dailies | Self::Open => Pacing::Host,
        }
    }
}

#[derive(Clone, Copy)]
struct Draft {
    rounds: RwSignal<Vec<RoundPlan>>,
    plays_on: RwSignal<bool>,
    pacing: RwSignal<Pacing>,
    title: RwSignal<String>,
    host_plays: RwSignal<bool>,
    host_name: RwSignal<String>,
    is_timed: RwSignal<bool>,
    /// As its field gives it, in the device's time zone.
    start: RwSignal<String>,
}

impl Draft {
    fn take(self, preset: Preset) {
        self.rounds.set(preset.rounds());
        self.plays_on.set(preset == Preset::Open);
        self.pacing.set(preset.pacing());
    }

    /// A phone may reload the page while the host is in another app.
    fn keep(self) {
        let draft = (self.request(), self.host_name.get(), self.start.get());
        DRAFT.set(&json(&draft).unwrap_or_default());
    }

    fn resume(self) -> Option<()> {
        let (kept, host_name, start): (RaceRequest, _, _) = read(DRAFT.get()?).ok()?;
        self.rounds.set(kept.rounds);
        self.plays_on.set(kept.plays_on?);
        self.pacing.set(kept.pacing);
        self.title.set(kept.title?);
        self.host_plays.set(kept.host_plays?);
        self.host_name.set(host_name);
        if kept.starts_at.is_some() {
            self.is_timed.set(true);
            self.start.set(start);
        }
        Some(())
    }

    fn request(self) -> RaceRequest {
        let start = || Date::new(&self.start.get().into()).get_time() as Timestamp;
        RaceRequest {
            rounds: self.rounds.get(),
            plays_on: Some(self.plays_on.get()),
            pacing: self.pacing.get(),
            starts_at: self.is_timed.get().then(start),
            title: Some(self.title.get()),
            club: address::query("club").and_then(|id| id.parse().ok()).map(ClubId),
            asks_names: true,
            host_plays: Some(self.host_plays.get()),
            ..RaceRequest::default()
        }
    }
}

pub fn screen() -> AnyView {
    let draft = Draft {
        rounds: RwSignal::default(),
        plays_on: RwSignal::default(),
        pacing: RwSignal::default(),
        title: RwSignal::default(),
        host_plays: RwSignal::default(),
        host_name: RwSignal::default(),
        is_timed: RwSignal::default(),
        start: RwSignal::new(likely_start()),
    };
    draft.take(Preset::Short);
    draft.resume();
    Effect::new(move || draft.keep());
    let own_name = ui::live(move || {
        let field =
            || form::name_field("host-name", t!("race.door.name"), draft.host_name, Need::Optional);
        ui::maybe(draft.host_plays.get().then(field))
    });
    let fields = vec![
        ui::live(move || presets(draft)),
        form::name_field("race-title", t!("race.plan.title"), draft.title, Need::Optional),
        ui::live(move || pacing(draft)),
        form::switch(t!("race.host_plays"), draft.host_plays),
        own_name,
        form::switch(t!("race.plan.timed"), draft.is_timed),
        ui::live(move || ui::maybe(draft.is_timed.get().then(|| start_field(draft)))),
        rounds(draft),
    ];
    let form = CALLS.form(fields, t!("race.plan.create"), move || {
        create(untrack(|| draft.request()), draft.host_name.get_untracked())
    });
    ui::page(t!("race.plan"), address::RACES.into(), ui::div("planning", vec![form]))
}

async fn create(wanted: RaceRequest, host_name: String) -> Reply<()> {
    let is_named = wanted.host_plays == Some(true) && !host_name.trim().is_empty();
    let code = api::create(wanted).await?.code;
    DRAFT.clear();
    // The race is made, so a name that is refused must not hold them here.
    if is_named && let Err(refusal) = api::apply(code.clone(), Change::OwnName(host_name)).await {
        ui::popup::say((CALLS.explain)(refusal));
    }
    navigation::replace(&address::lobby(&code));
    Ok(())
}

fn presets(draft: Draft) -> AnyView {
    let preset = |&preset: &Preset| {
        let key = format!("race.preset.{}", <&str>::from(preset));
        let is_chosen = *draft.rounds.read() == preset.rounds();
        view! {
            <button type="button" class="button" aria-pressed=is_chosen.to_string() on:click=move |_| draft.take(preset)>
                {ui::captioned(t!(key), t!(format!("{key}.detail")))}
            </button>
        }
        .into_any()
    };
    ui::div(
        "game-choice presets",
        <Preset as strum::VariantArray>::VARIANTS.iter().map(preset).collect(),
    )
}

fn pacing(draft: Draft) -> AnyView {
    let key = |pacing: Pacing| format!("race.pacing.{}", <&str>::from(pacing));
    let chosen = draft.pacing.get();
    let option = |pacing| {
        ui::option(t!(key(pacing)), pacing == chosen, Box::new(move || draft.pacing.set(pacing)))
    };
    let detail = ui::paragraph("caption", t!(key(chosen) + ".detail"));
    let tabs = ui::div("tabs", [Pacing::Auto, Pacing::Host].map(option).into());
    vec![ui::span("", t!("race.pacing")), tabs, detail].into_any()
}

/// A full hour that is at least half an hour away, as a `datetime-local` field writes it.
fn likely_start() -> String {
    const HOUR_MS: f64 = 3_600_000.0;
    let local_ms = Date::now() - Date::new_0().get_timezone_offset() * 60_000.0;
    let start = Date::new(&(((local_ms / HOUR_MS).round() + 1.0) * HOUR_MS).into());
    start.to_iso_string().substring(0, "yyyy-mm-ddThh:mm".len() as u32).into()
}

fn start_field(draft: Draft) -> AnyView {
    // It may come into being under the bar at the foot of the screen.
    let field = NodeRef::<html::Div>::new();
    field.on_load(|field| request_animation_frame(move || field.scroll_into_view()));
    view! {
        <div class="field form-field start-field" node_ref=field>
            <label for="race-start">{t!("race.plan.start")}</label>
            <input
                id="race-start"
                type="datetime-local"
                required
                prop:value=draft.start.get_untracked()
                on:input=move |event| draft.start.set(event_target_value(&event))
            />
        </div>
    }
    .into_any()
}

fn rounds(draft: Draft) -> AnyView {
    let list = ui::live(move || {
        let rounds = draft.rounds.read();
        let row = |(place, plan): (usize, &RoundPlan)| {
            let number = place as u32 + 1;
            let change =
                Callback::new(move |plan| draft.rounds.update(|rounds| rounds[place] = plan));
            let remove = (rounds.len() > 1).then(|| {
                ui::button_look("round", Icon::Bin, t!("race.plan.remove", round = number))
                    .on_press(move || draft.rounds.update(|rounds| _ = rounds.remove(place)))
            });
            let fields = round_editor::fields(number, plan, change);
            ui::div(
                "row planned-round",
                vec![ui::span("rank", number.to_string()), fields, ui::maybe(remove)],
            )
        };
        let add = (rounds.len() < MAX_ROUNDS).then(|| {
            ui::button_look("small", Icon::Plus, t!("race.plan.add")).on_press(move || {
                draft.rounds.update(|rounds| rounds.extend(rounds.last().cloned()))
            })
        });
        let has_daily = rounds.iter().any(|plan| plan.is_daily);
        let note = if has_daily { t!("race.plan.daily_note") } else { t!("race.plan.own_note") };
        let rows = ui::div("rows", rounds.iter().enumerate().map(row).collect());
        vec![rows, ui::maybe(add), ui::paragraph("caption", note)].into_any()
    });
    let plays_on = form::switch(t!("race.plan.plays_on"), draft.plays_on);
    ui::section(
        t!("race.rounds"),
        ui::nothing(),
        vec![list, plays_on, ui::paragraph("caption", t!("race.points_rule"))],
    )
}

#[cfg(test)]
mod tests {
    use parlor_shared::games::CATALOG;
    use strum::VariantArray;

    use super::*;

    #[test]
    fn every_mode_on_offer_can_be_dealt_and_every_preset_has_its_words() {
        for game in GAMES {
            let rules = CATALOG.find(game.name()).unwrap();
            assert!(game.round_modes().len() > 1);
            assert!(game.round_modes().iter().all(|mode| rules.mode(mode, None).is_ok()));
        }
        crate::text::tests::assert_catalogued(
            "race.preset",
            Preset::VARIANTS.iter().map(|&it| <&str>::from(it)),
        );
    }
}
