//! Shows the screen that the address names.

use leptos::{prelude::*, tachys::view::any_view::AnyViewState};

use crate::{
    platform::navigation::{self, Parts},
    settings::Language,
};

/// A pattern of addresses, and their screen.
pub type Route = (&'static str, fn() -> AnyView);

struct Shown {
    route: Option<usize>,
    language: Language,
    parts: ArcRwSignal<Parts>,
    owner: Owner,
    nodes: AnyViewState,
}

/// A screen stays while only its parameters change. A change of language builds it anew, so no
/// text needs to be reactive.
pub fn start(
    routes: &'static [Route],
    fallback: fn() -> AnyView,
    path: impl Fn() -> String + 'static,
    language: ReadSignal<Language>,
) {
    navigation::start();
    let (Some(app), Some(body)) = (Owner::current(), document().body()) else { return };
    Effect::new(move |last: Option<Shown>| {
        let path = path();
        let language = language.get();
        let fitting = |(place, route): (usize, &Route)| Some((place, fit(route.0, &path)?));
        let (route, parts) = routes.iter().enumerate().find_map(fitting).unzip();
        let parts = parts.unwrap_or_default();
        if let Some(mut last) = last {
            if (last.route, last.language) == (route, language) {
                last.parts.set(parts);
                return last;
            }
            last.nodes.unmount();
            drop(last.nodes);
            last.owner.cleanup();
        }
        let owner = app.child();
        let parts = ArcRwSignal::new(parts);
        let mut nodes = owner.with(|| {
            provide_context(parts.clone());
            untrack(|| route.map_or(fallback, |place| routes[place].1)().build())
        });
        nodes.mount(&body, None);
        Shown { route, language, parts, owner, nodes }
    });
}

fn fit(pattern: &'static str, path: &str) -> Option<Parts> {
    let mut rest = path.trim_matches('/');
    let mut parts = Parts::new();
    for wanted in pattern.split('/').filter(|wanted| !wanted.is_empty()) {
        let (part, after) = if wanted.starts_with('*') {
            (rest, "")
        } else {
            rest.split_once('/').unwrap_or((rest, ""))
        };
        match wanted.strip_prefix([':', '*']) {
            Some(name) if !part.is_empty() => parts.push((name, part.to_owned())),
            None if wanted == part => {}
            _ => return None,
        }
        rest = after;
    }
    rest.is_empty().then_some(parts)
}

#[cfg(test)]
mod tests {
    use super::fit;

    #[test]
    fn a_pattern_fits_whole_addresses_only() {
        let pattern = "/games/:game/*page";
        let parts = vec![("game", "pour".to_owned()), ("page", "levels/easy".to_owned())];
        assert_eq!(fit(pattern, "/games/pour/levels/easy/"), Some(parts));
        assert_eq!(fit("/", "/"), Some(vec![]));
        for (pattern, path) in
            [(pattern, "/games/pour"), ("/", "/games"), ("/a/:b", "/a/b/c"), ("/a", "/ab")]
        {
            assert_eq!(fit(pattern, path), None, "{pattern} fits {path}");
        }
    }
}
