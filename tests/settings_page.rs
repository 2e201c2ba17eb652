//! `docs/settings.md` ends in tables made from the settings' own table. `UPDATE_DOCS=1 cargo test` rewrites them.
#![cfg(not(target_arch = "wasm32"))]

use snappy_brain::settings::{FIELDS, Kind, defaults};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/settings.md");
const MARK: &str = "<!-- The rest is generated from src/settings/fields.rs. -->\n";

fn accepted(kind: Kind) -> String {
    match kind {
        Kind::Toggle => "true, false".into(),
        Kind::Whole(min, max) => format!("{min} to {max}"),
        Kind::Fraction(min, max) => format!("{min} to {max}"),
        Kind::Choice(choices) => choices.join(", "),
        Kind::Line(max) | Kind::Text(max) => format!("up to {max} characters"),
        Kind::Endpoint => "host or URL".into(),
        Kind::Model | Kind::Secret => "text".into(),
        Kind::Url => "URL".into(),
        Kind::Hours => "`{start, end}`, null".into(),
        Kind::Names => "list of names".into(),
        Kind::Rules => "list of rules".into(),
    }
}

fn tables() -> String {
    let mut tables = String::new();
    for group in FIELDS.chunk_by(|a, b| a.group == b.group) {
        tables += &format!(
            "\n## {:?}\n\n| Setting | Default | Accepts | Meaning |\n| --- | --- | --- | --- |\n",
            group[0].group
        );
        for field in group {
            let default = Some(defaults()[field.key].to_string()).filter(|default| default.len() < 60);
            let default = default.map_or("see `getDefaults()`".into(), |default| format!("`{default}`"));
            let (key, accepts) = (field.key, accepted(field.kind));
            tables += &format!("| `{key}` | {default} | {accepts} | {}. {} |\n", field.label, field.help);
        }
    }
    tables
}

#[test]
fn the_settings_page_is_current() {
    let page = std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    let (introduction, written) = page.split_once(MARK).unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, [introduction, MARK, &tables()].concat()).unwrap();
    } else {
        assert_eq!(written, tables());
    }
}
