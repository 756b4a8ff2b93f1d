//! The page around the canvas. `web/page.js` has these functions, and says what they do.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    pub fn canvas() -> web_sys::HtmlCanvasElement;
    #[wasm_bindgen(js_name = setTitle)]
    pub fn set_title(title: &str);
    #[wasm_bindgen(js_name = adapterName)]
    pub fn adapter_name() -> String;
    #[wasm_bindgen(js_name = browserName)]
    pub fn browser_name() -> String;
    #[wasm_bindgen(js_name = linkedScene)]
    pub fn linked_scene() -> Option<String>;
    #[wasm_bindgen(js_name = setLinkedScene)]
    pub fn set_linked_scene(name: Option<&str>);
    #[wasm_bindgen(js_name = showProgress)]
    pub fn show_progress(text: &str, share: Option<f64>);
    #[wasm_bindgen(js_name = showsProgress)]
    pub fn shows_progress() -> bool;
    #[wasm_bindgen(js_name = hideProgress)]
    pub fn hide_progress();
    #[wasm_bindgen(js_name = showFailure)]
    pub fn show_failure(text: &str);
    pub fn download(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = acceptFiles)]
    pub fn accept_files(keep: JsValue, open: JsValue);
    pub fn browse();
    #[wasm_bindgen(js_name = openReport)]
    pub fn open_report();
    #[wasm_bindgen(js_name = showReport)]
    pub async fn show_report(text: &str, status: &str, share: f64) -> JsValue;
}
