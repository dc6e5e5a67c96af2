import java.util.List;
import java.util.Random;

/**
 * An engine for Arbiter that plays every game. Write yours in chooseMove.
 * System.out is for the protocol, so debug with System.err.println.
 */
public class Bot {
    private final Json start;
    private final Random random;

    /**
     * Returns the move to play.
     *
     * <pre>
     * start.get("you")       your seat; "game" and "options" say what is played
     * turn.get("state")      the position; `arbiter games GAME` explains it
     * turn.get("legal")      the legal moves, as strings
     * turn.get("budget_ms")  the time that is safe to spend; isNull() if there is no limit
     * </pre>
     *
     * To look ahead, begin at Position.of(start, turn).
     */
    String chooseMove(Json turn) {
        List<Json> legal = turn.get("legal").asList();
        return legal.get(random.nextInt(legal.size())).asString();
    }

    /** Sets up for a game, off the clock. Each game gets a new Bot. */
    Bot(Json start) {
        this.start = start;
        this.random = new Random(start.get("seed").asLong());
    }

    /** Answers `start` and `turn` until the input ends, and ignores every other message. */
    public static void main(String[] args) {
        Bot bot = null;
        for (Json message = Json.read(); message != null; message = Json.read()) {
            String type = message.get("type").asString();
            if (type.equals("start")) {
                // Delete this check once you generate moves from the state yourself.
                if (legalIsWithheld(message)) {
                    String text = "I need the legal moves, and they are withheld";
                    send("{\"type\":\"error\",\"text\":%s}", Json.quote(text));
                    continue;
                }
                bot = new Bot(message);
                send("{\"type\":\"ready\",\"name\":%s}", Json.quote("java-starter"));
            } else if (type.equals("turn")) {
                long id = message.get("id").asLong();
                String move = bot.chooseMove(message);
                send("{\"type\":\"move\",\"id\":%s,\"move\":%s}", id, Json.quote(move));
            }
        }
    }

    private static boolean legalIsWithheld(Json start) {
        for (Json field : start.get("withheld").asList()) {
            if (field.asString().equals("legal")) return true;
        }
        return false;
    }

    /** Writes one line to the arbiter, at once. */
    private static void send(String format, Object... values) {
        System.out.println(String.format(format, values));
        System.out.flush();
    }
}
