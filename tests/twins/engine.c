/* A made-up student's engine for Hex, which plays as its author's habits make it.
 * The tests define KIND (features, paths or playouts), AUTHOR (a number) and RETUNED (0 or 1). */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = 7, CELLS = SIZE * SIZE, FEATURES = 6, FIRST = 0, LAST = 1, BY_SEED = 2 };
static const int SIDES[6][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {1, -1}, {-1, 1}};
static const int BRIDGES[6][2] = {{1, 1}, {-1, -1}, {2, -1}, {-2, 1}, {1, -2}, {-1, 2}};

/* Everybody heard the same lecture, so each weight is within a few times its usual value. */
static double weights[FEATURES] = {1.0, 0.6, 0.8, 1.2, 0.5, 0.3};
static int ties, playouts_a_move;
static uint64_t state;
static char board[CELLS], me, other;

static double uniform(void) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (double)((state ^ state >> 29) * 0xbf58476d1ce4e5b9u >> 11) / 9007199254740992.0;
}

static void form_habits(void) {
    int largest = 0;
    state = AUTHOR;
    for (int i = 0; i < FEATURES; i++) {
        weights[i] *= (0.3 + uniform()) / (0.3 + uniform());
        /* One in five did not think of the feature at all. */
        if (uniform() < 0.2) weights[i] = 0;
        if (weights[i] > weights[largest]) largest = i;
    }
    ties = (int)(3 * uniform());
    playouts_a_move = 10 + (int)(30 * uniform());
    if (RETUNED) weights[largest] *= 1.2, playouts_a_move++;
}

static int step(int cell, const int by[2]) {
    int x = cell % SIZE + by[0], y = cell / SIZE + by[1];
    return x < 0 || y < 0 || x >= SIZE || y >= SIZE ? -1 : y * SIZE + x;
}

static int count(int cell, const int steps[6][2], char seat) {
    int found = 0;
    for (int i = 0; i < 6; i++) found += step(cell, steps[i]) >= 0 && board[step(cell, steps[i])] == seat;
    return found;
}

static void spread(const char *cells, char seat, int cell, int so_far, int *far) {
    if (cell < 0 || (cells[cell] != seat && cells[cell] != '.')) return;
    so_far += cells[cell] == '.';
    if (so_far >= far[cell]) return;
    far[cell] = so_far;
    for (int i = 0; i < 6; i++) spread(cells, seat, step(cell, SIDES[i]), so_far, far);
}

/* The empty cells that `seat` still needs. */
static int distance(const char *cells, char seat) {
    int far[CELLS], along = seat == 'x' ? 1 : SIZE, least = 2 * SIZE;
    for (int cell = 0; cell < CELLS; cell++) far[cell] = least;
    for (int i = 0; i < SIZE; i++) spread(cells, seat, i * along, 0, far);
    for (int i = 0; i < SIZE; i++)
        if (far[CELLS - 1 - i * along] < least) least = far[CELLS - 1 - i * along];
    return least;
}

double features(int cell) {
    int x = abs(cell % SIZE - SIZE / 2), y = abs(cell / SIZE - SIZE / 2);
    double found[FEATURES] = {-(x + y) / 2.0, count(cell, SIDES, me), count(cell, SIDES, other),
                              count(cell, BRIDGES, me), count(cell, BRIDGES, other), me == 'x' ? -x : -y};
    double sum = 0;
    for (int i = 0; i < FEATURES; i++) sum += weights[i] * found[i];
    return sum;
}

double paths(int cell) {
    board[cell] = me;
    double lead = (1 + weights[1]) * distance(board, other) - (1 + weights[2]) * distance(board, me);
    board[cell] = '.';
    return 10 * lead + features(cell);
}

double playouts(int cell) {
    int wins = 0;
    for (int i = 0; i < playouts_a_move; i++) {
        char full[CELLS];
        for (int at = 0; at < CELLS; at++) full[at] = board[at] == '.' ? "xo"[uniform() < 0.5] : board[at];
        full[cell] = me;
        wins += distance(full, me) == 0;
    }
    return wins + features(cell) / 10;
}

static int choose(void) {
    int best[CELLS], equal = 0;
    double most = -1e9;
    for (int cell = 0; cell < CELLS; cell++) {
        if (board[cell] != '.') continue;
        double value = KIND(cell);
        if (value > most) most = value, equal = 0;
        if (value == most) best[equal++] = cell;
    }
    return best[ties == FIRST ? 0 : ties == LAST ? equal - 1 : (int)(equal * uniform())];
}

static const char *after(const char *line, const char *key) { return strstr(line, key) + strlen(key); }

int main(void) {
    static char line[1 << 16];
    form_habits();
    while (fgets(line, sizeof line, stdin)) {
        if (strstr(line, "\"type\":\"start\"")) {
            /* No two authors of playouts draw their numbers in the same order. */
            state = strtoull(after(line, "\"seed\":"), NULL, 10) + (KIND == playouts ? AUTHOR : 0);
            puts("{\"type\":\"ready\"}");
        } else if (strstr(line, "\"type\":\"turn\"")) {
            const char *at = after(line, "\"board\":");
            for (int cell = 0; cell < CELLS; at++)
                if (strchr(".xo", *at)) board[cell++] = *at;
            me = *after(line, "\"to_move\":\"");
            other = me == 'x' ? 'o' : 'x';
            int cell = choose();
            printf("{\"type\":\"move\",\"id\":%ld,\"move\":\"%c%d\"}\n", atol(after(line, "\"id\":")),
                   'a' + cell % SIZE, cell / SIZE + 1);
        }
        fflush(stdout);
    }
}
