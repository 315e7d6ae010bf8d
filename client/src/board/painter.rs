//! Drawing in CSS pixels and theme colours, sharp at any pixel ratio.

use std::{cell::Cell, rc::Rc};

use leptos::prelude::window;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use super::{Colour, Point, Rect, kit::Kit, sprites::Name};

/// The canvas fails a call only for a negative or infinite size, where there is nothing to draw,
/// so its errors are dropped.
pub struct Painter {
    context: CanvasRenderingContext2d,
    pub(super) kit: Rc<Kit>,
    /// The context's fill, if it is known. Setting it is the dearest part of a small shape.
    ink: Cell<Option<Colour>>,
}

impl Painter {
    pub(super) fn new(canvas: HtmlCanvasElement) -> Option<Self> {
        let context = canvas.get_context("2d").ok()??.unchecked_into();
        Some(Self { context, kit: Rc::new(Kit::new(canvas)?), ink: Cell::default() })
    }

    /// The canvas's top left, in the window.
    pub(super) fn corner(&self) -> Point {
        let rect = self.kit.canvas.get_bounding_client_rect();
        Point::new(rect.x(), rect.y())
    }

    pub(super) fn area(&self) -> Rect {
        let canvas = &self.kit.canvas;
        Rect::new(0.0, 0.0, canvas.client_width().into(), canvas.client_height().into())
    }

    /// Starts a frame, with one canvas pixel for each of the screen's.
    pub(super) fn clear(&self, area: Rect) {
        let (canvas, ratio) = (&self.kit.canvas, window().device_pixel_ratio());
        let [width, height] = [area.width, area.height].map(|side| (side * ratio).round() as u32);
        if (canvas.width(), canvas.height()) != (width, height) {
            canvas.set_width(width);
            canvas.set_height(height);
        }
        self.kit.ratio.set(ratio);
        self.kit.sprites.borrow_mut().start_frame();
        self.begin(Point::default());
        self.context.clear_rect(0.0, 0.0, area.width + 1.0, area.height + 1.0);
    }

    /// The theme's token `--<name>`.
    pub fn colour(&self, name: &'static str) -> Colour {
        self.kit.token(name, None)
    }

    /// The theme's token `--<name>-<number>`.
    pub fn numbered_colour(&self, name: &'static str, number: u8) -> Colour {
        self.kit.token(name, Some(number))
    }

    /// Whether the player wants a symbol on each colour.
    pub fn has_symbols(&self) -> bool {
        self.kit.has_symbols.get()
    }

    /// Shows what `draw` paints within `area`, scaled about its middle. `draw` is called only for
    /// a new `name` or size, so those must decide the whole picture.
    pub fn stamp(&self, name: Name, area: Rect, scale: f64, draw: &dyn Fn(&Self)) {
        let ratio = self.kit.ratio.get();
        let size = [area.width, area.height].map(|side| (side * ratio).ceil() as u32);
        if size.contains(&0) || scale <= 0.0 {
            return;
        }
        // On the screen's own pixels it stays sharp.
        let [x, y] = [area.x, area.y].map(|edge| (edge * ratio).round() / ratio);
        let [width, height] = size.map(|side| f64::from(side) / ratio);
        let Rect { x, y, width, height } = Rect::new(x, y, width, height).scaled(scale);
        let copy = || {
            let mut sprites = self.kit.sprites.borrow_mut();
            let (sprite, context) = (sprites.find(name, size)?, &self.context);
            context
                .draw_image_with_html_canvas_element_and_dw_and_dh(sprite, x, y, width, height)
                .ok()
        };
        if copy().is_none() {
            let Some(context) = self.kit.sprites.borrow_mut().add(name, size) else { return };
            let painter = Self { context, kit: self.kit.clone(), ink: Cell::default() };
            painter.begin(area.corner());
            draw(&painter);
            copy();
        }
    }

    /// A small square: the cheapest thing to paint many of.
    pub fn speck(&self, centre: Point, size: f64, colour: Colour) {
        self.set_ink(colour);
        self.context.fill_rect(centre.x - size / 2.0, centre.y - size / 2.0, size, size);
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
        self.ink.set(None);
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
        let Some(path) = self.kit.glyph(path) else { return };
        self.moved(centre, 0.0, &|| {
            _ = self.context.scale(size / 10.0, size / 10.0);
            self.set_ink(colour);
            self.context.fill_with_path_2d(&path);
        });
    }

    /// A few outlined characters. Text that may wrap belongs in the DOM.
    pub fn caption(&self, text: &str, centre: Point, size: f64, colour: Colour) {
        self.set_font(size);
        self.set_pen(size * 0.2, self.colour("shade"));
        _ = self.context.stroke_text(text, centre.x, centre.y);
        self.set_ink(colour);
        _ = self.context.fill_text(text, centre.x, centre.y);
    }

    /// A caption that grows or moves. Setting a font for each size on the way would be slow.
    pub fn shout(&self, text: &str, centre: Point, size: f64, scale: f64, colour: Colour) {
        let mix = |key: u64, byte: u8| key.wrapping_mul(257).wrapping_add(byte.into());
        let name = ("shout", text.bytes().fold(colour.bits(), mix));
        let area =
            Rect::around(centre, size * (0.7 * text.chars().count() as f64 + 1.0), size * 2.2);
        self.stamp(name, area, scale, &|painter| painter.caption(text, centre, size, colour));
    }

    /// A quiet word that names a part of the board.
    pub fn label(&self, text: &str, centre: Point, size: f64) {
        self.set_font(size);
        self.set_ink(self.colour("muted"));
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
        if opacity >= 1.0 {
            return draw();
        }
        self.context.save();
        self.context.set_global_alpha(self.context.global_alpha() * opacity.max(0.0));
        self.draw_and_restore(draw);
    }

    pub fn glowing(&self, blur: f64, colour: Colour, draw: &dyn Fn()) {
        self.context.save();
        // Shadows ignore the canvas's scale.
        self.context.set_shadow_blur(blur * self.kit.ratio.get());
        self.context.set_shadow_color(&colour.css());
        self.draw_and_restore(draw);
    }

    /// With `origin` at the top left of the canvas.
    fn begin(&self, origin: Point) {
        let ratio = self.kit.ratio.get();
        _ = self.context.set_transform(
            ratio,
            0.0,
            0.0,
            ratio,
            -origin.x * ratio,
            -origin.y * ratio,
        );
        self.context.set_line_join("round");
        self.context.set_line_cap("round");
        self.ink.set(None);
    }

    fn set_ink(&self, colour: Colour) {
        if self.ink.replace(Some(colour)) != Some(colour) {
            self.context.set_fill_style_str(&colour.css());
        }
    }

    fn draw_and_restore(&self, draw: &dyn Fn()) {
        let ink = self.ink.get();
        draw();
        self.context.restore();
        self.ink.set(ink);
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
        self.set_ink(colour);
        self.context.fill();
    }

    fn set_font(&self, size: f64) {
        self.context.set_font(&format!("900 {}px {}", size as u32, self.kit.font_family));
        self.context.set_text_align("center");
        self.context.set_text_baseline("middle");
    }

    fn set_pen(&self, width: f64, colour: Colour) {
        self.context.set_line_width(width);
        self.context.set_stroke_style_str(&colour.css());
    }
}
