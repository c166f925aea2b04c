//! The manual's tables of messages.
//!
//! One begins with a line such as `<!-- schema: moba requests 4 -->`, which names a mode, a part of it, and for messages
//! either a module or some commands. A module's table leaves out the commands that another table names. The last column
//! is written by hand, and is kept.

use std::collections::BTreeSet;
use std::fs;

use pulsegate::schema::model::{Definition, Field, Message, Mode, Row, RowField, Type};
use pulsegate::schema::{check_file, describe};
use pulsegate_shared::snapshot::FieldKind;
use pulsegate_tests::built_in;

use crate::in_project;

const PAGES: [&str; 8] = [
    "docs/developers/protocol.md",
    "docs/developers/lobby.md",
    "docs/developers/player-data.md",
    "docs/developers/boards.md",
    "games/tanks/README.md",
    "games/moba/README.md",
    "games/gems/README.md",
    "games/galaxy/README.md",
];

#[test]
fn the_manual_has_the_schema_of_every_mode() {
    let built_in = built_in();
    let modes: Vec<_> = built_in.iter().flat_map(|mode| describe(&built_in, &[mode.name])).collect();
    let pages = PAGES.map(|page| fs::read_to_string(in_project(page)).unwrap());
    let markers: Vec<_> = pages.iter().flat_map(|page| page.lines().filter_map(marker)).collect();
    let is_named =
        |marker: &[&str], name| markers.iter().any(|other| other[..2] == marker[..2] && other[2..].contains(&name));
    let is_listed = |marker: &[&str], message: &Message| {
        marker[2..].contains(&message.name)
            || marker[2] == message.module.to_string() && !is_named(marker, message.name)
    };

    for (path, page) in PAGES.iter().zip(&pages) {
        let paragraphs = page.trim_end().split("\n\n").map(|paragraph| {
            let Some(marker) = paragraph.lines().next().and_then(marker) else { return paragraph.to_owned() };
            let mode = modes.iter().find(|mode| mode.name == marker[0]).unwrap();
            with_notes(paragraph, table(mode, marker[1], |message| is_listed(&marker, message)))
        });
        check_file(&in_project(path), &(paragraphs.collect::<Vec<_>>().join("\n\n") + "\n"));
    }
    for mode in &modes {
        let tables = |part| markers.iter().filter(move |marker| marker[..2] == [mode.name, part]);
        for (part, messages) in [("requests", &mode.requests), ("events", &mode.events)] {
            for message in messages {
                assert!(tables(part).any(|marker| is_listed(marker, message)), "{} is on no page", message.name);
            }
        }
        for part in ["types", "rows", "numbers"] {
            assert!(tables(part).count() == 1 || table(mode, part, |_| true).len() == 1, "{}'s {part}", mode.name);
        }
    }
}

fn marker(line: &str) -> Option<Vec<&str>> {
    Some(line.strip_prefix("<!-- schema: ")?.strip_suffix(" -->")?.split(' ').collect())
}

/// The marker of `old`, and these lines, each with the notes that it had there.
fn with_notes(old: &str, lines: Vec<Vec<String>>) -> String {
    let mut text = old.lines().next().unwrap().to_owned();
    for (at, cells) in lines.iter().enumerate() {
        let before = old.lines().find(|line| line.starts_with(&format!("| {} |", cells[0])));
        let notes = before.and_then(|line| line.rsplit('|').nth(1)).map_or("", str::trim);
        text +=
            &format!("\n| {} | {} |", cells.join(" | "), if at == 0 { "Notes" } else { notes }).replace("  |", " |");
        if at == 0 {
            text += &format!("\n{}|", "|---".repeat(cells.len() + 1));
        }
    }
    text
}

/// Its headings, then its lines.
fn table(mode: &Mode, part: &str, is_listed: impl Fn(&Message) -> bool) -> Vec<Vec<String>> {
    let apart = types_apart(mode);
    let whole = |value: &Type| match mode.types.iter().find(|(name, _)| *value == Type::Named(name.clone())) {
        Some((name, definition)) if !apart.contains(name) => defined(definition),
        _ => of(value),
    };
    let messages = |messages: &[Message]| {
        let line = |message: &Message| {
            [code(message.name), whole(&message.body)].into_iter().chain(message.reply.iter().map(whole)).collect()
        };
        messages.iter().filter(|message| is_listed(message)).map(line).collect()
    };
    let (headings, lines): (&[&str], Vec<Vec<String>>) = match part {
        "requests" => (&["Request", "Message", "Reply"], messages(&mode.requests)),
        "events" => (&["Event", "Message"], messages(&mode.events)),
        "rows" => (&["Row", "Fields"], mode.rows.iter().map(row).collect()),
        "types" => {
            let mut types: Vec<_> = mode.types.iter().filter(|(name, _)| apart.contains(name)).collect();
            types.sort_by_key(|(name, _)| name);
            (&["Type", "Is"], types.iter().map(|(name, definition)| vec![name.clone(), defined(definition)]).collect())
        }
        "numbers" => {
            let value = |(name, value): &(String, i64)| format!("{value} `{name}`");
            (
                &["Numbers", "Are"],
                mode.numbers.iter().map(|set| vec![set.name.clone(), list(&set.values, value)]).collect(),
            )
        }
        _ => panic!("a mode has no {part}"),
    };
    [headings.iter().map(ToString::to_string).collect()].into_iter().chain(lines).collect()
}

