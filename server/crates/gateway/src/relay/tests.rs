use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, RecvTimeoutError, TryRecvError, channel};
use std::time::Duration;

use pulsegate_base::stream::{Pulse, Sends};
use pulsegate_store::accounts::{Entry, Request};
use pulsegate_wire::protocol::Refusal;
use tempfile::TempDir;

use super::frame::{BODY_BYTES_MAX, Kind};
use super::gateway_end::{PENDING_CALLS_MAX, PULSES_IN_FLIGHT_MAX};
use super::handshake::Role;
use super::*;
use crate::gateway::http::{Answer, Call, OnAnswer};
use crate::gateway::tests::wait_until;

const PATIENCE: Duration = Duration::from_secs(60);

struct Site {
    config: Config,
    folder: TempDir,
}

fn logic() -> (Site, LogicEnd) {
    let folder = TempDir::new().unwrap();
    let config = Config { address: ([127, 0, 0, 1], 0).into(), key_file: folder.path().join("key"), tick_rate: 30 };
    let logic = LogicEnd::listen(&config).unwrap();
    (Site { config: Config { address: logic.address(), ..config }, folder }, logic)
}

fn pair() -> (Site, LogicEnd, GatewayEnd) {
    let (site, mut logic) = logic();
    let mut gateway = site.dial();
    meet(&mut logic, &mut gateway);
    (site, logic, gateway)
}

impl Site {
    fn dial(&self) -> GatewayEnd {
        GatewayEnd::dial(self.config.clone()).unwrap()
    }

    /// A connection that has shown the key, and is free to send anything.
    fn authenticated(&self, terms: handshake::Terms) -> Result<TcpStream, RelayError> {
        let stream = TcpStream::connect(self.config.address)?;
        handshake::authenticate(&stream, Role::Gateway, &key::read(&self.config.key_file)?, terms)?;
        handshake::receive_verdict(&stream)?;
        Ok(stream)
    }
}

fn meet(logic: &mut LogicEnd, gateway: &mut GatewayEnd) {
    assert!(matches!(gateway.receive(PATIENCE), Some(FromLogic::Connected)));
    assert!(matches!(logic.read(), Some(FromGateway::Connected)));
}

fn next_pulse(logic: &mut LogicEnd) -> Vec<u8> {
    let Some(FromGateway::Pulse(pulse)) = logic.read() else { panic!("expected a pulse") };
    pulse.0
}

fn next_call(logic: &mut LogicEnd) -> (Call, OnAnswer) {
    let Some(FromGateway::Call(call, reply)) = logic.read() else { panic!("expected a call") };
    (call, reply)
}

fn next_sends(gateway: &mut GatewayEnd) -> Vec<u8> {
    let Some(FromLogic::Sends(sends)) = gateway.receive(PATIENCE) else { panic!("expected sends") };
    sends.0
}

fn call(gateway: &GatewayEnd, call: Call) -> Receiver<Answer> {
    let (answer, answered) = channel();
    gateway.logic().call(call, Box::new(move |outcome| _ = answer.send(outcome)));
    answered
}

fn is_refused(answered: &Receiver<Answer>) -> bool {
    matches!(answered.recv_timeout(PATIENCE), Err(RecvTimeoutError::Disconnected))
}

fn await_problem(gateway: &mut GatewayEnd, expected: &str) {
    wait_until(|| matches!(call(gateway, Call::Health).recv(), Ok(Answer::Health(why)) if why[0].contains(expected)));
    assert!(gateway.receive(Duration::ZERO).is_none() && !gateway.is_ready());
}

fn rest_of(mut stream: &TcpStream) -> Vec<u8> {
    let mut bytes = Vec::new();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    assert!(!matches!(stream.read_to_end(&mut bytes).map_err(RelayError::from), Err(RelayError::TimedOut)));
    bytes
}

#[test]
fn pulses_and_sends_cross_whole_and_in_order_even_when_empty() {
    let (_site, mut logic, mut gateway) = pair();
    for size in [0, 1, 0, 8191, 8192, 3 << 20, 0] {
        let bytes: Vec<u8> = (0..size).map(|index| (index % 251) as u8).collect();
        gateway.send(&Pulse(bytes.clone()));
        assert!(next_pulse(&mut logic) == bytes);
        logic.send(&Sends(bytes.clone()));
        assert!(next_sends(&mut gateway) == bytes);
    }
}

#[test]
fn a_logic_that_does_not_read_makes_the_gateway_unready_and_loses_nothing() {
    let (_site, mut logic, mut gateway) = pair();
    let mut sent = 0;
    while gateway.is_ready() {
        // Together more than the sockets hold.
        gateway.send(&Pulse(vec![sent; 4 << 20]));
        sent += 1;
    }
    assert_eq!(u64::from(sent), PULSES_IN_FLIGHT_MAX);
    assert!(gateway.receive(Duration::ZERO).is_none());
    assert!((0..sent).all(|number| next_pulse(&mut logic)[0] == number));
    // The logic has sent nothing: reading on is what finishes a pulse.
    assert!(next_sends(&mut gateway).is_empty() && gateway.is_ready());
}

