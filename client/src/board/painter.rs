//! Drawing in CSS pixels and theme colours, sharp at any pixel ratio.

use std::{cell::Cell, rc::Rc};

use leptos::prelude::window;
use wasm_bindgen::JsCast;
use web_sys::HtmlCanvasElement;

use super::{
    colour::Colour,
    context::{DrawContext, Transform},
    geometry::{Point, Rect},
    paint_cache::PaintCache,
    sprites::{Name, Sprite},
};

/// How far each layer of a halo reaches, as a share of the whole.
const HALO_RINGS: [f64; 5] = [1.0, 0.78, 0.58, 0.4, 0.25];
const HALO_OPACITY: f64 = 0.13;

/// The canvas fails a call only for a negative or infinite size, where there is nothing to draw,
/// so its errors are dropped.
pub struct Painter {
    context: DrawContext,
    pub(super) cache: Rc<PaintCache>,
    /// The canvas's, in its own pixels.
    size: Cell<[u32; 2]>,
}

impl Painter {
    pub(super) fn new(canvas: HtmlCanvasElement) -> Option<Self> {
        let context = canvas.get_context("2d").ok()??.unchecked_into();
        let cache = Rc::new(PaintCache::new(canvas)?);
        Some(Self {
            context: DrawContext::new(context, cache.clone()),
            cache,
            size: Cell::default(),
        })
    }

    /// The canvas's top left, in the window.
    pub(super) fn corner(&self) -> Point {
        let rect = self.cache.canvas.get_bounding_client_rect();
        Point::new(rect.x(), rect.y())
    }

    pub(super) fn area(&self) -> Rect {
        let canvas = &self.cache.canvas;
        Rect::new(0.0, 0.0, canvas.client_width().into(), canvas.client_height().into())
    }

    /// Takes up the screen's pixel ratio, and returns whether that has changed.
    pub(super) fn follow_ratio(&self) -> bool {
        let ratio = window().device_pixel_ratio();
        self.cache.ratio.replace(ratio) != ratio
    }

    /// Starts a frame, with one canvas pixel for each of the screen's.
    pub(super) fn clear(&self, area: Rect) {
        let ratio = self.cache.ratio.get();
        let size = [area.width, area.height].map(|side| (side * ratio).round() as u32);
        if self.size.replace(size) != size {
            self.cache.canvas.set_width(size[0]);
            self.cache.canvas.set_height(size[1]);
            self.context.start_afresh();
        }
        self.cache.sprites.borrow_mut().start_frame();
        self.context.transform.set(Transform::upright(Point::default(), ratio));
        self.context.placed().clear_rect(0.0, 0.0, area.width + 1.0, area.height + 1.0);
    }

    /// The theme's token `--<name>`.
    pub fn colour(&self, name: &'static str) -> Colour {
        self.cache.token(name, None)
    }

    /// The theme's token `--<name>-<number>`.
    pub fn numbered_colour(&self, name: &'static str, number: u8) -> Colour {
        self.cache.token(name, Some(number))
    }

    /// Whether the player wants a symbol on each colour.
    pub fn has_symbols(&self) -> bool {
        self.cache.has_symbols.get()
    }

    /// Shows what `draw` paints within `area`, scaled about its middle. `draw` is called only for
    /// a new `name` or size, so those must decide the whole picture.
    pub fn stamp(&self, name: Name, area: Rect, scale: f64, draw: &dyn Fn(&Self)) {
        let ratio = self.cache.ratio.get();
        let size = self.pixels_in(area);
        if size[0] == 0 || size[1] == 0 || scale <= 0.0 || self.context.opacity.get() <= 0.0 {
            return;
        }
        let place = self.on_pixels(area).scaled(scale);
        if let Some(sprite) = self.cache.sprites.borrow_mut().find(name, size) {
            return sprite.copy_to(self.context.copying(), place);
        }
        let paint = |context| {
            let context = DrawContext::new(context, self.cache.clone());
            context.transform.set(Transform::upright(area.corner(), ratio));
            draw(&Self { context, cache: self.cache.clone(), size: size.into() });
        };
        match Sprite::paint(name, size, &paint) {
            Some(sprite) => {
                sprite.copy_to(self.context.copying(), place);
                self.cache.sprites.borrow_mut().add(sprite);
            }
            None => self.posed(area.centre() * (1.0 - scale), 0.0, scale, &|| draw(self)),
        }
    }

