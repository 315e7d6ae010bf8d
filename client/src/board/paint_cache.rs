//! What a painter looks up once and keeps: the theme's colours, the font, glyphs and sprites.

use std::cell::{Cell, RefCell};

use leptos::prelude::window;
use wasm_bindgen::JsValue;
use web_sys::{HtmlCanvasElement, Path2d};

use super::{colour::Colour, sprites::Sprites};

/// A prime, so that every bit of a colour has a say in its place.
const CSS_COLOURS: usize = 127;

pub struct PaintCache {
    pub canvas: HtmlCanvasElement,
    pub font_family: String,
    /// The screen's pixels to a CSS pixel.
    pub ratio: Cell<f64>,
    pub has_symbols: Cell<bool>,
    /// Whether this frame has no time to spare.
    pub is_busy: Cell<bool>,
    pub sprites: RefCell<Sprites>,
    tokens: RefCell<Vec<(&'static str, Option<u8>, Colour)>>,
    glyphs: RefCell<Vec<(&'static str, Path2d)>>,
    /// Colours as the canvas takes them, each in the one place that its value leads to.
    css_colours: RefCell<Vec<Option<(Colour, JsValue)>>>,
}

impl PaintCache {
    pub fn new(canvas: HtmlCanvasElement) -> Option<Self> {
        let font_family = computed_style(&canvas, "font-family")?;
        let ratio = Cell::default();
        let has_symbols = Cell::default();
        let is_busy = Cell::default();
        let sprites = RefCell::default();
        let tokens = RefCell::default();
        let glyphs = RefCell::default();
        let css_colours = RefCell::new(vec![None; CSS_COLOURS]);
        Some(Self {
            canvas,
            font_family,
            ratio,
            has_symbols,
            is_busy,
            sprites,
            tokens,
            glyphs,
            css_colours,
        })
    }

    /// After a change of theme, font or settings.
    pub fn forget(&self) {
        self.tokens.take();
        self.sprites.borrow_mut().forget();
    }

    /// `--<name>`, or `--<name>-<number>`.
    pub fn token(&self, name: &'static str, number: Option<u8>) -> Colour {
        let mut tokens = self.tokens.borrow_mut();
        if let Some(token) = tokens.iter().find(|token| token.1 == number && token.0 == name) {
            return token.2;
        }
        let suffix = number.map(|number| format!("-{number}")).unwrap_or_default();
        let token = computed_style(&self.canvas, &format!("--{name}{suffix}"));
        let colour = token.and_then(|token| Colour::parse(&token)).unwrap_or_default();
        tokens.push((name, number, colour));
        colour
    }

    pub fn with_css(&self, colour: Colour, apply: &dyn Fn(&JsValue)) {
        match &mut self.css_colours.borrow_mut()[colour.bits() as usize % CSS_COLOURS] {
            Some((known, css)) if *known == colour => apply(css),
            place => apply(&place.insert((colour, colour.css().into())).1),
        }
    }

    pub fn glyph(&self, path: &'static str) -> Option<Path2d> {
        let mut glyphs = self.glyphs.borrow_mut();
        if let Some((_, parsed)) = glyphs.iter().find(|glyph| glyph.0 == path) {
            return Some(parsed.clone());
        }
        let parsed = Path2d::new_with_path_string(path).ok()?;
        glyphs.push((path, parsed.clone()));
        Some(parsed)
    }
}

fn computed_style(canvas: &HtmlCanvasElement, property: &str) -> Option<String> {
    window().get_computed_style(canvas).ok()??.get_property_value(property).ok()
}
