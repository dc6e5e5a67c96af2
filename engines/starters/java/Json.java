import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A JSON value, and a small reader of them. You need not change it. Calls can be chained:
 *
 * <pre>String topRow = turn.get("state").get("board").get(0).asString();</pre>
 */
public final class Json {
    private static final Json NULL = new Json(null);
    private static final BufferedReader INPUT =
            new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));

    /** null, a Boolean, a Double, a String, a Json[], or a Map from String to Json. */
    private final Object value;

    private Json(Object value) {
        this.value = value;
    }

    /** Reads one value, or throws IllegalArgumentException if the text is not JSON. */
    public static Json parse(String text) {
        Reader reader = new Reader(text);
        Json json = reader.value(0);
        reader.skipSpaces();
        if (reader.at < text.length()) throw reader.expected("the end");
        return json;
    }

    /** Reads the next line of System.in as one value, or returns null at the end of the input. */
    public static Json read() {
        try {
            String line = INPUT.readLine();
            return line == null ? null : parse(line);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes text as a JSON string, quotes included. */
    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            boolean plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
            quoted.append(plain ? String.valueOf(c) : String.format("\\u%04x", (int) c));
        }
        return quoted.append('"').toString();
    }

    /** An object's field. A missing one isNull(). */
    public Json get(String key) {
        Object field = isNull() ? null : ((Map<?, ?>) value).get(key);
        return field == null ? NULL : (Json) field;
    }

    /** An array's item, counting from 0. */
    public Json get(int index) {
        return ((Json[]) value)[index];
    }

    /** Whether this is null, or missing. */
    public boolean isNull() {
        return value == null;
    }

    /** An array's items. A missing array has none. */
    public List<Json> asList() {
        return isNull() ? List.of() : List.of((Json[]) value);
    }

    public String asString() {
        return (String) value;
    }

    public boolean asBoolean() {
        return (Boolean) value;
    }

    public double asDouble() {
        return (Double) value;
    }

    /** A whole number, which is exact up to 2^53. */
    public long asLong() {
        return (long) asDouble();
    }

    public int asInt() {
        return Math.toIntExact(asLong());
    }

    /** The value, for debugging. */
    @Override
    public String toString() {
        return String.valueOf(value instanceof Json[] ? asList() : value);
    }

    /** A text, and how much of it has been read. */
    private static final class Reader {
        private static final int MAX_DEPTH = 512;

        private final String text;
        private int at = 0;

        Reader(String text) {
            this.text = text;
        }

        Json value(int depth) {
            if (depth > MAX_DEPTH) throw expected("less nesting");
            if (take("null")) return NULL;
            if (take("true")) return new Json(true);
            if (take("false")) return new Json(false);
            if (take("\"")) return new Json(restOfString());
            if (take("[")) return new Json(restOfArray(depth).toArray(new Json[0]));
            if (take("{")) return new Json(restOfObject(depth));
            int begin = at;
            skip("+-.0123456789Ee");
            try {
                return new Json(Double.valueOf(text.substring(begin, at)));
            } catch (NumberFormatException e) {
                throw expected("a value");
            }
        }

        List<Json> restOfArray(int depth) {
            List<Json> items = new ArrayList<>();
            while (!take("]")) {
                if (!items.isEmpty()) require(",");
                items.add(value(depth + 1));
            }
            return items;
        }

        Map<String, Json> restOfObject(int depth) {
            Map<String, Json> fields = new LinkedHashMap<>();
            while (!take("}")) {
                if (!fields.isEmpty()) require(",");
                require("\"");
                String key = restOfString();
                require(":");
                fields.put(key, value(depth + 1));
            }
            return fields;
        }

        String restOfString() {
            StringBuilder string = new StringBuilder();
            for (char c = next(); c != '"'; c = next()) {
                string.append(c == '\\' ? restOfEscape() : c);
            }
            return string.toString();
        }

        /** Java's strings are UTF-16, so the halves of a surrogate pair join by themselves. */
        char restOfEscape() {
            char letter = next();
            int index = "\"\\/bfnrt".indexOf(letter);
            if (index >= 0) return "\"\\/\b\f\n\r\t".charAt(index);
            if (letter != 'u') throw expected("an escape");
            int unit = 0;
            for (int i = 0; i < 4; i++) {
                int digit = Character.digit(next(), 16);
                if (digit < 0) throw expected("a hexadecimal digit");
                unit = 16 * unit + digit;
            }
            return (char) unit;
        }

        char next() {
            if (at == text.length()) throw expected("a closing quote");
            return text.charAt(at++);
        }

        boolean take(String word) {
            skipSpaces();
            boolean found = text.startsWith(word, at);
            if (found) at += word.length();
            return found;
        }

        void require(String word) {
            if (!take(word)) throw expected(word);
        }

        void skipSpaces() {
            skip(" \t\r\n");
        }

        void skip(String characters) {
            while (at < text.length() && characters.indexOf(text.charAt(at)) >= 0) at++;
        }

        IllegalArgumentException expected(String what) {
            return new IllegalArgumentException("not JSON: expected " + what + " at " + at);
        }
    }
}
