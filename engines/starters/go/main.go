// The conversation with the arbiter.

package main

import (
	"encoding/json"
	"io"
	"log"
	"os"
)

// Start is the message that begins a game.
type Start struct {
	Game     string         `json:"game"`
	Options  map[string]any `json:"options"`
	You      string         `json:"you"`
	Seed     int64          `json:"seed"`
	Limits   map[string]any `json:"limits"`
	Withheld []string       `json:"withheld"`
	Ask      bool           `json:"ask"`
	State    State          `json:"state"`
}

// Turn is the message that asks for a move.
type Turn struct {
	ID       int64            `json:"id"`
	Ply      int              `json:"ply"`
	Played   []string         `json:"played"`
	LimitMs  *int64           `json:"limit_ms"`
	BudgetMs *int64           `json:"budget_ms"`
	ClockMs  map[string]int64 `json:"clock_ms"`
	State    State            `json:"state"`
	Legal    []string         `json:"legal"`
}

// State is a position of any game. Once you have chosen yours, a struct is handier. For Hex:
//
//	type State struct {
//		ToMove string   `json:"to_move"`
//		Board  []string `json:"board"`
//	}
type State map[string]any

// main answers `start` and `turn` until the input ends, and ignores every other message.
func main() {
	var bot *Bot
	for kind, message := receive(); message != nil; kind, message = receive() {
		switch kind {
		case "start":
			start := decode[Start](message)
			// Delete this check once you generate moves from the state yourself.
			if legalIsWithheld(start) {
				text := "I need the legal moves, and they are withheld"
				send(map[string]any{"type": "error", "text": text})
				continue
			}
			bot = NewBot(start)
			send(map[string]any{"type": "ready", "name": "go-starter"})
		case "turn":
			turn := decode[Turn](message)
			send(map[string]any{"type": "move", "id": turn.ID, "move": bot.ChooseMove(turn)})
		}
	}
}

func legalIsWithheld(start Start) bool {
	for _, field := range start.Withheld {
		if field == "legal" {
			return true
		}
	}
	return false
}

var input = json.NewDecoder(os.Stdin)

// receive returns the arbiter's next message and its type. At the end of the input it is nil.
func receive() (kind string, message json.RawMessage) {
	err := input.Decode(&message)
	if err == io.EOF {
		return "", nil
	}
	check(err)
	return decode[struct{ Type string }](message).Type, message
}

// decode reads the fields that T has, and ignores the rest.
func decode[T any](message json.RawMessage) T {
	var value T
	check(json.Unmarshal(message, &value))
	return value
}

// send writes one line to the arbiter, at once: os.Stdout has no buffer.
func send(reply any) {
	check(json.NewEncoder(os.Stdout).Encode(reply))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
