import { isLost, post, postSurely, signIn } from "./api.js";
import { Emitter } from "./emitter.js";
import { Link } from "./link.js";
import { Pings } from "./pings.js";
import { PlayerData } from "./player-data.js";
import { Goodbye, LOBBY, Module, Refusal } from "./protocol.js";
import { Requests } from "./requests.js";
import { Room } from "./room.js";
import { Visit } from "./visit.js";

/** @import { Envelope, Identity, Left, ModeOffer, SeatPass, SignedIn, Welcome } from "./protocol.js" */
/** @import { MessageOf, ModeTypes, ModesOf, RequestOf } from "./protocol.js" */

/**
 * A room of any of a schema's games, which its `mode` tells apart.
 * @template Schema
 * @template [Game=Schema[Exclude<keyof Schema, "lobby">]]
 * @typedef {0 extends 1 & Schema ? Room : [Game] extends [never] ? Room : Game extends ModeTypes ? Room<Game> : never} RoomOf
 */

/**
 * The records of all of a schema's modes.
 * @template Schema
 * @template [Mode=ModesOf<Schema>]
 * @typedef {0 extends 1 & Schema ? Record<string, any>
 *   : (Mode extends ModeTypes ? (all: Mode["records"]) => void : never) extends (all: infer All) => void ? All : never} RecordsOf
 */

/**
 * @template Schema
 * @typedef {object} ClientEvents
 * @property {SignedIn} signedIn A session has begun. Keep its token to sign in again.
 * @property {Welcome} welcome The link is up, for the first time or again. A room is void until `entered`, unless it is
 *   on a room node.
 * @property {Refusal} ended The server has ended the session, and it is not resumed.
 * @property {RoomOf<Schema>} entered
 * @property {Left} left
 * @property {string} announcement
 * @property {string} moderated An operator has muted or unmuted the player, and this says so.
 * @property {0 extends 1 & Schema ? Envelope : ModesOf<Schema>["events"] & { area: number }} event Every event from
 *   the server, after the client has taken note of it.
 */

const NOT_SIGNED_IN = new Refusal("signed_out", "You are not signed in.");
const NOT_IN_ROOM = new Refusal("not_in_room", "You have left that room.");

/** For a failed check of whether a refused call had worked before. @param {Refusal} refusal The call's. */
const unlessLost = (refusal) => (/** @type {Refusal} */ error) => Promise.reject(isLost(error) ? error : refusal);

/**
 * A player's connection to a server: signs in, stays connected, makes requests and follows the room it is in.
 * @template [Schema=any] What `pulsegate schema --ts` writes. Without it, rows and messages are not checked.
 * @extends {Emitter<ClientEvents<Schema>>}
 */
