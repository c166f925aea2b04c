//! One end of the effects between the lobby and a room on another machine. None of it is saved: an area's own outbox
//! fills it again after a recovery.

use std::collections::BTreeMap;

use pulsegate_world::world::{Effect, Note, Told};

use crate::cluster::Post;

const EFFECTS_PER_POST_MAX: usize = 16;

pub enum Outbound {
    Effect(u64, Effect),
    Answer(Note),
    /// For a player of a persistent room. It never comes to a postbox.
    Confirmation(Told),
}

#[derive(Default)]
pub struct Postbox {
    unanswered: BTreeMap<u64, Effect>,
    /// Each with its answer, once that may leave.
    received: BTreeMap<u64, Option<Note>>,
}

/// The sequence number of the effect that a note answers.
pub fn answered_by(note: &Note) -> Option<u64> {
    match note {
        Note::Answered { sequence } | Note::Replied { sequence, .. } => Some(*sequence),
        _ => None,
    }
}

impl Postbox {
    pub fn put(&mut self, outbound: Outbound) -> Post {
        match outbound {
            Outbound::Effect(sequence, effect) => {
                self.unanswered.insert(sequence, effect);
                self.unanswered().expect("just inserted")
            }
            Outbound::Answer(note) => {
                self.received.extend(answered_by(&note).map(|sequence| (sequence, Some(note.clone()))));
                Post::Answer(note)
            }
            Outbound::Confirmation(_) => unreachable!("it goes to a link"),
        }
    }

    pub fn unanswered(&self) -> Option<Post> {
        let oldest = self.unanswered.iter().take(EFFECTS_PER_POST_MAX);
        let effects: Vec<_> = oldest.map(|(sequence, effect)| (*sequence, effect.clone())).collect();
        (!effects.is_empty()).then_some(Post::Effects(effects))
    }

    /// Whether this answer is news.
    pub fn settle(&mut self, note: &Note) -> bool {
        answered_by(note).and_then(|sequence| self.unanswered.remove(&sequence)).is_some()
    }

    pub fn owes(&self, sequence: u64) -> bool {
        self.received.get(&sequence) == Some(&None)
    }

    /// Gives the effects that are new, and the answers that seem to have been lost.
    pub fn receive(&mut self, mut effects: Vec<(u64, Effect)>) -> (Vec<(u64, Effect)>, Vec<Note>) {
        let oldest = effects.first().map_or(0, |(sequence, _)| *sequence);
        self.received.retain(|sequence, answer| *sequence >= oldest || answer.is_none());
        let answers = effects.iter().filter_map(|(sequence, _)| self.received.get(sequence)?.clone()).collect();
        effects.retain(|(sequence, _)| !self.received.contains_key(sequence));
        self.received.extend(effects.iter().map(|(sequence, _)| (*sequence, None)));
        (effects, answers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use pulsegate_world::world::RoomMessage;

    #[test]
    fn lost_posts_and_answers_change_neither_the_command_nor_the_count() {
        let effect = || Effect::Send { to: 0, message: RoomMessage::Closed { finished: true } };
        let receive = |postbox: &mut Postbox, post| {
            let Post::Effects(effects) = post else { panic!("no effects") };
            let (new, answers) = postbox.receive(effects);
            (new.into_iter().map(|(sequence, _)| sequence).collect::<Vec<_>>(), answers)
        };
        let (mut sender, mut receiver, answer) =
            (Postbox::default(), Postbox::default(), Note::Answered { sequence: 1 });
        let _lost = sender.put(Outbound::Effect(1, effect()));
        assert_eq!(receive(&mut receiver, sender.put(Outbound::Effect(2, effect()))), (vec![1, 2], vec![]));
        let _lost = receiver.put(Outbound::Answer(answer.clone()));
        assert_eq!(receive(&mut receiver, sender.unanswered().unwrap()), (vec![], vec![answer.clone()]));
        assert_eq!([sender.settle(&answer), sender.settle(&answer)], [true, false]);
        assert_eq!(sender.unanswered(), Some(Post::Effects(vec![(2, effect())])));
    }
}
