// ESLint's recommended rules, for the pages and their tests, and a ban on making markup from text.
const { configs } = require("@eslint/js");

const message = "Build elements with dom.js, so that text stays text.";
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

module.exports = [
  configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-eval": "error",
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property, message }))],
      // The type check finds undefined names, and knows each platform's globals.
      "no-undef": "off",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
