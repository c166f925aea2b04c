//! Journals and replays, both as raw bytes and with checksums that hold.

use std::cell::RefCell;

use pulsegate::journal::{FORMAT_VERSION, JOURNAL, LogSpan, Reading, Replay};
use pulsegate::modes::built_in;
use pulsegate::offline::{Game, Library, Rerun, Scenario, verify};
use pulsegate_shared::protocol::{decode, encode};

use super::frames::read_items;
use super::{join, split};
use crate::{Setup, toy};

const FILE_HEAD_BYTES: usize = 16;
const FRAME_HEAD_BYTES: usize = 12;

/// A file as `docs/operators/files.md` describes it, with a salt of 0.
fn file_of(magic: &[u8; 8], payloads: &[&[u8]]) -> Vec<u8> {
    let mut file = [&magic[..], &FORMAT_VERSION.to_le_bytes(), &[0; 4]].concat();
    for payload in payloads {
        let head = [payload.len() as u32, crc32fast::hash(payload)].map(u32::to_le_bytes).concat();
        file.extend([&head[..], &crc32fast::hash(&head).to_le_bytes(), payload].concat());
    }
    file
}

fn payloads_of(file: &[u8]) -> Vec<Vec<u8>> {
    let mut rest = &file[FILE_HEAD_BYTES..];
    let next = || {
        let length = u32::from_le_bytes(*rest.first_chunk()?) as usize;
        Some(rest.split_off(..FRAME_HEAD_BYTES + length)?[FRAME_HEAD_BYTES..].to_vec())
    };
    std::iter::from_fn(next).collect()
}

/// All that recovery and seeking do with a history before a room runs.
fn walk(history: &[LogSpan]) {
    for span in history {
        _ = span.checkpoint.state.hash();
        span.ticks().for_each(|(_, items)| read_items(items));
        span.clone().truncate(span.last_tick().saturating_sub(1));
    }
    history.windows(2).for_each(|pair| _ = pair[0].joined(&pair[1]));
}

/// Each part is a frame's payload.
pub fn journal(input: &[u8]) {
    let mut reading = Reading::default();
    _ = reading.add_segment(input);
    reading.add_segment(&file_of(b"PGJOURNL", &split(input))).expect("a valid head");
    let settled = reading.take_settled();
    settled.iter().chain(&reading.gone).chain(reading.live.values()).for_each(|history| walk(history));
}

pub fn journal_seeds() -> Vec<Vec<u8>> {
    let mut server = Setup { modes: toy::modes::<1, false>(), tick_rate: 10, ..Setup::default() }.start();
    let player = server.player_in("toy", "a");
    server.call(player, server.players[player].area().unwrap(), &toy::Add(3)).unwrap();
    server.run_seconds(2);
    server.stop().unwrap();
    let mut payloads = payloads_of(&server.disk.bytes(&server.disk.paths(JOURNAL)[0]));
    // Game data would take up nearly all mutations.
    payloads.retain(|payload| payload.len() < 3000);
    let few: Vec<&[u8]> = payloads.iter().take(4).map(Vec::as_slice).collect();
    vec![file_of(b"PGJOURNL", &few), join(&payloads)]
}

/// The parts are a summary, and a body before it is compressed.
pub fn replay(input: &[u8]) {
    _ = Replay::decode(input);
    let [summary, body, ..] = split(input)[..] else { return };
    for body in [body, &zstd::bulk::compress(body, 1).expect("in memory")] {
        if let Ok(replay) = Replay::decode(&file_of(b"PGREPLAY", &[summary, body])) {
            walk(&replay.spans);
        }
    }
}

pub(super) fn tank_battle() -> Game {
    let two_seats = |files: &mut _| crate::set(files, "tanks/rules.toml", "seats", 2);
    let mut game = Scenario::new(&built_in(), "tanks").map("river").files(two_seats).players(2).start();
    game.input(0, 26).run_ticks(2);
    game
}

pub fn replay_seeds() -> Vec<Vec<u8>> {
    let replay = Replay { data: Default::default(), ..tank_battle().replay() };
    vec![join(&[encode(&replay.summary), encode(&(&replay.data, &replay.spans))]), replay.encode()]
}

/// The input is the history of a tank battle, which is run as `pulsegate replay verify` would.
pub fn rerun(input: &[u8]) {
    thread_local! {
        static RERUN: RefCell<Rerun> = RefCell::new(Rerun::new(&built_in()));
        static LIBRARY: RefCell<Library> = RefCell::new(Library::new(&built_in(), tank_battle().replay().data));
    }
    let Ok(history) = decode::<Vec<LogSpan>>(input) else { return };
    // The library keeps the data for each tick rate that it meets, which must not add up over a long run.
    if history.iter().any(|span| (256..u32::MAX - 1).contains(&span.checkpoint.tick_rate)) {
        return;
    }
    _ = RERUN.with_borrow_mut(|rerun| LIBRARY.with_borrow_mut(|library| verify(rerun, library, &history, u32::MAX)));
}

pub fn rerun_seeds() -> Vec<Vec<u8>> {
    let mut game = tank_battle();
    let mut history = game.replay().spans;
    let later = game.input(1, 24).run_ticks(2).replay().spans.remove(0);
    let (modes, data) = (built_in(), game.replay().data);
    let mut rerun = Rerun::new(&modes);
    verify(&mut rerun, &mut Library::new(&modes, data), &history, u32::MAX).unwrap();
    // A checkpoint with tanks and a missile in it, and some ticks after that.
    let mut second = LogSpan::new(later.checkpoint.next(rerun.tick(), rerun.state().unwrap()));
    later.ticks().filter(|(tick, _)| *tick > rerun.tick()).for_each(|(_, items)| second.push(items));
    let alone = encode(&[&second]);
    history.push(second);
    vec![encode(&history), alone]
}
