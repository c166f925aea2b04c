import js from "@eslint/js";
import globals from "globals";

const PAGES = ["assets/web/**", "games/*/page/**"];

export default [
  { ignores: ["**/target/", "state/", "bench/peers/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Players' text must stay text: build elements with h().",
        })),
      ],
    },
  },
  { files: PAGES, ignores: ["assets/web/net/**"], languageOptions: { globals: globals.browser } },
  {
    // The connection code runs in Node too, so it knows neither the DOM nor the rest of the page.
    files: ["assets/web/net/**"],
    languageOptions: { globals: globals["shared-node-browser"] },
    rules: { "no-restricted-imports": ["error", { patterns: ["../*"] }] },
  },
  {
    // A build may lack any game. What two games share lies in `assets/web/games`.
    files: PAGES,
    ignores: ["assets/web/net/**"],
    rules: { "no-restricted-imports": ["error", { patterns: [{ regex: "/(tanks|moba|gems|galaxy)/" }] }] },
  },
  { ignores: PAGES, languageOptions: { globals: globals.node } },
  { files: ["server/examples/**"], languageOptions: { globals: globals.browser } },
  // Tests hand some of their functions to the page.
  {
    files: ["tests/{browser,webdriver}/**", "bench/features/frames.js"],
    languageOptions: { globals: globals.browser },
  },
];
