// Lists the page's screens and panels. Games are listed in `games/index.js`.

import { lobbyPanels, lobbyScreens } from "./lobby/index.js";
import { bar } from "./panels/bar.js";
import { notices } from "./panels/notices.js";
import { playback } from "./panels/playback.js";
import { home } from "./screens/home.js";
import { watch } from "./screens/watch.js";
import { App } from "./shell/app.js";

export const app = new App([home, ...lobbyScreens, watch], [bar, playback, ...lobbyPanels, notices]);
