//! Santorini's name, rules, notation and options, as text for users.

use crate::{About, AboutOption};

pub(super) const ABOUT: About = About {
    name: "santorini",
    title: "Santorini",
    summary: "Move a worker, build beside it, and be the first to climb to level 3",
    seats: ["first", "second"],
    rules: "\
The aim is to step a worker up onto level 3 of a building, or to leave your
opponent with no move.

Each player places two workers on free cells of a flat, square board. Under the
course rules the board is 6x6 and the order is first, second, first, second.
Under the published rules it is 5x5 and the order is first, first, second,
second. Then first moves. There are no god powers.

A turn has two parts. Move one of your workers to one of its eight neighbours
that has no worker, is at most one level higher, and is below level 4. Then
raise by one level a neighbour of its new cell that has no worker and is below
level 4. The cell that it has just left will do.

You win at once, without building, by stepping onto level 3. You lose if you
have no turn to make.

The course is Northeastern University's CS 4500, 2018.",
    notation: "\
Cell (x,y) is letter x and number y+1. y counts from the top, so east is x+1 and
south is y+1. A placement is a cell: c3. A turn is from, to and build: c3-d4-d5.
A step onto level 3 has no build: c3-d4. If a legal one is added, it is dropped.

A state's heights are indexed [y][x], and its workers are in order of placement:

  {\"to_move\":\"first\",\"heights\":[[0,0,0,0,0,0],...],
   \"workers\":{\"first\":[\"a1\",\"c3\"],\"second\":[\"b2\",\"d4\"]}}",
    options: &[AboutOption {
        name: "rules",
        default: "course",
        choices: "course or published",
        meaning: "The size of the board and the order of placement",
    }],
    reasons: &["climbed", "blocked"],
};
