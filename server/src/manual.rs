//! The pages of the reference for modes, so that `cargo test` compiles and runs their examples.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[doc = include_str!(concat!("../../docs/developers/", $path))]
        mod $name {}
    )*};
}

pages! {
    visibility: "modes/visibility.md",}
