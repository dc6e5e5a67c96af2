//! What each feature of a chess position is worth, in the middlegame and in the endgame.
//!
//! The numbers are fitted together, by regression, to the scores that a shallow Stockfish search
//! gives quiet positions; only the tempo is set lower. Features overlap, so one number alone may
//! look odd. A list of four is for a knight, bishop, rook and queen.

use super::tapered::Weight;

/// For having the move.
pub(super) const TEMPO: Weight = (20, 20);
/// A pawn, knight, bishop, rook and queen.
pub(super) const MATERIAL: [Weight; 5] = [(76, 87), (300, 292), (335, 325), (367, 533), (813, 949)];
/// For each safe square that a piece attacks.
pub(super) const MOBILITY: [Weight; 4] = [(5, 2), (2, 1), (2, 4), (2, 1)];
/// For each safe square that a piece is short of four.
pub(super) const CRAMPED: [Weight; 4] = [(-3, -16), (-5, -13), (0, -21), (-1, -4)];
/// For each square near the enemy king that a piece attacks.
pub(super) const NEAR_KING: [Weight; 4] = [(4, 0), (4, 1), (6, -1), (1, 24)];
/// For being able to give check from a safe square.
pub(super) const SAFE_CHECK: [Weight; 4] = [(41, 12), (7, 33), (53, 16), (14, 53)];
/// For a side with a queen, by how many of its pieces bear on the enemy king.
pub(super) const ATTACKERS: [Weight; 5] = [(8, -18), (3, -14), (11, 16), (38, 15), (82, 2)];
/// For each attacked square that only the enemy king defends: without a queen, and with.
pub(super) const KING_HOLE: [Weight; 2] = [(3, -1), (8, -13)];
/// For the right to castle short.
pub(super) const MAY_CASTLE: Weight = (21, -7);
/// For two bishops.
pub(super) const BISHOP_PAIR: Weight = (29, 50);
/// For each own pawn on a bishop's colour.
pub(super) const BAD_BISHOP: Weight = (-6, -1);
/// For a forward knight that a pawn guards and none can drive off.
pub(super) const OUTPOST: Weight = (18, 15);
/// For a rook on a file with only enemy pawns, and with none.
pub(super) const ROOK_FILE: [Weight; 2] = [(16, 1), (32, -3)];
/// For each piece that a pawn attacks.
pub(super) const PAWN_THREAT: Weight = (51, 39);
/// For each piece that a pawn can safely step up to attack.
pub(super) const PUSH_THREAT: Weight = (17, 26);
/// For each rook or queen that a cheaper piece attacks.
pub(super) const CHEAP_THREAT: Weight = (39, 15);
/// For each enemy that a knight, bishop or rook attacks and no pawn guards.
pub(super) const PRESSURE: Weight = (4, 18);
/// For each enemy that is attacked and not defended.
pub(super) const HANGING: Weight = (14, 31);
/// For each square that is attacked twice and held less firmly.
pub(super) const CONTROL: Weight = (1, 2);
/// For a pawn behind another.
pub(super) const DOUBLED: Weight = (-17, -7);
/// For a pawn with no friendly pawn on a neighbouring file.
pub(super) const ISOLATED: Weight = (0, -6);
/// For a pawn that no other can come to guard: facing an enemy pawn, and not.
pub(super) const BACKWARD: [Weight; 2] = [(1, -1), (-9, -4)];
/// For a pawn that cannot step forward.
pub(super) const BLOCKED_PAWN: Weight = (-1, -5);
/// By the ranks from a king to its nearest pawn on a file. The first is for none.
pub(super) const SHELTER: [Weight; 5] = [(-28, 5), (0, 2), (-12, 2), (-9, -10), (-17, -10)];
/// By the ranks from a king to the nearest enemy pawn on a file. The first is for none.
pub(super) const STORM: [Weight; 5] = [(3, 1), (5, -5), (-5, -6), (4, 0), (9, 2)];
/// For a passed pawn that the enemy king, with no piece to help it, cannot catch.
pub(super) const UNSTOPPABLE: Weight = (-1, 266);
/// By rank: for a pawn that another guards.
pub(super) const SUPPORTED: [Weight; 8] =
    [(0, 0), (2, 2), (14, -2), (4, 3), (14, 3), (30, 17), (61, 70), (0, 0)];
/// By rank: for a pawn beside another.
pub(super) const PHALANX: [Weight; 8] =
    [(0, 0), (3, -2), (4, 3), (6, 11), (19, 18), (32, 43), (53, 60), (0, 0)];
/// By rank: for a pawn that no enemy pawn can stop.
pub(super) const PASSED: [Weight; 8] =
    [(0, 0), (6, 4), (12, 16), (-1, 21), (24, 53), (54, 77), (69, 100), (0, 0)];
