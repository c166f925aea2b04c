//! Joining a cluster: who this server is in it, and its connection.

use std::path::Path;
use std::sync::Arc;

use pulsegate_host::cluster::{Address, Board, ConsoleLine, Transport};
use pulsegate_host::host::Role;
use pulsegate_world::world::Modes;

use crate::settings::Settings;

type Joined = (Role, Option<(Box<dyn Transport>, Arc<dyn ConsoleLine>)>);

#[cfg(not(feature = "cluster"))]
pub fn join(_: &Modes, settings: &Settings, _: &Path, _: Address, _: Arc<Board>) -> anyhow::Result<Joined> {
    anyhow::ensure!(settings.cluster.is_none(), "this build lacks the feature `cluster`");
    Ok((Role::Alone, None))
}

/// Without `--cluster`, the host is alone and has no connection.
#[cfg(feature = "cluster")]
pub fn join(
    modes: &Modes,
    settings: &Settings,
    state: &Path,
    address: Address,
    board: Arc<Board>,
) -> anyhow::Result<Joined> {
    use anyhow::Context;
    use pulsegate_base::secret;
    use pulsegate_host::cluster::{NodeId, Signer};
    use pulsegate_nats::{Access, Config, Connection, Member};
    use pulsegate_world::journal::Folder;

    use super::cluster::CLUSTER_KEY;
    use crate::settings::ClusterRole;

    let Some((urls, role)) = settings.cluster.clone().zip(settings.role) else { return Ok((Role::Alone, None)) };
    let path = state.join(CLUSTER_KEY);
    let secret = secret::read_or_create(&path).with_context(|| format!("cannot use {}", path.display()))?;
    let (role, member) = match role {
        ClusterRole::Lobby => {
            let signer = Box::new(Signer::new(&secret));
            let key = signer.key();
            let role = if settings.worlds_on_nodes { Role::LobbyOnly(signer) } else { Role::Lobby(signer) };
            (role, Member::Lobby(key, settings.replace_lobby.clone()))
        }
        ClusterRole::Rooms => {
            let digest = ring::digest::digest(&ring::digest::SHA256, &secret);
            let id = NodeId::from_le_bytes(*digest.as_ref().first_chunk().expect("32 bytes"));
            (Role::Rooms(id), Member::Node(id, Arc::new(Folder(state.into()))))
        }
    };
    let access = Access {
        urls,
        credentials: settings.cluster_credentials.clone(),
        authority: settings.cluster_ca.clone(),
        identity: settings.cluster_cert.clone().zip(settings.cluster_key.clone()),
        replicas: settings.cluster_replicas,
    };
    let config = Config { member, address, modes: modes.clone(), tick_rate: settings.tick_rate, board };
    let (connection, console) = Connection::start(&access, config)?;
    Ok((role, Some((Box::new(connection), console))))
}
