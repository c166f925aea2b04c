// A crowd of players on the client package: `node crowd.js URL PLAY SIZE`.
// It waits for a line of input before and after each step, while the benchmark reads the server's clocks.

import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { Client, Module } from "../../assets/web/net/node.js";

/** @typedef {InstanceType<typeof Client>} Player */

const [url, play, size] = process.argv.slice(2);
const input = createInterface(process.stdin)[Symbol.asyncIterator]();
const PASSWORD = "a benchmark's password";
const SIGN_INS_AT_ONCE = 100;

/** @template T @param {string} name @param {() => Promise<T>} work */
async function step(name, work) {
  console.log(`step ${name}`);
  await input.next();
  const outcome = await work();
  console.log("done");
  await input.next();
  return outcome;
}

/** @template T @param {Player[]} players @param {(player: Player, index: number) => T} act */
const all = (players, act) => Promise.all(players.map(act));

/**
 * The message of the next event of this name that `fits`.
 * @param {Player} player @param {string} name @param {(message: any) => unknown} [fits]
 */
function next(player, name, fits = () => true) {
  return new Promise((resolve, reject) => {
    const heard = new AbortController();
    const dropped = () => reject(new Error(`A link dropped before \`${name}\` came. Is the machine busy?`));
    if (player.state === "online") player.on("welcome", dropped, heard.signal);
    const hear = ({ command, message }) => command === name && fits(message) && (heard.abort(), resolve(message));
    player.on("event", hear, heard.signal);
  });
}

/**
 * Players whom the lobby knows.
 * @param {number} count @param {(player: Player, index: number) => Promise<void>} [signIn]
 */
async function arrive(count, signIn = (player) => player.guest()) {
  const players = Array.from({ length: count }, () => new Client(url));
  const waiting = players.entries();
  const door = async () => {
    for (const [index, player] of waiting) await Promise.all([next(player, "profile"), signIn(player, index)]);
  };
  await Promise.all(Array.from({ length: SIGN_INS_AT_ONCE }, door));
  return players;
}

/** @param {Player} player @param {string} stage */
const reaches = (player, stage) => next(player, "activity", (activity) => activity.stage === stage);

/** @param {Player[]} players @param {string} stage @param {(player: Player, index: number) => Promise<unknown>} act */
const moveTo = (players, stage, act) =>
  all(players, async (player, index) => (await Promise.all([reaches(player, stage), act(player, index)]))[0]);

/** @type {Record<string, (count: number) => Promise<unknown>>} */
const plays = {
  guests: (count) => step("A storm of guests", () => arrive(count)),

  async passwords(count) {
    const calling = (call) => () => arrive(count, (player, index) => player[call](`Player ${index}`, PASSWORD));
    await all(await step("A storm of registrations", calling("register")), (player) => player.close());
    await step("A storm of logins", calling("login"));
  },

  async matches(count) {
    const players = await arrive(count);
    const ask = (player, command, message) => player.request(Module.SELECT, command, message);
    await step("Matching all into MOBA duels", () =>
      moveTo(players, "entering", (player) => player.request(Module.MATCH, "queue", { mode: "moba", queue: "1v1" })),
    );
    await step("Their hero select", async () => {
      await moveTo(players, "picking", (player) => ask(player, "enter"));
      await moveTo(players, "loading", (player) => ask(player, "pick", { hero: 1 }).then(() => ask(player, "ready")));
    });
    const givenUp = new Set();
    /** @param {Player} player */
    const playBriefly = async (player) => {
      await Promise.all([next(player, "entered"), ask(player, "loaded")]);
      const { room } = player;
      // One process cannot decode the snapshots of so many matches.
      room.receive = () => {};
      if (givenUp.has(room.area)) return;
      givenUp.add(room.area);
      await player.request(Module.FIGHT, "surrender", { agree: true }, room.area);
    };
    await step("Opening their rooms, surrendering and saving the results", () =>
      all(players, (player) => Promise.all([next(player, "result"), playBriefly(player)])),
    );
  },

  async guild(count) {
    const [lines, speakers] = [200, 10];
    const members = await arrive(count);
    const ask = (player, command, message) => player.request(Module.USER, command, message);
    const { id } = await ask(members[0], "create_guild", { name: "Everybody" });
    /** A player may ask the store 30 things at once, so each officer admits ten. @param {number} first */
    const admitTen = async (first) => {
      const [officer, batch] = [members[first - 1], members.slice(first, first + 10)];
      if (first > 1) await ask(members[0], "set_guild_role", { ...named(officer), role: "officer" });
      const known = members.slice(0, first + batch.length);
      const told = all(known, (member) => next(member, "guild", ({ guild }) => guild?.members.length === known.length));
      for (const member of batch) {
        await ask(member, "apply_to_guild", { guild: id });
        await ask(officer, "invite_to_guild", named(member));
      }
      await told;
    };
    for (let first = 1; first < count - 10; first += 10) await admitTen(first);
    await step("Its last nine join a guild, one by one", () => admitTen(count - 9));
    await step(`${lines} lines of chat to it`, async () => {
      const heard = all(members, (member) => next(member, "said", countsTo(lines)));
      await all(members.slice(0, speakers), async (speaker) => {
        for (let line = 0; line < lines / speakers; line++) {
          await ask(speaker, "say", { channel: "guild", text: `Line ${line}: who is up for a battle tonight?` });
        }
      });
      await heard;
    });
  },

  async leaderboards(profiles) {
    const [readers, reads] = [await arrive(50), 10];
    const reading = (read) => () =>
      all(readers, async (reader, index) => {
        for (let turn = 0; turn < reads; turn++) await read(reader, index * reads + turn);
      });
    const [count, ask] = [readers.length * reads, (reader, ...request) => reader.request(Module.USER, ...request)];
    await step(
      `${count} leaderboard reads`,
      reading(async (reader) => assert.equal((await ask(reader, "leaderboard", { mode: "moba" })).total, profiles)),
    );
    await step(
      `${count} profiles, with their ranks`,
      reading(async (reader, n) => assert((await ask(reader, "get_profile", { account: n + 1 })).ratings.moba.rank)),
    );
  },

  async list() {
    const viewers = await arrive(20);
    await step(`${viewers.length} players list the replays`, () =>
      all(viewers, async (viewer) => assert((await viewer.request(Module.WATCH, "list")).replays.length > 0)),
    );
  },

  async seek(area) {
    const [viewer] = await arrive(1);
    const watching = (command, message) =>
      Promise.all([next(viewer, "playback"), next(viewer, "entered"), viewer.request(Module.WATCH, command, message)]);
    const [{ last_tick }] = await step("Opening the replay on a server", () => watching("replay", { area }));
    await step("Ten seeks in it", async () => {
      for (let seek = 10; seek > 0; seek--) {
        await watching("steer", { seek_tick: Math.floor((last_tick * seek) / 11), paused: true });
      }
    });
  },
};

/** @param {Player} player */
const named = (player) => ({ account: player.account.id });
/** True from its `count`th call on. @param {number} count */
const countsTo = (count) => () => --count <= 0;

await plays[play](Number(size));
console.log("end");
