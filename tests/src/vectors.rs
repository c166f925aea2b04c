//! The files in `tests/vectors`, which Rust makes and clients in other languages are checked against.

use std::fs;
use std::path::Path;

use serde_json::Value;

/// Whether tests write the files that they otherwise only check.
pub fn is_remaking() -> bool {
    std::env::var_os("PULSEGATE_REMAKE").is_some_and(|value| value == "1")
}

/// Fails unless `tests/vectors/NAME.json` holds `vectors`, an object. With `PULSEGATE_REMAKE=1` it writes the file.
#[track_caller]
pub fn check(name: &str, vectors: Value) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("vectors/{name}.json"));
    let text = a_case_a_line(&vectors);
    if is_remaking() {
        fs::write(&path, &text).expect("the folder of vectors is writable");
    }
    let kept = fs::read_to_string(&path).unwrap_or_default();
    let same_lines = text.lines().zip(kept.lines()).take_while(|(made, kept)| made == kept).count();
    assert!(
        text.lines().eq(kept.lines()),
        "line {} of tests/vectors/{name}.json is no longer what the Rust code makes. If that is meant, run \
         `PULSEGATE_REMAKE=1 cargo test --workspace vectors`, and then the browser suite.",
        same_lines + 1
    );
}

fn a_case_a_line(vectors: &Value) -> String {
    let entry = |(key, value): (&String, &Value)| match value {
        Value::Array(cases) => {
            let lines: Vec<_> = cases.iter().map(|case| format!("    {case}")).collect();
            format!("  {key:?}: [\n{}\n  ]", lines.join(",\n"))
        }
        _ => format!("  {key:?}: {value}"),
    };
    let entries: Vec<_> = vectors.as_object().expect("an object").iter().map(entry).collect();
    format!("{{\n{}\n}}\n", entries.join(",\n"))
}
