// The routes and the JSON of `arbiter play`. It holds types only, and no page loads it.
//
// Every link serves play.html at `./`. A POST takes JSON and answers with the new Snapshot.
// A refusal has a status of 400 or more and the body {"error": "a sentence to show"}.
//
// Any route takes `?seat=0&game=ID`, to be shown that seat's view of that game if the link may be.
//
//   GET  api/socket      a WebSocket: each message is a whole Snapshot, the first at once
//   GET  api/events      the same as server-sent events
//   GET  api/state       Snapshot
//   GET  api/setup       Setup
//   GET  api/players/G   the ids of those on offer for the game G    the host only
//   GET  api/frames/N    PlayFrame after N moves, from 0 to moves.length
//   GET  api/save        the saved game, as an attachment (link to it)  when Game.can_save
//   POST api/new         NewGame                                     the host only
//   POST api/preview     LoadGame, and answers with a Preview        the host only
//   POST api/load        LoadGame                                    the host only
//   POST api/pace        {ms}: from 0 to 10000                       the host only
//   POST api/move        {id, ply, move, seat}: Game.id, moves.length, to_move      when Game.legal is not empty
//   POST api/explain     {id, ply, seat, cells}, and answers with {why} no legal move begins with them
//   POST api/offer       {id, seat, kind}                            when Game.can_draw or can_take_back
//   POST api/answer      {id, kind, accept}                          to Game.offer
//   POST api/resign      {id, seat}                                  a seat in Game.yours, at any time
//   POST api/pause       {id}                                        when Game.can_pause
//   POST api/resume      {id}                                        when Game.can_pause

/** @typedef {0 | 1} SeatIndex */
/** @typedef {"draw" | "takeback"} OfferKind */

/**
 * @typedef {object} Snapshot
 * @property {number} version Grows with every change. Ignore a snapshot older than the one shown.
 * @property {"host" | "seat" | "watcher"} role The role that this page's link gives.
 * @property {SeatIndex | null} seat The seat of a seat's link.
 * @property {Links | null} links For the host only. They stay the same from game to game.
 * @property {number} pace_ms The least time between the moves of two engines.
 * @property {Game | null} game Null until the host has made one.
 */

/**
 * @typedef {object} Links
 * @property {[string, string]} seats
 * @property {string} watch
 * @property {boolean} local Whether the links work only on this computer, without --listen 0.0.0.0.
 */

/**
 * @typedef {object} Game
 * @property {number} id Differs for each game that is made or loaded.
 * @property {string} name
 * @property {string} title
 * @property {Record<string, unknown>} options
 * @property {Record<string, unknown>} chosen_options Those to ask for in another game like it.
 * @property {boolean} secrets Whether the game has the trait `hidden`.
 * @property {boolean} unlisted Whether there may be moves besides those in `legal`.
 * @property {"whole" | "none" | SeatIndex} view Whose secrets this snapshot has.
 * @property {[PlaySide, PlaySide]} sides
 * @property {SeatIndex[]} yours The people's seats that this link plays: all of them for the host.
 * @property {SeatIndex[]} movers Both if they move at once, less this link's own that have chosen.
 * @property {SeatIndex | null} to_move The mover that `legal` is for, or else the first. Null at the end.
 * @property {string | null} chosen The move of a link's one seat, until everybody sees it.
 * @property {string | null} refusal Why a move that was taken early has since been refused.
 * @property {boolean} paused
 * @property {boolean} can_pause Whether this link may pause and resume.
 * @property {{seat: SeatIndex, kind: OfferKind} | null} offer One person's, until the other answers.
 * @property {boolean} can_draw
 * @property {boolean} can_take_back
 * @property {boolean} can_save
 * @property {boolean} can_see_all Whether this link may have the whole game, and either seat's view.
 * @property {PlayedMove[]} moves
 * @property {PlayFrame} frame The position now.
 * @property {LegalMove[]} legal Empty unless this link may move now.
 * @property {Ending | null} ending
 */

/**
 * @typedef {object} PlaySide
 * @property {string} seat The game's name for the seat: "white", "cat".
 * @property {string} name
 * @property {string} player The id of its PlayerChoice.
 * @property {boolean} person
 * @property {number | null} clock_ms The time left as the snapshot was sent; null without a clock.
 * @property {string | null} clock The whole game's, as in NewGame.
 * @property {boolean} absent Whether it is a person whose link nobody has opened. Their time stands still.
 * @property {boolean} starting Whether it is an engine that is not yet ready.
 * @property {number} increment_ms
 * @property {boolean} running Whether the clock is running: count down from the snapshot's arrival.
 */

/**
 * One that is `paired` was made at once with the move before.
 * @typedef {{move: string, notation: string, seat: SeatIndex, time_ms: number, paired: boolean}} PlayedMove
 */

/**
 * `touches` are cells in the order that a person picks them. Moves with the same cells, such as
 * promotions, are told apart by `becomes`: the piece that would then stand on the last of them.
 * A move that is named after a column or a row has its cells as `lane`, and any of them picks it.
 * @typedef {{move: string, touches: string[], lane?: string[], becomes?: import("./types.js").Piece}} LegalMove
 */

/** @typedef {import("./types.js").Frame} PlayFrame */

/**
 * @typedef {object} Ending
 * @property {SeatIndex | null} winner
 * @property {string} reason As in records: "checkmate", "resign". "void" if there is no result.
 * @property {string} explanation Lines about a fault, or why the game is void. Often empty.
 */

/**
 * @typedef {object} Setup
 * @property {GameChoice[]} games
 * @property {PlayerChoice[]} players "human" first, then the command line's engines, then the bundled.
 * @property {string | null} game The game that the command line named.
 * @property {string} opponent The player to offer first: one that is sure to play that game.
 * @property {Record<string, unknown>} options The options that the command line set.
 * @property {string | null} clock The clock that the command line set.
 */

/**
 * @typedef {object} GameChoice
 * @property {string} name
 * @property {string} title
 * @property {string} summary
 * @property {string} rules
 * @property {[string, string]} seats
 * @property {{name: string, default: string, choices: string, meaning: string}[]} options
 */

/**
 * The bundled ids are "random", "easy", "medium", "strong" and "mcts".
 * @typedef {{id: string, label: string, person: boolean}} PlayerChoice
 */

/**
 * @typedef {object} NewGame
 * @property {string} game
 * @property {Record<string, unknown>} [options] A string is read as on the command line; "" is unset.
 * @property {[string, string]} players Ids of PlayerChoices.
 * @property {[string | null, string | null]} [clocks] Such as "5m+3s"; null or "" for none.
 */

/**
 * An unfinished game with a clock loads paused.
 * @typedef {object} LoadGame
 * @property {string} text The file's contents, of up to 1 MiB.
 * @property {[string, string]} [players] By default the file's players where offered, else people.
 */

/**
 * @typedef {object} Preview
 * @property {string} name The game's.
 * @property {string} title
 * @property {number} moves
 * @property {boolean} finished
 * @property {{seat: string, name: string, player: string | null}[]} sides Who played, and its id if it is on offer.
 */

export {};
