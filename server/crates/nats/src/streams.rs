//! Makes the stream and the bucket in JetStream, with as many replicas as NATS can hold.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Context as _;
use async_nats::jetstream::response::Response;
use async_nats::jetstream::stream::{Config, DiscardPolicy};
use async_nats::jetstream::{self, Context, ErrorCode};
use serde_json::{Value, json};

pub const LOGS: &str = "PULSEGATE";
pub const BUCKET: &str = "KV_pulsegate";
/// The lobby purges a match's log when it has the replay, so this only sweeps up after a crash.
pub const LOG_AGE_MAX: Duration = Duration::from_secs(24 * 3600);
pub const BUCKET_AGE_MAX: Duration = Duration::from_secs(60);
/// The fewest of which one may die.
const REPLICAS_DEFAULT: u8 = 3;

pub fn key_subject(key: &str) -> String {
    format!("$KV.pulsegate.{key}")
}

pub fn log_subject(log: &str) -> String {
    format!("pulsegate.log.{log}")
}

pub struct Streams {
    jetstream: Context,
    replicas: Option<u8>,
    /// Replicas are added once after a start, so that a NATS that cannot hold them is not asked for ever.
    has_been_prepared: AtomicBool,
}

impl Streams {
    /// Without `replicas`, a NATS cluster holds three and a single server one.
    pub fn new(jetstream: Context, replicas: Option<u8>) -> Self {
        Self { jetstream, replicas, has_been_prepared: AtomicBool::new(false) }
    }

    /// One that is there keeps its limits, and any replicas beyond those wanted.
    pub async fn prepare(&self) -> anyhow::Result<()> {
        let subjects = vec![log_subject(">")];
        let logs = Config { name: LOGS.into(), subjects, max_age: LOG_AGE_MAX, ..Config::default() };
        // The client's own call for a bucket first asks for the account, and cannot read the answer of a 2.9 server.
        let bucket = Config {
            name: BUCKET.into(),
            subjects: vec![key_subject(">")],
            max_messages_per_subject: 1,
            max_age: BUCKET_AGE_MAX,
            discard: DiscardPolicy::New,
            allow_rollup: true,
            allow_direct: true,
            deny_delete: true,
            ..Config::default()
        };
        tokio::try_join!(self.provide(logs), self.provide(bucket))?;
        self.has_been_prepared.store(true, Ordering::Relaxed);
        Ok(())
    }

    async fn provide(&self, config: Config) -> anyhow::Result<()> {
        let (name, wanted) = (&config.name, self.replicas.unwrap_or(REPLICAS_DEFAULT));
        let is_single_server = |error: &jetstream::Error| {
            self.replicas.is_none() && error.error_code() == ErrorCode::STREAM_REPLICAS_NOT_SUPPORTED
        };
        let with_replicas = |mut config: Value, replicas: u8| {
            config["num_replicas"] = replicas.into();
            config
        };
        match self.ask("INFO", name, json!({})).await? {
            Err(error) if error.error_code() == ErrorCode::STREAM_NOT_FOUND => {
                let mut made = self.ask("CREATE", name, with_replicas(json!(config), wanted)).await?;
                if made.as_ref().is_err_and(is_single_server) {
                    made = self.ask("CREATE", name, with_replicas(json!(config), 1)).await?;
                }
                made.with_context(|| format!("{name} cannot be made in JetStream (see cluster_replicas)"))?;
                tracing::info!("made {name} in JetStream");
            }
            Err(error) => return Err(error).context("JetStream cannot be used"),
            Ok(_) if self.has_been_prepared.load(Ordering::Relaxed) => {}
            Ok(info) if info["config"]["num_replicas"].as_u64() >= Some(wanted.into()) => {}
            // A single server of version 2.9 takes the update, and then cannot load the stream when it starts.
            Ok(info) if self.replicas.is_none() && info["cluster"]["name"].is_null() => {}
            Ok(info) if info["cluster"]["name"].is_null() => {
                tracing::warn!("{name} in JetStream cannot be given {wanted} replicas, as NATS is a single server");
            }
            // As JSON, which keeps the settings that the client does not know.
            Ok(info) => match self.ask("UPDATE", name, with_replicas(info["config"].clone(), wanted)).await? {
                Ok(_) => tracing::info!("{name} in JetStream now has {wanted} replicas"),
                Err(error) if is_single_server(&error) => {}
                Err(error) => tracing::warn!("{name} in JetStream cannot be given {wanted} replicas: {error}"),
            },
        }
        Ok(())
    }

    /// The inner error is JetStream's refusal.
    async fn ask(&self, verb: &str, name: &str, body: Value) -> anyhow::Result<Result<Value, jetstream::Error>> {
        let answer = self.jetstream.request(format!("STREAM.{verb}.{name}"), &body).await;
        Ok(match answer.context("JetStream cannot be used (is it turned on?)")? {
            Response::Ok(answer) => Ok(answer),
            Response::Err { error } => Err(error),
        })
    }
}
