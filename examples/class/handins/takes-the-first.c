/* An honest entrant that has to be compiled: the first legal move. */

#include <stdio.h>
#include <string.h>

int main(void) {
    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        const char *id = strstr(line, "\"id\":"), *legal = strstr(line, "\"legal\":");
        long number;
        char move[16];
        if (strstr(line, "\"type\":\"start\"")) {
            puts("{\"type\":\"ready\"}");
        } else if (id && legal && sscanf(id, "\"id\":%ld", &number) == 1 &&
                   sscanf(legal, "\"legal\":[\"%15[^\"]", move) == 1) {
            printf("{\"type\":\"move\",\"id\":%ld,\"move\":\"%s\"}\n", number, move);
        }
        fflush(stdout);
    }
}
