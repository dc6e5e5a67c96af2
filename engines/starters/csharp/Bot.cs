using System.Text.Json;

/// <summary>
/// An engine for Arbiter that plays every game. Write yours in ChooseMove.
/// Console.Out is for the protocol, so debug with Console.Error.WriteLine.
/// </summary>
/// <param name="start">The request that begins a game. Each game gets a new Bot, off the clock.</param>
class Bot(JsonElement start)
{
    readonly Random random = new(start.GetProperty("seed").GetInt64().GetHashCode());

    /// <summary>Returns the move to play.</summary>
    /// <remarks><code>
    /// start.GetProperty("you")       your seat; "game" and "options" say what is played
    /// turn.GetProperty("state")      the position; `arbiter games GAME` explains it
    /// turn.GetProperty("legal")      the legal moves, as strings
    /// turn.GetProperty("budget_ms")  the time that is safe to spend, if there is a limit
    /// Position.Of(start, turn)       where to begin looking ahead
    /// </code></remarks>
    public string ChooseMove(JsonElement turn)
    {
        var legal = turn.GetProperty("legal");
        return legal[random.Next(legal.GetArrayLength())].GetString()!;
    }
}
