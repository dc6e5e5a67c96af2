// Positions to search, in any game: the arbiter works out each move. You need not change this.
//
//     const position = Position.of(start, turn, { send, receive });
//     for (const child of position.children()) console.error(child.move, child.winner);
"use strict";

/** @typedef {Record<string, any>} Message */
/** @typedef {{ send(message: Message): void, receive(): Message | null }} Arbiter */

/** The arbiter gives no answer: a move is illegal, say, or asking is withheld. */
class Refused extends Error {}

/** The position of this turn, or one that could follow it. It is good for this turn only. */
class Position {
  #ask;

  /**
   * @param {(question: Message) => Message} ask
   * @param {string[]} moves
   * @param {Message} fields
   */
  constructor(ask, moves, fields) {
    this.#ask = ask;
    /** The moves that lead here from the turn's position. */
    this.moves = moves;
    /** The last of those. */
    this.move = moves[moves.length - 1];
    /** @type {string | null} A seat, or null if the game is over. */
    this.toMove = fields.to_move;
    /** @type {string[]} */
    this.legal = fields.legal;
    /** @type {Message} */
    this.state = fields.state;
    this.isOver = this.toMove === null;
    /** @type {string | null} A seat. It is null in a draw, or until the end. */
    this.winner = fields.winner ?? null;
  }

  /**
   * The position in which you are to move.
   * @param {Message} start
   * @param {Message} turn
   * @param {Arbiter} arbiter
   */
  static of(start, turn, { send, receive }) {
    /** @param {Message} question */
    function ask(question) {
      if (!start.ask) {
        throw new Refused("asking is withheld in this game, so work out the moves yourself");
      }
      send({ type: "ask", id: turn.id, ...question });
      for (let answer; (answer = receive()); ) {
        if (answer.type !== "answer") continue;
        if ("refused" in answer) throw new Refused(`the question was refused: ${answer.refused}`);
        return answer;
      }
      throw new Error("the input ended before the answer");
    }
    return new Position(ask, [], { ...turn, to_move: start.you });
  }

  /**
   * The position after one move.
   * @param {string} move
   */
  after(move) {
    const moves = [...this.moves, move];
    return new Position(this.#ask, moves, this.#ask({ moves }));
  }

  /** The position after each legal move. It is one question, so far quicker than `after`. */
  children() {
    /** @type {Message[]} */
    const children = this.#ask({ moves: this.moves, children: true }).children;
    return children.map((child) => new Position(this.#ask, [...this.moves, child.move], child));
  }
}

module.exports = { Position, Refused };
