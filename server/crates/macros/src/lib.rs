//! The macro that builds files into a binary.

#![warn(missing_docs)]

use std::fs;
use std::path::Path;

use proc_macro::{TokenStream, TokenTree};

/// Builds a folder's files into the binary, for `Mode::DATA` and `Mode::PAGE`: `files!("page")`.
///
/// The folder is relative to the source file, and is no part of the files' paths. Names that begin with a dot are
/// left out. `files!("page": "mode.js", "art/flag.svg")` takes only those files. Cargo notices an edited file by
/// itself, and a new one with the next edit of any other.
#[proc_macro]
pub fn files(input: TokenStream) -> TokenStream {
    let code = expand(input).unwrap_or_else(|why| format!("compile_error!({why:?})"));
    code.parse().expect("valid Rust")
}

fn expand(input: TokenStream) -> Result<String, String> {
    let mut literals = input.into_iter().filter(|token| !matches!(token, TokenTree::Punct(_)));
    let first = literals.next().ok_or("give a folder, as in `files!(\"page\")`")?;
    let source = first.span().local_file().ok_or("the source file is not on this machine")?;
    let folder = source.with_file_name(text_of(&first));
    let unreadable = |error| format!("cannot read {}: {error}", folder.display());
    let mut paths: Vec<String> = literals.map(|literal| text_of(&literal)).collect();
    if paths.is_empty() {
        list(&folder, "", &mut paths).map_err(unreadable)?;
        paths.sort();
    }
    let folder = std::path::absolute(&folder).map_err(unreadable)?;
    let entry = |path: &String| format!("({path:?}, include_bytes!({:?})),", folder.join(path).to_string_lossy());
    Ok(format!("&[{}]", paths.iter().map(entry).collect::<String>()))
}

fn text_of(literal: &TokenTree) -> String {
    literal.to_string().trim_matches('"').into()
}

fn list(folder: &Path, prefix: &str, paths: &mut Vec<String>) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with('.') {
            continue;
        }
        if path.is_dir() {
            list(&path, &format!("{prefix}{name}/"), paths)?;
        } else {
            paths.push(format!("{prefix}{name}"));
        }
    }
    Ok(())
}