/// Those that are not spelled out in a message's own line: the briefing, parts of others, and long ones that recur.
fn types_apart(mode: &Mode) -> BTreeSet<String> {
    fn names(value: &Type) -> Vec<String> {
        match value {
            Type::Named(name) => vec![name.clone()],
            Type::Nullable(inner) | Type::List(inner) | Type::Map(inner) => names(inner),
            Type::Tuple(items) => items.iter().flat_map(names).collect(),
            _ => Vec::new(),
        }
    }
    let in_fields = |fields: &[Field]| fields.iter().flat_map(|field| names(&field.of)).collect::<Vec<_>>();
    let uses = |name: &String| {
        let wholes = mode.requests.iter().chain(&mode.events).flat_map(|each| each.reply.iter().chain([&each.body]));
        wholes.filter(|whole| **whole == Type::Named(name.clone())).count()
    };
    let parts = mode.types.iter().flat_map(|(name, definition)| {
        let (mut parts, is_long) = match definition {
            Definition::Struct(fields) => (in_fields(fields), fields.len() > 4 && uses(name) > 1),
            Definition::Enum(variants) => (variants.iter().flat_map(|(_, of)| of).flat_map(names).collect(), true),
            Definition::Tagged(_, variants) => (variants.iter().flat_map(|(_, of)| in_fields(of)).collect(), true),
        };
        parts.extend((is_long || uses(name) == 0).then(|| name.clone()));
        parts
    });
    parts.collect()
}

fn defined(definition: &Definition) -> String {
    let field = |field: &Field| format!("`{}`{} {}", field.name, if field.optional { "?" } else { "" }, of(&field.of));
    match definition {
        Definition::Struct(fields) if fields.is_empty() => code("{}"),
        Definition::Struct(fields) => list(fields, field),
        Definition::Enum(variants) => {
            let variant = |(name, content): &(&str, Option<Type>)| match content {
                Some(content) => format!("{{`{name}` {}}}", of(content)),
                None => code(name),
            };
            format!("One of {}", list(variants, variant))
        }
        Definition::Tagged(tag, variants) => {
            let variant = |(name, fields): &(&str, Vec<Field>)| {
                format!("<br>`{tag}` is `{name}`{}{}", if fields.is_empty() { "" } else { ": " }, list(fields, field))
            };
            format!("One of:{}", variants.iter().map(variant).collect::<String>())
        }
    }
}

fn of(value: &Type) -> String {
    match value {
        Type::Any => "any".into(),
        Type::Bool => "bool".into(),
        Type::Integer { signed, bits } => format!("{}{bits}", if *signed { "i" } else { "u" }),
        Type::Float(bits) => format!("f{bits}"),
        Type::Text => "string".into(),
        Type::Nullable(inner) => format!("{} or null", of(inner)),
        Type::List(item) => format!("list of {}", of(item)),
        Type::Tuple(items) => format!("({})", list(items, of)),
        Type::Map(value) => format!("map of {}", of(value)),
        Type::Named(name) => name.clone(),
    }
}

fn row(row: &Row) -> Vec<String> {
    let field = |RowField { layout, item, is_list, doc }: &RowField| {
        let count =
            if *is_list { format!(" × {}", usize::from(layout.len) / layout.shape.words()) } else { "".into() };
        let item = if layout.kind == FieldKind::Tick { "tick".into() } else { of(item) };
        format!("`{}` {item}{count}{}{doc}", layout.name, if doc.is_empty() { "" } else { ": " })
    };
    let lines = [row.doc.clone()].into_iter().filter(|doc| !doc.is_empty()).chain(row.fields.iter().map(field));
    vec![code(&row.name), lines.collect::<Vec<_>>().join("<br>")]
}

fn code(text: &str) -> String {
    format!("`{text}`")
}

fn list<T>(items: &[T], each: impl Fn(&T) -> String) -> String {
    items.iter().map(each).collect::<Vec<_>>().join(", ")
}
