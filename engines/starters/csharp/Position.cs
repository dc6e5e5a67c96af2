using System.Text.Json;
using System.Text.Json.Nodes;

/// <summary>The arbiter gives no answer: a move is illegal, say, or asking is withheld.</summary>
public class RefusedException(string why) : Exception(why);

/// <summary>
/// A position to search, in any game: the arbiter works out each move. It is good for this turn only.
/// You need not change this.
/// </summary>
public class Position
{
    // What every question begins with, or null if asking is withheld.
    readonly JsonObject? question;
    readonly JsonElement fields;

    Position(JsonObject? question, string[] moves, JsonElement fields, JsonElement toMove) =>
        (this.question, Moves, this.fields, ToMove) = (question, moves, fields, toMove.GetString());

    /// <summary>The position in which you are to move.</summary>
    public static Position Of(JsonElement start, JsonElement turn)
    {
        var mayAsk = start.TryGetProperty("ask", out var ask) && ask.GetBoolean();
        var question = new JsonObject { ["type"] = "ask", ["id"] = turn.GetProperty("id").GetInt64() };
        return new(mayAsk ? question : null, [], turn, start.GetProperty("you"));
    }

    /// <summary>The moves that lead here from the turn's position.</summary>
    public IReadOnlyList<string> Moves { get; }

    /// <summary>The last of those.</summary>
    public string Move => Moves[^1];

    /// <summary>A seat, or null if the game is over.</summary>
    public string? ToMove { get; }

    public string[] Legal => [.. fields.GetProperty("legal").EnumerateArray().Select(move => move.GetString()!)];

    public JsonElement State => fields.GetProperty("state");

    public bool IsOver => ToMove is null;

    /// <summary>A seat. It is null in a draw, or until the end.</summary>
    public string? Winner => fields.TryGetProperty("winner", out var winner) ? winner.GetString() : null;

    /// <summary>The position after one move.</summary>
    public Position After(string move) => Child(move, Ask([.. Moves, move], children: false));

    /// <summary>The position after each legal move. It is one question, so far quicker than After.</summary>
    public Position[] Children() =>
    [
        .. Ask(Moves, children: true).GetProperty("children").EnumerateArray()
            .Select(child => Child(child.GetProperty("move").GetString()!, child)),
    ];

    Position Child(string move, JsonElement child) =>
        new(question, [.. Moves, move], child, child.GetProperty("to_move"));

    JsonElement Ask(IReadOnlyList<string> moves, bool children)
    {
        var message = question?.DeepClone()
            ?? throw new RefusedException("asking is withheld in this game, so work out the moves yourself");
        message["moves"] = new JsonArray([.. moves.Select(move => (JsonNode)move)]);
        message["children"] = children;
        Console.WriteLine(message.ToJsonString());
        while (Console.ReadLine() is string line)
        {
            var answer = JsonDocument.Parse(line, new() { MaxDepth = 1000 }).RootElement;
            if (answer.GetProperty("type").GetString() != "answer") continue;
            if (!answer.TryGetProperty("refused", out var why)) return answer;
            throw new RefusedException($"the question was refused: {why}");
        }
        throw new EndOfStreamException("the input ended before the answer");
    }
}
