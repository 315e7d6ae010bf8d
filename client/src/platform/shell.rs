//! What `web/boot.js` does for the client, since only it knows the other files' addresses.

use js_sys::Promise;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = parlor)]
extern "C" {
    /// The code of the page's language.
    pub fn language() -> String;

    #[wasm_bindgen(js_name = setLanguage)]
    pub fn set_language(code: &str);

    #[wasm_bindgen(js_name = setTheme)]
    pub fn set_theme(name: &str);

    /// A language's catalogue.
    pub fn messages(code: &str) -> Promise;

    /// Adds a separate feature's style to the page, and gives its catalogue.
    pub fn feature(name: &str, code: &str) -> Promise;

    /// The site as the page came with it, in JSON.
    pub fn site() -> String;

    /// Asks the server whether it now has another client than this.
    #[wasm_bindgen(js_name = lookForRelease)]
    pub fn look_for_release();

    /// What [`look_for_release`] found.
    #[wasm_bindgen(js_name = isOutdated)]
    pub fn is_outdated() -> bool;

    /// Whether the browser has offered to add the site to the home screen.
    #[wasm_bindgen(js_name = canInstall)]
    pub fn can_install() -> bool;

    pub fn install();

    /// Puts that `data-trouble` line of `index.html`, and a way to start again, in place of the screen.
    #[wasm_bindgen(js_name = giveUp)]
    pub fn give_up(trouble: &str);
}
