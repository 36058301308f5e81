import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["target/"]),
  js.configs.recommended,
  { files: ["**/*.ts"], extends: [typescript.configs.recommended] },
  { files: ["**/*.{js,mjs}"], ignores: ["web-ui/**"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["web-ui/**"], languageOptions: { globals: globals.browser } },
  // Browser tests run in Node, and hand functions to the page.
  { files: ["web-ui/tests/**", "web-ui/*.config.js"], languageOptions: { globals: globals.nodeBuiltin } },
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" } },
);
