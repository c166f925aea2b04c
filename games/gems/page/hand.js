import { Refusal } from "../../net/protocol.js";
import { toast } from "../../shell/widgets.js";

/** @import { Point } from "./art.js" */
/** @import { BoardView } from "./board.js" */
/** @import { Team } from "./battle.js" */
/** @import { Rules } from "./schema.js" */

/** In cells. Less than half, so that a diagonal stroke slips between the two gems beside it. */
const REACH = 0.44;
/** A quick stroke is followed in steps of this many cells, so that it skips no gem. */
const STEP = 0.2;
const TRACE_INTERVAL_MS = 120;
const HINT_MS = 1500;
/** The turn has moved on, which the player can see. */
const OVERTAKEN = ["old_board", "out_of_turn", "battle_over"];

/** The player's own line: drawn by mouse, touch or keys, shown to teammates, and played on letting go. */
export class Hand {
  /** Stays up after letting go, until the new board comes. @type {number[]} */
  line = [];
  #view;
  #rules;
  #ask;
  /** Set while it is the player's turn. @type {Team | undefined} */
  #team;
  /** @type {{ id: number, at: Point } | undefined} */
  #pointer;
  /** Whether the line is still being picked with keys. */
  #picking = false;
  /** The cell that keys act on. None until one is pressed. @type {number | undefined} */
  cursor;
  #traced = "";
  #asking = false;
  #askedAt = -Infinity;
  #played = false;
  #tooShortAt = -Infinity;

  /** @param {BoardView} view @param {Rules} rules @param {(command: "link" | "trace", message: import("./schema.js").Link) => Promise<unknown>} ask */
  constructor(view, rules, ask) {
    this.#view = view;
    this.#rules = rules;
    this.#ask = ask;
    const { canvas } = view;
    // The browser would take a quick stroke for a fling, and swallow the next tap to stop it.
    canvas.addEventListener("touchstart", (event) => event.preventDefault());
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => event.pointerId === this.#pointer?.id && this.#drag(event));
    canvas.addEventListener("pointerup", (event) => event.pointerId === this.#pointer?.id && this.#release());
    canvas.addEventListener("pointercancel", (event) => event.pointerId === this.#pointer?.id && this.cancel());
  }

  /** @param {number} now */
  wasTooShort(now) {
    return now - this.#tooShortAt < HINT_MS;
  }

  /** Drops a line that has not been let go. */
  cancel() {
    if (this.#pointer || this.#picking) [this.line, this.#pointer, this.#picking] = [[], undefined, false];
  }

  /** The cursor first appears in the middle. @param {number[]} step */
  moveCursor([dx, dy]) {
    const { columns, rows } = this.#rules;
    const [x, y] = this.cursor === undefined ? [columns / 2 - dx, rows / 2 - dy] : this.#view.centreOf(this.cursor);
    this.cursor = this.#cellAt([x + dx, y + dy]) ?? this.cursor;
  }

  /** Links the gem under the cursor. Picking the line's last gem again lets go of it. */
  pick() {
    const cell = this.cursor;
    if (cell === undefined) this.moveCursor([0, 0]);
    else if (this.#picking && cell === this.line.at(-1)) this.#release();
    else if (this.#picking) this.#touch(this.#view.centreOf(cell));
    else if (this.#team && this.line.length === 0)
      [this.line, this.#picking, this.#tooShortAt] = [[cell], true, -Infinity];
  }

  /**
   * A line may be begun while the gems still fall. It is sent once the turn `isOpen`.
   * @param {Team | undefined} team Only on the player's turn. @param {boolean} isOpen @param {number} now
   */
  update(team, isOpen, now) {
    if (team?.turn.ends_tick !== this.#team?.turn.ends_tick || team?.version !== this.#team?.version) {
      this.cancel();
      [this.line, this.#traced, this.#played] = [[], "", false];
    }
    this.#team = team;
    if (!team || !isOpen || this.#played) return;
    const message = { board: team.version, cells: [...this.line] };
    const rested = !this.#asking && now - this.#askedAt >= TRACE_INTERVAL_MS;
    if (!this.#pointer && !this.#picking && this.line.length > 0) {
      this.#played = true;
      void this.#send("link", message, now);
    } else if (rested && this.line.join() !== this.#traced) {
      this.#traced = this.line.join();
      void this.#send("trace", message, now);
    }
  }

  /** @param {"link" | "trace"} command @param {import("./schema.js").Link} message @param {number} now */
  async #send(command, message, now) {
    const { line } = this;
    [this.#asking, this.#askedAt] = [true, now];
    try {
      await this.#ask(command, message);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (command === "trace" || line !== this.line) return;
      // Our clock ran ahead of a server that had stalled, so the same line is sent again.
      if (error.code === "still_falling") {
        setTimeout(() => line === this.line && (this.#played = false), TRACE_INTERVAL_MS);
        return;
      }
      [this.line, this.#played] = [[], false];
      if (!OVERTAKEN.includes(error.code)) toast(error.message, "error");
    } finally {
      this.#asking = false;
    }
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (this.#picking) this.cancel();
    this.cursor = undefined;
    const at = this.#pointOf(event);
    const cell = this.#cellAt(at);
    if (!this.#team || this.line.length > 0 || event.button !== 0 || cell === undefined) return;
    this.#view.canvas.setPointerCapture(event.pointerId);
    [this.line, this.#pointer, this.#tooShortAt] = [[cell], { id: event.pointerId, at }, -Infinity];
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    if (!this.#pointer) return;
    const [[x, y], to] = [this.#pointer.at, this.#pointOf(event)];
    const steps = Math.ceil(Math.hypot(to[0] - x, to[1] - y) / STEP);
    for (let step = 1; step <= steps; step++) {
      this.#touch([x + ((to[0] - x) * step) / steps, y + ((to[1] - y) * step) / steps]);
    }
    this.#pointer.at = to;
  }

  /** @param {Point} point */
  #touch(point) {
    const { line } = this;
    const [cell, last] = [this.#cellAt(point), line[line.length - 1]];
    if (cell === undefined || !this.#team) return;
    const [[x, y], [lastX, lastY]] = [this.#view.centreOf(cell), this.#view.centreOf(last)];
    if (Math.hypot(point[0] - x, point[1] - y) > REACH) return;
    const touches = Math.abs(x - lastX) <= 1 && Math.abs(y - lastY) <= 1;
    const { gems } = this.#team;
    if (cell === line.at(-2)) line.pop();
    else if (touches && !line.includes(cell) && gems[cell].colour === gems[last].colour) line.push(cell);
  }

  #release() {
    [this.#pointer, this.#picking] = [undefined, false];
    if (this.line.length < this.#rules.line_min) [this.line, this.#tooShortAt] = [[], performance.now()];
  }

  /** @param {PointerEvent} event @returns {Point} */
  #pointOf({ clientX, clientY }) {
    const { left, top, size } = this.#view.placement;
    return [(clientX - left) / size, (clientY - top) / size];
  }

  /** @param {Point} point */
  #cellAt([x, y]) {
    const { columns, rows } = this.#rules;
    return x >= 0 && x < columns && y >= 0 && y < rows ? Math.floor(y) * columns + Math.floor(x) : undefined;
  }
}
