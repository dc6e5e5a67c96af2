// The JSON that `src/web/view/` sends, and the viewer's own interfaces. Types only.
// A seat is 0 or 1, and every pair is indexed by seat.

/** @typedef {{name: string, title: string, game: string, seats: string[]}} Heading */
/** @typedef {{points: number, wins: number, draws: number, losses: number, faults: number}} Tally */

/**
 * @typedef {Tally & {name: string, rank: number | null, tie_break: string | null,
 *   elo: number | null, elo_low: number | null,
 *   elo_high: number | null, series?: Tally, staff: boolean, ejected: boolean, bye: boolean,
 *   disqualified: boolean, awarded_games: number, wins_by_staff_fault: number,
 *   uncounted_games: number, mean_score?: number | null}} Standing
 */

/**
 * A knockout's rounds. A bye has one side, and a series that is not yet paired has none.
 * @typedef {{sides: {name: string, seed: number, points: number}[], winner: string | null,
 *   tie_break_games: number, by_seed: boolean}[][]} Bracket
 */

/**
 * A parameter of a tuning run. Its path has its value after so many games.
 * @typedef {{name: string, value: number, start: number, min: number, max: number, path: [number, number][]}} TunedParameter
 */

/**
 * @typedef {object} Overview
 * @property {string} format
 * @property {"points" | "score"} rank_by
 * @property {Record<string, unknown>} options
 * @property {string[]} paces The entrants' time controls, in words.
 * @property {[string, string][]} terms Each with its value, in words.
 * @property {string[] | null} days On which its first and last games ended.
 * @property {string | null} seed
 * @property {number} games
 * @property {number} missing
 * @property {boolean} complete
 * @property {boolean} repetitive
 * @property {string | null} verdict
 * @property {{llr: number, bound: number, lower_bound: number, elo0: number, elo1: number, model: string} | null} sprt
 * @property {{normalized_elo: number, normalized_elo_low: number, normalized_elo_high: number} | null} lead
 * @property {TunedParameter[]} parameters
 * @property {{name: string, elo: number} | null} anchor
 * @property {Bracket} bracket
 * @property {Tally[]} seats
 * @property {Standing[]} standings Best first.
 * @property {{name: string, why: string | null}[]} set_aside
 * @property {[string, number][]} endings
 * @property {{cause: string, culprits: [string, number][]}[]} faults
 */

/**
 * The answer to `api/run?revision=KNOWN`, which has the run only if it has changed.
 * `live` is whether an arbiter is playing in it, if that is known.
 * @typedef {{revision: string, problem: string | null, live: boolean | null, heading?: Heading, overview?: Overview}} News
 */

/**
 * `api/cross-table`. A row holds an `[opponent's place, wins, draws, losses]` for each series.
 * @typedef {{names: string[], rows: number[][][]}} CrossTable
 */

/**
 * @typedef {{number: number, id: string, players: string[], winner: number | null, reason: string,
 *   plies: number, scores: number[] | null, faults: (string | null)[]}} GameRow
 */

/**
 * `api/games?player&opponent&result&reason&fault&order&page`.
 * @typedef {{total: number, page: number, pages: number, games: GameRow[]}} GamePage
 */

/** @typedef {{seat: number, kind: "info" | "stdout" | "stderr" | "gap", text: string}} LogLine */

/**
 * @typedef {{seat: number, text: string, notation: string | null, touches: string[], time_us: number | null,
 *   score: number | null, depth: number | null}} PlayedMove A forced one has no time.
 */

/**
 * A position: a whole picture, the cells that differ from the last one, or only a state.
 * @typedef {object} ReplayFrame
 * @property {import("./types.js").Picture} [picture]
 * @property {[number, import("./types.js").Tile][]} [changes]
 * @property {unknown} [state]
 * @property {(number | null)[]} clocks_us
 * @property {number[]} [scores]
 * @property {string} [note] The picture's.
 * @property {PlayedMove} [move] The start has none.
 * @property {LogLine[]} lines What the mover said meanwhile, or both engines at start-up.
 */

/**
 * Only a loss on time has `time_us`, and then the game clock that it left.
 * @typedef {{seat: number | null, cause: string, ply: number | null, time_us: number | null,
 *   left_us: number | null, evidence:
 *   {headline: string, line: string | null, stderr: string, advice: string[]} | null}} Forfeit
 */

/**
 * `api/games/ID` or `api/games/NUMBER`.
 * @typedef {object} Replay
 * @property {number} number
 * @property {string} id
 * @property {string | null} ended_at
 * @property {boolean} [scheduled] Whether `number` is its place in the schedule. A file of one game does not say.
 * @property {{name: string, pace: string | null, cpu_us: number | null,
 *   peak_memory_kb: number | null, logged: boolean}[]} players
 * @property {number | null} winner
 * @property {string} reason
 * @property {Forfeit[]} faults
 * @property {number[] | null} scores
 * @property {ReplayFrame[]} frames
 * @property {ReplayFrame[][] | null} views In a game with secrets, the frames as each seat saw them.
 * @property {LogLine[]} closing What was said after the last move.
 * @property {number | null} [previous]
 * @property {number | null} [next]
 * @property {string | null} [previous_id]
 * @property {string | null} [next_id]
 */

/**
 * Where a run comes from: a server, or the exported file itself.
 * @typedef {object} RunSource
 * @property {boolean} served
 * @property {(known: string) => Promise<News>} news
 * @property {() => Promise<CrossTable>} crossTable
 * @property {(filter: URLSearchParams) => Promise<GamePage>} games
 * @property {(game?: string) => Promise<Replay>} game By its id or its number.
 * @property {(filter: Record<string, string>) => string | null} link To a list of games, unless a file has none of them.
 * @property {number} [held] How many games a file has.
 */

/** @typedef {{source: RunSource, heading: Heading, overview: Overview}} ShownRun */

/**
 * One screen. `update` is called at first and whenever the run has grown.
 * @typedef {{element: HTMLElement, update?: () => void | Promise<void>,
 *   onKey?: (event: KeyboardEvent) => void, leave?: () => void}} ViewScreen
 */

export {};