    /// A [`stamp`](Self::stamp) of something that is quicker to paint than to make a sprite of,
    /// which a frame with no time to spare leaves to a later one.
    pub fn stamp_unless_busy(&self, name: Name, area: Rect, draw: &dyn Fn(&Self)) {
        let is_new = || self.cache.sprites.borrow_mut().find(name, self.pixels_in(area)).is_none();
        if self.cache.is_busy.get() && is_new() {
            draw(self);
        } else {
            self.stamp(name, area, 1.0, draw);
        }
    }

    /// The nearest place on the screen's own pixels, where a picture stays sharp.
    pub fn on_pixels(&self, area: Rect) -> Rect {
        let ratio = self.cache.ratio.get();
        let [x, y] = [area.x, area.y].map(|side| (side * ratio + 0.5).floor() / ratio);
        let [width, height] = self.pixels_in(area).map(|side| f64::from(side) / ratio);
        Rect::new(x, y, width, height)
    }

    fn pixels_in(&self, area: Rect) -> [u32; 2] {
        let ratio = self.cache.ratio.get();
        // A size that is a whole number but for rounding must not gain a pixel.
        [area.width, area.height].map(|side| (side * ratio - 1e-6).ceil() as u32)
    }

    /// A small square: the cheapest thing to paint many of.
    pub fn speck(&self, centre: Point, size: f64, colour: Colour) {
        self.band(Rect::around(centre, size, size), colour);
    }

    /// A rectangle with square corners.
    pub fn band(&self, Rect { x, y, width, height }: Rect, colour: Colour) {
        self.context.filling(colour).fill_rect(x, y, width, height);
    }

    pub fn fill(&self, rect: Rect, radius: f64, colour: Colour) {
        self.trace_rect(rect, radius);
        self.context.filling(colour).fill();
    }

    pub fn outline(&self, rect: Rect, radius: f64, width: f64, colour: Colour) {
        self.trace_rect(rect, radius);
        self.context.stroking(width, colour).stroke();
    }

    /// Fills a rectangle from left to right with colours at shares of its width.
    pub fn fill_across(&self, rect: Rect, stops: &[(f32, Colour)]) {
        let context = self.context.without_fill();
        let gradient = context.create_linear_gradient(rect.x, 0.0, rect.x + rect.width, 0.0);
        for &(share, colour) in stops {
            _ = gradient.add_color_stop(share, &colour.css());
        }
        context.set_fill_style_canvas_gradient(&gradient);
        context.fill_rect(rect.x, rect.y, rect.width, rect.height);
    }

    pub fn line(&self, points: &[Point], width: f64, colour: Colour) {
        self.trace(points);
        self.context.stroking(width, colour).stroke();
    }

    /// A soft light around a shape. Unlike [`glowing`](Self::glowing), it is cheap enough for many.
    pub fn halo_around(&self, rect: Rect, radius: f64, reach: f64, colour: Colour) {
        self.trace_rect(rect, radius);
        for share in HALO_RINGS {
            self.context.stroking(2.0 * reach * share, colour.faded(HALO_OPACITY)).stroke();
        }
    }

    /// The same behind the shape too, which is cheaper still.
    pub fn backlight(&self, rect: Rect, radius: f64, reach: f64, colour: Colour) {
        for reach in HALO_RINGS.map(|share| reach * share) {
            self.fill(rect.inset(-reach), radius + reach, colour.faded(HALO_OPACITY));
        }
    }

    /// Fills an SVG path that is drawn from −5 to 5 each way.
    pub fn glyph(&self, path: &'static str, centre: Point, size: f64, colour: Colour) {
        let Some(path) = self.cache.glyph(path) else { return };
        self.posed(centre, 0.0, size / 10.0, &|| {
            self.context.filling(colour).fill_with_path_2d(&path)
        });
    }

