//! Converts a UCI `info` line to the protocol's `info`.

use bot_arbiter_protocol::Info;

/// The score of a mate on the board, in centipawns. Each ply on the way to it takes one off.
const MATE: i64 = 100_000;

/// The report in the `words` after `info`, if they give a score for the best line.
pub(super) fn read(words: &[&str]) -> Option<Info> {
    // What follows `string` is free text.
    let words = words.split(|&word| word == "string").next()?;
    let after = |key: &str| Some(&words[words.iter().position(|&word| word == key)? + 1..]);
    let number = |key: &str| after(key)?.first()?.parse::<u64>().ok();
    if number("multipv").is_some_and(|rank| rank > 1) {
        return None;
    }
    let [unit, amount, ..] = after("score")? else { return None };
    let amount = i64::from(amount.parse::<i32>().ok()?);
    let (score, mate) = match (*unit, amount) {
        ("cp", _) => (amount, None),
        ("mate", 1..) => (MATE - (2 * amount - 1), Some(format!("mate in {amount}"))),
        ("mate", _) => (-MATE - 2 * amount, Some(format!("mated in {}", -amount))),
        _ => return None,
    };
    let bound = words.iter().find(|word| matches!(**word, "lowerbound" | "upperbound"));
    let line = after("pv").unwrap_or_default().iter().take_while(|word| is_move(word));
    let mut info = Info::default();
    info.depth = number("depth").and_then(|depth| depth.try_into().ok());
    info.score = Some(score.into());
    info.nodes = number("nodes");
    info.pv = line.map(ToString::to_string).collect();
    info.text = mate.or(bound.map(ToString::to_string));
    Some(info)
}

fn is_move(word: &str) -> bool {
    matches!(
        word.as_bytes(),
        [b'a'..=b'h', b'1'..=b'8', _, _] | [b'a'..=b'h', b'2' | b'7', _, _, _]
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn json(line: &str) -> String {
        serde_json::to_string(&read(&line.split(' ').collect::<Vec<_>>())).unwrap()
    }

    #[test]
    fn fields_are_found_in_any_order() {
        assert_eq!(
            json("pv e2e4 a2a1q nodes 70 score cp -13 upperbound seldepth 9 depth 4"),
            r#"{"depth":4,"score":-13,"nodes":70,"pv":["e2e4","a2a1q"],"text":"upperbound"}"#
        );
    }

    #[test]
    fn a_nearer_mate_is_a_more_extreme_score() {
        assert_eq!(json("score mate 1"), r#"{"score":99999,"text":"mate in 1"}"#);
        assert_eq!(json("score mate 3"), r#"{"score":99995,"text":"mate in 3"}"#);
        assert_eq!(json("score mate -2"), r#"{"score":-99996,"text":"mated in 2"}"#);
    }

    #[test]
    fn what_is_no_score_for_the_best_line_is_dropped() {
        for line in ["multipv 2 score cp 1", "string score cp 1", "depth 3", "score", "score cp x"]
        {
            assert_eq!(json(line), "null", "{line}");
        }
    }
}
