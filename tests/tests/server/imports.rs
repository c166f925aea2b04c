//! Imports run one way, as `docs/architecture.md` says.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each part with those that it names, and a file that does. A part is a top module of the server, or one mode.
type Graph = BTreeMap<String, BTreeMap<String, String>>;

/// Game logic, and all that it may import.
const LOGIC: [(&str, &[&str]); 5] = [
    ("catalog", &["durable"]),
    ("world", &["catalog", "result"]),
    ("heroes", &["catalog"]),
    ("modes::", &["catalog", "heroes", "names", "result", "world"]),
    // The store for the types of its questions.
    ("lobby", &["catalog", "names", "result", "store", "world"]),
];
/// Parts that must not come to know `world`, even through others.
const BLIND_TO_THE_WORLD: [&str; 4] = ["accounts", "gateway", "relay", "store"];
/// The parts that may name a game or the lobby: the list of modes, and the galaxy generator's tools.
const ASSEMBLERS: [&str; 3] = ["modes", "cli", "admin"];

fn part_of(path: &[String]) -> String {
    path[..path.len().min(if path[0] == "modes" { 2 } else { 1 })].join("::")
}

/// The paths from `crate` or `super` in a file, with groups opened up and made absolute.
fn paths_in(text: &str, module: &[String]) -> Vec<Vec<String>> {
    let shipped = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code = shipped.lines().map(|line| line.split("//").next().unwrap()).collect::<Vec<_>>().join(" ");
    let spaced = ["::", "{", "}", ",", ";", "(", ")", "<", ">", "&", "[", "]"]
        .iter()
        .fold(code, |code, mark| code.replace(mark, &format!(" {mark} ")));
    let (words, mut paths) = (spaced.split_whitespace().collect::<Vec<_>>(), Vec::new());
    for at in (1..words.len() - 1).filter(|at| words[at - 1] != "::" && words[at + 1] == "::") {
        if ["crate", "super"].contains(&words[at]) {
            read_path(&mut &words[at..], module.to_vec(), &mut paths);
        }
    }
    paths
}

fn read_path(words: &mut &[&str], mut path: Vec<String>, paths: &mut Vec<Vec<String>>) {
    match *words.split_off_first().unwrap() {
        "{" => {
            while words[0] != "}" {
                read_path(words, path.clone(), paths);
                *words = &words[words.iter().position(|word| [",", "}"].contains(word)).unwrap()..];
                *words = words.strip_prefix(&[","]).unwrap_or(words);
            }
            *words = &words[1..];
            return;
        }
        "crate" => path.clear(),
        "super" => _ = path.pop(),
        "self" => {}
        name => path.push(name.into()),
    }
    match words.strip_prefix(&["::"]) {
        Some(rest) => {
            *words = rest;
            read_path(words, path, paths);
        }
        None => paths.push(path),
    }
}

fn read_folder(folder: &Path, parent: &[String], graph: &mut Graph) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let module = if name == "mod" { parent.to_vec() } else { [parent, &[name.into()]].concat() };
        if path.is_dir() && name != "tests" {
            read_folder(&path, &module, graph);
        } else if name != "tests" && path.extension().is_some_and(|extension| extension == "rs") {
            let named = paths_in(&fs::read_to_string(&path).unwrap(), &module);
            let others = named.iter().map(|path| part_of(path)).filter(|part| *part != part_of(&module));
            graph.entry(part_of(&module)).or_default().extend(others.map(|part| (part, path.display().to_string())));
        }
    }
}

fn graph() -> Graph {
    let mut graph = Graph::new();
    read_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../server/src"), &[], &mut graph);
    assert!(graph["modes::tanks"].contains_key("world") && graph["modes"].contains_key("lobby"));
    graph
}

fn reached_from<'a>(graph: &'a Graph, part: &'a str) -> BTreeSet<&'a str> {
    let (mut reached, mut open) = (BTreeSet::new(), vec![part]);
    while let Some(part) = open.pop() {
        let named = graph.get(part).into_iter().flat_map(BTreeMap::keys);
        open.extend(named.map(String::as_str).filter(|other| reached.insert(*other)));
    }
    reached
}

#[test]
fn every_way_of_writing_an_import_is_read() {
    let text = "//! crate::cli\nuse crate::{host::{self, Host as H}, store};\nfn f(_: &super::super::gems::Gems) {}";
    let paths = paths_in(text, &["modes", "tanks", "round"].map(String::from));
    let paths: Vec<_> = paths.iter().map(|path| path.join("::")).collect();
    assert_eq!(paths, ["host", "host::Host", "store", "modes::gems::Gems"]);
}

#[test]
fn no_part_leads_back_to_itself() {
    let graph = graph();
    for (part, named) in &graph {
        for (other, file) in named {
            assert!(!reached_from(&graph, other).contains(&**part), "{file} imports {other}, which leads to {part}");
        }
    }
}

#[test]
fn game_logic_imports_only_what_it_stands_on() {
    for (part, named) in graph() {
        let Some((_, allowed)) = LOGIC.iter().find(|(logic, _)| part.starts_with(logic)) else { continue };
        for (other, file) in named {
            assert!(allowed.contains(&&*other), "{file} imports {other}, and may import only {allowed:?}");
        }
    }
}

#[test]
fn the_gateway_and_the_store_know_nothing_of_the_world() {
    let graph = graph();
    for part in BLIND_TO_THE_WORLD {
        for (other, file) in &graph[part] {
            assert!(other != "world" && !reached_from(&graph, other).contains("world"), "{file} imports {other}");
        }
    }
}

#[test]
fn common_code_names_no_mode() {
    for (_, named) in graph().into_iter().filter(|(part, _)| !ASSEMBLERS.contains(&&**part)) {
        for (other, file) in named {
            assert!(!other.starts_with("modes") && other != "lobby", "{file} imports {other}");
        }
    }
}
