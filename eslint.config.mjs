import css from "@eslint/css";
import js from "@eslint/js";
import baseline from "eslint-plugin-baseline-js";
import globals from "globals";

const STATIC = "rulec/table/static";

export default [
  { files: ["**/*.js"], ...js.configs.recommended },
  { files: ["rulec/**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["rulec/book/**/*.js"], languageOptions: { sourceType: "script" } },
  { files: ["editors/**/*.js"], languageOptions: { sourceType: "commonjs" } },
  // The overlay runs inside OBS 28, whose browser is Chromium 103. That has all that every browser had in 2021.
  {
    files: [`${STATIC}/{live,overlay}.js`],
    languageOptions: { ecmaVersion: 2022 },
    plugins: { baseline },
    rules: {
      "baseline/use-baseline": ["error", { available: 2021, includeWebApis: { preset: "heuristic" }, includeJsBuiltins: { preset: "heuristic" } }],
    },
  },
  {
    files: [`${STATIC}/{board,overlay}.css`],
    language: "css/css",
    plugins: { css },
    // Chromium had these two long before: the first since 80, the second in SVG since 35.
    rules: { "css/use-baseline": ["error", { available: 2021, allowProperties: ["overflow-wrap", "paint-order"] }] },
  },
];
