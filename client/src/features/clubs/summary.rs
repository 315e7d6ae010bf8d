//! A club's table in words, as its page titles it and as it is sent to a chat.

use parlor_shared::{
    day::Day,
    protocol::{ClubPage, ClubResult, Period},
};

use super::standings::{Span, Standing, standings};
use crate::{
    games,
    text::{format, t},
};

const MOST_NAMES: usize = 10;
const MEDALS: [&str; 3] = ["🥇", "🥈", "🥉"];

pub fn span_title(span: Span, day: Day) -> String {
    match span {
        Span::Today => format::day(day),
        Span::Longer(Period::Week) => t!("club.week_of", day = format::day(day.monday())),
        Span::Longer(Period::Month) => {
            format!("{} {}", t!(format!("month.{}", day.month())), day.year())
        }
    }
}

pub fn game_title(name: &str) -> String {
    games::find(name).map_or_else(|| name.to_owned(), |game| game.text("title"))
}

pub fn figure(result: &ClubResult) -> String {
    result.race_time_ms.map_or_else(|| format::number(result.score.unwrap_or(0)), format::race_time)
}

/// It has no link, since the club's link lets whoever has it in.
pub fn summary(page: &ClubPage, span: Span) -> String {
    let table = standings(page, span, None);
    let mut lines = vec![format!("{} · {}", page.name, span_title(span, page.day))];
    lines.extend(table.iter().take(MOST_NAMES).filter_map(line));
    if span == Span::Today {
        lines.extend(page.games.iter().enumerate().filter_map(|(game, name)| {
            let best =
                table.iter().filter_map(|row| Some((row.member, row.member.today[game].as_ref()?)));
            let (names, results): (Vec<_>, Vec<_>) = best
                .filter(|(_, it)| it.place == 1)
                .map(|(member, it)| (&*member.player.name, it))
                .take(MOST_NAMES)
                .unzip();
            Some(format!("{}: {} {}", game_title(name), names.join(", "), figure(results.first()?)))
        }));
    }
    let played = table.iter().filter(|row| row.place.is_some()).count();
    lines.push(t!("club.summary.played", played = played, members = table.len()));
    lines.join("\n")
}

fn line(row: &Standing<'_>) -> Option<String> {
    let place = row.place?;
    let mark = MEDALS.get(place - 1).map_or_else(|| format!("{place}."), |&medal| medal.into());
    Some(format!(
        "{mark} {} · {}",
        row.member.player.name,
        t!("club.points", count = row.points_in(None))
    ))
}

#[cfg(test)]
mod tests {
    use parlor_shared::protocol::ClubRole::Member;

    use super::{super::standings::tests::club, *};

    #[test]
    fn a_day_names_the_leaders_and_each_games_winner() {
        let page = club(&[
            ("Idle", Member, [None, None]),
            ("Ana", Member, [Some(2), None]),
            ("Ben", Member, [Some(1), None]),
        ]);
        assert_eq!(
            summary(&page, Span::Today),
            format!(
                "7B · 6 January\n🥇 Ben · 2 points\n🥈 Ana · 1 point\n{}: Ben 900\n2 of 3 have played.",
                game_title("blocks")
            )
        );
        assert!(
            summary(&page, Span::Longer(Period::Month)).starts_with("7B · January 2027\n0 of 3")
        );
    }
}
