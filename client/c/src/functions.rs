//! The exported functions. Their comments go into the header.
//!
//! Every pointer must be null, or valid for what its function says.

#![allow(clippy::missing_safety_doc, reason = "the one rule is above")]

use std::ffi::{c_char, c_void};

use pulsegate_net::session::Session;
use pulsegate_wire::inputs::Packed;
use pulsegate_wire::protocol::encode;
use serde_json::{Map, Value};

use crate::client::Client;
use crate::guard::{self, Error, LAST_ERROR, Out, Result, bad, guarded, items, optional_text, text, with_client};
use crate::inputs;
use crate::rows::Rows;
use crate::shape::Struct;
use crate::types::*;

/// The `PG_ABI_VERSION` of the library that was loaded.
#[unsafe(no_mangle)]
pub extern "C" fn pg_abi_version() -> u32 {
    PG_ABI_VERSION
}

/// Why this thread's last call that gave an error did so. It is never null, and the next error writes over it.
#[unsafe(no_mangle)]
pub extern "C" fn pg_last_error() -> *const c_char {
    LAST_ERROR.with(|last| last.as_ptr().cast())
}

/// Begins to sign in, and sets `client` to a handle, which is never 0. Requests can be made at once.
/// The event `welcome` follows, or `PG_ENDED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pg_connect(options: *const PgOptions, client: *mut u64) -> i32 {
    guarded(|| unsafe {
        let mut out = Out::new(client, 1, "client")?;
        out.write(0, &[guard::add(Client::connect(&items(options, 1, "options")?[0])?)]);
        Ok(0)
    })
}

/// Ends the session and frees the client. Its seat is given up, unless `keep_seat` is 1: then it is held for 20 seconds.
#[unsafe(no_mangle)]
pub extern "C" fn pg_close(client: u64, keep_seat: u32) -> i32 {
    guarded(|| {
        if let Ok(mut closed) = guard::remove(client)?.lock()
            && let Some(client) = closed.polled.client_mut().filter(|_| keep_seat == 0)
        {
            client.quit();
        }
        Ok(0)
    })
}

/// Gives 1 and the next event, or 0. In every frame, call it until it gives 0: the first call receives, and the last sends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pg_poll(client: u64, event: *mut PgEvent) -> i32 {
    with_client(client, |client| {
        let mut out = unsafe { Out::new(event, 1, "event") }?;
        Ok(client.poll().is_some_and(|event| out.write(0, &[event])).into())
    })
}

/// Fills `state`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pg_get_state(client: u64, state: *mut PgState) -> i32 {
    with_client(client, |client| {
        unsafe { Out::new(state, 1, "state") }?.write(0, &[client.state()]);
        Ok(0)
    })
}

/// Gives the length of the secret for `PG_RESUME`, or 0 until the client has signed in.
/// It is written to `token` with a zero at its end, if that fits in `capacity` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pg_get_token(client: u64, token: *mut c_char, capacity: u32) -> i32 {
    with_client(client, |client| {
        let secret = client.polled.client().map_or("", |client| client.connection().token());
        unsafe { Out::new(token.cast(), capacity as usize, "token") }?.write(0, &[secret.as_bytes(), &[0]].concat());
        Ok(secret.len() as i32)
    })
}

/// Queues a request to the lobby (`area` 0) or to a room, and gives its number, from 1. A null `json` is `{}`.
/// It is carried out at most once, however often the link drops. One `PG_REPLY` or `PG_REFUSED` follows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pg_request(
    client: u64,
    module: u32,
    area: u32,
    command: *const c_char,
    json: *const c_char,
) -> i32 {
    with_client(client, |client| {
        let module = module.try_into().map_err(|_| bad("`module` is at most 255"))?;
        unsafe { client.request(module, area, text(command, "command")?, parse(json)?) }
    })
}

/// Posts `json` and the token to `/api/` and `call`, such as `logout`, `password` or `delete`. It is answered like a request.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pg_account_call(client: u64, call: *const c_char, json: *const c_char) -> i32 {
    with_client(client, |client| {
        let Value::Object(body) = (unsafe { parse(json) })? else { return Err(bad("`json` is not an object")) };
        client.post(unsafe { text(call, "call") }?, body)
    })
}

/// Drops the link and resumes from a new socket, for a program that knows that its network has changed.
#[unsafe(no_mangle)]
pub extern "C" fn pg_reconnect(client: u64) -> i32 {
    with_client(client, |client| {
        client.polled.client_mut().into_iter().for_each(|client| client.reconnect());
        Ok(0)
    })
}

