//! The method that imports a file.

use super::Core;
use crate::web::{import, js};
use js_sys::Promise;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Core {
    /// Takes an export or a `snappy_memories` file, as text or bytes. Rejects, changing nothing, on one it cannot read.
    #[wasm_bindgen(js_name = importData, unchecked_return_type = "Promise<ImportReport>")]
    pub fn import_data(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string | ArrayBuffer | Uint8Array")] file: &JsValue,
    ) -> Promise {
        let (core, file) = (Self { runtime: self.runtime.clone(), overlay: Default::default() }, file.clone());
        wasm_bindgen_futures::future_to_promise(async move {
            let read = import::read(&file).await;
            let imported =
                core.run(|engine| Box::pin(async move { Ok(js::write(&engine.transfer.import(read?).await?)) }));
            js::settled(Ok(imported.into())).await
        })
    }
}
