//! Keeps the names of deleted accounts out of what a room shows, wherever its mode has copied them.
//!
//! It changes rows and briefings on their way out and never the state, so the rules run as they were recorded.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::protocol::profile::DELETED_NAME;
use pulsegate_wire::snapshot::{FieldKind, Kind, Value};

use super::{Person, Spec};

#[derive(Default)]
pub(super) struct Mask {
    pub deleted: Vec<Person>,
    /// By seat. Someone who has taken a deleted name, or has one that contains it, keeps it there.
    pub seated: BTreeMap<UnitId, Person>,
}

/// On a room's entity: makes its briefing for another spec.
#[derive(Component)]
pub(super) struct Briefer(pub Box<Brief>);

type Brief = dyn Fn(&Spec) -> Option<serde_json::Value> + Send + Sync;

impl Mask {
    /// None if the row shows no deleted name.
    #[inline]
    pub fn row(&self, kind: &Kind, unit: UnitId, words: &[i32]) -> Option<Vec<i32>> {
        if self.deleted.is_empty() {
            return None;
        }
        let holder = self.holder(unit);
        let (mut masked, mut end) = (None, 0);
        for field in kind.fields.iter() {
            let range = end..end + usize::from(field.len);
            end = range.end;
            if field.kind == FieldKind::Text {
                let text = String::read(&words[range.clone()]);
                if let Some(text) = self.text(&text, range.len(), holder) {
                    text.write(&mut masked.get_or_insert_with(|| words.to_vec())[range]);
                }
            }
        }
        masked
    }

    /// A seat's name as it may be shown.
    pub fn name(&self, seat: UnitId, name: &str) -> String {
        self.text(name, usize::MAX, self.holder(seat)).unwrap_or_else(|| name.into())
    }

    fn holder(&self, seat: UnitId) -> Option<&Person> {
        self.seated.get(&seat).filter(|person| self.deleted.iter().all(|it| it.account != person.account))
    }

    fn text(&self, text: &str, capacity: usize, holder: Option<&Person>) -> Option<String> {
        let shows = |name: &str| name.chars().take(capacity).eq(text.chars());
        if shows(DELETED_NAME) || holder.is_some_and(|holder| shows(&holder.name)) {
            return None;
        }
        if self.deleted.iter().any(|person| shows(&person.name)) {
            return Some(DELETED_NAME.into());
        }
        let masked = self.deleted.iter().fold(text.to_owned(), |text, person| without_word(&text, &person.name));
        (masked != text).then_some(masked)
    }

    /// None if its lineup has no deleted name.
    pub fn spec(&self, spec: &Spec) -> Option<Spec> {
        let is_deleted = |account| self.deleted.iter().any(|person| Some(person.account) == account);
        let mut spec = spec.lineup.iter().any(|slot| is_deleted(slot.account)).then(|| spec.clone())?;
        spec.lineup.iter_mut().filter(|slot| is_deleted(slot.account)).for_each(|slot| slot.name = DELETED_NAME.into());
        Some(spec)
    }
}

/// Replaces `name` wherever it is not part of a longer word.
fn without_word(text: &str, name: &str) -> String {
    let (mut masked, mut copied) = (String::new(), 0);
    for (start, _) in text.match_indices(name) {
        let end = start + name.len();
        if !text[..start].ends_with(char::is_alphanumeric) && !text[end..].starts_with(char::is_alphanumeric) {
            masked.extend([&text[copied..start], DELETED_NAME]);
            copied = end;
        }
    }
    masked + &text[copied..]
}