export class Client extends Emitter {
  /** @type {"offline" | "connecting" | "online" | "reconnecting"} */
  state = "offline";
  /** @type {Identity | undefined} */
  account;
  /** @type {ModeOffer[]} */
  modes = [];
  /** In a cluster, the link to the room node of the match. @type {Visit | undefined} */
  visit;
  /** How often a decoded view has differed from the server's. */
  viewMismatches = 0;
  /** The player's records, wallet and inbox count, with events for their changes. @type {PlayerData<RecordsOf<Schema>>} */
  data = new PlayerData((command) => this.#request(Module.USER, command));
  /** @type {any} */
  #room;
  #server;
  #WebSocket;
  /** @type {string | undefined} */
  #token;
  /** @type {Link | undefined} */
  #link;
  #requests = new Requests();
  /** Apart from the others, so that an outage of either machine holds up only its own. */
  #nodeRequests = new Requests();
  /** @type {Promise<unknown>} */
  #signingIn = Promise.resolve();
  /** Whether a change of password has gone unanswered, and so may have worked. */
  #isPasswordUnsure = false;
  /** @type {Pings | undefined} */
  #pings;

  /**
   * @param {string} server Its HTTP address.
   * @param {{ WebSocket?: typeof WebSocket }} [options] A `WebSocket` class, for runtimes that have none.
   */
  constructor(server, options = {}) {
    super();
    this.#server = server;
    this.#WebSocket = options.WebSocket ?? WebSocket;
  }

  /** @returns {RoomOf<Schema> | undefined} */
  get room() {
    return this.#room;
  }

  /** The round trip to the machine that runs the player's room. */
  get pingMs() {
    return this.visit?.pings.leastMs ?? this.#pings?.leastMs;
  }

  /** Whether that machine has stopped answering though the link holds, as while its logic is being replaced. */
  get stalled() {
    return (this.visit?.pings ?? this.#pings)?.overdue ?? false;
  }

  guest() {
    return this.#signIn("guest", {});
  }

  /** A guest who registers keeps their account. @param {string} name @param {string} password */
  async register(name, password) {
    const token = this.account?.guest ? this.#token : undefined;
    const call = postSurely(
      () => signIn(this.#server, "register", { name, password, token }),
      token ? "bad_token" : "name_taken",
      async (refusal, wasLost) => {
        if (!token && !wasLost) throw refusal;
        return signIn(this.#server, "login", { name, password }).catch(unlessLost(refusal));
      },
    );
    await (this.#signingIn = call.then((signedIn) => this.#beginSession(signedIn)));
  }

  /** @param {string} name @param {string} password */
  login(name, password) {
    return this.#signIn("login", { name, password });
  }

  /** Begins a new session with a stored token, and takes over the account's seat. @param {string} token */
  resume(token) {
    return this.#signIn("resume", { token });
  }

  /** Revokes the token and gives up the seat. @param {{ everywhere?: boolean }} [options] */
  async logout({ everywhere = false } = {}) {
    await this.#giveUpToken("logout", { everywhere });
  }

  /** Revokes the account's other tokens too. @param {string} password @param {string} newPassword */
  async changePassword(password, newPassword) {
    const token = this.#token;
    const change = (/** @type {string} */ from) =>
      post(this.#server, "password", { token, password: from, new_password: newPassword });
    const call = () =>
      change(password).catch((refusal) => {
        this.#isPasswordUnsure ||= isLost(refusal);
        throw refusal;
      });
    // Trying the new password counts as a guess too.
    const confirm = (/** @type {Refusal} */ refusal) =>
      this.#isPasswordUnsure ? change(newPassword).catch(unlessLost(refusal)) : Promise.reject(refusal);
    await postSurely(call, "wrong_credentials", confirm);
    this.#isPasswordUnsure = false;
  }

  /** @param {string} [password] A guest has none. */
  async deleteAccount(password) {
    await this.#giveUpToken("delete", { password });
  }

  /** All that the server keeps about the account. @returns {Promise<any>} */
  async exportData() {
    const token = this.#token;
    const { next, ...all } = await post(this.#server, "export", { token });
    for (let from = next; from;) {
      const page = await post(this.#server, "export", { token, from });
      all.ledger.push(...page.ledger);
      all.matches.push(...page.matches);
      from = page.next;
    }
    return all;
  }

  /** Ends the session and gives up the seat. */
  close() {
    this.#endSession(Goodbye.QUIT, NOT_SIGNED_IN);
  }

  /**
   * Carried out at most once, however often the link drops.
   * @template {ModesOf<Schema>["requests"]["type"]} Type
   * @template {RequestOf<ModesOf<Schema>, Type>["command"]} Command
   * @param {Type} type A `Module`.
   * @param {Command} command
   * @param {MessageOf<RequestOf<ModesOf<Schema>, Type, Command>, [area: number]>} rest The message, and a room's area.
   * @returns {Promise<RequestOf<ModesOf<Schema>, Type, Command>["reply"]>} Fails with a `Refusal`.
   */
  request(type, command, ...rest) {
    return this.#request(type, command, rest[0], rest[1]);
  }

  /** @param {number} type @param {string} command @param {any} [message] @returns {Promise<any>} */
  #request(type, command, message = {}, area = LOBBY) {
    const requests = this.visit?.area === area ? this.#nodeRequests : this.#requests;
    return this.#link ? requests.add({ type, area, command, message }) : Promise.reject(NOT_SIGNED_IN);
  }

  /** @param {Parameters<typeof signIn>[1]} call @param {object} body */
  async #signIn(call, body) {
    await (this.#signingIn = signIn(this.#server, call, body).then((signedIn) => this.#beginSession(signedIn)));
  }

  /** @param {"logout" | "delete"} call @param {object} body */
  async #giveUpToken(call, body) {
    const token = this.#token;
    const done = postSurely(
      () => post(this.#server, call, { token, ...body }),
      "bad_token",
      (refusal, wasLost) => (wasLost ? Promise.resolve() : Promise.reject(refusal)),
    );
    await (this.#signingIn = done.then(() => this.close()));
  }

  /** @param {SignedIn} signedIn */
  #beginSession(signedIn) {
    const keepsSeat = signedIn.account.id === this.account?.id;
    this.#endSession(keepsSeat ? Goodbye.SUPERSEDED : Goodbye.QUIT, NOT_SIGNED_IN);
    this.account = signedIn.account;
    this.#token = signedIn.token;
    this.state = "connecting";
    const resume = { token: signedIn.token, session: signedIn.account.session };
    const renew = async () => (await signIn(this.#server, "resume", resume)).ticket;
    const tickets = { first: signedIn.ticket, renew };
    const link = new Link(this.#server, this.#WebSocket, tickets, {
      received: (data) => this.#receive(data),
      dropped: () => {
        this.state = "reconnecting";
        this.#requests.detach();
        if (!this.visit) this.#closeRoom();
      },
      ended: async (why) => {
        // Signing in or out ends the old link, which can be heard of before the call's own answer.
        await Promise.allSettled([this.#signingIn]);
        if (this.#link === link) this.#end(why);
      },
    });
    this.#link = link;
    const ping = () => this.#request(Module.LOGIN, "ping");
    this.#pings = new Pings(link, ping, () => this.state === "online");
    this.emit("signedIn", signedIn);
  }

  /** @param {Refusal} why */
  #end(why) {
    this.#endSession(Goodbye.QUIT, why);
    this.emit("ended", why);
  }

  /** @param {number} goodbye @param {Refusal} why */
  #endSession(goodbye, why) {
    this.#pings?.stop();
    this.#endVisit();
    this.#link?.close(goodbye);
    this.#requests.close(why);
    this.#requests = new Requests();
    this.#closeRoom();
    this.data.clear();
    this.#link = this.account = this.#token = undefined;
    this.state = "offline";
  }

  #closeRoom() {
    if (this.#room) this.#room.open = false;
    this.#room = undefined;
  }

  /** @param {number} area @param {SeatPass} pass */
  #takePass(area, pass) {
    const known = this.visit?.area === area ? this.visit : undefined;
    if (known?.pass.node === pass.node && known.pass.pass === pass.pass) return;
    if (known) known.close();
    else this.#endVisit();
    this.#closeRoom();
    this.visit = new Visit(area, pass, this.#WebSocket, this.#nodeRequests, {
      received: (data) => this.#receive(data, this.visit),
      dropped: () => this.#closeRoom(),
    });
  }

  #endVisit() {
    if (!this.visit) return;
    this.visit.close();
    this.visit = undefined;
    this.#nodeRequests.close(NOT_IN_ROOM);
    this.#closeRoom();
  }

  /** @param {Envelope | Uint8Array} envelope @param {Visit} [from] Without it, from the lobby's link. */
  #receive(envelope, from) {
    if (envelope instanceof Uint8Array) return from === this.visit ? this.#room?.receive(envelope) : undefined;
    const { type, area, command, message, id } = envelope;
    if (id) return (from ? this.#nodeRequests : this.#requests).settle(envelope);
    const room = this.#room?.area === area ? this.#room : undefined;
    switch (`${type} ${command}`) {
      case `${Module.LOGIN} welcome`:
        this.#welcome(message);
        break;
      case `${Module.LOGIN} moderated`:
        if (["kicked", "banned"].includes(message.measure)) this.#end(new Refusal(message.measure, message.text));
        else this.emit("moderated", message.text);
        break;
      case `${Module.MATCH} pass`:
        // It is a secret, so no listener sees it.
        return this.#takePass(area, message);
      case `${Module.MATCH} entered`:
        if (from) from.enter();
        else this.#endVisit();
        this.#closeRoom();
        this.#room = new Room(
          area,
          message,
          (frame) => (from?.link ?? this.#link)?.send(frame),
          (module, name, body) => this.#request(module, name, body, area),
        );
        // A seek enters the same replay again.
        [this.#room.playback, this.#room.following] = [room?.playback, room?.following];
        this.#room.on("mismatch", () => this.viewMismatches++);
        this.emit("entered", this.#room);
        break;
      case `${Module.MATCH} left`:
        // Word of an earlier room can come after the next has been entered.
        if (((this.visit ?? this.#room)?.area ?? area) !== area) break;
        this.#endVisit();
        this.#closeRoom();
        this.emit("left", message);
        break;
      case `${Module.MATCH} paused`:
        if (room) room.paused = message;
        break;
      case `${Module.MATCH} announcement`:
        this.emit("announcement", message.text);
        break;
      case `${Module.WATCH} following`:
        if (room) room.following = message;
        break;
      case `${Module.WATCH} playback`:
        if (this.#room) this.#room.playback = message;
        break;
    }
    this.data.note(envelope);
    if (type === Module.FIGHT) room?.hear(envelope);
    return this.emit("event", /** @type {any} */ (envelope));
  }

  /** @param {Welcome} welcome */
  #welcome(welcome) {
    const send = (/** @type {Envelope} */ envelope) => this.#link?.send(envelope);
    if (!welcome.seated || this.visit?.pass.watching) this.#endVisit();
    if (!this.visit) this.#closeRoom();
    this.account = welcome.account;
    this.modes = welcome.modes;
    this.state = "online";
    send({ type: Module.LOGIN, area: LOBBY, command: "hello", message: { greeting: welcome.greeting } });
    this.#requests.attach(welcome.resumed, send);
    this.data.load();
    this.emit("welcome", welcome);
  }
}
