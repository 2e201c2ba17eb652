//! Between a setting and its control.

use crate::json::{self, Value};
use crate::web::overlay::shell::{Action, DONE, Handled};

/// A value as a control holds it.
pub fn written(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        _ => value.to_string(),
    }
}

pub fn apply(action: &Action, key: &str, value: Value) -> Handled {
    apply_all(action, &json::object([(key, value)]))
}

pub fn apply_all(action: &Action, change: &Value) -> Handled {
    action.engine.config.update(change)?;
    action.drop_typing();
    DONE
}
