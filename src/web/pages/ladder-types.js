// The JSON that `src/web/ladder/` sends, and the ladder page's own interfaces. Types only.
// A player's `key` names it in routes, and its `name` is what this reader may know it as.

/** @import {Bracket, Tally} from "./view-types.js" */

/**
 * `api/reader`. Only a server has `limits`, and only a static site `own_routes`.
 * @typedef {{role: "public" | "student" | "staff", key?: string, name?: string,
 *   limits?: {size: number, per_hour: number, space: number}, own_routes?: string[]}} Reader
 */

/**
 * @typedef {{key: string, name: string, staff: boolean, rank: number | null, elo: number | null,
 *   games: number, points: number, version: number | null}} BoardRow
 */

/**
 * `api/board`.
 * @typedef {object} Leaderboard
 * @property {{title: string, game: string, seats: string[], terms: string[][],
 *   anchor: {name: string, elo: number} | null}} heading
 * @property {string | null} deadline
 * @property {number} games
 * @property {number} missing
 * @property {BoardRow[]} standings
 * @property {Bracket} bracket
 */

/** @typedef {"unchecked" | "rejected" | "faulty" | "ready"} VersionState */

/**
 * Only its owner and the staff get `own`.
 * @typedef {{number: number, day: string | null, tally: Tally | null, elo: number | null, stands: boolean,
 *   same_as: number | null, own?: {at: string | null, file: string | null, state: VersionState, late: boolean}}} Version
 */

/**
 * A game from one player's side, which is the first of each pair.
 * @typedef {{id: string, keys: string[], names: string[], versions: number[], seat: number, points: number,
 *   faults: boolean[]}} OwnGame
 */

/**
 * `api/players/KEY`. Its `games` are the latest of the `total`.
 * @typedef {{key: string, name: string, staff: boolean, rank: number | null, elo: number | null,
 *   versions: Version[], total: number, games: OwnGame[], own: {name: string, chosen: number | null,
 *   deadline: string | null, extension: string | null, bytes: number, set_aside: string | null} | null}} Profile
 */

/**
 * `api/players/KEY/checks/VERSION`, and the reply to an upload.
 * @typedef {{version: number, state: VersionState, message: string, complete: boolean,
 *   checks: {title: string, status: "passed" | "failed" | "skipped", detail: string}[]}} CheckOutcome
 */

/**
 * One of `api/staff/students`.
 * @typedef {{key: string, name: string, id: string | null, link: string, versions: number, stands: number | null,
 *   latest: {at: string, state: VersionState} | null, faults: number, extension: string | null}} StudentRow
 */

/**
 * What every screen is given. `ask` gets a route, or on a server, posts a body to it.
 * @typedef {{ask: (route: string, body?: object) => Promise<any>, served: boolean, reader: Reader,
 *   board: Leaderboard}} Ladder
 */

export {};
