//! The method that imports a file.

use super::arguments::*;
use super::{Core, while_alive};
use crate::memory::import::{Choices, DateOrder, ImportError};
use crate::web::import;
use crate::web::js::{self, Thrown};
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export interface ImportOptions {
  /** The owner's name in a messenger's export. */
  me?: string;
  /** The name to file the chat under. In a file with several chats, it picks one. */
  contact?: string;
  /** For a WhatsApp chat whose dates can be read in two ways. */
  dateOrder?: 'dmy' | 'mdy' | 'ymd';
  /** Gets the share of the file that is read, from 0 to 1. */
  onProgress?: (share: number) => void;
}
"#;

#[wasm_bindgen]
impl Core {
    /// Takes an export, a `snappy_memories` file or a messenger's export, as text or bytes. Rejects, changing nothing,
    /// on one it cannot read. Where the owner cannot be told, the error's `speakers` lists the names found.
    #[wasm_bindgen(js_name = importData, unchecked_return_type = "Promise<ImportReport>")]
    pub fn import_data(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string | ArrayBuffer | Uint8Array")] file: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "ImportOptions")] options: &JsValue,
    ) -> Promise {
        let (runtime, file) = (self.runtime.clone(), file.clone());
        let (choices, on_progress) = (choices(options), js::get(options, "onProgress"));
        wasm_bindgen_futures::future_to_promise(async move {
            let progress = |share: f64| {
                if on_progress.is_function() {
                    let _harms_only_itself = js::call(&on_progress, &JsValue::NULL, &[&share.into()]);
                }
            };
            let read = import::read_file(&file, &choices.map_err(Thrown::from)?, &progress).await.map_err(rejection)?;
            let engine = runtime.engine.clone();
            let work = Box::pin(async move { Ok(js::write(&engine.import(read).await?)) });
            JsFuture::from(while_alive(&runtime, work)).await
        })
    }
}

fn choices(options: &JsValue) -> Result<Choices, ArgumentError> {
    let option = |name: &'static str| match js::get(options, name) {
        value if value.is_null_or_undefined() => Ok(None),
        value => string(&value, name).map(|text| Some(text).filter(|text| !text.trim().is_empty())),
    };
    let order = |code: String| {
        let known = DateOrder::ALL.into_iter().find(|order| order.code() == code);
        known.ok_or(ArgumentError::NotDateOrder)
    };
    Ok(Choices {
        me: option("me")?,
        contact: option("contact")?,
        date_order: option("dateOrder")?.map(order).transpose()?,
    })
}

fn rejection(cause: ImportError) -> JsValue {
    let Thrown(error) = Thrown::from(&cause);
    if let ImportError::WhoIsOwner(speakers) | ImportError::Group(speakers) = &cause {
        js::set(&error, "speakers", &js::write(speakers));
    }
    error
}
