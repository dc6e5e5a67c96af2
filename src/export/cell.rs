//! Keeping a stranger's text from becoming a formula, a number or a date in a spreadsheet.

use bot_arbiter_core::Inert;

/// The signs that begin a formula, with the full-width forms that some spreadsheets also accept.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// The words that a number or a time may contain.
const NUMERIC_WORDS: [&str; 6] = ["e", "t", "a", "p", "am", "pm"];
/// The digits of a whole number that a spreadsheet shows in full.
const EXACT_DIGITS: usize = 11;
const MONTHS: &str =
    "january february march april may june july august september october november december";

/// `text` on one line, behind an apostrophe if a spreadsheet would take it for anything else.
pub(crate) fn text(text: &str) -> String {
    let text = Inert(text).to_string();
    // Where the list separator is a semicolon, one begins a new cell whatever the quotes say.
    let parts = text.split(';').enumerate().map(|(index, part)| {
        let bare = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        let guarded = bare.starts_with(FORMULA_SIGNS) || index == 0 && is_value(text.trim());
        format!("{}{part}", if guarded { "'" } else { "" })
    });
    parts.collect::<Vec<_>>().join(";")
}

/// A student's id. One that a spreadsheet reads as the very same number is left bare, so that it
/// matches a gradebook's.
pub(crate) fn id(id: &str) -> String {
    let is_exact = id.len() <= EXACT_DIGITS && id.parse::<u64>().is_ok_and(|n| n.to_string() == id);
    if is_exact { id.into() } else { text(id) }
}

/// Whether `text` might be read as a number, a date, a time, a truth value or an error. A leading
/// apostrophe counts too, so that guarded names stay distinct from the others.
fn is_value(text: &str) -> bool {
    let text = text.to_lowercase();
    let is_month = |word: &str| word.len() >= 3 && MONTHS.split(' ').any(|it| it.starts_with(word));
    let mut words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    // "e4" is a cell of a board, and no number.
    let begins_well = !text.starts_with(char::is_alphabetic) || words.next().is_some_and(is_month);
    let is_numeric = text.contains(char::is_numeric)
        && begins_well
        && words.all(|word| NUMERIC_WORDS.contains(&word) || is_month(word));
    is_numeric || text.starts_with(['#', '\'']) || matches!(text.as_str(), "true" | "false")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_spreadsheet_would_interpret_gets_an_apostrophe() {
        let formulas = ["=1+1", "+x", "-x", "@x", " =x", "＝x", "#N/A", "'x", "TRUE"];
        let values = ["007", "1e5", "3-4", "1/2", "50%", "$5", "(5)", "9:30 PM", "Sept2", "1 May"];
        for name in formulas.into_iter().chain(values) {
            assert_eq!(text(name), format!("'{name}"));
        }
        assert_eq!(text("\t=x"), "'    =x");
        assert_eq!(text("\r=x"), r"\r=x");
        assert_eq!(text("a;=x"), "a;'=x");
    }

    #[test]
    fn an_id_is_bare_unless_a_spreadsheet_would_change_it() {
        let ids = ["501", "aB3xZ", "007", "+7", "=1", "1234567890123456"];
        assert_eq!(ids.map(id), ["501", "aB3xZ", "'007", "'+7", "'=1", "'1234567890123456"]);
    }

    #[test]
    fn ordinary_names_and_moves_are_left_alone() {
        for name in ["alice", "Zoë", "bot-2", "May", "mark2", "2fast", "e4", "a1", "e2e4", "a; b"]
        {
            assert_eq!(text(name), name);
        }
    }
}
