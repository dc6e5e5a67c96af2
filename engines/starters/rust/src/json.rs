//! A small JSON reader. You need not change it.
//!
//! Whatever is missing is `Json::Null`, so indexing chains: `turn["state"]["board"][0].as_str()`.

use std::collections::BTreeMap;
use std::ops::Index;

const MAX_DEPTH: usize = 512;

/// A JSON value.
#[derive(Clone, Debug, PartialEq)]
pub enum Json {
    Null,
    Bool(bool),
    /// Whole numbers up to 2^53 are exact.
    Number(f64),
    String(String),
    Array(Vec<Json>),
    Object(BTreeMap<String, Json>),
}

impl Json {
    /// Reads one value, or gives `None` if the text is not JSON.
    pub fn parse(text: &str) -> Option<Json> {
        let mut reader = Reader { rest: text };
        let json = reader.value(0)?;
        reader.rest.trim().is_empty().then_some(json)
    }

    /// Reads the next line of stdin as one value, or gives `None` at the end of the input.
    pub fn read() -> Result<Option<Json>, String> {
        let Some(line) = std::io::stdin().lines().next() else { return Ok(None) };
        let line = line.map_err(|error| error.to_string())?;
        Ok(Some(Json::parse(&line).ok_or("a line of input is not JSON")?))
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Json::String(text) => Some(text),
            _ => None,
        }
    }

    /// The number, if this is a whole one and not negative.
    pub fn as_u64(&self) -> Option<u64> {
        match *self {
            Json::Number(number) if number >= 0.0 && number.fract() == 0.0 => Some(number as u64),
            _ => None,
        }
    }

    /// An array's items. Anything else has none.
    pub fn items(&self) -> &[Json] {
        match self {
            Json::Array(items) => items,
            _ => &[],
        }
    }
}

impl Index<&str> for Json {
    type Output = Json;

    fn index(&self, key: &str) -> &Json {
        match self {
            Json::Object(fields) => fields.get(key).unwrap_or(&Json::Null),
            _ => &Json::Null,
        }
    }
}

impl Index<usize> for Json {
    type Output = Json;

    fn index(&self, index: usize) -> &Json {
        self.items().get(index).unwrap_or(&Json::Null)
    }
}

/// Writes text as a JSON string, quotes included.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\0'..='\x1f' => quoted += &format!("\\u{:04x}", c as u32),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

/// The text that is still to be read. Each method gives `None` on a mistake.
struct Reader<'a> {
    rest: &'a str,
}

impl Reader<'_> {
    fn value(&mut self, depth: usize) -> Option<Json> {
        if depth > MAX_DEPTH {
            None
        } else if self.take("null") {
            Some(Json::Null)
        } else if self.take("true") {
            Some(Json::Bool(true))
        } else if self.take("false") {
            Some(Json::Bool(false))
        } else if self.take("\"") {
            self.rest_of_string().map(Json::String)
        } else if self.take("[") {
            self.rest_of_array(depth).map(Json::Array)
        } else if self.take("{") {
            self.rest_of_object(depth).map(Json::Object)
        } else {
            self.number().map(Json::Number)
        }
    }

    fn rest_of_array(&mut self, depth: usize) -> Option<Vec<Json>> {
        let mut items = Vec::new();
        while !self.take("]") {
            if !items.is_empty() {
                self.require(",")?;
            }
            items.push(self.value(depth + 1)?);
        }
        Some(items)
    }

    fn rest_of_object(&mut self, depth: usize) -> Option<BTreeMap<String, Json>> {
        let mut fields = BTreeMap::new();
        while !self.take("}") {
            if !fields.is_empty() {
                self.require(",")?;
            }
            self.require("\"")?;
            let key = self.rest_of_string()?;
            self.require(":")?;
            fields.insert(key, self.value(depth + 1)?);
        }
        Some(fields)
    }

    /// Escapes are in UTF-16, so the text is gathered in UTF-16 too, which joins surrogate pairs.
    fn rest_of_string(&mut self) -> Option<String> {
        let mut units = Vec::new();
        loop {
            match self.next_char()? {
                '"' => return Some(String::from_utf16_lossy(&units)),
                '\\' => units.push(self.rest_of_escape()?),
                c => units.extend_from_slice(c.encode_utf16(&mut [0; 2])),
            }
        }
    }

    fn rest_of_escape(&mut self) -> Option<u16> {
        let letter = self.next_char()?;
        if letter != 'u' {
            return Some(b"\"\\/\x08\x0c\n\r\t"["\"\\/bfnrt".find(letter)?].into());
        }
        (0..4).try_fold(0, |unit, _| Some(16 * unit + self.next_char()?.to_digit(16)? as u16))
    }

    fn number(&mut self) -> Option<f64> {
        let after = self.rest.trim_start_matches(|c| "+-.0123456789Ee".contains(c));
        let number = self.rest[..self.rest.len() - after.len()].parse().ok();
        self.rest = after;
        number
    }

    fn next_char(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn take(&mut self, word: &str) -> bool {
        self.require(word).is_some()
    }

    fn require(&mut self, word: &str) -> Option<()> {
        self.rest = self.rest.trim_start();
        self.rest = self.rest.strip_prefix(word)?;
        Some(())
    }
}
