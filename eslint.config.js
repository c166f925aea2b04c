import js from "@eslint/js";
import globals from "globals";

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
  { files: ["assets/web/**"], ignores: ["assets/web/net/**"], languageOptions: { globals: globals.browser } },
  {
    // The connection code runs in Node too, so it knows neither the DOM nor the rest of the page.
    files: ["assets/web/net/**"],
    languageOptions: { globals: globals["shared-node-browser"] },
    rules: { "no-restricted-imports": ["error", { patterns: ["../*"] }] },
  },
  {
    // What two games share lies in `games/` itself.
    files: ["assets/web/games/*/**"],
    rules: { "no-restricted-imports": ["error", { patterns: [{ regex: "\\./(tanks|moba|gems|galaxy)/" }] }] },
  },
  { ignores: ["assets/web/**"], languageOptions: { globals: globals.node } },
  { files: ["server/examples/**"], languageOptions: { globals: globals.browser } },
  // Tests hand some of their functions to the page.
  { files: ["tests/browser/**", "bench/features/frames.js"], languageOptions: { globals: globals.browser } },
];
