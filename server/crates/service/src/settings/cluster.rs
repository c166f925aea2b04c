//! The settings of a cluster, which only make sense together.

use super::{Given, Settings};

/// The part that a server plays in its cluster.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ClusterRole {
    /// Holds the accounts, the lobby and the persistent rooms, and gives the matches to room nodes.
    Lobby,
    /// A room node, which runs the matches that the lobby gives it.
    Rooms,
}

impl Given {
    pub(super) fn cluster_role(&self) -> Result<ClusterRole, String> {
        match self.text.trim().to_lowercase().as_str() {
            "lobby" => Ok(ClusterRole::Lobby),
            "rooms" => Ok(ClusterRole::Rooms),
            _ => Err("expected lobby or rooms".into()),
        }
    }
}

impl Settings {
    pub(super) fn cluster_conflicts(&self) -> Vec<String> {
        let files = [&self.cluster_credentials, &self.cluster_ca, &self.cluster_cert, &self.cluster_key];
        let has_others =
            self.role.is_some() || self.cluster_replicas.is_some() || files.iter().any(|file| file.is_some());
        let faults = [
            (self.cluster.is_some() && self.role.is_none(), "cluster needs a role: lobby or rooms"),
            (self.cluster.is_none() && has_others, "role and the cluster_ settings need cluster, the address of NATS"),
            (self.cluster_cert.is_some() != self.cluster_key.is_some(), "cluster_cert and cluster_key go together"),
        ];
        faults.into_iter().filter(|(is_so, _)| *is_so).map(|(_, fault)| fault.into()).collect()
    }
}
