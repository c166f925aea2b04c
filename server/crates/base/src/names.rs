//! What players are called.

use std::ops::RangeInclusive;

use caseless::Caseless;
use pulsegate_wire::protocol::profile::DELETED_NAME;
use pulsegate_wire::protocol::{AccountId, Refusal};
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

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
    if let Some(hidden) = name.chars().find(|c| !is_visible(*c)) {
        return refuse(format!("A name cannot hold control or invisible characters, such as U+{:04X}.", hidden as u32));
    }
    if !NAME_CHARS.contains(&name.chars().count()) {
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

/// Equal for names that differ only in case, Unicode form, or spaces that are repeated or at an end.
pub fn key(typed: &str) -> String {
    // Unicode's compatibility caseless match folds twice, since decomposing can uncover more capitals.
    normalised(typed).nfd().default_case_fold().nfkd().default_case_fold().nfkc().collect()
}

/// A guest's name: an adjective, an animal, `#` and the id. The same id always gives the same name.
pub fn for_guest(id: AccountId) -> String {
    let index = id as usize;
    format!("{} {}{GUEST_MARK}{id}", ADJECTIVES[index % ADJECTIVES.len()], ANIMALS[index % ANIMALS.len()])
}

fn normalised(typed: &str) -> String {
    let composed: String = typed.nfkc().collect();
    composed.trim().split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn is_visible(c: char) -> bool {
    match c {
        ' ' => true,
        // Letters, marks and symbols that draw nothing: the grapheme joiner, Hangul fillers, Khmer inherent vowels,
        // variation selectors, the blank Braille cell and the null notehead.
        '\u{34F}' | '\u{115F}' | '\u{1160}' | '\u{17B4}' | '\u{17B5}' | '\u{2800}' | '\u{1D159}' => false,
        '\u{180B}'..='\u{180F}' | '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}' => false,
        _ => !matches!(c.general_category_group(), GeneralCategoryGroup::Other | GeneralCategoryGroup::Separator),
    }
}
