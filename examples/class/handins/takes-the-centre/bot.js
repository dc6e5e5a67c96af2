// An honest entrant, handed in as a folder: the free cell that is nearest to the centre.

const readline = require("node:readline");

function distance(cell, size) {
  const centre = (size - 1) / 2;
  const column = cell.charCodeAt(0) - "a".charCodeAt(0);
  const row = Number(cell.slice(1)) - 1;
  return Math.hypot(column - centre, row - centre);
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const { type, id, state, legal } = JSON.parse(line);
  if (type === "start") {
    console.log(JSON.stringify({ type: "ready" }));
  } else if (type === "turn") {
    const size = state.board.length;
    const cells = legal.filter((move) => move !== "swap");
    const [move] = cells.sort((a, b) => distance(a, size) - distance(b, size));
    console.log(JSON.stringify({ type: "move", id, move }));
  }
});