/// Gives how many rows of a kind are in view, and writes up to `capacity` of them to the array `rows`, by ascending id.
/// `when` is `PG_NEWEST`, `PG_INTERPOLATED`, `PG_BEFORE` or `PG_AFTER`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pg_rows(
    client: u64,
    shape: *const PgShape,
    when: u32,
    rows: *mut c_void,
    capacity: u32,
) -> i32 {
    with_client(client, |client| {
        let target = unsafe { Struct::new(shape) }?;
        let mut out = unsafe { Out::new(rows.cast(), target.array_bytes(capacity)?, "rows") }?;
        Ok(Rows::new(&client.polled, &target, when)?.map_or(0, |mut rows| rows.write_all(&mut out) as i32))
    })
}

/// Gives 1 and the row of the unit `id`, or 0 if it has none in view.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pg_row(client: u64, shape: *const PgShape, when: u32, id: u32, row: *mut c_void) -> i32 {
    with_client(client, |client| {
        let target = unsafe { Struct::new(shape) }?;
        let mut out = unsafe { Out::new(row.cast(), target.size, "row") }?;
        Ok(Rows::new(&client.polled, &target, when)?.is_some_and(|mut rows| rows.write_one(id, &mut out)).into())
    })
}

/// Gives this tick's input in a mode whose controls are one word. Gives 1, or 0 if no room takes input now.
#[unsafe(no_mangle)]
pub extern "C" fn pg_send_controls(client: u64, controls: u32) -> i32 {
    with_client(client, |client| {
        if client.room().is_some_and(|room| !room.entered().input.is_empty()) {
            return Err(bad("this mode has a typed input, which `pg_send_input` sends"));
        }
        Ok(send(client, controls.into()))
    })
}

/// The same for a typed input, which is rounded and clamped as the server has declared. One word is the field `controls`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pg_send_input(client: u64, shape: *const PgShape, input: *const c_void) -> i32 {
    with_client(client, |client| {
        let shape = unsafe { Struct::new(shape) }?;
        if input.is_null() {
            return Err(bad("`input` is null"));
        }
        let Some(room) = client.room() else { return Ok(0) };
        // Member by member, since the padding between them may not be initialised.
        let packed = inputs::pack(room, &shape, |member| unsafe {
            items(input.cast::<u8>().add(member.bytes.start), member.bytes.len(), "input").map(Vec::from)
        })?;
        Ok(send(client, packed))
    })
}

/// For prediction: gives how many inputs the newest snapshot does not include, which is at most a second's.
/// Writes up to `capacity` of them to the array `inputs`, oldest first, exactly as the server's rules will see them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pg_pending_inputs(
    client: u64,
    shape: *const PgShape,
    inputs: *mut c_void,
    capacity: u32,
) -> i32 {
    with_client(client, |client| {
        let shape = unsafe { Struct::new(shape) }?;
        let mut out = unsafe { Out::new(inputs.cast(), shape.array_bytes(capacity)?, "inputs") }?;
        client.room().map_or(Ok(0), |room| Ok(inputs::write_pending(room, &shape, &mut out)? as i32))
    })
}

/// Gives a `PG_OFFLINE` client an envelope in JSON, as if the server had sent it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pg_feed_envelope(client: u64, json: *const c_char) -> i32 {
    with_client(client, |client| {
        offline_session(client)?.receive_envelope(encode(&unsafe { parse(json) }?));
        Ok(0)
    })
}

/// Gives a `PG_OFFLINE` client a snapshot of `size` bytes. Gives 1 if it was taken, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pg_feed_snapshot(client: u64, snapshot: *const c_void, size: u32) -> i32 {
    with_client(client, |client| {
        let snapshot = unsafe { items(snapshot.cast(), size as usize, "snapshot") }?;
        Ok(offline_session(client)?.receive_snapshot(snapshot).is_some().into())
    })
}

unsafe fn parse(json: *const c_char) -> Result<Value> {
    let Some(json) = (unsafe { optional_text(json, "json") })? else { return Ok(Map::new().into()) };
    pulsegate_wire::lenient_json::parse(json.as_bytes()).map_err(|why| bad(format!("`json` cannot be read: {why}")))
}

/// For lag compensation, the player is taken to see what the playhead shows.
fn send(client: &mut Client, controls: Packed) -> i32 {
    let seen_tick = client.polled.timeline().between().map_or(0, |between| between.tick().round() as u32);
    client.polled.session_mut().room_mut().and_then(|room| room.add_input(controls, seen_tick)).is_some().into()
}

fn offline_session(client: &mut Client) -> Result<&mut Session> {
    let session = client.is_offline.then(|| client.polled.session_mut());
    session.ok_or_else(|| Error(PG_NOT_NOW, "only a `PG_OFFLINE` client can be fed".into()))
}
