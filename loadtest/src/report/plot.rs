//! Line plots as inline SVG.

use std::fmt;

const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 220.0;
const LEFT: f64 = 52.0;
const RIGHT: f64 = 20.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = 40.0;
const MOST_GRID_LINES: f64 = 5.0;
/// Up to this many points, each is marked.
const MOST_DOTS: usize = 15;
/// As many as the style sheet has.
const COLOURS: usize = 4;

pub struct Line {
    /// As HTML.
    pub name: String,
    pub points: Vec<(f64, f64)>,
}

/// Both axes begin at 0. With no point at all, it draws nothing.
pub struct Plot {
    pub title: &'static str,
    pub x_title: &'static str,
    pub x_label: fn(f64) -> String,
    pub lines: Vec<Line>,
}

pub fn plain(value: f64) -> String {
    format!("{}", (value * 1e6).round() / 1e6)
}

/// Round values from 0 to at least `largest`.
fn ticks(largest: f64) -> Vec<f64> {
    let largest = if largest > 0.0 && largest < 1e15 { largest } else { 1.0 };
    let power = 10_f64.powf((largest / MOST_GRID_LINES).log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power);
    let step = steps.find(|step| step * MOST_GRID_LINES >= largest).unwrap_or(10.0 * power);
    (0..=(largest / step).ceil().min(MOST_GRID_LINES + 1.0) as u32)
        .map(|n| f64::from(n) * step)
        .collect()
}

impl fmt::Display for Plot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { title, x_title, x_label, lines } = self;
        let points = || lines.iter().flat_map(|line| &line.points);
        if points().next().is_none() {
            return Ok(());
        }
        let across = ticks(points().map(|point| point.0).fold(0.0, f64::max));
        let up = ticks(points().map(|point| point.1).fold(0.0, f64::max));
        let floor = HEIGHT - BOTTOM;
        let end = WIDTH - RIGHT;
        let x = |value: f64| LEFT + (end - LEFT) * value / across[across.len() - 1];
        let y = |value: f64| floor - (floor - TOP) * value / up[up.len() - 1];

        write!(f, "<figure><figcaption>{title}")?;
        for (number, Line { name, .. }) in lines.iter().enumerate().filter(|_| lines.len() > 1) {
            write!(f, r#" <span class="line{}">{name}</span>"#, number % COLOURS)?;
        }
        write!(
            f,
            r#"</figcaption><svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{title}">"#
        )?;
        for &tick in &up {
            let at = y(tick);
            let before = LEFT - 6.0;
            let label = plain(tick);
            write!(f, r#"<path class="grid" d="M{LEFT} {at:.1}H{end}"/>"#)?;
            write!(f, r#"<text x="{before}" y="{at:.1}" dy="4" text-anchor="end">{label}</text>"#)?;
        }
        let labels = across.iter().map(|&tick| (x(tick), floor + 16.0, x_label(tick)));
        for (x, y, label) in labels.chain([(LEFT.midpoint(end), HEIGHT - 5.0, (*x_title).into())]) {
            write!(f, r#"<text x="{x:.1}" y="{y}" text-anchor="middle">{label}</text>"#)?;
        }
        for (number, Line { points, .. }) in lines.iter().enumerate() {
            write!(f, r#"<g class="line{}"><polyline points=""#, number % COLOURS)?;
            points
                .iter()
                .try_for_each(|point| write!(f, "{:.1},{:.1} ", x(point.0), y(point.1)))?;
            f.write_str(r#""/>"#)?;
            for point in points.iter().filter(|_| points.len() <= MOST_DOTS) {
                write!(f, r#"<circle cx="{:.1}" cy="{:.1}" r="3"/>"#, x(point.0), y(point.1))?;
            }
            f.write_str("</g>")?;
        }
        f.write_str("</svg></figure>")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_cover_the_largest_value() {
        assert_eq!(ticks(30.0), [0.0, 10.0, 20.0, 30.0]);
        assert_eq!(ticks(1720.0), [0.0, 500.0, 1000.0, 1500.0, 2000.0]);
        for largest in [0.0, 0.003, 1.0, 4.99, 5.01, 99_999.0, f64::NAN, f64::INFINITY] {
            let ticks = ticks(largest);
            assert!((2..=7).contains(&ticks.len()), "{largest}: {ticks:?}");
            assert!(!largest.is_finite() || ticks[ticks.len() - 1] >= largest);
        }
    }
}
