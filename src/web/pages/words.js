// Text formatting that both pages use.

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} word As records spell it: `illegal_move`. */
export function humanise(word) {
  return capitalised(word.replaceAll("_", " "));
}

/** @param {number} score */
export function formatScore(score) {
  return (score + 0).toLocaleString("en", { maximumFractionDigits: 3 }).replace("-", "−");
}

/** @param {unknown} error */
export function errorText(error) {
  return error instanceof Error ? error.message : String(error);
}