#[test]
fn answers_find_their_calls_from_any_thread_and_in_any_order() {
    let (_site, mut logic, gateway) = pair();
    let [guest, metrics, health] =
        [Call::Account(Request::Enter(Entry::Guest), [192, 0, 2, 1].into()), Call::Metrics, Call::Health]
            .map(|made| call(&gateway, made));
    let (Call::Account(Request::Enter(Entry::Guest), _), first) = next_call(&mut logic) else { panic!() };
    let (Call::Metrics, second) = next_call(&mut logic) else { panic!() };
    drop(next_call(&mut logic));
    assert!(is_refused(&health));

    std::thread::spawn(move || second(Answer::Metrics("up 1".into())));
    assert!(matches!(metrics.recv_timeout(PATIENCE), Ok(Answer::Metrics(text)) if text == "up 1"));
    first(Answer::Account(Err(Refusal::new(Refusal::FULL, "Full."))));
    assert!(matches!(guest.recv_timeout(PATIENCE), Ok(Answer::Account(Err(refusal))) if refusal.code == Refusal::FULL));
}

#[test]
fn pending_calls_are_bounded_and_leave_room_for_pulses() {
    let (_site, _logic, gateway) = pair();
    let pending: Vec<_> = (0..PENDING_CALLS_MAX).map(|_| call(&gateway, Call::Metrics)).collect();
    assert!(matches!(call(&gateway, Call::Metrics).try_recv(), Err(TryRecvError::Disconnected)));
    assert!(pending.iter().all(|answered| matches!(answered.try_recv(), Err(TryRecvError::Empty))));
    assert!(gateway.is_ready());
}

#[test]
fn a_restarted_logic_is_found_again_and_gets_nothing_that_was_meant_for_the_old_one() {
    let (site, mut logic, mut gateway) = pair();
    let unanswered = call(&gateway, Call::Metrics);
    let _held = next_call(&mut logic);
    drop(logic);
    assert!(is_refused(&unanswered));
    assert!(matches!(call(&gateway, Call::Metrics).try_recv(), Err(TryRecvError::Disconnected)));

    let mut logic = LogicEnd::listen(&site.config).unwrap();
    assert!(matches!(logic.read(), Some(FromGateway::Connected)));
    gateway.send(&Pulse(b"old".into()));
    assert!(matches!(gateway.receive(PATIENCE), Some(FromLogic::Disconnected)) && !gateway.is_ready());
    assert!(matches!(gateway.receive(PATIENCE), Some(FromLogic::Connected)));
    gateway.send(&Pulse(b"new".into()));
    assert_eq!(next_pulse(&mut logic), b"new");
}

#[test]
fn a_gateway_may_start_before_the_key_exists() {
    let (site, mut logic) = logic();
    let key_file = site.folder.path().join("late");
    let mut gateway = GatewayEnd::dial(Config { key_file: key_file.clone(), ..site.config.clone() }).unwrap();
    await_problem(&mut gateway, "the relay key");
    std::fs::rename(&site.config.key_file, key_file).unwrap();
    meet(&mut logic, &mut gateway);
}

#[test]
fn a_second_gateway_waits_for_the_first_to_go_and_gets_none_of_its_answers() {
    let (site, mut logic, first) = pair();
    let mut second = site.dial();
    await_problem(&mut second, "has a gateway already");
    let _answered = call(&first, Call::Metrics);
    let (_, late) = next_call(&mut logic);
    drop(first);
    assert!(matches!(logic.read(), Some(FromGateway::Disconnected)));
    meet(&mut logic, &mut second);

    let answered = call(&second, Call::Metrics);
    late(Answer::Metrics("first".into()));
    next_call(&mut logic).1(Answer::Metrics("second".into()));
    assert!(matches!(answered.recv_timeout(PATIENCE), Ok(Answer::Metrics(text)) if text == "second"));
}

#[test]
fn stopping_ends_the_read_and_lets_last_sends_out() {
    let (_site, mut alone) = logic();
    let (_site, mut logic, mut gateway) = pair();
    for end in [&mut alone, &mut logic] {
        let stopper = end.stopper();
        std::thread::spawn(move || stopper.stop());
        assert!(end.read().is_none() && end.read().is_none());
    }
    logic.send(&Sends(b"bye".into()));
    assert_eq!(next_sends(&mut gateway), b"bye");
}

#[test]
fn another_key_version_or_tick_rate_is_refused_by_name() {
    let ((site, _logic), (other, _other_logic)) = (logic(), logic());
    let dial = |config| GatewayEnd::dial(config).unwrap();
    await_problem(&mut dial(Config { address: site.config.address, ..other.config.clone() }), "same relay key");
    let expected = "the gateway has tick_rate 60 and the logic has 30";
    await_problem(&mut dial(Config { tick_rate: 60, ..site.config.clone() }), expected);
    let [version, protocol, tick_rate] = handshake::terms(30);
    assert_eq!(
        site.authenticated([99, protocol, tick_rate]).unwrap_err().to_string(),
        format!("the gateway has relay version 99 and the logic has {version}; run both from the same build")
    );
}

