//! Finds the shape of a serde type, by putting a hole at each place of a made-up value and reading the complaint.
//!
//! Serde reads the content of a tagged enum from a buffer, and there a struct does not list its fields. It does take
//! them by number, and names one that is given twice.

use std::collections::BTreeMap;

use pulsegate_wire::protocol::MESSAGE_DEPTH_MAX;
use pulsegate_wire::schema::{Clue, Probe, Sample};
use serde_json::Value;

use super::model::{Definition, Field, Type, pascal};

/// Names that generated code uses itself.
pub const RESERVED: [&str; 2] = ["Schema", "Int32Array"];

/// Who writes a value. A client may leave out what has a default, and the server only what serde skips.
#[derive(Clone, Copy, PartialEq)]
pub enum Sender {
    Client,
    Server,
}

/// The type that `probe` reads. Those within it that have a name are added to `types`, behind `prefix`.
pub fn trace(probe: Probe, sender: Sender, prefix: &str, types: &mut Vec<(String, Definition)>) -> Type {
    let root = Place { read: &|sample| probe.0(&sample), name: "value", depth: 0 };
    let mut tracer = Tracer { sender, prefix, types: &mut Vec::new(), within: Vec::new(), written: BTreeMap::new() };
    // What an object leaves out shows only when the whole value is written, so that takes a pass of its own.
    let keys_of = |Visit { sample, pointer, object }| {
        Some((object, probe.0(&sample).ok()?.pointer(&pointer)?.as_object()?.keys().cloned().collect()))
    };
    let written = tracer.value(root).visits.into_iter().filter_map(keys_of).collect();
    Tracer { sender, prefix, types, within: Vec::new(), written }.value(root).of
}

/// A place within the root's value.
#[derive(Clone, Copy)]
struct Place<'a> {
    /// Has the root read a value that holds this sample here.
    read: &'a dyn Fn(Sample) -> Result<Value, Clue>,
    /// For a type that does not tell its own.
    name: &'a str,
    depth: usize,
}

impl Place<'_> {
    fn clue(self, sample: Sample) -> Option<Clue> {
        (self.read)(sample).err()
    }
}

#[derive(Clone)]
struct Found {
    of: Type,
    /// The least that it takes.
    least: Sample,
    /// One for each object within it.
    visits: Vec<Visit>,
}

impl Found {
    fn plain(of: Type, least: Sample) -> Self {
        Self { of, least, visits: Vec::new() }
    }

    /// Its visits, as those of a container that holds it under `key`.
    fn visits_under(&self, key: &str, wrap: impl Fn(Sample) -> Sample) -> Vec<Visit> {
        let key = key.replace('~', "~0").replace('/', "~1");
        let moved =
            |visit: Visit| Visit { sample: wrap(visit.sample), pointer: format!("/{key}{}", visit.pointer), ..visit };
        self.visits.iter().cloned().map(moved).collect()
    }
}

/// A whole value that holds the least of one object, at a JSON pointer.
#[derive(Clone)]
struct Visit {
    sample: Sample,
    pointer: String,
    object: String,
}

