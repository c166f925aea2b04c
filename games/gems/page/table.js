import { calm, clockText, fill, h, setText } from "../../shell/dom.js";
import { actionButton, attempt } from "../../shell/widgets.js";
import { gemPicture } from "./art.js";
import { Clock, nameOf, readBattle } from "./battle.js";
import { BoardView } from "./board.js";
import { exampleLine, tip } from "./coach.js";
import { Hand } from "./hand.js";
import { HeroCard } from "./heroes.js";
import { percentLeft, resultPanel, teamName } from "./result.js";

/** @import { App } from "../../shell/app.js" */
/** @import { Battle, Fighter, Room, Team } from "./battle.js" */
/** @import { Rules } from "./schema.js" */

const URGENT_TURN_S = 3;
const URGENT_BATTLE_S = 30;
const EXAMPLE_STEP_MS = 450;
const BY_TOUCH = matchMedia("(pointer: coarse)");
const RIM = "#3b3466";
const RIM_ON_TURN = "#ffb627";

/** All that is on show during one stay in a gem room. What comes in twos has the viewer's own team first. */
export class Table {
  element = h("div", { class: "layout" });
  /** @type {Battle | undefined} */
  battle;
  #app;
  #room;
  /** @type {Rules} */
  #rules;
  #clock;
  /** @type {Map<number, HeroCard>} */
  #cards = new Map();
  #totals = [h("b"), h("b")];
  #time = h("time");
  #banners = [0, 1].map((side) => {
    const [text, seconds] = [h("span", { role: side === 0 && "status" }), h("time")];
    return { text, seconds, element: h("p", { class: `banner side-${side}` }, text, seconds) };
  });
  #countdown = h("b", { class: "starts-in" });
  #tip = h("p", { class: "tip", "aria-live": "polite" });
  /** @type {number[]} */
  #example = [];
  /** @type {Element | undefined} */
  #result;

  /** @param {App} app @param {Room} room */
  constructor(app, room) {
    this.#app = app;
    this.#room = room;
    this.#rules = room.briefing;
    this.#clock = new Clock(room);
    this.boards = [new BoardView(this.#rules), new BoardView(this.#rules)];
    this.hand = new Hand(this.boards[0], this.#rules, (command, message) => room.request(command, message));
    room.on("frame", (frame) => {
      const battle = readBattle(frame, room);
      if (battle) this.#show(battle, performance.now());
    });
  }

  cast() {
    const { me, course } = this.battle ?? {};
    if (me && !course?.over) void attempt(() => this.#room.request("cast"));
  }

  /** Makes the next living enemy the team's target. */
  aimAtNext() {
    if (!this.battle?.me || this.battle.course.over) return;
    const [{ target }, { fighters }] = this.battle.teams;
    const living = fighters.filter(({ vitals }) => vitals.health > 0).map(({ seat }) => seat);
    void attempt(() => this.#room.request("aim", { target: living[(living.indexOf(target) + 1) % living.length] }));
  }

  /** @param {number} now */
  draw(now) {
    if (!this.battle) return;
    this.#clock.advance(now);
    const { teams, me, course } = this.battle;
    const isMyTurn = teams[0].turn.seat === me?.seat && this.#room.open;
    this.hand.update(isMyTurn ? teams[0] : undefined, this.#clock.tick >= teams[0].turn.opens_tick, now);
    this.element.classList.toggle("my-turn", isMyTurn);
    this.boards[0].draw(
      isMyTurn ? this.#ownLine(now) : teams[0].drawn,
      isMyTurn ? RIM_ON_TURN : RIM,
      now,
      this.hand.cursor,
    );
    this.boards[1].draw([], RIM, now);
    for (const side of [0, 1]) this.#drawBanner(this.battle, side, now);

    const startsIn = Math.ceil(this.#clock.secondsUntil(course.starts_tick));
    setText(this.#countdown, startsIn > 0 ? `${startsIn}` : "");
    if (course.over) return;
    const seconds = Math.min(
      this.#clock.secondsUntil(course.until_tick),
      this.#rules.battle_ticks / this.#room.tickRate,
    );
    setText(this.#time, clockText(Math.ceil(seconds)));
    this.#time.classList.toggle("urgent", seconds <= URGENT_BATTLE_S);
  }

  /** Until the player takes over, a newcomer's example draws itself again and again. @param {number} now */
  #ownLine(now) {
    const [{ line, cursor }, example] = [this.hand, this.#example];
    if (line.length > 0 || cursor !== undefined) return line;
    return calm.matches ? example : example.slice(0, 1 + (Math.floor(now / EXAMPLE_STEP_MS) % (example.length + 1)));
  }

  /** @param {Battle} battle @param {number} now */
  #show(battle, now) {
    // Besides the first frame, edited data can bring other heroes to a practice room.
    const heroes = (/** @type {Battle} */ { teams }) => teams.flatMap((team) => team.fighters.map(({ hero }) => hero));
    if (!this.battle || JSON.stringify(heroes(this.battle)) !== JSON.stringify(heroes(battle))) this.#layOut(battle);
    this.battle = battle;
    battle.teams.forEach((team, side) => {
      this.boards[side].show(team, now);
      for (const fighter of team.fighters) this.#cards.get(fighter.seat)?.update(fighter, battle, this.#cards);
      const health = `${percentLeft(team)}%`;
      setText(this.#totals[side], health);
      this.#totals[side].parentElement?.style.setProperty("--health", health);
    });
    setText(this.#tip, tip(battle, this.#rules, BY_TOUCH.matches));
    this.#example = exampleLine(battle, this.#rules);
    if (battle.course.over && !this.#result) {
      const footer = Boolean(battle.me) && actionButton("Continue", () => this.#app.stage.leave(), "primary");
      this.element.append((this.#result = resultPanel(battle, this.#rules, footer)));
    }
  }

  /** @param {Battle} battle */
  #layOut(battle) {
    const { teams, me } = battle;
    /** @param {Fighter} fighter */
    const card = (fighter) => {
      const aim = () => attempt(() => this.#room.request("aim", { target: fighter.seat }));
      const isEnemy = me && fighter.player.team !== me.player.team;
      const made = new HeroCard(fighter, this.#rules, fighter === me ? () => this.cast() : isEnemy ? aim : undefined);
      this.#cards.set(fighter.seat, made);
      return made.element;
    };
    const totals = this.#totals.map((total, side) =>
      h("span", { class: `meter health side-${side}` }, h("span", {}, teamName(battle, teams[side])), total),
    );
    const sides = teams.flatMap((team, side) => {
      const { canvas } = this.boards[side];
      canvas.classList.add(`side-${side}`);
      canvas.setAttribute("aria-label", `${teamName(battle, team)}'s board`);
      const label = teamName(battle, team);
      const heroes = h("section", { class: `heroes side-${side}`, "aria-label": label }, ...team.fighters.map(card));
      return [heroes, this.#banners[side].element, canvas];
    });
    const scales = h("header", { class: "scales" }, totals[0], this.#time, totals[1]);
    fill(this.element, scales, ...sides, this.#poolPanel(teams[0]), this.#tip, this.#countdown, this.#result);
  }

  /** @param {Team} team */
  #poolPanel({ weights }) {
    if (!weights) return undefined;
    const sum = weights.reduce((total, weight) => total + weight);
    const shares = this.#rules.colours.map((colour, at) =>
      h("li", { title: colour }, gemPicture(colour), `${Math.round((100 * weights[at]) / sum)}%`),
    );
    const title = "How often each gem comes. Your leader's hero sets this, and the enemy is not told.";
    return h("section", { class: "pool", title }, h("h3", {}, "Gem pool"), h("ul", {}, ...shares));
  }

  /** @param {Battle} battle @param {number} side @param {number} now */
  #drawBanner({ teams, me, course }, side, now) {
    const [{ element, text, seconds }, { turn, fighters }] = [this.#banners[side], teams[side]];
    const holder = fighters.find(({ seat }) => seat === turn.seat);
    const turnSeconds = this.#rules.turn_ticks / this.#room.tickRate;
    const left = holder ? Math.min(turnSeconds, this.#clock.secondsUntil(turn.ends_tick)) : 0;
    const nobody = course.over ? "The battle is over" : turn.ends_tick ? "Get ready" : "Everyone is away";
    setText(text, !holder ? nobody : holder === me ? this.#prompt(now) : `${nameOf(holder)}'s turn`);
    setText(seconds, holder ? `${Math.ceil(left)}` : "");
    element.classList.toggle("urgent", Boolean(holder) && left <= URGENT_TURN_S);
    element.style.setProperty("--left", `${((100 * left) / turnSeconds).toFixed(1)}%`);
  }

  /** On the player's own turn: what their line is worth so far. @param {number} now */
  #prompt(now) {
    const { line_min, bomb_line, star_line, bonus_percent } = this.#rules;
    const { length } = this.hand.line;
    if (this.hand.wasTooShort(now)) return `Drag through ${line_min} or more`;
    if (length < line_min) return this.battle?.me?.tally.lines ? "Your turn" : "Your turn: drag a line";
    const bonus = (length - line_min) * bonus_percent;
    const leaves = length >= star_line ? "star" : length >= bomb_line && "bomb";
    return [`${length} gems`, bonus > 0 && `+${bonus}%`, leaves && `leaves a ${leaves}`].filter(Boolean).join(" · ");
  }
}
