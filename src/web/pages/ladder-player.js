// One player's screen. Its owner also uploads there, and chooses which version stands.

import { el, fill } from "./dom.js";
import { createRecordCards } from "./ladder-games.js";
import { historyChart } from "./ladder-history.js";
import { createChecklistCard, createUploadCard } from "./ladder-upload.js";
import { createNotice, createPanel, dataTable, formatMoment, formatRating, STATE_WORDS } from "./ladder-words.js";
import { emptyNote, formatPercent, grouped, titledCard } from "./view-parts.js";

/** @import {Ladder, Profile, Version} from "./ladder-types.js" */
/** @import {ViewScreen} from "./view-types.js" */

/**
 * @param {Ladder} ladder
 * @param {URLSearchParams} query
 * @param {string} key
 * @returns {ViewScreen}
 */
export function playerScreen(ladder, query, key) {
  const { ask, reader, served, board } = ladder;
  const isOwn = key === reader.key;
  const [heading, versions, notice] = [el("div", { class: "game-heading" }), createPanel(), createNotice()];
  const [checklist, record] = [createChecklistCard(ladder, key), createRecordCards(`player/${key}`, query, board.heading.seats)];
  const upload = isOwn && reader.limits ? createUploadCard(reader.limits, () => inspect(0)) : null;
  /** The version whose checklist is shown, or 0 for the latest. */
  let [inspected, asked] = [0, 0];

  /** @param {number} version */
  function inspect(version) {
    inspected = version;
    return notice.report(() => update().then(() => checklist.element.scrollIntoView({ block: "nearest" })).then(() => ""));
  }

  /** @param {number | null} version */
  function choose(version) {
    const said = version ? `Version ${version} stands until you choose otherwise.` : "Your latest version that passes its checks stands.";
    return notice.report(() => ask("choice", { version }).then(update).then(() => said));
  }

  async function update() {
    const request = ++asked;
    /** @type {Profile} */
    const profile = await ask(`players/${key}`);
    if (request !== asked) return;
    const { own } = profile;
    const canChoose = isOwn && served && !(own?.deadline && new Date(own.deadline) < new Date());
    fill(heading, aboutPlayer(profile, ladder));
    if (own) upload?.show(own);
    versions.show([profile.versions, own, canChoose], () => versionsOf(profile, served ? inspect : null, canChoose ? choose : null));
    record.show(profile);
    const uploads = profile.versions.filter((version) => version.own?.file);
    await checklist.show(served ? inspected || (uploads.at(-1)?.number ?? 0) : 0);
  }

  const top = el("div", { class: "halves" }, upload?.element, checklist.element);
  return {
    element: el("div", { class: "stack" }, heading, top, titledCard("Versions", versions.element, notice.element), record.element),
    update,
    leave() {
      asked += 1;
      checklist.show(0);
    },
  };
}

/** @type {(profile: Profile, ladder: Ladder) => HTMLElement} */
function aboutPlayer({ key, name, staff, rank, elo, own }, { reader, board }) {
  const ranked = board.standings.filter((row) => row.rank !== null).length;
  const facts = [
    staff ? "A staff engine" : own && `Others know ${key === reader.key ? "you" : "them"} as ${key}`,
    elo !== null && `Rated ${formatRating(elo)}`,
    rank !== null && `Place ${rank} of ${Math.max(rank, ranked)}`,
  ];
  return el("div", null, el("h2", null, own?.name ?? name), el("p", { class: "muted" }, facts.filter(Boolean).join(" · ")));
}

/**
 * @param {Profile} profile
 * @param {((version: number) => void) | null} inspect
 * @param {((version: number | null) => void) | null} choose
 */
function versionsOf({ versions, own }, inspect, choose) {
  /** @type {(id: string, text: string, label: string, onclick: () => void) => HTMLElement} */
  const action = (id, text, label, onclick) => el("button", { class: "small", id, "aria-label": `${text}${label}`, onclick }, text);
  /** @param {Version} version */
  function state({ own, same_as }) {
    const words = [own && STATE_WORDS[own.state], same_as && `Same as version ${same_as}`, own?.late && "After the deadline"];
    return el("span", { class: (own?.state === "rejected" || own?.state === "faulty") && "bad" }, words.filter(Boolean).join(" · "));
  }
  /** @param {Version} version */
  const actions = ({ number, tally, stands, own }) => [
    inspect && own?.file && action(`inspect-${number}`, "Checklist", ` of version ${number}`, () => inspect(number)),
    choose && tally && !stands && action(`choose-${number}`, "Make it stand", `: version ${number}`, () => choose(number)),
  ];
  /** @param {Version} version */
  const gamesOf = ({ tally }) => (tally ? tally.wins + tally.draws + tally.losses : 0);
  /** @type {Parameters<typeof dataTable<Version>>[1]} */
  const columns = [
    ["Version", ({ number, stands }) => [number, stands && el("span", { class: "tag" }, "stands")]],
    ["Elo", ({ elo }) => formatRating(elo), "number strong"],
    ["Games", (version) => grouped(gamesOf(version)), "number wide"],
    ["Score", (version) => formatPercent(version.tally?.points ?? 0, gamesOf(version)), "number wide"],
    ["Faults", ({ tally }) => tally?.faults ?? 0, "number wide"],
    ["Came", ({ own, day }) => (own?.at ? formatMoment(own.at) : day), "wide"],
  ];
  if (own) columns.push(["File", (version) => el("span", { class: "name" }, version.own?.file), "wide"], ["State", state]);
  if (own && inspect) columns.push(["Actions", actions]);
  const undo = choose && action("choose-latest", "Let the latest stand", "", () => choose(null));
  return [
    own?.set_aside && el("div", null, el("p", { class: "bad" }, "The work that was last handed in cannot play:"), el("pre", { class: "log", tabindex: 0 }, own.set_aside)),
    own?.chosen ? el("p", { class: "remark" }, `Version ${own.chosen} was chosen, and stands whatever is uploaded. `, undo) : null,
    versions.length ? dataTable("Versions", columns, [...versions].reverse(), ({ stands }) => stands && "own") : emptyNote("There is no version yet."),
    historyChart(versions),
  ];
}
