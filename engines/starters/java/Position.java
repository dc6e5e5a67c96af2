import java.util.ArrayList;
import java.util.List;

/**
 * A position to search, in any game: the arbiter works out each move. It is good for this turn
 * only. You need not change this.
 *
 * <pre>
 * for (Position child : Position.of(start, turn).children()) {
 *     System.err.println(child.move() + " " + child.winner() + " " + child.legal().size());
 * }
 * </pre>
 */
public final class Position {
    /** The arbiter gives no answer: a move is illegal, say, or asking is withheld. */
    public static final class Refused extends RuntimeException {
        private static final long serialVersionUID = 1;

        Refused(String why) {
            super(why);
        }
    }

    /** The fields that every question begins with, as JSON, or null if asking is withheld. */
    private final String question;
    /** The moves that lead here from the turn's position, as the items of a JSON array. */
    private final String moves;
    private final String move;
    private final String toMove;
    private final Json fields;

    private Position(String question, String moves, String move, Json toMove, Json fields) {
        this.question = question;
        this.moves = moves;
        this.move = move;
        this.toMove = toMove.asString();
        this.fields = fields;
    }

    /** The position in which you are to move. */
    public static Position of(Json start, Json turn) {
        boolean mayAsk = !start.get("ask").isNull() && start.get("ask").asBoolean();
        String question = "\"type\":\"ask\",\"id\":" + turn.get("id").asLong();
        return new Position(mayAsk ? question : null, "", null, start.get("you"), turn);
    }

    /** The last of the moves that lead here, or null in the turn's own position. */
    public String move() {
        return move;
    }

    /** A seat, or null if the game is over. */
    public String toMove() {
        return toMove;
    }

    public List<String> legal() {
        List<String> legal = new ArrayList<>();
        for (Json item : fields.get("legal").asList()) legal.add(item.asString());
        return legal;
    }

    public Json state() {
        return fields.get("state");
    }

    public boolean isOver() {
        return toMove == null;
    }

    /** A seat. It is null in a draw, or until the end. */
    public String winner() {
        return fields.get("winner").asString();
    }

    /** The position after one move. */
    public Position after(String move) {
        return child(move, ask(movesWith(move), false));
    }

    /** The position after each legal move. It is one question, so far quicker than after. */
    public List<Position> children() {
        List<Position> children = new ArrayList<>();
        for (Json child : ask(moves, true).get("children").asList()) {
            children.add(child(child.get("move").asString(), child));
        }
        return children;
    }

    private Position child(String move, Json fields) {
        return new Position(question, movesWith(move), move, fields.get("to_move"), fields);
    }

    private String movesWith(String move) {
        return (moves.isEmpty() ? "" : moves + ",") + Json.quote(move);
    }

    private Json ask(String moves, boolean children) {
        if (question == null) {
            throw new Refused("asking is withheld in this game, so work out the moves yourself");
        }
        System.out.println("{" + question + ",\"moves\":[" + moves + "],\"children\":" + children + "}");
        System.out.flush();
        for (Json answer = Json.read(); answer != null; answer = Json.read()) {
            if (!answer.get("type").asString().equals("answer")) continue;
            if (answer.get("refused").isNull()) return answer;
            throw new Refused("the question was refused: " + answer.get("refused"));
        }
        throw new IllegalStateException("the input ended before the answer");
    }
}
