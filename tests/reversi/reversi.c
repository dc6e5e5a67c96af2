// Reversi as a rules program: a compiled game with passes and no picture, for tests and benchmarks.
//
// A state is {"board": SQUARES, "to_move": SEAT}. SQUARES is a1 to h1, then a2 to h2 and so on, each
// X (black), O (white) or a dot. A move is a square, or "pass" for a seat that has no other.
// The game ends as soon as neither seat has a square to play.
//
// Black must pass in this state, and then white wins with c1:
// {"board":"OX..............................................................","to_move":"black"}

#define _POSIX_C_SOURCE 200809L

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A set of squares. Bit 0 is a1, and bit 7 is h1.
typedef uint64_t Squares;

typedef struct {
    Squares discs[2];
    int mover;
} Position;

static const char *const SEATS[2] = {"black", "white"};
static const Position START = {{0x0000000810000000, 0x0000001008000000}, 0};

// The rules.

// The discs of `theirs` that lie in unbroken runs from `from`, along the axis of `step` bits.
// `ahead` gets the squares just past those runs.
static Squares runs(Squares from, Squares theirs, int step, bool up, Squares *ahead) {
    // No disc on the a or h file can be outflanked sideways, and so no run wraps round the board.
    Squares inner = step == 8 ? theirs : theirs & 0x7e7e7e7e7e7e7e7e;
    Squares run = 0;
    for (Squares front = from; front; run |= front) {
        front = (up ? front << step : front >> step) & inner;
    }
    *ahead = up ? run << step : run >> step;
    return run;
}

static const int STEPS[4] = {1, 7, 8, 9};

static Squares playable(const Position *position, int seat) {
    Squares own = position->discs[seat], theirs = position->discs[!seat], all = 0, ahead;
    for (int way = 0; way < 8; way++) {
        runs(own, theirs, STEPS[way / 2], way % 2, &ahead);
        all |= ahead;
    }
    return all & ~(own | theirs);
}

// Plays a playable square, or passes if `square` is empty.
static void play(Position *position, Squares square) {
    Squares *own = &position->discs[position->mover], *theirs = &position->discs[!position->mover];
    Squares flipped = 0, ahead;
    for (int way = 0; way < 8; way++) {
        Squares run = runs(square, *theirs, STEPS[way / 2], way % 2, &ahead);
        if (ahead & *own) flipped |= run;
    }
    *own |= square | flipped;
    *theirs &= ~flipped;
    position->mover = !position->mover;
}

static bool is_over(const Position *position) {
    return !playable(position, position->mover) && !playable(position, !position->mover);
}

// Reading requests. They are valid JSON with no spaces between tokens, as the arbiter writes it.

// The end of the value that starts at `at`.
static const char *skip(const char *at) {
    for (int depth = 0; *at && (depth > 0 || !strchr(",:]}", *at)); at++) {
        if (*at == '"') {
            for (at++; *at && *at != '"'; at++) at += *at == '\\' && at[1];
            if (!*at) break;
        }
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
    }
    return at;
}

// Whether `value` is the string `text`.
static bool is(const char *value, const char *text) {
    size_t length = strlen(text);
    return *value == '"' && !strncmp(value + 1, text, length) && value[length + 1] == '"';
}

// The value of `key` in `object`, or "" if it has none.
static const char *field(const char *object, const char *key) {
    for (const char *at = object; *at == '{' || *at == ',';) {
        const char *colon = skip(at + 1);
        if (*colon != ':') break;
        if (is(at + 1, key)) return colon + 1;
        at = skip(colon + 1);
    }
    return "";
}

// Reads `state` into `position`, or returns why it cannot.
static const char *load(const char *state, Position *position) {
    const char *board = field(state, "board"), *mover = field(state, "to_move");
    if (*board != '"' || strspn(board + 1, "XO.") != 64 || board[65] != '"') {
        return "board must be 64 characters from a1 to h8, each X, O or a dot";
    }
    *position = (Position){.mover = is(mover, SEATS[1])};
    for (int at = 0; at < 64; at++) {
        position->discs[0] |= (Squares)(board[at + 1] == 'X') << at;
        position->discs[1] |= (Squares)(board[at + 1] == 'O') << at;
    }
    bool has_mover = is(mover, SEATS[position->mover]);
    return has_mover || is_over(position) ? NULL : "to_move must be black or white";
}

// Plays `move` in `position`, or returns why it cannot.
static const char *apply(const char *move, Position *position) {
    Squares square = 0, allowed = playable(position, position->mover);
    if (is_over(position)) return "the game is over";
    if (is(move, "pass")) {
        if (allowed) return "a pass is allowed only when there is no other move";
    } else {
        bool has_file = move[0] == '"' && move[1] >= 'a' && move[1] <= 'h';
        if (!has_file || move[2] < '1' || move[2] > '8' || move[3] != '"') {
            return "a move is a square from a1 to h8, or pass";
        }
        square = (Squares)1 << ((move[2] - '1') * 8 + move[1] - 'a');
        if (square & (position->discs[0] | position->discs[1])) return "that square is taken";
        if (!(square & allowed)) return "a disc there would flip none";
    }
    play(position, square);
    return NULL;
}

// Writing replies.

static void tell(const Position *position) {
    // Enough for the board and a move on every square.
    char line[1024], *end = stpcpy(line, "{\"type\":\"position\",\"state\":{\"board\":\"");
    for (int at = 0; at < 64; at++) {
        *end++ = ".XO"[(position->discs[0] >> at & 1) + 2 * (position->discs[1] >> at & 1)];
    }
    Squares moves = playable(position, position->mover);
    if (moves || !is_over(position)) {
        const char *mover = SEATS[position->mover];
        end = stpcpy(stpcpy(stpcpy(end, "\",\"to_move\":\""), mover), "\"},\"to_move\":\"");
        end = stpcpy(stpcpy(end, mover), moves ? "\",\"legal\":[" : "\",\"legal\":[\"pass\",");
        for (; moves; moves &= moves - 1) {
            int at = __builtin_ctzll(moves);
            char move[] = {'"', (char)('a' + at % 8), (char)('1' + at / 8), '"', ',', '\0'};
            end = stpcpy(end, move);
        }
        strcpy(end - 1, "]}");
    } else {
        int lead =
            __builtin_popcountll(position->discs[0]) - __builtin_popcountll(position->discs[1]);
        end = stpcpy(end, "\",\"to_move\":null},");
        if (lead) {
            sprintf(end, "\"winner\":\"%s\",\"reason\":\"more_discs\"}", SEATS[lead < 0]);
        } else {
            strcpy(end, "\"reason\":\"equal_discs\"}");
        }
    }
    puts(line);
}

static void answer(const char *request) {
    const char *type = field(request, "type"), *state = field(request, "state");
    if (is(type, "describe")) {
        puts("{\"type\":\"game\",\"name\":\"reversi\",\"seats\":[\"black\",\"white\"]}");
        return;
    }
    Position position = START;
    const char *refusal = *state ? load(state, &position) : NULL;
    if (!refusal && is(type, "apply")) refusal = apply(field(request, "move"), &position);
    if (refusal) {
        printf("{\"type\":\"refused\",\"text\":\"%s\"}\n", refusal);
    } else {
        tell(&position);
    }
}

int main(void) {
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        answer(line);
        fflush(stdout);
    }
    free(line);
    return 0;
}
