//! The types of a build's messages, rows and records, in other languages.

mod csharp;
mod json;
pub mod model;
mod server;
#[cfg(test)]
mod tests;
mod trace;
mod typescript;

use std::fs;
use std::path::Path;

use pulsegate_wire::schema::{self as declared, Declared, Probe, RowType};
use pulsegate_wire::snapshot::{Field, FieldKind};
use pulsegate_world::world::{Lifetime, ModeEntry, Modes};

pub use self::csharp::csharp;
pub use self::json::json_schema;
use self::model::{Message, Mode, Numbers, Row, RowField, Type, pascal};
use self::trace::{RESERVED, Sender, integer, trace};
pub use self::typescript::{javascript, typescript};

/// What the clients of the named modes send and are sent, or with no names of all. The types of a mode that is named
/// alone have no prefix. Panics where a mode could not start.
pub fn describe(modes: &Modes, names: &[&str]) -> Vec<Mode> {
    let chosen = modes.iter().filter(|mode| names.is_empty() || names.contains(&mode.name));
    let mut described: Vec<Mode> = Vec::new();
    for entry in chosen {
        let prefix = match pascal(entry.name) {
            _ if entry.lifetime == Lifetime::Lobby || names.len() == 1 => String::new(),
            name if name.starts_with(char::is_alphabetic) => name,
            name => format!("Mode{name}"),
        };
        // The `Tag` of a mode `guild` must not be the lobby's `GuildTag`.
        let is_free =
            |mode: &Mode| !described.iter().flat_map(Mode::names).any(|taken| mode.names().any(|name| name == taken));
        let mut tries = (0..).map(|count| describe_one(modes, entry, prefix.clone() + &"Mode".repeat(count)));
        described.extend(tries.find(is_free));
    }
    described
}

/// For a test: panics unless `schema.ts` in `folder` is what `schema --ts --mode NAME` prints, and likewise `schema.js`
/// if the mode names numbers. With `PULSEGATE_REMAKE=1` it writes them.
///
/// `folder` is found from the working directory or one above it, so it can be made from `file!()`.
#[track_caller]
pub fn check_page(modes: &Modes, name: &str, folder: impl AsRef<Path>) {
    let here = std::env::current_dir().expect("a working directory");
    let found = here.ancestors().map(|above| above.join(&folder)).find(|folder| folder.is_dir());
    let folder = found.unwrap_or_else(|| panic!("there is no folder {}", folder.as_ref().display()));
    let described = describe(modes, &[name]);
    check_file(&folder.join("schema.ts"), &typescript(&described));
    if described.iter().any(|mode| !mode.numbers.is_empty()) {
        check_file(&folder.join("schema.js"), &javascript(&described));
    }
}

/// For a test: panics unless the file holds `text`. With `PULSEGATE_REMAKE=1` it writes it.
#[track_caller]
pub fn check_file(path: &Path, text: &str) {
    if fs::read_to_string(path).is_ok_and(|kept| kept.lines().eq(text.lines())) {
        return;
    }
    assert!(
        std::env::var_os("PULSEGATE_REMAKE").is_some_and(|value| value == "1"),
        "{} is not what the Rust types give. Run this test with PULSEGATE_REMAKE=1 to write it again.",
        path.display()
    );
    fs::write(path, text).unwrap_or_else(|why| panic!("cannot write {}: {why}", path.display()));
}

fn describe_one(modes: &Modes, entry: &ModeEntry, prefix: String) -> Mode {
    let is_lobby = entry.lifetime == Lifetime::Lobby;
    let mut mode = Mode { name: entry.name, prefix, ..Mode::default() };
    let mut parts = vec![(modes.declared(entry), !is_lobby), (modes.meta().declared(Some(entry.name)), false)];
    if is_lobby {
        parts.push((modes.meta().declared(None), false));
        parts.extend(server::declared());
    }
    parts.iter_mut().for_each(|(part, _)| part.requests.sort_by_key(|request| (request.module, request.name)));
    // What the server sends comes first, and so keeps its name if a request has the type with other fields optional.
    let received = parts.iter().flat_map(|(part, _)| part.requests.iter().filter_map(|request| request.reply));
    received.chain(server::answers().filter(|_| is_lobby)).for_each(|probe| _ = mode.trace(probe, Sender::Server));
    parts.iter().for_each(|(part, in_room)| mode.add_received(part, *in_room));
    parts.iter().for_each(|(part, in_room)| mode.add_sent(part, *in_room));
    mode.requests.sort_by_key(|message| (message.module, message.name));
    mode.events.sort_by_key(|message| (message.module, message.name));
    mode.events.dedup_by_key(|message| (message.module, message.name));
    mode.name_the_rest(&parts[0].0, parts.iter().flat_map(|(part, _)| &part.numbers));
    mode
}

