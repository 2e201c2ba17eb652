mod recovery;
mod rounds;
mod schemas;

use super::*;

fn weather() -> Tool {
    let parameters =
        json!({"properties": {"city": {"type": "string"}, "days": {"type": "integer"}}, "required": ["city"]});
    Tool::new("get_weather", "Get the weather for a city.", parameters).unwrap()
}

/// Stands in for a regular expression engine.
fn contains(pattern: &str, text: &str) -> bool {
    text.contains(pattern)
}
