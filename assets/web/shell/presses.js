// A double click, a double tap or a repeated Enter acts once. The server can answer between the two halves, and by then
// another button may lie in the first one's place, so this watches the whole page and not each button.

const DOUBLE_MS = 500;
const DOUBLE_TAP_PIXELS = 24;
/** Someone who goes on pressing for this long means it. */
const INSISTING_MS = 1500;

/** Guards every button and link, except those in or with `data-rapid`: skills, steppers and the like. */
export function ignoreDoublePresses() {
  /** The last press, until something else is done. @type {{ by: string, at: number, x: number, y: number } | undefined} */
  let last;
  let actedAt = -Infinity;
  /** Whether the press under way is to be ignored. */
  let repeated = false;

  /** @type {<Type extends keyof WindowEventMap>(type: Type, listener: (event: WindowEventMap[Type]) => unknown) => void} */
  const on = (type, listener) => addEventListener(type, listener, { capture: true });
  /** @param {Event} event @param {string} by */
  const press = ({ timeStamp: at }, by, x = 0, y = 0) => {
    const near = last?.by === by && at - last.at < DOUBLE_MS && Math.hypot(x - last.x, y - last.y) < DOUBLE_TAP_PIXELS;
    last = { by, at, x, y };
    return near && at - actedAt < INSISTING_MS;
  };

  on("pointerdown", (event) => (repeated = press(event, event.pointerType, event.clientX, event.clientY)));
  // A mouse's clicks are counted by the system, at the speed that its user has set.
  on("mousedown", ({ detail, timeStamp }) => {
    if (last?.by === "mouse") repeated = detail > 1 && timeStamp - actedAt < INSISTING_MS;
  });
  on("keydown", (event) => {
    if (event.repeat) repeated = event.key === "Enter";
    else repeated = press(event, event.key) && (event.key === "Enter" || event.key === " ");
  });
  on("input", () => (last = undefined));

  on("click", (event) => {
    if (!event.isTrusted) return;
    const target = /** @type {Element} */ (event.target);
    if (repeated && target.closest("button, a") && !target.closest("[data-rapid]")) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else actedAt = last?.at ?? actedAt;
    repeated = false;
  });
  // The second half would close a dialog that the first has opened, by landing beside it.
  on("cancel", (event) => repeated && event.preventDefault());
}