#[test]
fn strangers_are_turned_away_and_silent_ones_do_not_keep_the_gateway_out() {
    let (site, mut logic) = logic();
    let connect = || TcpStream::connect(site.config.address).unwrap();
    for bytes in [b"GET / HTTP/1.1\r\nhost: x\r\n\r\n".to_vec(), [handshake::MAGIC.as_slice(), &[0; 44 + 32]].concat()]
    {
        let mut stranger = connect();
        stranger.write_all(&bytes).unwrap();
        assert!(rest_of(&stranger).len() <= 16 + 44 + 32, "a hello and a proof, but no verdict");
    }
    let _silent: Vec<_> = (0..3 * listener::HANDSHAKES_MAX).map(|_| connect()).collect();
    meet(&mut logic, &mut site.dial());
}

#[test]
fn an_impostor_can_neither_echo_the_proof_nor_pass_on_the_real_one() {
    let (site, _logic) = logic();
    let pipe = |from: &TcpStream, to: &TcpStream| {
        let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
        std::thread::spawn(move || std::io::copy(&mut from, &mut to).unwrap_or_default());
    };
    let key = key::read(&site.config.key_file).unwrap();
    for echoes in [true, false] {
        let impostor = TcpListener::bind("127.0.0.1:0").unwrap();
        let gateway = TcpStream::connect(impostor.local_addr().unwrap()).unwrap();
        let victim = impostor.accept().unwrap().0;
        if echoes {
            pipe(&victim, &victim);
        } else {
            let real = TcpStream::connect(site.config.address).unwrap();
            pipe(&victim, &real);
            pipe(&real, &victim);
        }
        let outcome = handshake::authenticate(&gateway, Role::Gateway, &key, handshake::terms(30));
        assert!(matches!(outcome, Err(RelayError::WrongKey)), "{outcome:?}");
    }
}

#[test]
fn no_call_is_sent_to_a_listener_without_the_key() {
    let (site, _logic) = logic();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut gateway =
        GatewayEnd::dial(Config { address: listener.local_addr().unwrap(), ..site.config.clone() }).unwrap();
    let mut impostor = listener.accept().unwrap().0;
    assert!(is_refused(&call(&gateway, Call::Metrics)));
    impostor.write_all(&[handshake::MAGIC.as_slice(), &[0; 44 + 32]].concat()).unwrap();
    assert_eq!(rest_of(&impostor).len(), 16 + 44 + 32);
    assert!(gateway.receive(Duration::ZERO).is_none());
}

#[test]
fn a_bad_frame_ends_its_connection_and_no_more() {
    let (site, mut logic) = logic();
    let header = |length: usize, kind: u8| [&(length as u32).to_le_bytes()[..], &[kind], &[0; 8]].concat();
    for bytes in [header(BODY_BYTES_MAX + 1, 0), header(0, 7), [header(1, 1), vec![0xc1]].concat()] {
        let mut stream = site.authenticated(handshake::terms(30)).unwrap();
        stream.write_all(&bytes).unwrap();
        assert!(matches!(logic.read(), Some(FromGateway::Connected)));
        assert!(matches!(logic.read(), Some(FromGateway::Disconnected)));
        assert!(rest_of(&stream).is_empty());
    }
    meet(&mut logic, &mut site.dial());
}

#[test]
fn a_frame_has_these_bytes_and_a_cut_one_is_not_delivered() {
    let mut bytes = Vec::new();
    frame::write(&mut bytes, Kind::Call, 0x0102, b"ab").unwrap();
    assert_eq!(bytes, [2, 0, 0, 0, 1, 2, 1, 0, 0, 0, 0, 0, 0, b'a', b'b']);
    assert!((0..bytes.len()).all(|length| matches!(frame::read(&mut &bytes[..length]), Err(RelayError::Closed))));
}

#[test]
fn a_taken_port_a_public_address_and_a_damaged_key_are_named() {
    let (site, _logic) = logic();
    let refusal = |config: &Config| LogicEnd::listen(config).err().unwrap().to_string();
    assert!(refusal(&site.config).starts_with("the logic cannot listen on 127.0.0.1:"));
    let public = Config { address: ([0, 0, 0, 0], 0).into(), ..site.config.clone() };
    assert!(matches!(public.check(), Err(RelayError::NotLoopback(_))));
    std::fs::write(&site.config.key_file, "secret").unwrap();
    assert!(refusal(&Config { address: ([127, 0, 0, 1], 0).into(), ..site.config.clone() }).contains("64 hexadecimal"));
}

#[cfg(unix)]
#[test]
fn the_key_is_made_private_and_refused_if_it_is_not() {
    use std::os::unix::fs::PermissionsExt;
    let (site, _logic) = logic();
    let path = &site.config.key_file;
    assert_eq!(std::fs::metadata(path).unwrap().permissions().mode() & 0o777, 0o600);
    std::fs::set_permissions(path, PermissionsExt::from_mode(0o640)).unwrap();
    assert!(key::read_or_create(path).unwrap_err().to_string().contains("other users have access"));
    await_problem(&mut site.dial(), "other users have access");
}
