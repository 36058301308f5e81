import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["target/"]),
  js.configs.recommended,
  { files: ["**/*.ts"], extends: [typescript.configs.recommended] },
  // Starters read other programs' documents, which the module gives as `any`.
  { files: ["clearings-core/starters/**/*.ts"], rules: { "@typescript-eslint/no-explicit-any": "off" } },
  { files: ["**/*.{js,mjs}"], ignores: ["web-ui/**"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["web-ui/**"], languageOptions: { globals: globals.browser } },
  // Browser tests run in Node, and hand functions to the page.
  { files: ["web-ui/tests/**", "web-ui/*.config.js"], languageOptions: { globals: globals.nodeBuiltin } },
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" } },
);
