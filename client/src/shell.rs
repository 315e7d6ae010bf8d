//! What `web/boot.js` does for the client, since only it knows the other files' addresses.

use js_sys::Promise;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = parlor)]
extern "C" {
    /// The code of the page's language.
    pub fn language() -> String;

    #[wasm_bindgen(js_name = setLanguage)]
    pub fn set_language(code: &str);

    /// A language's catalogue.
    pub fn messages(code: &str) -> Promise;
}
