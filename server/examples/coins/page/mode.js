import { plainMode } from "/games/plain/mode.js";

export default plainMode("coins", {
  title: "Coin rush",
  goal: "Pick up coins before the others do, or together before the time is up.",
});
