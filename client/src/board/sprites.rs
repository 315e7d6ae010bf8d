//! Small pictures that are painted once and then only copied, which takes one call to the canvas
//! where painting them takes dozens.

use wasm_bindgen::prelude::*;
use web_sys::CanvasRenderingContext2d;

use super::geometry::Rect;

// A bitmap is copied faster than a canvas, which could have changed since the last time.
#[wasm_bindgen]
extern "C" {
    type OffscreenCanvas;
    type Bitmap;
    type Target;

    #[wasm_bindgen(constructor, catch)]
    fn new(width: u32, height: u32) -> Result<OffscreenCanvas, JsValue>;

    #[wasm_bindgen(method, js_name = getContext)]
    fn context(this: &OffscreenCanvas, kind: &str) -> Option<CanvasRenderingContext2d>;

    #[wasm_bindgen(method, catch, js_name = transferToImageBitmap)]
    fn take_bitmap(this: &OffscreenCanvas) -> Result<Bitmap, JsValue>;

    #[wasm_bindgen(method)]
    fn close(this: &Bitmap);

    #[wasm_bindgen(method, js_name = drawImage)]
    fn copy(this: &Target, bitmap: &Bitmap, x: f64, y: f64, width: f64, height: f64);
}

/// A kind of picture, and a number that tells those of that kind apart.
pub type Name = (&'static str, u64);

/// Beyond either, a new one takes the place of the one that has gone unused the longest.
const MOST_SPRITES: usize = 96;
const MOST_PIXELS: u32 = 3 << 20;

pub struct Sprite {
    name: Name,
    /// In the screen's pixels.
    size: [u32; 2],
    bitmap: Bitmap,
    last_frame: u32,
}

impl Sprite {
    /// `None` in a browser that cannot paint off the screen.
    pub fn paint(
        name: Name,
        size: [u32; 2],
        draw: &dyn Fn(CanvasRenderingContext2d),
    ) -> Option<Self> {
        let canvas = OffscreenCanvas::new(size[0], size[1]).ok()?;
        draw(canvas.context("2d")?);
        Some(Self { name, size, bitmap: canvas.take_bitmap().ok()?, last_frame: 0 })
    }

    pub fn copy_to(&self, context: &CanvasRenderingContext2d, Rect { x, y, width, height }: Rect) {
        context.unchecked_ref::<Target>().copy(&self.bitmap, x, y, width, height);
    }
}

impl Drop for Sprite {
    /// Its pixels would otherwise wait for the garbage collector.
    fn drop(&mut self) {
        self.bitmap.close();
    }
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
        self.all.clear();
    }

    pub fn find(&mut self, name: Name, size: [u32; 2]) -> Option<&Sprite> {
        let sprite = self.all.iter_mut().find(|sprite| {
            sprite.name.1 == name.1 && sprite.size == size && sprite.name.0 == name.0
        })?;
        sprite.last_frame = self.frame;
        Some(sprite)
    }

    pub fn add(&mut self, mut sprite: Sprite) {
        while let Some(spare) = self.spare() {
            self.all.swap_remove(spare);
        }
        sprite.last_frame = self.frame;
        self.all.push(sprite);
    }

    /// Those that the last frame used stay, however many they are.
    fn spare(&self) -> Option<usize> {
        let pixels: u32 = self.all.iter().map(|sprite| sprite.size[0] * sprite.size[1]).sum();
        if self.all.len() < MOST_SPRITES && pixels < MOST_PIXELS {
            return None;
        }
        let (place, oldest) =
            self.all.iter().enumerate().min_by_key(|(_, sprite)| sprite.last_frame)?;
        (oldest.last_frame + 1 < self.frame).then_some(place)
    }
}
