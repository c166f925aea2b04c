//! A bot's way through the lobby: a guild and a team room if the queue wants them, the queue, select and loading.
//!
//! Each step follows from what the lobby last said, so a bot carries on from wherever a restart leaves it.

use pulsegate_wire::protocol::guilds::{ApplyToGuild, CreateGuild, InviteToGuild, ListGuilds};
use pulsegate_wire::protocol::login::{ModeOffer, QueueOffer};
use pulsegate_wire::protocol::parties::{ConfirmReady, GoToBattle, JoinParty, OpenTeamRoom, Purpose};
use pulsegate_wire::protocol::profile::ListHeroes;
use pulsegate_wire::protocol::queues::{Activity, EnterSelect, JoinQueue, Loaded, Pick, Ready, Select, Stage};
use pulsegate_wire::protocol::{AccountId, LOBBY, Refusal};
use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;

use super::seating::{Step, step};
use crate::session::{Asked, Session};

/// Bots that were started together. From this alone, each works out the same queue and the same teams.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Crowd {
    /// Goes into its guilds' names, so no other crowd on the server may have it. One bot's account id will do.
    pub name: u32,
    /// How many there are, this one included.
    pub bots: usize,
    /// This bot's place among them, from 0.
    pub index: usize,
}

/// A bot's part in a guild's team.
struct Squad {
    guild_name: String,
    size: usize,
    founds: bool,
}

impl Crowd {
    /// The largest queue whose matches it fills without remainder, or else the first.
    pub(super) fn queue<'a>(&self, offer: &'a ModeOffer, wanted: Option<&str>) -> Result<&'a QueueOffer, Refusal> {
        let suits = |queue: &&QueueOffer| wanted.is_none_or(|wanted| wanted == queue.name || wanted == queue.map);
        let mut suitable = offer.queues.iter().filter(suits);
        let filled = suitable.clone().filter(|queue| self.bots.is_multiple_of(*queue.seats().end() as usize));
        filled.max_by_key(|queue| *queue.seats().end()).or_else(|| suitable.next()).ok_or_else(|| {
            let names: Vec<_> = offer.queues.iter().map(|queue| format!("{} on {}", queue.name, queue.map)).collect();
            Refusal::new(Refusal::NOT_FOUND, format!("There is no such queue or map. There are: {}.", names.join(", ")))
        })
    }

    /// The teams of a whole number of matches, as full and as equal as they can be.
    fn squad(&self, queue: &QueueOffer) -> Squad {
        let teams = usize::from(queue.teams) * self.bots.div_ceil(*queue.seats().end() as usize);
        let team = self.index * teams / self.bots;
        let first_of = |team: usize| (team * self.bots).div_ceil(teams);
        let guild_name = format!("Bots {}-{}", self.name, team + 1);
        Squad { guild_name, size: first_of(team + 1) - first_of(team), founds: self.index == first_of(team) }
    }
}

pub(super) struct Queueing {
    choices: ChaCha8Rng,
    heroes: Option<Asked<ListHeroes>>,
    search: Option<Asked<ListGuilds>>,
    ticks_to_search: u32,
}

impl Queueing {
    pub fn new(seed: u64) -> Self {
        Self { choices: ChaCha8Rng::seed_from_u64(seed), heroes: None, search: None, ticks_to_search: 0 }
    }

    /// None while there is nothing to do but wait.
    pub fn next_step(&mut self, session: &mut Session, mode: &str, queue: &QueueOffer, crowd: Crowd) -> Option<Step> {
        let me = session.lobby().profile.as_ref()?.account;
        match session.lobby().activity.as_ref()? {
            Activity::Idle { .. } if queue.guild_teams => self.team_up(session, me, mode, queue, crowd),
            Activity::Idle { .. } => {
                step(session, JoinQueue { mode: mode.into(), queue: queue.name.clone(), practice: false })
            }
            Activity::Selecting(select) => self.select(&select.clone(), session, me),
            Activity::Queued(_) | Activity::Playing { .. } => None,
        }
    }

    fn select(&mut self, select: &Select, session: &mut Session, me: AccountId) -> Option<Step> {
        let own = select.seats.iter().find(|seat| seat.account == Some(me) && !seat.done)?;
        match select.stage {
            Stage::Entering => step(session, EnterSelect {}),
            Stage::Picking if own.hero.is_some() => step(session, Ready {}),
            Stage::Picking => {
                let list = || session.request(LOBBY, &ListHeroes { mode: select.mode.clone() });
                let listed = self.heroes.get_or_insert_with(list).answer()?;
                // An edit of the data may change them before the next pick.
                self.heroes = None;
                let heroes = listed.ok()?.heroes;
                let is_free = |code| select.seats.iter().all(|seat| (seat.team, seat.hero) != (own.team, Some(code)));
                let open = heroes.iter().filter(|hero| hero.unlock_level <= own.level && is_free(hero.code));
                step(session, Pick { hero: open.choose(&mut self.choices)?.code })
            }
            Stage::Loading => step(session, Loaded {}),
        }
    }

    fn team_up(
        &mut self,
        session: &mut Session,
        me: AccountId,
        mode: &str,
        queue: &QueueOffer,
        crowd: Crowd,
    ) -> Option<Step> {
        let (squad, lobby) = (crowd.squad(queue), session.lobby());
        let Some(guild) = &lobby.guild.guild else { return self.get_into_guild(session, squad) };
        if let Some(applicant) = guild.applicants.first().filter(|_| guild.members.len() < squad.size) {
            return step(session, InviteToGuild { account: applicant.account });
        }
        let Some(party) = &lobby.party.party else {
            return match lobby.team_rooms.rooms.first() {
                Some(room) => step(session, JoinParty { party: room.id }),
                None if squad.founds => step(session, OpenTeamRoom { mode: mode.into(), queue: queue.name.clone() }),
                None => None,
            };
        };
        let is_ready = party.members.iter().any(|member| member.account == me && member.ready);
        match party.purpose {
            Purpose::TeamRoom { called: true, .. } if !is_ready => step(session, ConfirmReady { ready: true }),
            Purpose::TeamRoom { called: false, .. } if party.members[0].account == me => {
                (party.members.len() >= squad.size).then(|| step(session, GoToBattle {}))?
            }
            _ => None,
        }
    }

    fn get_into_guild(&mut self, session: &mut Session, Squad { guild_name, founds, .. }: Squad) -> Option<Step> {
        let lobby = session.lobby();
        // The profile can tell of a guild a moment before the guild's own event does.
        if !lobby.guild.applications.is_empty() || lobby.profile.as_ref()?.guild.is_some() {
            return None;
        }
        if founds {
            return step(session, CreateGuild { name: guild_name });
        }
        self.ticks_to_search = self.ticks_to_search.saturating_sub(1);
        if self.search.is_none() && self.ticks_to_search == 0 {
            self.search = Some(session.request(LOBBY, &ListGuilds { search: guild_name.clone() }));
            self.ticks_to_search = session.tick_rate();
        }
        let found = self.search.as_ref()?.answer()?;
        self.search = None;
        let guild = found.ok()?.guilds.into_iter().find(|guild| guild.name == guild_name)?;
        step(session, ApplyToGuild { guild: guild.id })
    }
}
