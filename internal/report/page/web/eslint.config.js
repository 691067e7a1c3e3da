import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["echarts.min.js"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, echarts: "readonly" } },
    rules: {
      // Symbols and paths come from users' files, and must never be parsed as markup.
      "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "outerHTML" }, { property: "insertAdjacentHTML" }],
    },
  },
];