/// By rank: for a passed pawn with a piece in front of it.
pub(super) const PASSED_BLOCKED: [Weight; 8] =
    [(0, 0), (2, 2), (-1, 2), (-12, 2), (-4, -13), (-17, -19), (-20, -47), (0, 0)];
/// By rank: for a passed pawn whose whole path the enemy neither holds nor attacks.
pub(super) const PASSED_FREE: [Weight; 8] =
    [(0, 0), (-2, 0), (-7, 2), (3, 20), (0, 25), (13, 40), (20, 83), (0, 0)];
/// By rank: for each step from a passed pawn to its own king.
pub(super) const PASSED_FROM_OWN_KING: [Weight; 8] =
    [(0, 0), (-4, 2), (0, -6), (0, -4), (-1, -9), (-4, -11), (1, -12), (0, 0)];
/// By rank: for each step from a passed pawn to the enemy king.
pub(super) const PASSED_FROM_ENEMY_KING: [Weight; 8] =
    [(0, 0), (1, -1), (-3, 5), (-1, 6), (-2, 10), (-2, 20), (-5, 43), (0, 0)];
/// Piece-square tables: by piece from pawn to king, by rank, and by file from the side inwards.
pub(super) const PSQT: [[[Weight; 4]; 8]; 6] = [
    [
        [(0, 0), (0, 0), (0, 0), (0, 0)],
        [(-11, 0), (9, 1), (2, 9), (-18, 13)],
        [(-10, -2), (8, -7), (-7, -3), (-4, 6)],
        [(-3, 0), (3, -6), (13, -7), (11, -7)],
        [(7, 6), (9, 6), (10, -1), (18, -4)],
        [(13, 22), (8, 15), (17, 7), (19, 8)],
        [(1, 6), (1, 3), (10, 9), (26, 9)],
        [(0, 0), (0, 0), (0, 0), (0, 0)],
    ],
    [
        [(-19, -16), (-14, -8), (-10, -7), (-1, -3)],
        [(-12, -12), (5, -1), (-2, -5), (-2, -2)],
        [(-10, -2), (10, 3), (0, 5), (6, 11)],
        [(5, 2), (3, 5), (8, 17), (7, 17)],
        [(15, 2), (11, 7), (9, 12), (15, 19)],
        [(-6, -3), (10, 1), (13, 8), (27, 10)],
        [(-8, -9), (-10, -10), (0, -1), (10, 6)],
        [(-36, -25), (-13, -11), (-11, -11), (0, -2)],
    ],
    [
        [(-6, -9), (-3, -1), (-16, -9), (-7, -5)],
        [(6, -1), (7, 1), (4, 2), (-3, 0)],
        [(-5, 1), (6, 9), (2, 5), (2, 7)],
        [(14, -2), (0, 8), (1, 10), (-1, 1)],
        [(2, 4), (9, -3), (5, 8), (9, 6)],
        [(3, -1), (6, -1), (4, 2), (13, 7)],
        [(-7, -7), (-4, -2), (-2, -3), (-1, 3)],
        [(-19, -12), (-9, -7), (-8, -7), (-3, -2)],
    ],
    [
        [(-8, -17), (-4, -8), (-2, -2), (10, -7)],
        [(-17, -2), (-3, -1), (-6, -3), (-2, -3)],
        [(-6, -2), (-3, -5), (-4, 0), (-1, 0)],
        [(-9, -4), (-6, -4), (-1, 1), (-1, -3)],
        [(7, 9), (5, 2), (0, 5), (-1, -1)],
        [(-1, 6), (2, -3), (5, 4), (13, -3)],
        [(3, 3), (5, 6), (5, 5), (6, 6)],
        [(4, 4), (3, 8), (4, 5), (1, 2)],
    ],
    [
        [(3, -19), (4, -14), (-8, -12), (-1, -7)],
        [(-4, -13), (3, -5), (6, 0), (7, -1)],
        [(-4, -6), (3, 0), (-3, 12), (1, 15)],
        [(-3, 3), (0, 7), (-5, 13), (-12, 18)],
        [(6, 0), (-5, 7), (-4, 13), (-7, 15)],
        [(4, -3), (7, 4), (-1, 7), (6, 13)],
        [(1, -13), (1, -5), (2, 0), (-1, 8)],
        [(-1, -18), (1, -11), (2, -5), (0, -2)],
    ],
    [
        [(14, -27), (23, -22), (5, -12), (-14, -17)],
        [(7, -18), (16, -13), (-8, 1), (-16, 2)],
        [(-26, -10), (-10, -4), (-38, 14), (-44, 21)],
        [(-45, -1), (-29, 12), (-52, 27), (-67, 34)],
        [(-58, 4), (-42, 22), (-66, 31), (-84, 28)],
        [(-67, -4), (-52, 12), (-77, 25), (-90, 34)],
        [(-72, -17), (-56, -1), (-83, 9), (-97, 20)],
        [(-72, -31), (-58, -18), (-84, -9), (-98, 4)],
    ],
];
