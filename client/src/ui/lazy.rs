//! Screens whose code is fetched when they are first shown.

use std::pin::Pin;

use leptos::{prelude::*, task::spawn_local};
use parlor_shared::protocol::ErrorCode;

use super::notice::{failure, loading, not_found};
use crate::{platform::browser, text};

/// A view whose code lives in the named part of the client: `lazy!(menus, levels(id), id: u8)`.
/// What only such views use leaves the first download. The expression may give `None` for "no
/// such screen", and can use only the variables that are listed after it.
macro_rules! lazy {
    ($part:ident, $view:expr $(, $name:ident: $kind:ty)* $(,)?) => {{
        type Maker = fn($($kind),*) -> Option<leptos::prelude::AnyView>;
        #[cfg_attr(feature = "split", wasm_split_helpers::wasm_split($part, fallible))]
        fn maker() -> Result<Maker, wasm_split_helpers::SplitLoaderError> {
            Ok(|$($name),*| $view.into())
        }
        $crate::ui::when_fetched(Box::pin(async move {
            #[cfg(feature = "split")]
            let make = maker().await.ok()?;
            #[cfg(not(feature = "split"))]
            let make = maker().ok()?;
            Some(Box::new(move || make($($name),*)) as Box<dyn FnOnce() -> _>)
        }))
    }};
}
pub(crate) use lazy;

/// A screen of a feature whose messages and style are files of their own.
pub fn with_feature_files(
    name: &'static str,
    screen: impl FnOnce() -> AnyView + 'static,
) -> AnyView {
    when_fetched(Box::pin(async move {
        text::fetch_feature(name).await?;
        Some(Box::new(move || Some(screen())) as Make)
    }))
}

/// For a lazy part of a screen that is whole without it. It shows neither the wait nor a failure.
pub fn when_ready(part: AnyView) -> AnyView {
    super::div("when-ready", vec![part])
}

type Make = Box<dyn FnOnce() -> Option<AnyView>>;

pub fn when_fetched(fetch: Pin<Box<dyn Future<Output = Option<Make>>>>) -> AnyView {
    let make = StoredValue::new_local(None);
    let has_answer = RwSignal::new(false);
    let files = text::fetch_feature("screens");
    spawn_local(async move {
        let fetched = fetch.await;
        make.try_set_value(files.await.and(fetched));
        has_answer.try_set(true);
    });
    (move || {
        if !has_answer.get() {
            return loading();
        }
        match make.try_update_value(Option::take).flatten() {
            Some(make) => untrack(make).unwrap_or_else(not_found),
            // A reload also mends the case that a deploy has taken this release's files away.
            None => super::notice::alone(failure(
                ErrorCode::Unavailable,
                Callback::new(|()| browser::reload()),
            )),
        }
    })
    .into_any()
}
