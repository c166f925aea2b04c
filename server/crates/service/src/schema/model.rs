//! What the writers walk over.

use pulsegate_wire::inputs::InputField;
use pulsegate_wire::snapshot;

/// All that one mode's clients send and are sent. It names no type of another mode.
///
/// The mode `lobby` also has what the server and the program have beside their modes.
#[derive(Debug, Clone, Default)]
pub struct Mode {
    /// As in `welcome`, such as `moba`.
    pub name: &'static str,
    /// What the names of its types begin with, such as `Moba`. Empty for the lobby, and for a mode described alone.
    pub prefix: String,
    /// By module and name.
    pub requests: Vec<Message>,
    /// By module and name.
    pub events: Vec<Message>,
    /// In the order of the layout.
    pub rows: Vec<Row>,
    /// The name and the fields of its typed input. Without one, controls are one word.
    pub input: Option<(String, &'static [InputField])>,
    /// What `entered` holds as `briefing`.
    pub briefing: Type,
    /// What `choose` takes, if the mode admits players by a choice.
    pub choice: Option<Type>,
    /// Those that their owners can read, by name.
    pub records: Vec<(&'static str, Type)>,
    /// Named numbers of rows and controls.
    pub numbers: Vec<Numbers>,
    /// What each [`Type::Named`] stands for. A type comes after those that it names.
    pub types: Vec<(String, Definition)>,
}

/// A request or an event.
#[derive(Debug, Clone)]
pub struct Message {
    /// The envelope's `type`.
    pub module: u8,
    /// The envelope's `command`.
    pub name: &'static str,
    /// Whether its `area` is a room's, and not 0.
    pub in_room: bool,
    /// The envelope's `message`. Two messages may share a type.
    pub body: Type,
    /// An event has none.
    pub reply: Option<Type>,
}

/// The type of a JSON value.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Type {
    /// Loose JSON, or a shape that cannot be found: an untagged enum, or a type within itself.
    #[default]
    Any,
    /// True or false.
    Bool,
    /// A whole number.
    Integer {
        /// Whether it can be negative.
        signed: bool,
        /// 8, 16, 32 or 64.
        bits: u8,
    },
    /// A float of 32 or 64 bits.
    Float(u8),
    /// A string.
    Text,
    /// That, or `null`.
    Nullable(Box<Type>),
    /// An array of any length.
    List(Box<Type>),
    /// An array of exactly these: a tuple, a Rust array or a vector.
    Tuple(Vec<Type>),
    /// An object with any keys.
    Map(Box<Type>),
    /// One of [`Mode::types`].
    Named(String),
}

/// A type that has a name.
#[derive(Debug, Clone, PartialEq)]
pub enum Definition {
    /// An object.
    Struct(Vec<Field>),
    /// The string `"name"`, or for a variant with content the object `{"name": content}`.
    Enum(Vec<(&'static str, Option<Type>)>),
    /// An object with the variant's name under this key, beside the variant's fields.
    Tagged(&'static str, Vec<(&'static str, Vec<Field>)>),
}

/// One key of an object.
#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    /// As on the wire.
    pub name: String,
    /// Its value's type.
    pub of: Type,
    /// Whether whoever sends it may leave it out.
    pub optional: bool,
}

/// A kind of row.
#[derive(Debug, Clone)]
pub struct Row {
    /// As in the layout, such as `body`.
    pub name: String,
    /// Such as `MobaBodyRow`.
    pub type_name: String,
    /// Its doc comment, on one line.
    pub doc: String,
    /// Without the unit's id.
    pub fields: Vec<RowField>,
}

/// One field of a [`Row`].
#[derive(Debug, Clone)]
pub struct RowField {
    /// As in the layout: its name, kind, shape and words.
    pub layout: snapshot::Field,
    /// Of one value, or one axis of a vector: `Bool`, `Integer`, `Float` or `Text`.
    pub item: Type,
    /// Whether it holds several values. A text does not.
    pub is_list: bool,
    /// Its doc comment, on one line.
    pub doc: String,
}

/// A set of named numbers.
#[derive(Debug, Clone)]
pub struct Numbers {
    /// Such as `MobaKind`.
    pub name: String,
    /// Each with its name in `UPPER_SNAKE_CASE`.
    pub values: Vec<(String, i64)>,
}

/// `attack_move`, `attack-move` and `ATTACK_MOVE` as `AttackMove`. `MyGuild` stays.
pub fn pascal(name: &str) -> String {
    let is_shouted = !name.contains(char::is_lowercase);
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    words
        .flat_map(|word| word.chars().enumerate())
        .map(|(at, letter)| match at {
            0 => letter.to_ascii_uppercase(),
            _ if is_shouted => letter.to_ascii_lowercase(),
            _ => letter,
        })
        .collect()
}
