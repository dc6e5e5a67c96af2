/* A small JSON reader. Every function accepts NULL for a value, so calls can be nested:
 *
 *   const char *top_row = json_string(json_at(json_get(state, "board"), 0));
 */

#ifndef JSON_H
#define JSON_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Json Json;

/* Reads one value, for json_free to release. NULL if the text is not JSON. */
Json *json_parse(const char *text);
/* Reads the next line of stdin likewise. NULL at the end of the input; exits if it is not JSON. */
Json *json_read(void);
/* Releases what either returned, with every value and string inside it. */
void json_free(Json *json);

/* An object's field, or NULL if it has none of that name. */
const Json *json_get(const Json *object, const char *key);
/* An array's item, counting from 0, or NULL if it has too few. */
const Json *json_at(const Json *array, size_t index);
/* The number of items in an array, or of fields in an object. */
size_t json_count(const Json *json);

/* A string's text in UTF-8, or "" for anything else. Like any C string, it ends at a NUL. */
const char *json_string(const Json *json);
/* A number's value, or 0 for anything else. Whole numbers up to 2^53 are exact. */
double json_number(const Json *json);
/* Whether this is `true`. */
bool json_is_true(const Json *json);
/* Whether this is `null`, or missing. */
bool json_is_null(const Json *json);

/* Prints text to stdout as a JSON string, quotes included. */
void json_print_string(const char *text);

#endif
