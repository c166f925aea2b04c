import { Emitter } from "../net/emitter.js";
import { LOBBY, Module } from "../net/protocol.js";
import { attempt } from "../shell/widgets.js";
import { ChatLog } from "./chat-log.js";

/** @import { Client } from "../net/client.js" */
/** @import { MessageOf, RequestOf } from "../net/protocol.js" */
/** @import { Select } from "./types.js" */
/** @import { Activity, Contacts, HeroOffer, Invitation, MyGuild, Party, PastMatch, Player, Profile, Schema } from "../net/schema.js" */

/** @typedef {Schema["lobby"]} Mode */

/**
 * Makes a request of one module.
 * @template Type
 * @typedef {<Command extends RequestOf<Mode, Type>["command"]>(command: Command,
 *   ...message: MessageOf<RequestOf<Mode, Type, Command>>) => Promise<RequestOf<Mode, Type, Command>["reply"]>} Ask
 */

/**
 * @typedef {object} LobbyEvents
 * @property {void} changed
 * @property {void} stale Earlier answers may be out of date: the link is new, or a match has been saved.
 * @property {Player} whisper The player wants to whisper to someone.
 */

/** How long a request waits for the profile, before it is sent to get the server's own refusal. */
const PROFILE_WAIT_MS = 5000;

/** All that the server has said about one account. It says it again on every new link. */
class Known {
  /** @type {Profile | undefined} */
  profile;
  /** @type {Contacts} */
  contacts = { friends: [], incoming: [], outgoing: [], blocked: [] };
  /** @type {MyGuild | undefined} */
  guilds;
  /** @type {Party | null} */
  party = null;
  /** @type {Invitation[]} */
  invitations = [];
  /** @type {Party[]} */
  teamRooms = [];
  /** @type {Activity} */
  activity = { state: "idle", reason: null, penalty_seconds: 0 };
  /** The latest match, until the next is sought. @type {PastMatch | undefined} */
  result;
  resultSeen = false;
  /** The latest that this page has seen, which names the queue of the match that follows. @type {Select | undefined} */
  lastSelect;
}

/**
 * The page's picture of the lobby, which the screens draw, and its way to ask the lobby for things.
 * @extends {Emitter<LobbyEvents>}
 */
export class Lobby extends Emitter {
  known = new Known();
  chat = new ChatLog(0);
  /** The account's id. */
  me = 0;
  /** By mode, of those with queues. @type {Record<string, HeroOffer[]>} */
  heroes = {};
  /** @type {Client} */
  #client;
  #activityAt = 0;
  /** Whether the server has loaded the profile since the latest welcome. */
  #loaded = false;

  /** @param {Client<Schema>} client */
  constructor(client) {
    super();
    this.#client = client;
    client.on("signedIn", ({ account }) => {
      this.#loaded = false;
      if (account.id !== this.me) [this.me, this.known, this.chat] = [account.id, new Known(), new ChatLog(account.id)];
      this.change();
    });
    client.data.on("wallet", () => this.change());
    client.data.on("inbox", () => this.change());
    client.on("event", (envelope) => {
      if (envelope.area === LOBBY && this.#note(envelope)) this.change();
    });
  }

  /** The activity's seconds are as of its arrival, which was this long ago. */
  get activityAgeSeconds() {
    return (performance.now() - this.#activityAt) / 1000;
  }

  get leadsParty() {
    return this.known.party?.members[0].account === this.me;
  }

  get guild() {
    return this.known.guilds?.guild ?? undefined;
  }

  get role() {
    return this.guild?.members.find(({ account }) => account === this.me)?.role;
  }

  get select() {
    return this.known.activity.state === "selecting" ? this.known.activity : undefined;
  }

  /** @type {Ask<typeof Module.USER>} */
  user = (command, ...message) => this.#request(Module.USER, command, message[0]);
  /** @type {Ask<typeof Module.MATCH>} */
  match = (command, ...message) => this.#request(Module.MATCH, command, message[0]);
  /** @type {Ask<typeof Module.SELECT>} */
  inSelect = (command, ...message) => this.#request(Module.SELECT, command, message[0]);

  /** @param {Player} player */
  whisperTo(player) {
    this.emit("whisper", player);
  }

  /** Nobody is told of a deletion, so the chat asks. If that fails, it asks again the next time. */
  async checkChatNames() {
    const findDeleted = async (/** @type {number[]} */ accounts) =>
      (await this.user("find_deleted", { accounts })).accounts;
    await attempt(
      () => this.chat.forgetDeleted(findDeleted),
      () => {},
    );
    this.change();
  }

  /** Redraws what has changed. @param {Partial<Known>} [changes] */
  change(changes) {
    Object.assign(this.known, changes);
    this.emit("changed", undefined);
  }

  /** @param {number} type @param {string} command @param {unknown} message */
  async #request(type, command, message) {
    if (!this.#loaded) {
      const patience = AbortSignal.timeout(PROFILE_WAIT_MS);
      await new Promise((resolve) => {
        patience.onabort = resolve;
        this.on("stale", resolve, patience);
      });
    }
    return this.#client.request(type, command, message);
  }

  /** @param {Mode["events"]} envelope @returns {boolean} Whether it was the lobby's. */
  #note({ command, message }) {
    const { known } = this;
    switch (command) {
      case "welcome":
        this.#loaded = false;
        break;
      case "profile":
        known.profile = message;
        if (this.#loaded) break;
        this.#loaded = true;
        this.#fetchAllHeroes();
        this.emit("stale", undefined);
        break;
      case "modes":
        this.#client.modes = message.modes;
        this.#fetchAllHeroes();
        break;
      case "result":
        [known.result, known.resultSeen] = [message, false];
        this.emit("stale", undefined);
        break;
      case "contacts":
        known.contacts = message;
        break;
      case "presence":
        known.contacts.friends = known.contacts.friends.map((old) => (old.account === message.account ? message : old));
        break;
      case "guild":
        known.guilds = message;
        break;
      case "said":
        this.chat.add(message);
        break;
      case "party":
        [known.party, known.invitations] = [message.party, message.invitations];
        break;
      case "team_rooms":
        known.teamRooms = message.rooms;
        break;
      case "activity":
        // An edit of the data may have changed them since the last select.
        if (message.state === "selecting" && message.id !== this.select?.id) this.#fetchHeroes(message.mode);
        if (message.state === "selecting") known.lastSelect = message;
        [known.activity, this.#activityAt] = [message, performance.now()];
        if (message.state === "queued" || message.state === "selecting") known.result = undefined;
        break;
      default:
        return false;
    }
    return true;
  }

  #fetchAllHeroes() {
    for (const { name, queues } of this.#client.modes) if (queues.length > 0) this.#fetchHeroes(name);
  }

  /** @param {string} mode */
  #fetchHeroes(mode) {
    const fetchList = async () => {
      this.heroes[mode] = (await this.user("heroes", { mode })).heroes;
      this.change();
    };
    // Only a lost link fails this, and the next link asks again.
    void attempt(fetchList, () => {});
  }
}
