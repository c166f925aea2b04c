import { Timeline } from "../../net/timeline.js";
import { Pilot } from "./pilot.js";
import { Scene } from "./scene.js";

/** @import { Room } from "./rules.js" */

/** All that the page holds for one stay in a tank room. */
export class Battle {
  /** @param {Room} room */
  constructor(room) {
    this.room = room;
    this.briefing = room.briefing;
    this.timeline = new Timeline(room);
    this.pilot = room.seat === undefined ? undefined : new Pilot(room, room.seat);
    this.scene = new Scene(this.briefing, this.timeline, this.pilot);
  }
}
