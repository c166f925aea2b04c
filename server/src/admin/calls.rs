//! Every call of the console, and who may make it. A call that is not listed here does not exist.

use crate::gateway::http::Role;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Look,
    /// It changes something, so it is in the audit log before it is carried out.
    Act,
}

use Kind::{Act, Look};

/// Answered by the console itself.
pub const WHO_AM_I: &str = "tokens/me";

/// For designers and operators.
const DESIGN: &[(&str, Kind)] = &[
    (WHO_AM_I, Look),
    ("data/status", Look),
    ("data/tables", Look),
    ("data/rows", Look),
    ("data/row", Look),
    ("data/check", Look),
    ("data/save", Act),
    ("galaxy/preview", Look),
    ("versions/list", Look),
    ("versions/compare", Look),
    ("versions/roll_back", Act),
    ("versions/rooms", Look),
    ("balance/status", Look),
    ("balance/start", Act),
    ("balance/stop", Act),
    ("balance/report", Look),
];

/// For operators alone.
const OPERATIONS: &[(&str, Kind)] = &[
    ("status/now", Look),
    ("server/announce", Act),
    ("server/drain", Act),
    ("players/find", Look),
    ("players/online", Look),
    ("players/sanctioned", Look),
    ("players/show", Look),
    ("players/kick", Act),
    ("players/mute", Act),
    ("players/unmute", Act),
    ("players/ban", Act),
    ("players/unban", Act),
    ("players/end_probation", Act),
    ("players/reset_password", Act),
    ("rooms/list", Look),
    ("rooms/show", Look),
    ("rooms/entities", Look),
    ("rooms/void", Act),
    ("audit/list", Look),
    ("tokens/rotate", Act),
];

pub fn open_to(role: Role) -> impl Iterator<Item = (&'static str, Kind)> {
    let groups: &[_] = match role {
        Role::Operator => &[DESIGN, OPERATIONS],
        Role::Designer => &[DESIGN],
        Role::Metrics => &[],
    };
    groups.iter().copied().flatten().copied()
}

pub fn find(role: Role, path: &str) -> Option<Kind> {
    open_to(role).find(|(listed, _)| *listed == path).map(|(_, kind)| kind)
}
