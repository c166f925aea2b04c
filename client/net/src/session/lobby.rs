//! What the lobby has said about this player, kept up to date from its events.

use pulsegate_wire::protocol::Refusal;
use pulsegate_wire::protocol::friends::{Contacts, Friend};
use pulsegate_wire::protocol::guilds::MyGuild;
use pulsegate_wire::protocol::parties::{MyParty, TeamRooms};
use pulsegate_wire::protocol::profile::Profile;
use pulsegate_wire::protocol::queues::Activity;

use super::Message;

/// Emptied by each welcome, after which the lobby sends all of it again.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Lobby {
    /// Queues, parties and chat are open once this has come.
    pub profile: Option<Profile>,
    /// What the player is doing, such as waiting in a queue. `None` until the lobby has said.
    pub activity: Option<Activity>,
    /// The player's lists of other players, such as friends. They come a moment after the welcome.
    pub contacts: Contacts,
    /// The player's guild, if any. It comes a moment after the welcome.
    pub guild: MyGuild,
    /// The party that the player queues with, if any.
    pub party: MyParty,
    /// The team rooms of the player's guild, oldest first.
    pub team_rooms: TeamRooms,
}

impl Lobby {
    pub(super) fn follow(&mut self, event: &Message) -> Result<(), Refusal> {
        if let Some(activity) = event.read()? {
            self.activity = Some(activity);
        } else if let Some(profile) = event.read()? {
            self.profile = Some(profile);
        } else if let Some(contacts) = event.read()? {
            self.contacts = contacts;
        } else if let Some(guild) = event.read()? {
            self.guild = guild;
        } else if let Some(party) = event.read()? {
            self.party = party;
        } else if let Some(team_rooms) = event.read()? {
            self.team_rooms = team_rooms;
        } else if let Some(changed) = event.read::<Friend>()? {
            let known = self.contacts.friends.iter_mut().find(|friend| friend.account == changed.account);
            if let Some(friend) = known {
                *friend = changed;
            }
        }
        Ok(())
    }
}
