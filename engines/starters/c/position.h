/* Positions to search, in any game: the arbiter works out each move.
 *
 *   Position now = position_of(start, turn);
 *   Position *children = position_children(&now);
 *   for (size_t i = 0; children && i < json_count(now.legal); i++) {
 *       fprintf(stderr, "%s leaves %zu moves\n", children[i].move, json_count(children[i].legal));
 *   }
 *   position_free(children);
 */

#ifndef POSITION_H
#define POSITION_H

#include "json.h"

/* The position of this turn, or one that could follow it. It is good for this turn only, and
 * only while the position that it came from is. */
typedef struct Position {
    const char *move;    /* the last of the moves that lead here; NULL in the turn's own position */
    const char *to_move; /* a seat, or NULL if the game is over */
    const Json *legal;
    const Json *state;
    const char *winner; /* a seat; NULL in a draw, or until the end */

    /* The rest is for position.c. */
    const struct Position *parent;
    const Json *turn; /* NULL if asking is withheld */
    Json *answer;
} Position;

/* The position in which you are to move. It needs no freeing. */
Position position_of(const Json *start, const Json *turn);

/* These two return NULL, and say why on stderr, if the arbiter gives no answer: the move is
 * illegal, say, or asking is withheld. */

/* The position after one move. It keeps the pointer `move`, and makes no copy. */
Position *position_after(const Position *position, const char *move);
/* An array of the position after each legal move, in the order of position->legal. It is one
 * question, so far quicker than position_after. */
Position *position_children(const Position *position);

/* Releases what either returned, strings included: return a move from the turn's own `legal`. */
void position_free(Position *positions);

#endif
