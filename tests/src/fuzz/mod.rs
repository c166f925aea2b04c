//! Our parsers, each behind a function that takes any bytes and must neither panic, hang nor hoard memory.
//!
//! An input is a list of parts, which a target wraps in valid seals or checksums so that mutations get past them.

mod files;
mod frames;
mod link;

pub struct Target {
    pub name: &'static str,
    pub run: fn(&[u8]),
    /// Valid inputs to start from, made by the real encoders.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

pub const TARGETS: [Target; 7] = [
    Target { name: "datagram", run: link::datagrams, seeds: link::datagram_seeds },
    Target { name: "lane", run: link::lane, seeds: link::lane_seeds },
    Target { name: "snapshot", run: frames::snapshots, seeds: frames::snapshot_seeds },
    Target { name: "pulse", run: frames::pulse, seeds: frames::pulse_seeds },
    Target { name: "journal", run: files::journal, seeds: files::journal_seeds },
    Target { name: "replay", run: files::replay, seeds: files::replay_seeds },
    Target { name: "rerun", run: files::rerun, seeds: files::rerun_seeds },
];

/// Unlike lengths, a separator survives bytes being added and removed.
const SEPARATOR: &[u8] = b"\xc1\xfe~";

fn join(parts: &[Vec<u8>]) -> Vec<u8> {
    parts.join(SEPARATOR)
}

fn split(mut input: &[u8]) -> Vec<&[u8]> {
    let mut parts = Vec::new();
    while let Some(end) = input.windows(SEPARATOR.len()).position(|window| window == SEPARATOR) {
        parts.push(&input[..end]);
        input = &input[end + SEPARATOR.len()..];
    }
    parts.push(input);
    parts
}
