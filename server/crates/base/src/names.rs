//! What players are called.

use std::ops::RangeInclusive;

use caseless::Caseless;
use pulsegate_wire::protocol::profile::DELETED_NAME;
use pulsegate_wire::protocol::{AccountId, Refusal};
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

const NAME_CHARS: RangeInclusive<usize> = 2..=24;
/// In every guest's name and in no other.
pub const GUEST_MARK: char = '#';

/// Six letters at most, so that a guest's name is within the limit whatever its id.
const ADJECTIVES: [&str; 16] = [
    "Brave", "Swift", "Quiet", "Lucky", "Bold", "Clever", "Merry", "Steady", "Nimble", "Sunny", "Rusty", "Wild",
    "Keen", "Mighty", "Frosty", "Sly",
];
/// Their count shares no factor with the adjectives', so every pair comes up.
const ANIMALS: [&str; 17] = [
    "Otter", "Falcon", "Badger", "Lynx", "Heron", "Bison", "Gecko", "Panda", "Raven", "Moose", "Tiger", "Wombat",
    "Fox", "Walrus", "Crane", "Yak", "Marten",
];

/// A name as it is shown, or why it cannot be registered.
pub fn checked(typed: &str) -> Result<String, Refusal> {
    let refuse = |reason: String| Err(Refusal::new(Refusal::BAD_NAME, reason));
    let name = normalised(typed);
    if let Some(hidden) = first_hidden(&name) {
        return refuse(format!("A name cannot hold control or invisible characters, such as U+{:04X}.", hidden as u32));
    }
    if ![name.chars().count(), without_shaping(&name).chars().count()].iter().all(|len| NAME_CHARS.contains(len)) {
        return refuse(format!("A name has {} to {} characters.", NAME_CHARS.start(), NAME_CHARS.end()));
    }
    if name.contains(GUEST_MARK) {
        return refuse(format!("Only guests have {GUEST_MARK} in their names."));
    }
    if name.starts_with(|c: char| c.general_category_group() == GeneralCategoryGroup::Mark) {
        return refuse("A name cannot begin with a combining mark.".into());
    }
    if key(&name) == key(DELETED_NAME) {
        return refuse("That name stands for deleted accounts.".into());
    }
    Ok(name)
}

/// Equal for names that differ only in case, Unicode form, joiners, emoji selectors, or spaces that are repeated or
/// at an end.
pub fn key(typed: &str) -> String {
    // Unicode's compatibility caseless match folds twice, since decomposing can uncover more capitals.
    normalised(&without_shaping(typed)).nfd().default_case_fold().nfkd().default_case_fold().nfkc().collect()
}

/// A guest's name: an adjective, an animal, `#` and the id. The same id always gives the same name.
pub fn for_guest(id: AccountId) -> String {
    let index = id as usize;
    format!("{} {}{GUEST_MARK}{id}", ADJECTIVES[index % ADJECTIVES.len()], ANIMALS[index % ANIMALS.len()])
}

/// Whether a text would show as nothing at all.
pub fn is_blank(text: &str) -> bool {
    text.chars().all(|c| c.is_whitespace() || draws_nothing(c))
}

fn normalised(typed: &str) -> String {
    let composed: String = typed.nfkc().collect();
    composed.trim().split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// They part or join the letters of Persian and Indic words, and build emoji such as families.
const JOINERS: [char; 2] = ['\u{200C}', '\u{200D}'];
/// They have the character before them drawn as text or as an emoji.
const SELECTORS: [char; 2] = ['\u{FE0E}', '\u{FE0F}'];

fn without_shaping(text: &str) -> String {
    text.replace(JOINERS, "").replace(SELECTORS, "")
}

/// The first character that neither shows nor is placed where it can shape its neighbours.
fn first_hidden(name: &str) -> Option<char> {
    let padded: Vec<char> = format!(" {name} ").chars().collect();
    let joins = |c: char| !c.is_ascii() && is_visible(c);
    let is_hidden = |&[before, c, after]: &[char; 3]| match c {
        _ if JOINERS.contains(&c) => !((joins(before) || SELECTORS.contains(&before)) && joins(after)),
        _ if SELECTORS.contains(&c) => before == ' ' || !is_visible(before),
        _ => !is_visible(c),
    };
    padded.array_windows().find(|window| is_hidden(window)).map(|[_, c, _]| *c)
}

fn is_visible(c: char) -> bool {
    let group = c.general_category_group();
    c == ' ' || !(draws_nothing(c) || matches!(group, GeneralCategoryGroup::Other | GeneralCategoryGroup::Separator))
}

fn draws_nothing(c: char) -> bool {
    match c {
        // Letters, marks and symbols: the grapheme joiner, Hangul fillers, Khmer inherent vowels, variation selectors,
        // the blank Braille cell and the null notehead.
        '\u{34F}' | '\u{115F}' | '\u{1160}' | '\u{3164}' | '\u{FFA0}' | '\u{17B4}' | '\u{17B5}' => true,
        '\u{180B}'..='\u{180F}' | '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}' => true,
        '\u{2800}' | '\u{1D159}' => true,
        _ => c.general_category() == GeneralCategory::Format,
    }
}
