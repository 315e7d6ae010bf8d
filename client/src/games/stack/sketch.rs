//! Small pictures of a rule and of a size, for choosing them.

use leptos::prelude::*;
use parlor_shared::games::stack::Rule;

use super::slab::TINTS;

/// Three slabs, and an arrow that shows the rule's move.
pub fn rule(rule: Rule) -> AnyView {
    let arrow = match rule {
        Rule::Slide => "M39 7q12 6 1 13m1-5-1 5 5 .5",
        Rule::Lift => "M43 5v30m-4-26 4-4 4 4m-8 22 4 4 4-4",
        Rule::Flip => "M40 31C53 25 50 9 37 5m3 5-3-5 5.5-2",
    };
    let widths = match rule {
        Rule::Slide => [2, 1, 3],
        Rule::Lift => [2, 3, 1],
        Rule::Flip => [3, 2, 1],
    };
    let slab = |(width, place): (u8, u8)| {
        let x = 18 - width * 5 - 1;
        let y = 3 + place * 12;
        let length = width * 10 + 2;
        let fill = tint(width, 3);
        format!("<rect x='{x}' y='{y}' width='{length}' height='10' rx='3' fill='{fill}'/>")
    };
    let slabs: String = widths.into_iter().zip(0..).map(slab).collect();
    let picture = format!("<svg viewBox='0 0 52 40'>{slabs}<path d='{arrow}'/></svg>");
    view! { <span class="stack-rule" aria-hidden="true" inner_html=picture /> }.into_any()
}

pub fn tower(size: u8) -> AnyView {
    let slab = |width: u8| {
        let length = format!("{}%", 20 + 80 * u32::from(width - 1) / u32::from(size - 1));
        view! { <i style:width=length style:background-color=tint(width, size) /> }
    };
    let height = format!("{}%", 60 + u32::from(size) * 5 / 2);
    view! { <div class="stack-tower" style:height=height>{(1..=size).map(slab).collect_view()}</div> }
        .into_any()
}

fn tint(width: u8, size: u8) -> String {
    format!("var(--slab-{})", (width - 1) * (TINTS - 1) / (size - 1))
}