/// What is known of an object so far.
#[derive(Clone, Default)]
struct Object {
    fields: Vec<(&'static str, Found)>,
    /// The entries that it cannot do without.
    needed: Vec<(&'static str, Sample)>,
    /// A check of its own has refused the made-up values, so it may need more.
    is_refused: bool,
}

impl Object {
    fn needs(&self, name: &str) -> bool {
        self.needed.iter().any(|(needed, _)| *needed == name)
    }

    /// These entries, and then the other needed ones.
    fn with(&self, name: &str, first: &[(Sample, Sample)]) -> Sample {
        let others = self.needed.iter().filter(|(needed, _)| *needed != name);
        Sample::Map(
            first.iter().cloned().chain(others.map(|(key, value)| (Sample::Text(key), value.clone()))).collect(),
        )
    }

    /// Given twice, a value that fits ends the reading here, so no complaint can come from further out.
    fn with_twice(&self, key: &Sample, value: Sample) -> Sample {
        self.with("", &[(key.clone(), value.clone()), (key.clone(), value)])
    }
}

struct Tracer<'a> {
    sender: Sender,
    prefix: &'a str,
    types: &'a mut Vec<(String, Definition)>,
    /// The clues of the named types around the present place.
    within: Vec<Clue>,
    /// The keys that each object is written with at its least.
    written: BTreeMap<String, Vec<String>>,
}

impl Tracer<'_> {
    fn value(&mut self, place: Place) -> Found {
        let found = place.clue(Sample::Hole).filter(|_| place.depth <= MESSAGE_DEPTH_MAX);
        let found = found.and_then(|clue| self.by_clue(place, clue));
        match (found, place.clue(Sample::Null) != Some(Clue::NeedsValue)) {
            (Some(found), true) => Found { of: Type::Nullable(found.of.into()), least: Sample::Null, ..found },
            (Some(found), false) => found,
            (None, _) => {
                let is_refusal = |clue| matches!(clue, Clue::NeedsValue | Clue::Expected(_) | Clue::Other);
                let mut tried = [Sample::Null, Sample::Flag, Sample::Number(1), Sample::Text("a")].into_iter();
                let least = tried.find(|sample| !place.clue(sample.clone()).is_some_and(is_refusal));
                Found::plain(Type::Any, least.unwrap_or(Sample::Null))
            }
        }
    }

    fn inner(&mut self, outer: Place, name: &str, wrap: impl Fn(Sample) -> Sample) -> Found {
        self.value(Place { read: &|sample| (outer.read)(wrap(sample)), name, depth: outer.depth + 1 })
    }

    fn by_clue(&mut self, place: Place, clue: Clue) -> Option<Found> {
        let expected = match &clue {
            Clue::Struct(_, name, fields) => {
                return self.once(&clue, |this| Some(this.object(place, name, Some(fields))));
            }
            Clue::Enum(_, name) => return self.variants(place, name),
            Clue::Expected(expected) => expected.as_str(),
            _ => return None,
        };
        let objects = ["struct variant ", "struct ", "internally tagged enum "];
        if let Some(name) = objects.iter().find_map(|start| expected.strip_prefix(start)) {
            return self.once(&clue, |this| Some(this.object(place, name, None)));
        }
        let number = |of| Some(Found::plain(of, Sample::Number(1)));
        match expected.trim_start_matches("a nonzero ") {
            "a boolean" => Some(Found::plain(Type::Bool, Sample::Flag)),
            "a string" | "a character" => Some(Found::plain(Type::Text, Sample::Text("a"))),
            "f32" => number(Type::Float(32)),
            "f64" => number(Type::Float(64)),
            "string or map" => self.variants(place, place.name),
            "a sequence" => {
                let wrap = |item| Sample::List(vec![item]);
                let item = self.inner(place, place.name, wrap);
                let visits = item.visits_under("0", wrap);
                Some(Found { of: Type::List(item.of.into()), least: Sample::List(Vec::new()), visits })
            }
            "a map" => Some(self.map(place)),
            other => integer(other).map_or_else(|| self.tuple(place), number),
        }
    }

    /// `None` for a type within itself.
    fn once(&mut self, clue: &Clue, trace: impl FnOnce(&mut Self) -> Option<Found>) -> Option<Found> {
        if self.within.contains(clue) {
            return None;
        }
        self.within.push(clue.clone());
        let found = trace(self);
        self.within.pop();
        found
    }

