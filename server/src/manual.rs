//! The pages of the reference for modes, so that `cargo test` compiles and runs their examples. None may be left out:
//!
//! ```
//! let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
//! let read = |path| std::fs::read_to_string(root.join(path)).unwrap();
//! let (listed, index) = (read("src/manual.rs"), read("../docs/developers/modes.md"));
//! for page in std::fs::read_dir(root.join("../docs/developers/modes")).unwrap() {
//!     let page = format!("modes/{}", page.unwrap().file_name().display());
//!     assert!(listed.contains(&page) && index.contains(&page), "add {page} to src/manual.rs and to modes.md");
//! }
//! ```

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[doc = include_str!(concat!("../../docs/developers/", $path))]
        mod $name {}
    )*};
}

pages! {
    modes: "modes.md",
    player_data: "player-data.md",
    boards: "boards.md",
    schema: "schema.md",
    server_api: "server-api.md",
    bots: "modes/bots.md",
    input: "modes/input.md",
    lag_compensation: "modes/lag-compensation.md",
    matches: "modes/matches.md",
    page: "modes/page.md",
    requests: "modes/requests.md",
    rows: "modes/rows.md",
    state: "modes/state.md",
    tools: "modes/tools.md",
    travel: "modes/travel.md",
    visibility: "modes/visibility.md",
}

#[cfg(feature = "physics")]
pages! { physics: "modes/physics.md", }
