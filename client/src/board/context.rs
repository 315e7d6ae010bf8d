//! A canvas's context, which is told of a change only when a shape needs it. Crossing from wasm to
//! the canvas is most of what a frame costs.

use std::{cell::Cell, rc::Rc};

use web_sys::CanvasRenderingContext2d;

use super::{colour::Colour, geometry::Point, paint_cache::PaintCache};

/// Where drawing lands, in the canvas's own pixels.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Transform {
    origin: Point,
    /// One step to the right.
    across: Point,
}

impl Transform {
    /// With `corner` at the top left, and `ratio` pixels to a step.
    pub fn upright(corner: Point, ratio: f64) -> Self {
        Self { origin: corner * -ratio, across: Point::new(ratio, 0.0) }
    }

    pub fn then(self, origin: Point, radians: f64, scale: f64) -> Self {
        let down = Point::new(-self.across.y, self.across.x);
        Self {
            origin: self.origin + self.across * origin.x + down * origin.y,
            across: self.across.turned(radians) * scale,
        }
    }
}

/// What the context has been told. `None` where that is not known.
#[derive(Clone, Copy, Default)]
struct ContextState {
    transform: Option<Transform>,
    opacity: Option<f64>,
    fill: Option<Colour>,
    stroke: Option<Colour>,
}

pub struct DrawContext {
    context: CanvasRenderingContext2d,
    cache: Rc<PaintCache>,
    pub transform: Cell<Transform>,
    pub opacity: Cell<f64>,
    told: Cell<ContextState>,
}

impl DrawContext {
    pub fn new(context: CanvasRenderingContext2d, cache: Rc<PaintCache>) -> Self {
        let context = Self {
            context,
            cache,
            transform: Cell::default(),
            opacity: Cell::new(1.0),
            told: Cell::default(),
        };
        context.start_afresh();
        context
    }

    /// A change of the canvas's size resets its context.
    pub fn start_afresh(&self) {
        self.told.take();
        self.context.set_line_join("round");
        self.context.set_line_cap("round");
    }

    /// For tracing a path.
    pub fn placed(&self) -> &CanvasRenderingContext2d {
        let mut told = self.told.get();
        let transform = self.transform.get();
        if told.transform.replace(transform) != Some(transform) {
            let Transform { origin, across: Point { x, y } } = transform;
            _ = self.context.set_transform(x, y, -y, x, origin.x, origin.y);
            self.told.set(told);
        }
        &self.context
    }

    /// For a picture, which brings its own colours.
    pub fn copying(&self) -> &CanvasRenderingContext2d {
        self.with_opacity(1.0)
    }

    /// For a fill that is not one colour.
    pub fn without_fill(&self) -> &CanvasRenderingContext2d {
        self.told.set(ContextState { fill: None, ..self.told.get() });
        self.copying()
    }

    #[expect(deprecated, reason = "its successor would copy and decode the text each time")]
    pub fn filling(&self, colour: Colour) -> &CanvasRenderingContext2d {
        let mut told = self.told.get();
        let (solid, opacity) = colour.solid_and_opacity();
        if told.fill.replace(solid) != Some(solid) {
            self.cache.with_css(solid, &|css| self.context.set_fill_style(css));
            self.told.set(told);
        }
        self.with_opacity(opacity)
    }

    #[expect(deprecated, reason = "as for a fill")]
    pub fn stroking(&self, width: f64, colour: Colour) -> &CanvasRenderingContext2d {
        let mut told = self.told.get();
        let (solid, opacity) = colour.solid_and_opacity();
        if told.stroke.replace(solid) != Some(solid) {
            self.cache.with_css(solid, &|css| self.context.set_stroke_style(css));
            self.told.set(told);
        }
        self.context.set_line_width(width);
        self.with_opacity(opacity)
    }

    /// Takes back whatever `draw` sets on the context, such as a clip.
    pub fn for_now(&self, draw: &dyn Fn()) {
        let told = self.told.get();
        self.context.save();
        draw();
        self.context.restore();
        self.told.set(told);
    }

    fn with_opacity(&self, opacity: f64) -> &CanvasRenderingContext2d {
        let mut told = self.told.get();
        let opacity = opacity * self.opacity.get();
        if told.opacity.replace(opacity) != Some(opacity) {
            self.context.set_global_alpha(opacity);
            self.told.set(told);
        }
        self.placed()
    }
}
