//! A room's saved components, a page at a time. They are copied as they were encoded when the shard last settled.

use pulsegate_wire::protocol::{AreaId, UnitId};

use super::saving::Ledger;
use super::{Shard, Units};

/// How many components one page passes over, before it ends at the next unit.
const SCANNED_MAX: usize = 10_000;
/// A page also ends after this many bytes, and a larger component is only measured.
const BYTES_MAX: usize = 256 << 10;

/// Which of a room's units to list.
#[derive(Debug, Clone, Default)]
pub struct PageRequest {
    /// The lowest unit id to list: 0 at first, and then [`Page::next`].
    pub from: UnitId,
    /// Only units that have this component.
    pub with: Option<String>,
    /// The most units to give. Limits on bytes and work may end the page sooner.
    pub units_max: usize,
}

/// Some of a room's units with their saved components, for inspection.
#[derive(Debug, Clone, Default)]
pub struct Page {
    /// In order of id.
    pub units: Vec<(UnitId, Vec<SavedComponent>)>,
    /// Where the next page begins. This one may be empty and yet not the last.
    pub next: Option<UnitId>,
    /// How many units the whole room has, whatever the filter.
    pub room_units: usize,
    /// Every component that the room's mode saves.
    pub names: Vec<&'static str>,
}

/// One saved component of one unit.
#[derive(Debug, Clone)]
pub struct SavedComponent {
    /// The name that it has from [`ModeApp::save`](super::ModeApp::save).
    pub name: &'static str,
    /// MessagePack, or else its size.
    pub fields: Result<Vec<u8>, usize>,
}

impl Shard {
    /// Lists part of a room as it was when the shard last settled. `None` if the room is not here.
    pub fn page(&self, area: AreaId, request: &PageRequest) -> Option<Page> {
        let room_units = self.get::<Units>(area, 0)?.iter().len();
        let names = self.registration(area)?.saved.keys().copied().collect();
        let mut page = Page { room_units, names, ..Page::default() };
        let mut parts = self.get::<Ledger>(area, 0)?.parts_from(request.from).peekable();
        let (mut scanned, mut bytes, mut own) = (0, 0, Vec::new());
        while let Some(&(unit, ..)) = parts.peek() {
            if scanned >= SCANNED_MAX || bytes >= BYTES_MAX || page.units.len() >= request.units_max {
                page.next = Some(unit);
                break;
            }
            own.clear();
            own.extend(std::iter::from_fn(|| parts.next_if(|(owner, ..)| *owner == unit)));
            scanned += own.len();
            if request.with.as_ref().is_none_or(|wanted| own.iter().any(|(_, name, _)| name == wanted)) {
                let copy = |&(_, name, fields): &(UnitId, &'static str, &[u8])| {
                    let fields = if fields.len() <= BYTES_MAX { Ok(fields.to_vec()) } else { Err(fields.len()) };
                    bytes += fields.as_ref().map_or(0, Vec::len);
                    SavedComponent { name, fields }
                };
                page.units.push((unit, own.iter().map(copy).collect()));
            }
        }
        Some(page)
    }
}
