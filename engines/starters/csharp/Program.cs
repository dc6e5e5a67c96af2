// Answers `start` and `turn` until the input ends, and ignores every other message.

using System.Text.Json;
using System.Text.Json.Nodes;

// Unlike the usual Console.In, this reads UTF-8 on every system.
Console.SetIn(new StreamReader(Console.OpenStandardInput()));
var options = new JsonDocumentOptions { MaxDepth = 1000 };
Bot? bot = null;

while (Console.ReadLine() is string line)
{
    var message = JsonDocument.Parse(line, options).RootElement;
    switch (message.GetProperty("type").GetString())
    {
        // Delete this case once you generate moves from the state yourself.
        case "start" when LegalIsWithheld(message):
            Send(new() { ["type"] = "error", ["text"] = "I need the legal moves, and they are withheld" });
            break;
        case "start":
            bot = new Bot(message);
            Send(new() { ["type"] = "ready", ["name"] = "csharp-starter" });
            break;
        case "turn":
            var id = message.GetProperty("id").GetInt64();
            Send(new() { ["type"] = "move", ["id"] = id, ["move"] = bot!.ChooseMove(message) });
            break;
    }
}

static bool LegalIsWithheld(JsonElement start) =>
    start.TryGetProperty("withheld", out var withheld)
    && withheld.EnumerateArray().Any(field => field.GetString() == "legal");

// Writes one line to the arbiter, at once.
static void Send(JsonObject reply) => Console.WriteLine(reply.ToJsonString());