    fn map(&mut self, place: Place) -> Found {
        let known = self.types.len();
        let key = self.inner(place, place.name, |key| Sample::Map(vec![(key, Sample::Hole)])).least;
        // In JSON every key is a string.
        self.types.truncate(known);
        let wrap = |value| Sample::Map(vec![(key.clone(), value)]);
        let value = self.inner(place, place.name, wrap);
        let visits = value.visits_under(if let Sample::Text(text) = key { text } else { "1" }, wrap);
        Found { of: Type::Map(value.of.into()), least: Sample::Map(Vec::new()), visits }
    }

    fn tuple(&mut self, place: Place) -> Option<Found> {
        let Some(Clue::Short(expected)) = place.clue(Sample::List(Vec::new())) else { return None };
        let (mut items, mut least) = (Vec::new(), Vec::new());
        for _ in 0..expected.split(' ').find_map(|word| word.parse::<u8>().ok())? {
            let item = self.inner(place, place.name, |item| Sample::List([&least[..], &[item]].concat()));
            least.push(item.least.clone());
            items.push(item);
        }
        let visits = items.iter().enumerate().flat_map(|(at, item)| {
            item.visits_under(&at.to_string(), |item| Sample::List([&least[..at], &[item], &least[at + 1..]].concat()))
        });
        let visits = visits.collect();
        Some(Found {
            of: Type::Tuple(items.into_iter().map(|item| item.of).collect()),
            least: Sample::List(least),
            visits,
        })
    }

    fn variants(&mut self, place: Place, name: &str) -> Option<Found> {
        let clue = place.clue(Sample::Text("\0"))?;
        let Clue::Variants(names) = clue else { return None };
        self.once(&clue, |this| {
            let (mut variants, mut least, mut visits) = (Vec::new(), None, Vec::new());
            for &variant in names {
                let wrap = |content| Sample::Map(vec![(Sample::Text(variant), content)]);
                let has_content = place.clue(Sample::Text(variant)) == Some(Clue::NeedsValue);
                let content = has_content.then(|| this.inner(place, variant, wrap));
                least.get_or_insert(content.as_ref().map_or(Sample::Text(variant), |found| wrap(found.least.clone())));
                visits.extend(content.iter().flat_map(|found| found.visits_under(variant, wrap)));
                variants.push((variant, content.map(|found| found.of)));
            }
            Some(Found { least: least?, of: this.define(name, Definition::Enum(variants)), visits })
        })
    }