impl Mode {
    fn names(&self) -> impl Iterator<Item = &String> {
        let types = self.types.iter().map(|(name, _)| name).chain(self.rows.iter().map(|row| &row.type_name));
        types.chain(self.input.iter().map(|(name, _)| name)).chain(self.numbers.iter().map(|set| &set.name))
    }

    fn trace(&mut self, probe: Probe, sender: Sender) -> Type {
        trace(probe, sender, &self.prefix, &mut self.types)
    }

    fn message(&mut self, message: &declared::Message, sender: Sender, in_room: bool) -> Message {
        let reply = message.reply.map(|reply| self.trace(reply, Sender::Server));
        Message { module: message.module, name: message.name, in_room, body: self.trace(message.body, sender), reply }
    }

    fn add_received(&mut self, part: &Declared, in_room: bool) {
        for event in &part.events {
            let event = self.message(event, Sender::Server, in_room);
            self.events.push(event);
        }
        for &(name, record) in &part.records {
            let record = self.trace(record, Sender::Server);
            self.records.push((name, record));
        }
        if let Some(briefing) = part.briefing {
            self.briefing = self.trace(briefing, Sender::Server);
        }
    }

    fn add_sent(&mut self, part: &Declared, in_room: bool) {
        for request in &part.requests {
            let request = self.message(request, Sender::Client, in_room);
            self.requests.push(request);
        }
        if let Some(choice) = part.choice {
            self.choice = Some(self.trace(choice, Sender::Client));
        }
    }

    /// Rows, the input and numbers share one space of names with the types.
    fn name_the_rest<'a>(&mut self, part: &Declared, numbers: impl Iterator<Item = &'a declared::Numbers>) {
        let mut taken: Vec<_> = self.names().cloned().chain(RESERVED.map(String::from)).collect();
        let mut name_for = |path: &str, suffix: &str| {
            let mut name = format!("{}{}", self.prefix, pascal(path.rsplit("::").next().unwrap_or(path)));
            while taken.contains(&name) {
                name += suffix;
            }
            taken.push_mut(name).clone()
        };
        self.rows = part.rows.iter().map(|of| row(of, name_for(of.rust_name, "Row"))).collect();
        self.input = part.input.map(|(path, fields)| (name_for(path, "Input"), fields));
        for set in numbers {
            let values = set.values.iter().map(|&(name, value)| (shouted(name), value)).collect();
            self.numbers.push(Numbers { name: name_for(set.name, "Code"), values });
        }
    }
}

fn row(RowType { kind, source: (attributes, sources), .. }: &RowType, type_name: String) -> Row {
    let field = |(at, layout): (usize, &Field)| {
        // A row that was not declared by `row!` has no source.
        let (rust_type, attributes) = sources.get(at).copied().unwrap_or_default();
        let mut words = rust_type.split(|letter: char| !letter.is_alphanumeric());
        let exact = words.find_map(|word| if word == "bool" { Some(Type::Bool) } else { integer(word) });
        let (item, is_list) = match layout.kind {
            FieldKind::Text => (Type::Text, false),
            FieldKind::Fixed | FieldKind::Angle => (Type::Float(32), layout.is_list()),
            kind => {
                let word = Type::Integer { signed: true, bits: 32 * layout.shape.words() as u8 };
                (exact.unwrap_or(word), kind == FieldKind::List)
            }
        };
        RowField { layout: layout.clone(), item, is_list, doc: doc(attributes) }
    };
    let fields = kind.fields.iter().enumerate().map(field).collect();
    Row { name: kind.name.to_string(), type_name, doc: doc(attributes), fields }
}

/// The words of the doc comments among these attributes, with rustdoc's links as plain code.
fn doc(attributes: &str) -> String {
    let lines = attributes.split('\0').filter(|attribute| attribute.starts_with("doc"));
    let lines = lines.filter_map(|line| Some(line.split_once('"')?.1.rsplit_once('"')?.0));
    let mut text = lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ").replace("[`", "`");
    while let Some((start, rest)) = text.split_once("`](") {
        text = format!("{start}`{}", rest.split_once(')').map_or(rest, |(_, rest)| rest));
    }
    text.replace("`]", "`")
}

/// `AttackMove` as `ATTACK_MOVE`.
fn shouted(name: &str) -> String {
    let before = " ".chars().chain(name.chars());
    let letters = before.zip(name.chars()).flat_map(|(before, letter)| {
        (before.is_lowercase() && letter.is_uppercase()).then_some('_').into_iter().chain(letter.to_uppercase())
    });
    letters.collect()
}
