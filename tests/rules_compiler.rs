//! What `build.rs` makes of a rules file, and how it refuses a bad one.
#![cfg(not(target_arch = "wasm32"))]

#[path = "../build.rs"]
#[expect(dead_code, reason = "Cargo calls its `main`")]
mod build;

use std::{fs, path::Path};

/// The generated source, or the mistake with its place.
fn compile(case: &str, files: &[(&str, &str)]) -> String {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("rules").join(case);
    for (path, source) in files {
        let path = root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, source).unwrap();
    }
    build::compile(&root).unwrap_or_else(|mistake| format!("{}: {}", mistake.place, mistake.cause))
}

#[test]
fn lists_expand_and_languages_merge() {
    let code = compile(
        "good",
        &[
            ("en/a.rules", "words PET\r\n  cat dog\r\n"),
            ("en/health.rules", "pattern MINE\n  my|\n    our @a.PET?\n  + my cat\n  - a cat\n"),
            ("zh/health.rules", "pattern MINE\n  我的\n  + 我的猫\n  - 猫\n"),
        ],
    );
    assert!(code.contains(r#"Pattern("my|our cat|dog?;我的")"#), "{code}");
    assert!(code.contains("#[cfg(feature = \"health\")]\npub mod health"), "{code}");
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let overlong = format!("words A\n  {}", "word ".repeat(30));
    let rows = [
        ("pattern A\n  don't go\n  + a\n  - b", "x.rules:2: `don't`"),
        ("pattern A\n  go||stay\n  + a\n  - b", "x.rules:2: `` in `go||stay`"),
        ("pattern A\n  go\n  @B\n  + a\n  - b", "x.rules:3: x.rules has no word list B"),
        ("\npattern A\n  go\n  + go", "x.rules:2: A needs a `+` example and a `-` example"),
        ("words A\n  a @A", "x.rules:2: the list A includes itself"),
        ("words A\n  a\nwords A\n  b", "x.rules:3: this name is already used"),
        (&overlong, "x.rules:2: over 100 characters"),
    ];
    for (index, (source, expected)) in rows.iter().enumerate() {
        let message = compile(&index.to_string(), &[("en/x.rules", source)]);
        assert!(message.contains(expected), "{message}");
    }
}