    /// A few outlined characters. Text that may wrap belongs in the DOM. Setting a font has the
    /// browser work out the page's styles, so whatever moves should have its text in a stamp.
    pub fn caption(&self, text: &str, centre: Point, size: f64, colour: Colour) {
        self.set_font(size);
        _ = self
            .context
            .stroking(size * 0.2, self.colour("shade"))
            .stroke_text(text, centre.x, centre.y);
        _ = self.context.filling(colour).fill_text(text, centre.x, centre.y);
    }

    /// A caption that grows or moves. Setting a font for each size on the way would be slow.
    pub fn animated_caption(
        &self,
        text: &str,
        centre: Point,
        size: f64,
        scale: f64,
        colour: Colour,
    ) {
        let mix = |key: u64, byte: u8| key.wrapping_mul(257).wrapping_add(byte.into());
        let name = ("shout", text.bytes().fold(colour.bits(), mix));
        let area =
            Rect::around(centre, size * (0.7 * text.chars().count() as f64 + 1.0), size * 2.2);
        self.stamp(name, area, scale, &|painter| painter.caption(text, centre, size, colour));
    }

    /// A quiet word that names a part of the board.
    pub fn label(&self, text: &str, centre: Point, size: f64) {
        self.set_font(size);
        _ = self.context.filling(self.colour("muted")).fill_text(text, centre.x, centre.y);
    }

    /// Draws with the origin at `origin`, turned clockwise.
    pub fn moved(&self, origin: Point, radians: f64, draw: &dyn Fn()) {
        self.posed(origin, radians, 1.0, draw);
    }

    pub fn posed(&self, origin: Point, radians: f64, scale: f64, draw: &dyn Fn()) {
        let transform = self.context.transform.get();
        self.context.transform.set(transform.then(origin, radians, scale));
        draw();
        self.context.transform.set(transform);
    }

    pub fn clipped(&self, shape: &[Point], draw: &dyn Fn()) {
        self.context.for_now(&|| {
            self.trace(shape);
            self.context.placed().clip();
            draw();
        });
    }

    pub fn faded(&self, opacity: f64, draw: &dyn Fn()) {
        let before = self.context.opacity.get();
        self.context.opacity.set(before * opacity.clamp(0.0, 1.0));
        draw();
        self.context.opacity.set(before);
    }

    pub fn glowing(&self, blur: f64, colour: Colour, draw: &dyn Fn()) {
        self.context.for_now(&|| {
            let context = self.context.placed();
            // Shadows ignore the canvas's scale.
            context.set_shadow_blur(blur * self.cache.ratio.get());
            context.set_shadow_color(&colour.css());
            draw();
        });
    }

    fn trace(&self, points: &[Point]) {
        let context = self.context.placed();
        context.begin_path();
        points.iter().for_each(|point| context.line_to(point.x, point.y));
    }

    fn trace_rect(&self, Rect { x, y, width, height }: Rect, radius: f64) {
        let context = self.context.placed();
        context.begin_path();
        if context.round_rect_with_f64(x, y, width, height, radius).is_ok() {
            return;
        }
        // iOS 15 has no `roundRect`, and takes five calls for its one.
        let radius = radius.min(width / 2.0).min(height / 2.0).max(0.0);
        let corners = [(x + width, y), (x + width, y + height), (x, y + height), (x, y)];
        context.move_to(x + radius, y);
        for (index, (corner_x, corner_y)) in corners.into_iter().enumerate() {
            let (next_x, next_y) = corners[(index + 1) % corners.len()];
            _ = context.arc_to(corner_x, corner_y, next_x, next_y, radius);
        }
        context.close_path();
    }

    fn set_font(&self, size: f64) {
        let context = self.context.placed();
        context.set_font(&format!("900 {}px {}", size as u32, self.cache.font_family));
        context.set_text_align("center");
        context.set_text_baseline("middle");
    }
}
