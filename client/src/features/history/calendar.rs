//! A month of the streak at a time.

use leptos::prelude::*;
use parlor_shared::day::Day;

use crate::{
    text::{format, t},
    ui::{self, Icon},
};

/// The profile knows no days from before this.
const YEAR: i32 = 365;

/// `played` are the days that count. It turns back to the month in which the player `joined`.
pub fn view(played: Vec<Day>, joined: Day, today: Day) -> AnyView {
    let shown = RwSignal::new(first_of_month(today));
    let earliest = played.first().map_or(joined, |&first| first.min(joined)).max(today.plus(-YEAR));
    ui::live(move || {
        let first = shown.get();
        let turn = |icon, label, to: Day| {
            ui::button_look("round", icon, label).on_press(move || shown.set(to))
        };
        let earlier = (first > earliest)
            .then(|| turn(Icon::Back, t!("earlier"), first_of_month(first.plus(-1))));
        let next = first_of_month(first.plus(31));
        let later = (next <= today).then(|| turn(Icon::Forward, t!("later"), next));
        let cell = |day: Day| {
            let class = match (played.contains(&day), day == today) {
                _ if day < first => "absent",
                (true, _) => "played",
                (false, true) => "today",
                (false, false) => "",
            };
            ui::span(class, day.of_month().to_string())
        };
        let weekdays = (1..=7).map(|number| ui::span("caption", t!(format!("weekday.{number}"))));
        let cells: Vec<_> = weekdays.chain(cells(first).map(cell)).collect();
        let days: Vec<_> = played
            .iter()
            .filter(|&&day| first <= day && day < next)
            .map(|&day| format::day(day))
            .collect();
        let label = if days.is_empty() {
            t!("calendar.none")
        } else {
            t!("calendar.played", days = days.join(", "))
        };
        let month = t!(format!("month.{}", first.month()));
        let title = t!("calendar.month", month = month, year = first.year());
        view! {
            {ui::stepper(title, earlier, later)}
            <div class="calendar" role="img" aria-label=label>{cells}</div>
        }
        .into_any()
    })
}

fn first_of_month(day: Day) -> Day {
    day.plus(1 - i32::from(day.of_month()))
}

/// From the Monday on or before the first, to the end of the month.
fn cells(first: Day) -> impl Iterator<Item = Day> {
    let next = first_of_month(first.plus(31));
    (0..).map(move |days| first.monday().plus(days)).take_while(move |&day| day < next)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_month_is_laid_out_from_a_monday_to_its_last_day() {
        let ends = |day: &str| {
            let days: Vec<_> = cells(first_of_month(day.parse().unwrap())).collect();
            [days[0], days[days.len() - 1]].map(String::from)
        };
        assert_eq!(ends("2028-02-15"), ["2028-01-31", "2028-02-29"]);
        assert_eq!(ends("2030-04-30"), ["2030-04-01", "2030-04-30"]);
        assert_eq!(ends("2030-12-01"), ["2030-11-25", "2030-12-31"]);
    }
}
