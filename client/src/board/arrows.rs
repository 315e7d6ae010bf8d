//! Where the arrow keys lead among a board's controls.

use super::geometry::{Point, Rect};

pub fn direction(key: &str) -> Option<Point> {
    Some(match key {
        "ArrowLeft" => Point::new(-1.0, 0.0),
        "ArrowRight" => Point::new(1.0, 0.0),
        "ArrowUp" => Point::new(0.0, -1.0),
        "ArrowDown" => Point::new(0.0, 1.0),
        _ => return None,
    })
}

/// The nearest of the areas that lie wholly beyond `from`, where one straight ahead beats any
/// that is off to the side.
pub fn neighbour(areas: &[Rect], from: Rect, direction: Point) -> Option<usize> {
    const SLACK: f64 = 1.0;
    let sideways = Point::new(direction.y, direction.x);
    let reach = |area: Rect, way: Point| (area.width * way.x + area.height * way.y).abs() / 2.0;
    let cost = |area: Rect| {
        let offset = area.centre() - from.centre();
        let [ahead, aside] = [direction, sideways].map(|way| offset.x * way.x + offset.y * way.y);
        let gap = ahead - reach(from, direction) - reach(area, direction);
        let is_off = aside.abs() > reach(from, sideways) + reach(area, sideways) - SLACK;
        (gap > -SLACK).then_some((is_off, (gap * 8.0 + aside.abs()) as i32))
    };
    let costs = areas.iter().enumerate().filter_map(|(index, &area)| Some((cost(area)?, index)));
    costs.min().map(|(_, index)| index)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_arrow_keeps_to_its_line_and_stops_at_the_edge() {
        let cell = |x, y| Rect::new(x, y, 10.0, 10.0);
        let tray = Rect::new(0.0, 25.0, 20.0, 20.0);
        let areas = [tray, cell(0.0, 0.0), cell(10.0, 0.0), cell(0.0, 10.0), cell(10.0, 10.0)];
        let go = |from: usize, key| neighbour(&areas, areas[from], direction(key).unwrap());
        assert_eq!(
            [go(1, "ArrowRight"), go(2, "ArrowDown"), go(4, "ArrowDown")],
            [2, 4, 0].map(Some)
        );
        assert_eq!(
            [go(0, "ArrowUp"), go(4, "ArrowRight"), go(1, "ArrowUp")],
            [Some(3), None, None]
        );
    }
}
