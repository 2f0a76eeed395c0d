import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.nodeBuiltin } },
  // These scripts hold functions that run in a page.
  { files: ["browser/*.js"], languageOptions: { globals: globals.browser } },
];
