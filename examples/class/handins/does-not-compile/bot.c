/* An entrant that lacks a semicolon. */

int main(void) {
    return 0
}
