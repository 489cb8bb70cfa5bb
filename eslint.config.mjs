import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["rulec/**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["editors/**/*.js"], languageOptions: { sourceType: "commonjs" } },
];
