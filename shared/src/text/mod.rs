//! Text as people's editors, spreadsheets and phones save it.

pub mod order;
pub mod tree;

/// Far more than any board or settings file. Readers need not look past it.
pub const MAX_BYTES: usize = 64 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum TextError {
    #[error("the text is longer than {} KB", MAX_BYTES >> 10)]
    TooLong,
    #[error("this is not UTF-8 text; save it as plain text in UTF-8")]
    NotText,
}

/// Reads UTF-8, or UTF-16 with a byte order mark. Other bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> Result<String, TextError> {
    if bytes.len() > MAX_BYTES {
        return Err(TextError::TooLong);
    }
    Ok(encoding_rs::UTF_8.decode(bytes).0.into_owned())
}

/// A typed symbol of a code, in which case does not matter and a letter passes for the digit that it
/// looks like.
pub fn code_symbol(typed: char) -> char {
    match typed.to_ascii_uppercase() {
        'O' => '0',
        'I' | 'L' => '1',
        symbol => symbol,
    }
}

/// Gives line ends, spaces, quotes and dashes their plain forms, and drops what is invisible.
pub fn tidy(text: &str) -> Result<String, TextError> {
    if text.len() > MAX_BYTES {
        return Err(TextError::TooLong);
    }
    let tidied: String = text.replace("\r\n", "\n").chars().filter_map(plain_form).collect();
    let is_binary = tidied.contains(|c: char| c.is_control() && !c.is_whitespace());
    if is_binary { Err(TextError::NotText) } else { Ok(tidied) }
}

/// The text with its comments blanked, and the comments. They are between `/*` and `*/`, or run
/// from `//`, `#` or a code fence to the end of a line. `is_content` is asked about what follows a `#`.
pub(crate) fn split_comments(text: &str, is_content: fn(&str) -> bool) -> (String, Vec<String>) {
    let mut kept = String::new();
    let mut comments = Vec::new();
    let mut rest = text;
    let mut is_quoted = false;
    while let Some(next) = rest.chars().next() {
        is_quoted = next != '\n' && is_quoted != (next == '"');
        let length = match next {
            _ if is_quoted => 0,
            '/' if rest.starts_with("/*") => rest.find("*/").map_or(rest.len(), |end| end + 2),
            _ if rest.starts_with("//") || rest.starts_with("```") => {
                rest.find('\n').unwrap_or(rest.len())
            }
            '#' if !is_content(&rest[1..]) => rest.find('\n').unwrap_or(rest.len()),
            _ => 0,
        };
        let (taken, after) = rest.split_at(length.max(next.len_utf8()));
        if length == 0 {
            kept.push(next);
        } else {
            kept += &blank(taken);
            comments.extend(taken.lines().map(String::from));
        }
        rest = after;
    }
    (kept, comments)
}

/// Blanks what is around the value in JavaScript's `const name = value;`.
pub(crate) fn without_assignment(text: &str) -> String {
    let (head, value) = text.split_at(text.find(['{', '[']).unwrap_or(0));
    let name = head.trim().strip_suffix('=').or(head.trim().strip_suffix("default"));
    let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "_$.: ".contains(c));
    let head = if name.is_some_and(is_name) { blank(head) } else { head.to_owned() };
    head + value.trim_end().trim_end_matches(';')
}

/// Spaces in place of a text, so that what follows it keeps its line and column.
pub(crate) fn blank(text: &str) -> String {
    text.chars().map(|c| if c == '\n' { c } else { ' ' }).collect()
}

/// The words and numbers of a key or a remark, in lower case: `maxTube_3` has three.
pub(crate) fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut before = ' ';
    for c in text.chars() {
        let is_hump = before.is_lowercase() && c.is_uppercase();
        if is_hump || before.is_ascii_digit() != c.is_ascii_digit() {
            spaced.push(' ');
        }
        spaced.push(if c.is_ascii_punctuation() { ' ' } else { c });
        before = c;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// Whether a list of words, set apart by spaces, has this one or its singular.
pub(crate) fn is_among(list: &str, word: &str) -> bool {
    let singular = word.strip_suffix('s').unwrap_or(word);
    list.split(' ').any(|known| known == word || known == singular)
}

fn plain_form(c: char) -> Option<char> {
    match c {
        '\u{FEFF}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FE0F}' | '\u{AD}' | '\u{1A}' => {
            None
        }
        '\n' | '\r' | '\u{B}' | '\u{C}' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\t' => Some('\t'),
        _ if c.is_whitespace() => Some(' '),
        '‘' | '’' | '‚' => Some('\''),
        '“' | '”' | '„' | '«' | '»' => Some('"'),
        '\u{2010}'..='\u{2015}' | '−' => Some('-'),
        '、' | '،' => Some(','),
        // Full-width forms and Khmer digits.
        '\u{FF01}'..='\u{FF5E}' => char::from_u32(u32::from(c) - 0xFEE0),
        '\u{17E0}'..='\u{17E9}' => char::from_digit(u32::from(c) - 0x17E0, 10),
        _ => Some(c),
    }
}
