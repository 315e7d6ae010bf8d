//! Small pictures that are painted once and then only copied, which takes one call to the canvas
//! where painting them takes dozens.

use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

/// A kind of picture, and a number that tells those of that kind apart.
pub type Name = (&'static str, u64);

struct Sprite {
    /// With its size in the screen's pixels.
    shows: Option<(Name, [u32; 2])>,
    canvas: HtmlCanvasElement,
    last_frame: u32,
}

#[derive(Default)]
pub struct Sprites {
    all: Vec<Sprite>,
    frame: u32,
}

impl Sprites {
    pub fn start_frame(&mut self) {
        self.frame += 1;
    }

    pub fn forget(&mut self) {
        self.all.iter_mut().for_each(|sprite| sprite.shows = None);
    }

    pub fn find(&mut self, name: Name, size: [u32; 2]) -> Option<&HtmlCanvasElement> {
        let sprite = self.all.iter_mut().find(|sprite| sprite.shows == Some((name, size)))?;
        sprite.last_frame = self.frame;
        Some(&sprite.canvas)
    }

    /// A blank one to paint. It takes the place of one that the last frame did not use, so there
    /// are never many more than a frame needs.
    pub fn add(&mut self, name: Name, size: [u32; 2]) -> Option<CanvasRenderingContext2d> {
        let spare = self.all.iter().position(|sprite| sprite.last_frame + 1 < self.frame);
        let canvas: HtmlCanvasElement = match spare {
            Some(spare) => self.all.swap_remove(spare).canvas,
            None => document().create_element("canvas").ok()?.unchecked_into(),
        };
        canvas.set_width(size[0]);
        canvas.set_height(size[1]);
        let context = canvas.get_context("2d").ok()??.unchecked_into();
        self.all.push(Sprite { shows: Some((name, size)), canvas, last_frame: self.frame });
        Some(context)
    }
}
