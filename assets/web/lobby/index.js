// The lobby's screens and panels, for `main.js`.

import { chatPanel } from "./chat.js";
import { dock } from "./dock.js";
import { friendsScreen } from "./friends.js";
import { guildScreen } from "./guild.js";
import { inboxScreen } from "./inbox.js";
import { leaderboardsScreen } from "./leaderboards.js";
import { partyScreen } from "./party.js";
import { profileScreen } from "./profile.js";
import { selectPanel } from "./select.js";
import { shopScreen } from "./shop.js";

export const lobbyScreens = [
  friendsScreen,
  guildScreen,
  leaderboardsScreen,
  profileScreen,
  partyScreen,
  shopScreen,
  inboxScreen,
];
export const lobbyPanels = [dock, selectPanel, chatPanel];
