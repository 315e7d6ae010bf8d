//! Drawing in CSS pixels and theme colours, sharp at any pixel ratio.

use std::cell::RefCell;

use leptos::prelude::window;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, Path2d};

use super::{Colour, Point, Rect};

/// The canvas fails a call only for a negative or infinite size, where there is nothing to draw,
/// so its errors are dropped.
pub struct Painter {
    canvas: HtmlCanvasElement,
    context: CanvasRenderingContext2d,
    /// Whether the player wants a symbol on each colour.
    pub has_symbols: bool,
    tokens: RefCell<Vec<(String, Colour)>>,
    glyphs: RefCell<Vec<(&'static str, Path2d)>>,
    font_family: String,
}

impl Painter {
    pub(super) fn new(canvas: HtmlCanvasElement) -> Option<Self> {
        let context = canvas.get_context("2d").ok()??.unchecked_into();
        let font_family = computed_style(&canvas, "font-family")?;
        let (tokens, glyphs) = Default::default();
        Some(Self { canvas, context, has_symbols: true, tokens, glyphs, font_family })
    }

    /// The canvas's top left, in the window.
    pub(super) fn corner(&self) -> Point {
        let rect = self.canvas.get_bounding_client_rect();
        Point::new(rect.x(), rect.y())
    }

    pub(super) fn area(&self) -> Rect {
        Rect::new(0.0, 0.0, self.canvas.client_width().into(), self.canvas.client_height().into())
    }

    /// Starts a frame, with one canvas pixel for each of the screen's.
    pub(super) fn clear(&self, area: Rect) {
        let ratio = window().device_pixel_ratio();
        let [width, height] = [area.width, area.height].map(|side| (side * ratio).round() as u32);
        if (self.canvas.width(), self.canvas.height()) != (width, height) {
            self.canvas.set_width(width);
            self.canvas.set_height(height);
        }
        _ = self.context.set_transform(ratio, 0.0, 0.0, ratio, 0.0, 0.0);
        self.context.clear_rect(0.0, 0.0, area.width + 1.0, area.height + 1.0);
        self.context.set_line_join("round");
        self.context.set_line_cap("round");
    }

    pub(super) fn forget_colours(&self) {
        self.tokens.take();
    }

    /// The theme's token `--<name>`.
    pub fn colour(&self, name: &str) -> Colour {
        if let Some(&(_, colour)) = self.tokens.borrow().iter().find(|token| token.0 == name) {
            return colour;
        }
        let token = computed_style(&self.canvas, &format!("--{name}"));
        let colour = token.and_then(|token| Colour::parse(&token)).unwrap_or_default();
        self.tokens.borrow_mut().push((name.to_owned(), colour));
        colour
    }

    pub fn fill(&self, rect: Rect, radius: f64, colour: Colour) {
        self.trace_rect(rect, radius);
        self.fill_path(colour);
    }

    pub fn outline(&self, rect: Rect, radius: f64, width: f64, colour: Colour) {
        self.trace_rect(rect, radius);
        self.set_pen(width, colour);
        self.context.stroke();
    }

    pub fn fill_shape(&self, points: &[Point], colour: Colour) {
        self.trace(points);
        self.fill_path(colour);
    }

    /// Fills a rectangle from left to right with colours at shares of its width.
    pub fn fill_across(&self, rect: Rect, stops: &[(f32, Colour)]) {
        let gradient = self.context.create_linear_gradient(rect.x, 0.0, rect.x + rect.width, 0.0);
        for &(share, colour) in stops {
            _ = gradient.add_color_stop(share, &colour.css());
        }
        self.context.set_fill_style_canvas_gradient(&gradient);
        self.context.fill_rect(rect.x, rect.y, rect.width, rect.height);
    }

    pub fn line(&self, points: &[Point], width: f64, colour: Colour) {
        self.trace(points);
        self.set_pen(width, colour);
        self.context.stroke();
    }

    /// A soft light along a line. Unlike [`glowing`](Self::glowing), it is cheap enough for many.
    pub fn halo(&self, points: &[Point], reach: f64, colour: Colour) {
        self.trace(points);
        self.stroke_softly(reach, colour);
    }

    pub fn halo_around(&self, rect: Rect, radius: f64, reach: f64, colour: Colour) {
        self.trace_rect(rect, radius);
        self.stroke_softly(reach, colour);
    }

