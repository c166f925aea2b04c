//! The console's calls under `rooms/`: which rooms there are, what is in one, and voiding a match.

use std::sync::mpsc::channel;

use pulsegate_gateway::gateway::http::Role;
use pulsegate_host::host::RoomStatus;
use pulsegate_wire::protocol::{AreaId, Refusal, UnitId};
use pulsegate_world::world::{Page, PageRequest, SavedComponent};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::calls::{act, look};
use super::console::{done, read, words};
use super::host_line::{ANSWER_WAIT, ticks_have_stopped};
use super::nodes::{ENTITIES, Nodes};
use super::{HostLine, Section};

const ROOMS_MAX: usize = 100;
const PEOPLE_MAX: usize = 100;
const ENTITIES_USUAL: usize = 50;
const ENTITIES_MAX: usize = 200;
/// How many ticks one call spends looking for a first entity with a rare component.
const SEARCH_TICKS_MAX: usize = 30;

pub struct Rooms {
    pub host: HostLine,
    /// On a cluster's lobby.
    pub nodes: Option<Nodes>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Listing {
    mode: Option<String>,
    #[serde(default)]
    from: AreaId,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Which {
    area: AreaId,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Look {
    area: AreaId,
    #[serde(default)]
    from: UnitId,
    with: Option<String>,
    count: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Voiding {
    area: AreaId,
    reason: String,
}

impl Rooms {
    pub fn section(self) -> Section {
        let calls = vec![
            look("list", |it: &mut Self, body| it.list(read(body)?)),
            look("show", |it: &mut Self, body| it.show(read(body)?)),
            look("entities", |it: &mut Self, body| it.entities(body)),
            act("void", |it: &mut Self, body| it.void(read(body)?)),
        ];
        Section::new("rooms", Role::Operator, self, calls)
    }

    fn list(&self, Listing { mode, from }: Listing) -> Result<Value, Refusal> {
        let is_wanted = move |room: &RoomStatus| mode.as_ref().is_none_or(|mode| room.listing.mode == *mode);
        let (modes, mut rooms): (Vec<_>, Vec<_>) = self.host.ask(move |host| {
            (host.mode_names().collect(), host.rooms_from(from).filter(is_wanted).take(ROOMS_MAX + 1).collect())
        })?;
        let next = rooms.get(ROOMS_MAX).map(|room| room.listing.area);
        rooms.truncate(ROOMS_MAX);
        Ok(json!({ "rooms": rooms, "next": next, "modes": modes }))
    }

    fn show(&self, Which { area }: Which) -> Result<Value, Refusal> {
        let (room, people, seated) = self.host.ask(move |host| {
            let (room, people) = (host.rooms_from(area).next(), host.people(area));
            (
                room.filter(|room| room.listing.area == area),
                people[..people.len().min(PEOPLE_MAX)].to_vec(),
                people.len(),
            )
        })?;
        Ok(json!({ "room": room.ok_or_else(no_such_room)?, "people": people, "seated": seated }))
    }

    fn entities(&self, body: &str) -> Result<Value, Refusal> {
        let Look { area, from, with, count } = read(body)?;
        if let Some(nodes) = &self.nodes
            && let Some(url) = self.host.ask(move |host| host.node_of(area).map(str::to_owned))?
        {
            return nodes.call(&url, ENTITIES, body);
        }
        let units_max = count.unwrap_or(ENTITIES_USUAL);
        if !(1..=ENTITIES_MAX).contains(&units_max) {
            return Err(Refusal::new(Refusal::MALFORMED, format!("`count` is from 1 to {ENTITIES_MAX}.")));
        }
        let request = PageRequest { from, with, units_max };
        let mut page = self.page(area, request.clone())?;
        if request.with.as_deref().is_some_and(|wanted| !page.names.contains(&wanted)) {
            let reason = format!("This room has no such component. It has: {}.", page.names.join(", "));
            return Err(Refusal::new(Refusal::NOT_FOUND, reason));
        }
        for _ in 1..SEARCH_TICKS_MAX {
            let Some(from) = page.next.filter(|_| page.units.is_empty()) else { break };
            page = self.page(area, PageRequest { from, ..request.clone() })?;
        }
        let entity = |(id, components): &(UnitId, Vec<SavedComponent>)| json!({ "id": id, "components": components.iter().map(readable).collect::<Map<_, _>>() });
        let entities: Vec<Value> = page.units.iter().map(entity).collect();
        Ok(json!({ "entities": entities, "next": page.next, "total": page.room_units, "components": page.names }))
    }

    fn page(&self, area: AreaId, request: PageRequest) -> Result<Page, Refusal> {
        let (answer, answered) = channel();
        self.host.tell(move |host, _| host.look_into(area, request, move |page| _ = answer.send(page)));
        answered.recv_timeout(ANSWER_WAIT).map_err(|_| ticks_have_stopped())?.ok_or_else(no_such_room)
    }

    fn void(&self, Voiding { area, reason }: Voiding) -> Result<Value, Refusal> {
        let reason = words("reason", &reason)?;
        let why = format!("an operator said {reason:?}");
        let told = format!("An operator has ended this match, and it counts for nobody. Reason: {reason}");
        let was_running = self.host.act(move |host, sends| host.void_telling(area, &why, &told, sends))?;
        let reason = "No match is running there. The lobby, persistent rooms and decided matches cannot be voided.";
        was_running.then(done).ok_or_else(|| Refusal::new(Refusal::NOT_FOUND, reason))
    }
}

fn readable(SavedComponent { name, fields }: &SavedComponent) -> (String, Value) {
    let mut value = match fields {
        Ok(fields) => {
            let mut packed = rmp_serde::Deserializer::from_read_ref(fields);
            serde_transcode::transcode(&mut packed, serde_json::value::Serializer)
                .unwrap_or_else(|why| format!("({} bytes with no JSON form: {why})", fields.len()).into())
        }
        Err(bytes) => format!("({bytes} bytes, too many to show)").into(),
    };
    // Whoever knew a room's seed could foresee its every roll.
    if let ("room", Value::Object(fields)) = (*name, &mut value) {
        fields.remove("seed");
    }
    (name.to_string(), value)
}

fn no_such_room() -> Refusal {
    Refusal::new(Refusal::NOT_FOUND, "No such room is running.")
}