    fn object(&mut self, place: Place, name: &str, fields: Option<&[&'static str]>) -> Found {
        let (mut object, mut visits) = (Object::default(), Vec::new());
        let Some((tag, names)) = self.fill(place, &mut object, fields) else {
            let fields = self.fields(name, &object, &mut visits);
            return Found { of: self.define(name, Definition::Struct(fields)), least: object.with("", &[]), visits };
        };
        let (mut variants, mut least) = (Vec::new(), None);
        for &variant in names {
            let mut object = object.clone();
            object.needed.push((tag, Sample::Text(variant)));
            self.fill(place, &mut object, None);
            least.get_or_insert(object.with("", &[]));
            variants.push((variant, self.fields(&format!("{name} {variant}"), &object, &mut visits)));
        }
        Found { of: self.define(name, Definition::Tagged(tag, variants)), least: least.unwrap_or(Sample::Null), visits }
    }

    /// Finds an object's fields. It stops at a tag, and gives that with its variants.
    fn fill(
        &mut self,
        place: Place,
        object: &mut Object,
        listed: Option<&[&'static str]>,
    ) -> Option<(&'static str, &'static [&'static str])> {
        for at in 0..listed.map_or(usize::from(u8::MAX), <[_]>::len) {
            let key = listed.map_or(Sample::Number(at as u64), |names| Sample::Text(names[at]));
            let known = self.types.len();
            let least = self.inner(place, "", |value| object.with_twice(&key, value)).least;
            self.types.truncate(known);
            let is_there = match place.clue(object.with_twice(&key, Sample::Hole)) {
                Some(Clue::Expected(expected)) => !expected.starts_with("field index"),
                clue => matches!(clue, Some(Clue::Struct(..) | Clue::Enum(..) | Clue::Other)),
            };
            // The name that it gives is not an alias.
            let name = match (place.clue(object.with_twice(&key, least)), listed) {
                (Some(Clue::Duplicate(name)), _) if is_there => name,
                (_, Some(names)) => names[at],
                _ => break,
            };
            self.add_field(place, object, name);
        }
        loop {
            let name = match place.clue(object.with("", &[])) {
                Some(Clue::Missing(name)) if !object.needs(name) => name,
                clue => {
                    object.is_refused = matches!(clue, Some(Clue::Other | Clue::NeedsValue));
                    return None;
                }
            };
            if let Some(Clue::Variants(names)) = place.clue(object.with_twice(&Sample::Text(name), Sample::Hole)) {
                return Some((name, names));
            }
            let least = self.add_field(place, object, name);
            object.needed.push((name, least));
        }
    }

    /// Gives the least that the field takes.
    fn add_field(&mut self, place: Place, object: &mut Object, name: &'static str) -> Sample {
        if let Some((_, found)) = object.fields.iter().find(|(known, _)| *known == name) {
            return found.least.clone();
        }
        let found = self.inner(place, name, |value| object.with_twice(&Sample::Text(name), value));
        object.fields.push_mut((name, found)).1.least.clone()
    }

    fn fields(&self, name: &str, object: &Object, visits: &mut Vec<Visit>) -> Vec<Field> {
        let names: Vec<_> = object.fields.iter().map(|(name, _)| *name).collect();
        let label = format!("{name} {names:?}");
        let written = self.written.get(&label);
        visits.push(Visit { sample: object.with("", &[]), pointer: String::new(), object: label });
        let mut fields = Vec::new();
        for (name, found) in &object.fields {
            visits.extend(found.visits_under(name, |value| object.with(name, &[(Sample::Text(name), value)])));
            let optional = match self.sender {
                Sender::Client if object.is_refused => matches!(found.of, Type::Nullable(_)),
                Sender::Client => !object.needs(name),
                Sender::Server => written.is_some_and(|keys| !keys.iter().any(|key| key == name)),
            };
            let of = match &found.of {
                // It is left out in place of being null.
                Type::Nullable(inner) if optional && self.sender == Sender::Server => inner,
                of => of,
            };
            fields.push(Field { name: (*name).into(), of: of.clone(), optional });
        }
        // Beside `flatten`, a field that is not needed shows only when it is written.
        let unseen = written.into_iter().flatten().filter(|key| !names.contains(&key.as_str()) && !object.needs(key));
        fields.extend(unseen.map(|key| Field { name: key.clone(), of: Type::Any, optional: true }));
        fields
    }

    /// A name that another shape has gets `Request` after it if the client sends this one, and else a number.
    fn define(&mut self, name: &str, definition: Definition) -> Type {
        let name = format!("{}{}", self.prefix, pascal(name));
        let sent = (self.sender == Sender::Client).then(|| format!("{name}Request"));
        let mut candidates = [name.clone()].into_iter().chain(sent).chain((2..).map(|count| format!("{name}{count}")));
        let fits = |name: &String| {
            !RESERVED.contains(&name.as_str())
                && self.types.iter().all(|known| known.0 != *name || known.1 == definition)
        };
        let name = candidates.find(fits).expect("the numbers do not end");
        if self.types.iter().all(|known| known.0 != name) {
            self.types.push((name.clone(), definition));
        }
        Type::Named(name)
    }
}

/// From a name such as `u16`.
pub fn integer(name: &str) -> Option<Type> {
    let (sign, bits) = name.split_at_checked(1).filter(|(sign, _)| ["i", "u"].contains(sign))?;
    let bits = if bits == "size" { 64 } else { bits.parse::<u8>().ok()?.min(64) };
    Some(Type::Integer { signed: sign == "i", bits })
}
