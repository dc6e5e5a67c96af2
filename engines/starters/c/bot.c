/* An engine for Arbiter that plays every game. Write yours in choose_move.
 * stdout is for the protocol, so debug with fprintf(stderr, ...). */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "json.h"
#include "position.h"

/* Returns the move to play. The string must outlive this call: no local arrays.
 *
 *   json_get(start, "you")       your seat; "game" and "options" say what is played
 *   json_get(turn, "state")      the position; `arbiter games GAME` explains it
 *   json_get(turn, "legal")      the legal moves, as strings
 *   json_get(turn, "budget_ms")  the time that is safe to spend, or NULL if there is no limit
 *   position_of(start, turn)     where to begin looking ahead; see position.h
 */
static const char *choose_move(const Json *start, const Json *turn) {
    (void)start; /* not needed to play at random */
    const Json *legal = json_get(turn, "legal");
    return json_string(json_at(legal, (size_t)rand() % json_count(legal)));
}

/* Prepares for a game, off the clock. One process may play many: reset your state here. */
static void set_up(const Json *start) {
    long long seed = (long long)json_number(json_get(start, "seed"));
    srand((unsigned)seed);
}

static bool legal_is_withheld(const Json *start) {
    const Json *withheld = json_get(start, "withheld");
    for (size_t i = 0; i < json_count(withheld); i++) {
        if (strcmp(json_string(json_at(withheld, i)), "legal") == 0) return true;
    }
    return false;
}

static void answer_start(const Json *start) {
    /* Delete this check once you generate moves from the state yourself. */
    if (legal_is_withheld(start)) {
        puts("{\"type\":\"error\",\"text\":\"I need the legal moves, and they are withheld\"}");
        return;
    }
    set_up(start);
    puts("{\"type\":\"ready\",\"name\":\"c-starter\"}");
}

static void answer_turn(const Json *start, const Json *turn) {
    const char *move = choose_move(start, turn);
    printf("{\"type\":\"move\",\"id\":%.0f,\"move\":", json_number(json_get(turn, "id")));
    json_print_string(move);
    puts("}");
}

/* Answers `start` and `turn` until the input ends, and ignores every other message. */
int main(void) {
    Json *start = NULL;
    for (Json *message; (message = json_read());) {
        const char *type = json_string(json_get(message, "type"));
        if (strcmp(type, "start") == 0) {
            json_free(start);
            start = message;
            answer_start(start);
        } else if (strcmp(type, "turn") == 0) {
            answer_turn(start, message);
        }
        fflush(stdout); /* without this, the reply would wait in a buffer */
        if (message != start) json_free(message);
    }
    json_free(start);
    return EXIT_SUCCESS;
}
