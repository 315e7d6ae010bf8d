//! Asking the browser for a frame, without making a new callback for each.

use wasm_bindgen::prelude::*;

// Unlike web-sys's, these take a request's number as it comes, however large.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = requestAnimationFrame)]
    fn request_frame(on_frame: &Closure<dyn Fn()>) -> f64;

    #[wasm_bindgen(js_name = cancelAnimationFrame)]
    fn cancel_frame(request: f64);
}

pub struct Frames {
    on_frame: Closure<dyn Fn()>,
    requested: Option<f64>,
}

impl Frames {
    /// `on_frame` must call [`arrived`](Self::arrived).
    pub fn new(on_frame: impl Fn() + 'static) -> Self {
        Self { on_frame: Closure::new(on_frame), requested: None }
    }

    /// Any number of requests before a frame make one call.
    pub fn request(&mut self) {
        self.requested.get_or_insert_with(|| request_frame(&self.on_frame));
    }

    pub fn arrived(&mut self) {
        self.requested = None;
    }
}

impl Drop for Frames {
    fn drop(&mut self) {
        if let Some(request) = self.requested {
            cancel_frame(request);
        }
    }
}
