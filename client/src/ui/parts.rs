//! Buttons, sections and lists. Each is compiled once, however many screens are built from it.

use std::sync::Arc;

use leptos::prelude::*;

use super::{icon::Icon, pending};
use crate::{net::api::Reply, text::t};

/// How a button looks, and what it says.
pub struct ButtonLook {
    class: &'static str,
    icon: Icon,
    label: String,
}

/// `class` adds to `button`. A `round` one shows only its icon, and is named by its label.
pub fn button_look(class: &'static str, icon: Icon, label: String) -> ButtonLook {
    ButtonLook { class, icon, label }
}

impl ButtonLook {
    pub fn on_press(self, press: impl Fn() + 'static) -> AnyView {
        self.button(None, String::new(), Box::new(press))
    }

    /// A button that makes a [`pending`] call, and is busy until that is answered.
    pub fn calls<Call: Future<Output = Reply<()>> + 'static>(
        self,
        name: &str,
        call: impl Fn() -> Call + 'static,
    ) -> AnyView {
        self.calls_boxed(name.to_owned(), Box::new(move || Box::pin(call())))
    }

    fn calls_boxed(self, name: String, call: Box<dyn Fn() -> pending::Call>) -> AnyView {
        self.button(None, name.clone(), Box::new(move || pending::run_boxed(name.clone(), call())))
    }

    /// A button that stays down while something is on.
    pub fn toggle(self, is_on: bool, press: impl Fn() + 'static) -> AnyView {
        self.button(Some(is_on), String::new(), Box::new(press))
    }

    pub fn leads_to(self, address: String) -> AnyView {
        self.link(address, false, None)
    }

    /// Like [`leads_to`](Self::leads_to), but Back will skip the screen that is left.
    pub fn turns_to(self, address: String) -> AnyView {
        self.link(address, true, None)
    }

    pub fn downloads(self, address: String) -> AnyView {
        self.link(address, false, Some(""))
    }

    fn button(self, is_on: Option<bool>, call: String, press: Box<dyn Fn()>) -> AnyView {
        let (class, name, content) = self.parts();
        let pressed = is_on.map(|is_on| is_on.to_string());
        view! {
            <button
                type="button"
                class=class
                aria-label=name
                aria-pressed=pressed
                aria-busy=move || pending::busy(&call)
                on:click=move |_| press()
            >
                {content}
            </button>
        }
        .into_any()
    }

    fn link(self, address: String, replaces: bool, download: Option<&'static str>) -> AnyView {
        let (class, name, content) = self.parts();
        view! {
            <a class=class href=address aria-label=name prop:replace=replaces download=download>
                {content}
            </a>
        }
        .into_any()
    }

    fn parts(self) -> (String, Option<String>, Vec<AnyView>) {
        let class = format!("button {}", self.class);
        let icon = self.icon.view();
        if self.class.contains("round") {
            (class, Some(self.label), vec![icon])
        } else {
            (class, None, vec![icon, span("", self.label)])
        }
    }
}

pub fn nothing() -> AnyView {
    ().into_any()
}

/// The view if there is one.
pub fn maybe(view: Option<AnyView>) -> AnyView {
    view.unwrap_or_else(nothing)
}

pub fn div(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{children}</div> }.into_any()
}

pub fn span(class: &'static str, text: String) -> AnyView {
    view! { <span class=class>{text}</span> }.into_any()
}

pub fn paragraph(class: &'static str, text: String) -> AnyView {
    view! { <p class=class>{text}</p> }.into_any()
}

/// A title over a line of detail.
pub fn captioned(title: String, detail: String) -> AnyView {
    view! { <span class="tile-text"><strong>{title}</strong> " " <small>{detail}</small></span> }
        .into_any()
}

/// Two captions, at the two ends of a chart.
pub fn ends(left: String, right: String) -> AnyView {
    div("ends", vec![span("caption", left), span("caption", right)])
}

/// A link that is a whole row or tile.
pub fn link(class: &'static str, address: String, children: Vec<AnyView>) -> AnyView {
    view! { <a class=class href=address>{children}</a> }.into_any()
}

/// `aside` stands opposite the title.
pub fn section(title: String, aside: AnyView, content: Vec<AnyView>) -> AnyView {
    view! { <section class="section"><header><h2>{title}</h2> {aside}</header> {content}</section> }
        .into_any()
}

/// A tab that leads to another address in place of this one.
pub fn tab(title: String, address: String, is_current: bool) -> AnyView {
    let current = is_current.then_some("page");
    view! { <a href=address prop:replace=true aria-current=current>{title}</a> }.into_any()
}

/// One of a few options, side by side in a `tabs`.
pub fn option(title: String, is_chosen: bool, choose: Box<dyn Fn()>) -> AnyView {
    view! {
        <button type="button" aria-pressed=is_chosen.to_string() on:click=move |_| choose()>
            {title}
        </button>
    }
    .into_any()
}

/// A view that is made again when what it reads changes. Elements that stay keep the focus.
pub fn live(view: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    fn erased(view: Box<dyn Fn() -> AnyView + Send>) -> AnyView {
        view.into_any()
    }
    erased(Box::new(view))
}

type Keys = Box<dyn Fn() -> Vec<String> + Send>;

/// A view for each key, which is made once and lives for as long as its key is listed.
pub fn each(
    keys: impl Fn() -> Vec<String> + Send + 'static,
    view: impl Fn(String) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    fn erased(keys: Keys, view: Arc<dyn Fn(String) -> AnyView + Send + Sync>) -> AnyView {
        let children = move |key| untrack(|| view(key));
        view! { <For each=keys key=String::clone children=children /> }.into_any()
    }
    erased(Box::new(keys), Arc::new(view))
}

/// A title between the buttons that turn to what comes before and after it.
pub fn stepper(title: String, earlier: Option<AnyView>, later: Option<AnyView>) -> AnyView {
    view! { <div class="stepper">{maybe(earlier)} <h2 aria-live="polite">{title}</h2> {maybe(later)}</div> }
        .into_any()
}

/// A button that turns into the next page.
pub fn more(next_page: Arc<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
    let is_opened = RwSignal::new(false);
    live(move || {
        if is_opened.get() {
            untrack(|| next_page())
        } else {
            button_look("", Icon::Plus, t!("more")).on_press(move || is_opened.set(true))
        }
    })
}
