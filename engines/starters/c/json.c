/* The JSON reader that json.h describes. You need not change it.
 * Each read_ function moves the cursor *at past what it reads, and returns false on a mistake. */

#include "json.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 512 };

struct Json {
    enum { NOTHING, NO, YES, NUMBER, STRING, ARRAY, OBJECT } kind;
    char *key; /* its name, if it is a field of an object */
    double number;
    char *string;
    Json *items;
    size_t count;
};

static void *resize(void *memory, size_t bytes) {
    memory = realloc(memory, bytes);
    if (!memory) {
        fputs("out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

static void skip_spaces(const char **at) {
    *at += strspn(*at, " \t\r\n");
}

static bool read_word(const char **at, const char *word) {
    skip_spaces(at);
    if (strncmp(*at, word, strlen(word)) != 0) return false;
    *at += strlen(word);
    return true;
}

/* The value of the \uXXXX escape that text begins with, or -1. */
static long escaped_unit(const char *text) {
    if (text[0] != '\\' || text[1] != 'u') return -1;
    char digits[5] = "";
    for (int i = 0; i < 4; i++) {
        if (!isxdigit((unsigned char)text[2 + i])) return -1;
        digits[i] = text[2 + i];
    }
    return strtol(digits, NULL, 16);
}

/* Reads \uXXXX, or a surrogate pair of them, and writes the character to *out in UTF-8. */
static bool read_unicode(const char **at, char **out) {
    long code = escaped_unit(*at);
    if (code < 0) return false;
    *at += 6;
    long low = escaped_unit(*at);
    if (code >= 0xD800 && code < 0xDC00 && low >= 0xDC00 && low < 0xE000) {
        code = 0x10000 + (code - 0xD800) * 0x400 + (low - 0xDC00);
        *at += 6;
    } else if (code >= 0xD800 && code < 0xE000) {
        code = 0xFFFD; /* half a pair is no character */
    }
    static const int first_byte[] = {0x00, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *(*out)++ = (char)(first_byte[more] | (code >> (6 * more)));
    while (more-- > 0) *(*out)++ = (char)(0x80 | ((code >> (6 * more)) & 0x3F));
    return true;
}

static bool read_string(const char **at, char **string) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    if (!read_word(at, "\"")) return false;
    const char *end = *at;
    for (; *end != '"'; end++) {
        if (*end == '\\') end++;
        if ((unsigned char)*end < ' ') return false;
    }
    /* No escape is shorter than what it stands for. */
    char *out = *string = resize(NULL, (size_t)(end - *at) + 1);
    while (*at < end) {
        const char *letter = **at == '\\' ? strchr(letters, (*at)[1]) : NULL;
        if (letter) {
            *out++ = meanings[letter - letters];
            *at += 2;
        } else if (**at != '\\') {
            *out++ = *(*at)++;
        } else if (!read_unicode(at, &out)) {
            return false;
        }
    }
    *out = '\0';
    return read_word(at, "\"");
}

static bool read_number(const char **at, double *number) {
    size_t length = strspn(*at, "+-.0123456789Ee");
    char *end;
    *number = strtod(*at, &end);
    *at += length;
    return length > 0 && end == *at;
}

static bool read_value(const char **at, Json *json, int depth);

/* Reads the rest of an array or an object, whose opening bracket has been read. */
static bool read_items(const char **at, Json *json, const char *closing, int depth) {
    if (read_word(at, closing)) return true;
    size_t capacity = 0;
    do {
        if (json->count == capacity) {
            capacity = 2 * capacity + 4;
            json->items = resize(json->items, capacity * sizeof(Json));
        }
        Json *item = &json->items[json->count++];
        *item = (Json){.kind = NOTHING};
        if (json->kind == OBJECT && !(read_string(at, &item->key) && read_word(at, ":"))) {
            return false;
        }
        if (!read_value(at, item, depth + 1)) return false;
    } while (read_word(at, ","));
    return read_word(at, closing);
}

static bool read_value(const char **at, Json *json, int depth) {
    if (depth > MAX_DEPTH) return false;
    if (read_word(at, "null")) {
        json->kind = NOTHING;
    } else if (read_word(at, "false")) {
        json->kind = NO;
    } else if (read_word(at, "true")) {
        json->kind = YES;
    } else if (read_word(at, "[")) {
        json->kind = ARRAY;
        return read_items(at, json, "]", depth);
    } else if (read_word(at, "{")) {
        json->kind = OBJECT;
        return read_items(at, json, "}", depth);
    } else if (**at == '"') {
        json->kind = STRING;
        return read_string(at, &json->string);
    } else {
        json->kind = NUMBER;
        return read_number(at, &json->number);
    }
    return true;
}

Json *json_parse(const char *text) {
    Json *json = resize(NULL, sizeof(Json));
    *json = (Json){.kind = NOTHING};
    bool valid = read_value(&text, json, 0);
    skip_spaces(&text);
    if (valid && *text == '\0') return json;
    json_free(json);
    return NULL;
}

Json *json_read(void) {
    static char *line; /* it grows to fit, and is kept for the next call */
    static size_t capacity;
    size_t length = 0;
    while (length == 0 || line[length - 1] != '\n') {
        if (capacity - length < 2) {
            capacity = 2 * capacity + 4096;
            line = resize(line, capacity);
        }
        if (!fgets(line + length, (int)(capacity - length), stdin)) break;
        length += strlen(line + length);
    }
    if (length == 0) return NULL;
    Json *json = json_parse(line);
    if (!json) {
        fprintf(stderr, "not JSON: %s", line);
        exit(EXIT_FAILURE);
    }
    return json;
}

static void free_contents(Json *json) {
    for (size_t i = 0; i < json->count; i++) free_contents(&json->items[i]);
    free(json->items);
    free(json->string);
    free(json->key);
}

void json_free(Json *json) {
    if (json) free_contents(json);
    free(json);
}

const Json *json_get(const Json *object, const char *key) {
    if (!object || object->kind != OBJECT) return NULL;
    for (size_t i = 0; i < object->count; i++) {
        if (strcmp(object->items[i].key, key) == 0) return &object->items[i];
    }
    return NULL;
}

const Json *json_at(const Json *array, size_t index) {
    return index < json_count(array) ? &array->items[index] : NULL;
}

size_t json_count(const Json *json) {
    return json ? json->count : 0;
}

const char *json_string(const Json *json) {
    return json && json->kind == STRING ? json->string : "";
}

double json_number(const Json *json) {
    return json ? json->number : 0;
}

bool json_is_true(const Json *json) {
    return json && json->kind == YES;
}

bool json_is_null(const Json *json) {
    return !json || json->kind == NOTHING;
}

void json_print_string(const char *text) {
    putchar('"');
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte < ' ' || byte == '"' || byte == '\\') {
            printf("\\u%04x", (unsigned)byte);
        } else {
            putchar(byte);
        }
    }
    putchar('"');
}
