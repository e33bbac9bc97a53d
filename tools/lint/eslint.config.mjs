import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  // The script tests try the corners of the language, which is just what a linter forbids.
  { ignores: ["build", "_build", "**/dist", "tests/scripts"] },
  js.configs.recommended,
  ...typescript.configs.strict.map((config) => ({ ...config, files: ["**/*.{ts,mts,cts}"] })),
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": ["error", { destructuring: "all" }] },
  },
  {
    files: ["bench/**/*.js"],
    languageOptions: { globals: { input: "readonly", echo: "readonly" } },
    rules: { "no-unused-private-class-members": "off" }, // a write that is never read is still work to time
  },
];
