//! The course's board interface: each operation, and each precondition as an error.

use bot_arbiter_games::Cell;
use bot_arbiter_games::Seat::{First, Second};
use bot_arbiter_games::santorini::Direction::{East, North, South, SouthEast, West};
use bot_arbiter_games::santorini::{Board, BoardError, Direction, Worker};

const CORNER: Worker = Worker::of(First)[0];

fn cell(name: &str) -> Cell {
    name.parse().unwrap()
}

fn create(size: u8, names: [[&str; 2]; 2]) -> Result<Board, BoardError> {
    Board::new(size, names.map(|pair| pair.map(cell)))
}

fn board() -> Board {
    create(3, [["a1", "b2"], ["c1", "c3"]]).unwrap()
}

/// Each cell's height, and `F` or `S` and the number of its worker.
fn grid(board: &Board) -> Vec<String> {
    let text = |cell| {
        let name = |worker: Worker| format!("{}{}", ["F", "S"][worker.player()], worker.number());
        let worker = board.worker_at(cell).map_or("..".to_owned(), name);
        format!("{}{worker}", board.height(cell).unwrap())
    };
    (0..3).map(|y| [0, 1, 2].map(|x| text(Cell::new(x, y))).join(" ")).collect()
}

#[test]
fn a_board_needs_four_distinct_cells_that_it_has() {
    assert_eq!(create(3, [["a1", "b2"], ["c1", "a1"]]), Err(BoardError::Occupied(cell("a1"))));
    assert_eq!(create(3, [["a1", "b2"], ["c1", "d1"]]), Err(BoardError::OffBoard(cell("d1"))));
    assert_eq!(Board::empty(9), Err(BoardError::Size(9)));
    assert_eq!(board().place(First, cell("a3")), Err(BoardError::AllPlaced(First)));
    assert_eq!(board().workers(Second), Ok(Worker::of(Second)));
}

#[test]
fn a_worker_that_is_not_placed_can_do_nothing() {
    let mut board = Board::empty(8).unwrap();
    assert_eq!(board.place(First, cell("h8")), Ok(CORNER));
    let [_, absent] = Worker::of(First);
    assert!(board.has_player(First) && !board.has_player(Second));
    assert!(board.has_worker(CORNER) && !board.has_worker(absent));

    let error = Some(BoardError::NotPlaced(absent));
    assert_eq!(board.workers(First).err(), error);
    assert_eq!(board.directions(absent).err(), error);
    assert_eq!(board.stays_on_board(absent, East).err(), error);
    assert_eq!(board.height_under(absent).err(), error);
    assert_eq!(board.move_worker(absent, East).err(), error);
    assert_eq!(board.build(absent, East).err(), error);
}

#[test]
fn neighbours_stop_at_the_edge() {
    let mut board = board();
    assert_eq!(board.directions(CORNER).unwrap(), [East, SouthEast, South]);
    assert_eq!(board.directions(Worker::of(First)[1]).unwrap(), Direction::ALL);
    assert_eq!([North, East].map(|way| board.stays_on_board(CORNER, way)), [Ok(false), Ok(true)]);
    assert_eq!(
        [SouthEast, East].map(|way| board.is_free_toward(CORNER, way)),
        [Ok(false), Ok(true)]
    );

    let error = Some(BoardError::OverEdge(cell("a1"), West));
    assert_eq!(board.height_toward(CORNER, West).err(), error);
    assert_eq!(board.is_free_toward(CORNER, West).err(), error);
    assert_eq!(board.move_worker(CORNER, West).err(), error);
    assert_eq!(board.build(CORNER, West).err(), error);
}

#[test]
fn the_board_leaves_climbing_to_the_rules_but_keeps_everyone_off_a_dome() {
    let mut board = board();
    for way in [South, South, South, South, East, East] {
        board.build(CORNER, way).unwrap();
    }
    assert_eq!(board.build(CORNER, South), Err(BoardError::Dome(cell("a2"))));
    assert_eq!(board.move_worker(CORNER, South), Err(BoardError::Dome(cell("a2"))));
    assert_eq!(board.build(CORNER, SouthEast), Err(BoardError::Occupied(cell("b2"))));
    assert_eq!(board.height_toward(CORNER, East), Ok(2));

    board.move_worker(CORNER, East).unwrap();
    assert_eq!(board.height_under(CORNER), Ok(2));
    #[rustfmt::skip]
    assert_eq!(grid(&board), [
        "0.. 2F1 0S1",
        "4.. 0F2 0..",
        "0.. 0.. 0S2",
    ]);
}
