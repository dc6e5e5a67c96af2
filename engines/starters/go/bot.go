// An engine for Arbiter that plays every game. Write yours in ChooseMove.
// stdout is for the protocol, so debug with log.Println.
package main

import "math/rand"

// Bot is what the engine remembers during one game.
type Bot struct {
	start  Start
	random *rand.Rand
}

// ChooseMove returns the move to play.
//
//	bot.start.You  your seat; Game and Options say what is played
//	turn.State     the position; `arbiter games GAME` explains it
//	turn.Legal     the legal moves
//	turn.BudgetMs  the time that is safe to spend, or nil if there is no limit
//
// To look ahead, begin at NewPosition(bot.start, turn).
func (bot *Bot) ChooseMove(turn Turn) string {
	return turn.Legal[bot.random.Intn(len(turn.Legal))]
}

// NewBot sets up for a game, off the clock. Each game gets a new Bot.
func NewBot(start Start) *Bot {
	return &Bot{start: start, random: rand.New(rand.NewSource(start.Seed))}
}
