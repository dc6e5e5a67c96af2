// ESLint's recommended rules, for the JavaScript starter.
const { configs } = require("@eslint/js");

module.exports = [
  configs.recommended,
  {
    languageOptions: {
      sourceType: "commonjs",
      globals: { console: "readonly", process: "readonly" },
    },
    rules: { eqeqeq: "error", "prefer-const": "error" },
  },
];
