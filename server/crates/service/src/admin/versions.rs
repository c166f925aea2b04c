//! The console's calls under `versions/`: the data's past, and which version each room has.

use std::sync::Arc;

use pulsegate_data::{Files, diff};
use pulsegate_gateway::gateway::http::Role;
use pulsegate_host::host::RoomStatus;
use pulsegate_wire::protocol::Refusal;
use serde::Deserialize;
use serde_json::{Value, json};

use super::calls::{act, look};
use super::console::{failed, hex_of, read};
use super::editor::{outcome, refusal};
use super::{HostLine, LiveData, Section};

/// The most that one answer shows. It counts the rest.
const DIFF_FILES_MAX: usize = 200;
const DIFF_FILE_BYTES_MAX: usize = 16 << 10;
const ROOMS_MAX: usize = 200;

pub struct Versions {
    live: Arc<LiveData>,
    host: HostLine,
}

/// Numbers of past versions. Without `from`, it is what the folder holds now.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Comparison {
    from: Option<u64>,
    to: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RollBack {
    to: u64,
    /// The `from` of the comparison that the user has looked at.
    #[serde(with = "hex")]
    seen: [u8; 8],
}

impl Versions {
    pub fn section(self) -> Section {
        let calls = vec![
            look("list", |it: &mut Self, _| it.list()),
            look("compare", |it: &mut Self, body| it.compare(read(body)?)),
            act("roll_back", |it: &mut Self, body| it.roll_back(read(body)?)),
            look("rooms", |it: &mut Self, _| it.rooms()),
        ];
        Section::new("versions", Role::Designer, self, calls)
    }

    pub fn new(live: &Arc<LiveData>, host: &HostLine) -> Self {
        Self { live: live.clone(), host: host.clone() }
    }

    fn list(&self) -> Result<Value, Refusal> {
        let past = self.live.folder.as_ref().map(|folder| folder.history.list()).transpose().map_err(failed)?;
        Ok(json!({ "versions": past.unwrap_or_default() }))
    }

    fn compare(&self, Comparison { from, to }: Comparison) -> Result<Value, Refusal> {
        let from: Files = match from {
            Some(number) => self.live.past_files(number)?,
            None => Files::read_lossy(&self.live.editable()?.path)
                .map_err(|faults| refusal("The data folder cannot be read.", &faults))?,
        };
        let to = self.live.past_files(to)?;
        let mut files: Vec<_> = diff(&from, &to).take(DIFF_FILES_MAX).collect();
        for file in files.iter_mut().filter(|file| file.lines.len() > DIFF_FILE_BYTES_MAX) {
            file.lines.truncate(file.lines.floor_char_boundary(DIFF_FILE_BYTES_MAX));
            file.lines += "\n… and more\n";
        }
        let more = from.differences(&to).len() - files.len();
        Ok(json!({ "from": hex_of(from.version()), "files": files, "more": more }))
    }

    fn roll_back(&self, RollBack { to, seen }: RollBack) -> Result<Value, Refusal> {
        let (folder, files) = (self.live.editable()?, self.live.past_files(to)?);
        outcome(
            self.live.catalog.restore(&folder.path, u64::from_be_bytes(seen), &files).map(|()| json!({ "ok": true })),
        )
    }

    /// Those that have declined the newest data first, then the others that have older data.
    fn rooms(&self) -> Result<Value, Refusal> {
        let mut rooms: Vec<RoomStatus> = self.host.ask(|host| host.rooms().collect())?;
        let newest: Vec<String> = self.live.in_use().data.iter().map(|data| hex_of(data.version)).collect();
        let is_newest = |room: &RoomStatus| newest.contains(&room.data_version);
        rooms.retain(|room| room.stage != "closed");
        rooms.sort_by_key(|room| (room.declined.is_none(), is_newest(room)));
        let shown: Vec<_> =
            rooms.iter().take(ROOMS_MAX).map(|room| json!({ "room": room, "has_newest": is_newest(room) })).collect();
        Ok(json!({ "more": rooms.len() - shown.len(), "rooms": shown }))
    }
}
