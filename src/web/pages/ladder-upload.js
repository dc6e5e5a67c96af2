// Uploading a version, and its checklist as that comes in.

import { el, fill } from "./dom.js";
import { createNotice, createPanel, formatMoment, formatSize } from "./ladder-words.js";
import { send } from "./request.js";
import { labelled, titledCard } from "./view-parts.js";

/** @import {CheckOutcome, Ladder, Profile, Reader} from "./ladder-types.js" */

const CHECK_POLL_MS = 500;
const CHECK_MARKS = { passed: "✓", failed: "✕", skipped: "–" };

/**
 * @param {NonNullable<Reader["limits"]>} limits
 * @param {(outcome: CheckOutcome) => void} uploaded
 */
export function createUploadCard(limits, uploaded) {
  const file = el("input", { type: "file" });
  const button = el("button", { class: "primary", onclick: upload }, "Upload");
  const [notice, terms] = [createNotice(), el("p", { class: "muted" })];
  const command = `curl --data-binary @bot.py '${location.origin}${location.pathname}upload?name=bot.py'`;

  /** @returns {Promise<void>} */
  function upload() {
    return notice.report(async () => {
      const body = file.files?.[0];
      if (!body) throw new Error("Choose a zip or a source file first.");
      if (body.size > limits.size) throw new Error(`That is too large: an upload may have ${formatSize(limits.size)}.`);
      fill(notice.element, "Sending and checking…").classList.remove("bad");
      button.disabled = true;
      const address = `upload?${new URLSearchParams({ name: body.name })}`;
      const offline = "The upload did not get through. If the file has changed since you chose it, choose it again.";
      /** @type {CheckOutcome} */
      const outcome = await send(address, { method: "POST", body }, offline).finally(() => (button.disabled = false));
      file.value = "";
      uploaded(outcome);
      return `${body.name} is kept, as version ${outcome.version}.`;
    });
  }

  /** @param {NonNullable<Profile["own"]>} own */
  function show({ deadline, extension, bytes }) {
    const extended = extension && extension === deadline ? ", with your extension" : "";
    const due = deadline && `The deadline ${new Date(deadline) < new Date() ? "was" : "is"} ${formatMoment(deadline)}${extended}. `;
    const room = `You have used ${formatSize(bytes)} of ${formatSize(limits.space)}.`;
    fill(terms, due, `Up to ${formatSize(limits.size)} each, and ${limits.per_hour} an hour. ${room}`);
  }

  const byCurl = el("details", null, el("summary", null, "From a terminal"), el("pre", { class: "log", tabindex: 0 }, command));
  const form = el("div", { class: "tools" }, labelled("A zip, or one source file", file), button);
  return { element: titledCard("Upload a version", form, notice.element, terms, byCurl), show };
}

/**
 * The card of one upload's checklist. It follows one that is still being checked.
 * @param {Ladder} ladder
 * @param {string} key
 */
export function createChecklistCard({ ask }, key) {
  const panel = createPanel();
  let [wanted, timer] = [0, 0];

  /** @param {number} version Or 0 for none. */
  async function show(version) {
    wanted = version;
    clearTimeout(timer);
    /** @type {CheckOutcome | null} */
    const outcome = version ? await ask(`players/${key}/checks/${version}`).catch(() => null) : null;
    if (wanted !== version) return;
    panel.element.hidden = !outcome;
    if (outcome) panel.show(outcome, () => checklistCard(outcome));
    clearTimeout(timer);
    if (outcome?.state === "unchecked") timer = window.setTimeout(() => show(version), CHECK_POLL_MS);
  }
  panel.element.hidden = true;
  return { element: panel.element, show };
}

/** @param {CheckOutcome} outcome */
function checklistCard({ version, state, message, checks, complete }) {
  const items = checks.map(({ title, status, detail }) => {
    const more = detail && (status === "failed" ? el("pre", { class: "log", tabindex: 0 }, detail) : el("span", { class: "muted" }, ` (${detail})`));
    return el("li", { class: status }, el("b", { role: "img", "aria-label": status }, CHECK_MARKS[status]), el("div", null, title, more));
  });
  const cut = state !== "unchecked" && !complete && el("p", { class: "muted" }, "There was no time for the rest. Run arbiter check yourself.");
  return titledCard(`Checklist of version ${version}`, el("p", { class: "remark" }, message), el("ul", { class: "checklist" }, items), cut);
}
