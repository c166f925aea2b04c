//! Getting into NATS: addresses, credentials and TLS.

use std::error::Error;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use async_nats::{Client, ConnectError, ConnectErrorKind, ConnectOptions, Event, ServerAddr};

/// Well within a lease, so that every node is back before the lobby misses it.
const RECONNECT_WAIT: Duration = Duration::from_millis(500);
const CONNECT_WAIT: Duration = Duration::from_secs(3);
/// Finds a connection that has died without a word.
const PING_INTERVAL: Duration = Duration::from_secs(2);

/// Where the NATS servers are, and how this machine and they prove who they are.
pub struct Access {
    /// With commas between them.
    pub urls: String,
    /// A file with a `.creds` file's contents, an nkey seed, `user:password` or a token. `None` to send none.
    pub credentials: Option<PathBuf>,
    /// Trusted in place of the system's authorities.
    pub authority: Option<PathBuf>,
    /// This machine's certificate and key, for a NATS that asks for one.
    pub identity: Option<(PathBuf, PathBuf)>,
    /// How many of them hold the stream and the bucket. `None` for three, or one if NATS is a single server.
    pub replicas: Option<u8>,
}

impl Access {
    pub(super) async fn connect(&self) -> anyhow::Result<Client> {
        let servers = self.servers()?;
        match self.options()?.connect(&servers[..]).await {
            Ok(client) => Ok(client),
            Err(error) if may_pass(&error) => {
                tracing::warn!("NATS at {} cannot be reached, and is tried until it can: {error}", self.urls);
                Ok(self.options()?.retry_on_initial_connect().connect(&servers[..]).await?)
            }
            Err(error) => bail!("cannot join the cluster at {}: {error}", self.urls),
        }
    }

    fn servers(&self) -> anyhow::Result<Vec<ServerAddr>> {
        // First, so that no message repeats a password.
        ensure!(
            !self.urls.contains('@'),
            "--cluster takes no user or password: put them in a --cluster-credentials file"
        );
        let wrong = || format!("--cluster: expected nats://HOST:PORT or tls://HOST:PORT, not {:?}", self.urls);
        self.urls.split(',').map(|url| url.trim().parse().with_context(wrong)).collect()
    }

    fn options(&self) -> anyhow::Result<ConnectOptions> {
        let mut options = ConnectOptions::new().name("pulsegate").connection_timeout(CONNECT_WAIT);
        options = options.ping_interval(PING_INTERVAL);
        options = options.reconnect_delay_callback(|tries| if tries > 1 { RECONNECT_WAIT } else { Duration::ZERO });
        let last_event = Mutex::new(None);
        options = options.event_callback(move |event| {
            let is_new =
                last_event.lock().expect("nothing panics in here").replace(event.clone()) != Some(event.clone());
            if is_new && !matches!(event, Event::Connected | Event::Closed) {
                tracing::warn!("NATS: {event}");
            }
            std::future::ready(())
        });
        if let Some(path) = &self.credentials {
            let unusable = || format!("cannot use the NATS credentials in {}", path.display());
            options = with_credentials(options, path).with_context(unusable)?;
        }
        if let Some(path) = &self.authority {
            options = options.add_root_certificates(path.clone()).require_tls(true);
        }
        if let Some((certificate, key)) = &self.identity {
            options = options.add_client_certificate(certificate.clone(), key.clone()).require_tls(true);
        }
        Ok(options)
    }
}

/// A `.creds` file, an nkey seed, `user:password` or a token.
fn with_credentials(options: ConnectOptions, path: &Path) -> io::Result<ConnectOptions> {
    const SEED_CHARS: usize = 58;
    let text = String::from_utf8(pulsegate_base::secret::read_private(path)?)
        .map_err(|_| io::Error::other("it is not text"))?;
    Ok(match text.trim() {
        "" => return Err(io::Error::other("it is empty")),
        creds if creds.contains("BEGIN NATS USER JWT") => options.credentials(&text)?,
        seed if seed.starts_with("SU") && seed.len() == SEED_CHARS && !seed.contains(':') => options.nkey(seed.into()),
        line => match line.split_once(':') {
            Some((user, password)) => options.user_and_password(user.into(), password.into()),
            None => options.token(line.into()),
        },
    })
}

/// Whether NATS is merely away. A certificate that is refused comes as an I/O error too, of another kind.
fn may_pass(error: &ConnectError) -> bool {
    let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
    match error.kind() {
        ConnectErrorKind::Dns | ConnectErrorKind::TimedOut => true,
        ConnectErrorKind::Io => cause.is_none_or(|cause| cause.kind() != ErrorKind::InvalidData),
        _ => false,
    }
}
