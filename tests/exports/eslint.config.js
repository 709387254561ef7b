// Paths are from the top of the source tree, where lint.sh runs.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "max-lines-per-function": ["error", 50],
    },
  },
  {
    files: ["src/render/page/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML", "write"].map((property) => ({
          property,
          message: "Text from a profile must stay text.",
        })),
      ],
    },
  },
  {
    files: ["tests/exports/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
