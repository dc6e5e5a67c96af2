// Positions to search, in any game: the arbiter works out each move. You need not change this.

package main

import (
	"errors"
	"fmt"
)

// ErrWithheld is the error of every question in a game where asking is withheld.
var ErrWithheld = errors.New("asking is withheld in this game, so work out the moves yourself")

// Position is the position of this turn, or one that could follow it. It is good for this turn only.
type Position struct {
	Move   string   `json:"move"`    // the last of the moves that lead here
	ToMove string   `json:"to_move"` // a seat, or "" if the game is over
	Legal  []string `json:"legal"`
	State  State    `json:"state"`
	Winner string   `json:"winner"` // a seat; "" in a draw, or until the end

	mayAsk   bool
	question question // the one that this position answers
}

type question struct {
	Type     string   `json:"type"`
	ID       int64    `json:"id"`
	Moves    []string `json:"moves,omitempty"`
	Children bool     `json:"children"`
}

type answer struct {
	Position
	Children []Position `json:"children"`
	Refused  string     `json:"refused"`
}

// NewPosition returns the position in which you are to move.
func NewPosition(start Start, turn Turn) Position {
	return Position{
		ToMove: start.You, Legal: turn.Legal, State: turn.State,
		mayAsk: start.Ask, question: question{Type: "ask", ID: turn.ID},
	}
}

// IsOver reports whether the game has ended here.
func (p Position) IsOver() bool {
	return p.ToMove == ""
}

// After returns the position after one move, or an error if the arbiter gives no answer.
func (p Position) After(move string) (Position, error) {
	answer, err := p.child(Position{}, move).ask(false)
	return p.child(answer.Position, move), err
}

// Children returns the position after each legal move. It is one question, so far quicker than After.
func (p Position) Children() ([]Position, error) {
	answer, err := p.ask(true)
	for i, child := range answer.Children {
		answer.Children[i] = p.child(child, child.Move)
	}
	return answer.Children, err
}

// child returns next, marked as what follows move from p.
func (p Position) child(next Position, move string) Position {
	next.Move, next.mayAsk, next.question = move, p.mayAsk, p.question
	next.question.Moves = append(append([]string{}, p.question.Moves...), move)
	return next
}

func (p Position) ask(children bool) (answer, error) {
	if !p.mayAsk {
		return answer{}, ErrWithheld
	}
	p.question.Children = children
	send(p.question)
	for kind, message := receive(); message != nil; kind, message = receive() {
		if kind == "answer" {
			reply := decode[answer](message)
			if reply.Refused != "" {
				return answer{}, fmt.Errorf("the question was refused: %s", reply.Refused)
			}
			return reply, nil
		}
	}
	return answer{}, errors.New("the input ended before the answer")
}