    /// Fills an SVG path that is drawn from −5 to 5 each way.
    pub fn glyph(&self, path: &'static str, centre: Point, size: f64, colour: Colour) {
        let Some(path) = self.parsed(path) else { return };
        self.moved(centre, 0.0, &|| {
            _ = self.context.scale(size / 10.0, size / 10.0);
            self.context.set_fill_style_str(&colour.css());
            self.context.fill_with_path_2d(&path);
        });
    }

    /// A few outlined characters. Text that may wrap belongs in the DOM.
    pub fn caption(&self, text: &str, centre: Point, size: f64, colour: Colour) {
        if size < 1.0 {
            return;
        }
        self.set_font(size);
        self.set_pen(size * 0.2, self.colour("shade"));
        _ = self.context.stroke_text(text, centre.x, centre.y);
        self.context.set_fill_style_str(&colour.css());
        _ = self.context.fill_text(text, centre.x, centre.y);
    }

    /// A quiet word that names a part of the board.
    pub fn label(&self, text: &str, centre: Point, size: f64) {
        self.set_font(size);
        self.context.set_fill_style_str(&self.colour("muted").css());
        _ = self.context.fill_text(text, centre.x, centre.y);
    }

    /// Draws with the origin at `origin`, turned clockwise.
    pub fn moved(&self, origin: Point, radians: f64, draw: &dyn Fn()) {
        self.context.save();
        _ = self.context.translate(origin.x, origin.y);
        _ = self.context.rotate(radians);
        self.draw_and_restore(draw);
    }

    pub fn clipped(&self, shape: &[Point], draw: &dyn Fn()) {
        self.context.save();
        self.trace(shape);
        self.context.clip();
        self.draw_and_restore(draw);
    }

    pub fn faded(&self, opacity: f64, draw: &dyn Fn()) {
        self.context.save();
        self.context.set_global_alpha(self.context.global_alpha() * opacity.clamp(0.0, 1.0));
        self.draw_and_restore(draw);
    }

    pub fn glowing(&self, blur: f64, colour: Colour, draw: &dyn Fn()) {
        self.context.save();
        // Shadows ignore the canvas's scale.
        self.context.set_shadow_blur(blur * window().device_pixel_ratio());
        self.context.set_shadow_color(&colour.css());
        self.draw_and_restore(draw);
    }

    fn parsed(&self, path: &'static str) -> Option<Path2d> {
        let mut glyphs = self.glyphs.borrow_mut();
        if let Some((_, parsed)) = glyphs.iter().find(|glyph| glyph.0 == path) {
            return Some(parsed.clone());
        }
        let parsed = Path2d::new_with_path_string(path).ok()?;
        glyphs.push((path, parsed.clone()));
        Some(parsed)
    }

    fn draw_and_restore(&self, draw: &dyn Fn()) {
        draw();
        self.context.restore();
    }

    fn stroke_softly(&self, reach: f64, colour: Colour) {
        self.set_pen(reach, colour.faded(0.13));
        for width in [2.0, 1.55, 1.15, 0.8, 0.5] {
            self.context.set_line_width(reach * width);
            self.context.stroke();
        }
    }

    fn trace(&self, points: &[Point]) {
        self.context.begin_path();
        points.iter().for_each(|point| self.context.line_to(point.x, point.y));
    }

    fn trace_rect(&self, Rect { x, y, width, height }: Rect, radius: f64) {
        self.context.begin_path();
        _ = self.context.round_rect_with_f64(x, y, width, height, radius);
    }

    fn fill_path(&self, colour: Colour) {
        self.context.set_fill_style_str(&colour.css());
        self.context.fill();
    }

    fn set_font(&self, size: f64) {
        self.context.set_font(&format!("900 {}px {}", size as u32, self.font_family));
        self.context.set_text_align("center");
        self.context.set_text_baseline("middle");
    }

    fn set_pen(&self, width: f64, colour: Colour) {
        self.context.set_line_width(width);
        self.context.set_stroke_style_str(&colour.css());
    }
}

fn computed_style(canvas: &HtmlCanvasElement, property: &str) -> Option<String> {
    window().get_computed_style(canvas).ok()??.get_property_value(property).ok()
}
