// The staff's screens: the class with its deadlines and links, the queue, and the latest faults.

import { el } from "./dom.js";
import { ownGamesTable } from "./ladder-games.js";
import { createNotice, createPanel, dataTable, formatMoment, playerLink, STATE_WORDS } from "./ladder-words.js";
import { setAddress } from "./view-address.js";
import { counted, emptyNote, grouped, labelled, titledCard } from "./view-parts.js";
import { createSearch } from "./view-search.js";

/** @import {Ladder, StudentRow} from "./ladder-types.js" */
/** @import {ViewScreen} from "./view-types.js" */

/**
 * @param {Ladder} ladder
 * @param {URLSearchParams} query Its search.
 * @returns {ViewScreen}
 */
export function classScreen(ladder, query) {
  const [table, managing] = [createPanel(), el("dialog", { class: "card" })];
  const search = createSearch(query, "find", () => {
    setAddress("class", query);
    list();
  });
  const deadline = deadlineForm(ladder, null, ladder.board.deadline);
  /** @type {StudentRow[]} */
  let students = [];

  /** @param {StudentRow} student */
  function manage({ key, name, link, extension }) {
    const parts = [el("h2", { id: "managed" }, name), deadlineForm(ladder, key, extension), linkForm(ladder, key, link)];
    managing.replaceChildren(...parts, el("button", { onclick: () => managing.close() }, "Close"));
    managing.setAttribute("aria-labelledby", "managed");
    managing.showModal();
  }

  function list() {
    const found = students.filter(({ name, key, id }) => [name, key, id ?? ""].some(search.finds));
    table.show(found, () => (found.length ? classTable(found, manage) : emptyNote("Nobody has such a name.")));
  }

  async function update() {
    ({ students } = await ladder.ask("staff/students"));
    list();
  }
  managing.addEventListener("close", () => update().catch(() => null));
  const settings = el("div", { class: "halves" }, titledCard("Deadline", deadline), titledCard("This page's link", linkForm(ladder, null, null)));
  const tools = el("div", { class: "tools" }, labelled("Find a student", search.box));
  return { element: el("div", { class: "stack" }, settings, titledCard("Students", tools, table.element), managing), update };
}

/** @type {(students: StudentRow[], manage: (student: StudentRow) => void) => HTMLElement} */
function classTable(students, manage) {
  /** @param {StudentRow} student */
  const button = (student) => el("button", { class: "small", id: `manage-${student.key}`, "aria-label": `Manage ${student.name}`, onclick: () => manage(student) }, "Manage");
  return dataTable(
    "Students",
    [
      ["Name", ({ key, name, id }) => [playerLink(key, name), id && el("span", { class: "tag" }, id)]],
      ["Alias", ({ key }) => key, "wide"],
      ["Versions", ({ versions }) => grouped(versions), "number"],
      ["Stands", ({ stands }) => stands ?? "–", "number"],
      ["Latest", ({ latest }) => latest && `${STATE_WORDS[latest.state]}, ${formatMoment(latest.at)}`, "wide"],
      ["Faults", ({ faults }) => grouped(faults), "number wide"],
      ["Extension", ({ extension }) => extension && formatMoment(extension)],
      ["Link and extension", button],
    ],
    students,
  );
}

/**
 * Sets or lifts the extension of the student with this `key`, or else everybody's deadline.
 * @type {(ladder: Ladder, key: string | null, present: string | null) => HTMLElement}
 */
function deadlineForm({ ask }, key, present) {
  const [noun, notice] = [key ? "extension" : "deadline", createNotice()];
  /** @param {Date} time */
  const asLocal = (time) => new Date(time.getTime() - 60_000 * time.getTimezoneOffset()).toISOString().slice(0, 16);
  const field = el("input", { type: "datetime-local", value: present && asLocal(new Date(present)) });
  /** @param {boolean} lifts */
  const change = (lifts) =>
    notice.report(async () => {
      if (!lifts && !field.value) throw new Error("Give a date and a time.");
      const until = lifts ? null : new Date(field.value).toISOString();
      const isPast = !key && until !== null && new Date(until) < new Date();
      if (isPast && !confirm("That time has passed. Versions that came after it will no longer stand. Set it?")) return "";
      await ask("staff/deadline", { key, until });
      if (lifts) field.value = "";
      return until ? `The ${noun} is now ${formatMoment(until)}.` : `There is now no ${noun}.`;
    });
  const buttons = [el("button", { class: "primary", onclick: () => change(false) }, `Set ${noun}`), el("button", { onclick: () => change(true) }, `Lift ${noun}`)];
  return el("div", null, el("div", { class: "tools" }, labelled(`The ${noun}, in your time zone`, field), buttons), notice.element);
}

/**
 * Shows and replaces the link of the student with this `key`, or else the staff's.
 * @type {(ladder: Ladder, key: string | null, link: string | null) => HTMLElement}
 */
function linkForm({ ask }, key, link) {
  const [shown, notice] = [el("pre", { class: "log", tabindex: 0, hidden: !link }, link), createNotice()];
  const replace = () =>
    confirm("The present link will stop working at once. Replace it?") &&
    notice.report(async () => {
      const { link } = await ask("staff/link", { key });
      if (!key) location.replace(link);
      shown.textContent = link;
      return "The link is replaced. Send them the new one.";
    });
  const about = el("p", { class: "muted" }, `Whoever has it can do all that ${key ? "this student" : "you"} can. If it leaks, replace it.`);
  return el("div", null, shown, about, el("button", { class: "danger", onclick: replace }, "Replace the link"), notice.element);
}

/**
 * @param {Ladder} ladder
 * @returns {ViewScreen}
 */
export function queueScreen({ ask }) {
  const panel = createPanel();
  async function update() {
    /** @type {{queue: {key: string, name: string, uploads: number, games: number}[]}} */
    const { queue } = await ask("staff/queue");
    panel.show(queue, () => {
      if (!queue.length) return emptyNote("Nobody is waiting.");
      const table = dataTable(
        "Queue",
        [
          ["Student", ({ key, name }) => playerLink(key, name)],
          ["Uploads to check", ({ uploads }) => grouped(uploads), "number"],
          ["Games to pair", ({ games }) => grouped(games), "number"],
        ],
        queue,
      );
      return [el("p", { class: "muted" }, `${counted(queue.length, "student")} waiting. Each gets one pair of games in turn.`), table];
    });
  }
  return { element: titledCard("Queue", panel.element), update };
}

/**
 * @param {Ladder} ladder
 * @returns {ViewScreen}
 */
export function forfeitsScreen({ ask, board }) {
  const panel = createPanel();
  async function update() {
    const { games } = await ask("staff/faults");
    panel.show(games, () => (games.length ? ownGamesTable(games, board.heading.seats, true) : emptyNote("No engine has forfeited a game.")));
  }
  return { element: titledCard("The latest faults", panel.element), update };
}
