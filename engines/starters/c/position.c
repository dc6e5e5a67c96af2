/* The positions that position.h describes. You need not change it. */

#include "position.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *seat(const Json *json) {
    return json_is_null(json) ? NULL : json_string(json);
}

static Position child(const Position *parent, const char *move, const Json *fields) {
    return (Position){
        .move = move,
        .to_move = seat(json_get(fields, "to_move")),
        .legal = json_get(fields, "legal"),
        .state = json_get(fields, "state"),
        .winner = seat(json_get(fields, "winner")),
        .parent = parent,
        .turn = parent->turn,
    };
}

static void print_moves(const Position *position) {
    if (!position->parent) return;
    print_moves(position->parent);
    if (position->parent->parent) putchar(',');
    json_print_string(position->move);
}

/* The arbiter's answer about a position, or NULL. */
static Json *ask(const Position *position, bool children) {
    if (!position->turn) {
        fputs("asking is withheld in this game, so work out the moves yourself\n", stderr);
        return NULL;
    }
    printf("{\"type\":\"ask\",\"id\":%.0f,\"moves\":[", json_number(json_get(position->turn, "id")));
    print_moves(position);
    printf("],\"children\":%s}\n", children ? "true" : "false");
    fflush(stdout);
    for (Json *answer; (answer = json_read()); json_free(answer)) {
        if (strcmp(json_string(json_get(answer, "type")), "answer") != 0) continue;
        const Json *why = json_get(answer, "refused");
        if (!why) return answer;
        fprintf(stderr, "the question was refused: %s\n", json_string(why));
        json_free(answer);
        return NULL;
    }
    fputs("the input ended before the answer\n", stderr);
    exit(EXIT_FAILURE);
}

Position position_of(const Json *start, const Json *turn) {
    return (Position){
        .to_move = seat(json_get(start, "you")),
        .legal = json_get(turn, "legal"),
        .state = json_get(turn, "state"),
        .turn = json_is_true(json_get(start, "ask")) ? turn : NULL,
    };
}

Position *position_after(const Position *position, const char *move) {
    Position unknown = child(position, move, NULL);
    Json *answer = ask(&unknown, false);
    if (!answer) return NULL;
    Position *next = malloc(sizeof(Position));
    if (!next) abort();
    *next = child(position, move, answer);
    next->answer = answer;
    return next;
}

Position *position_children(const Position *position) {
    Json *answer = ask(position, true);
    if (!answer) return NULL;
    const Json *items = json_get(answer, "children");
    /* The first holds the answer, so there is one even if the game is over. */
    Position *children = calloc(json_count(items) + 1, sizeof(Position));
    if (!children) abort();
    for (size_t i = 0; i < json_count(items); i++) {
        const Json *fields = json_at(items, i);
        children[i] = child(position, json_string(json_get(fields, "move")), fields);
    }
    children->answer = answer;
    return children;
}

void position_free(Position *positions) {
    if (positions) json_free(positions->answer);
    free(positions);
}
