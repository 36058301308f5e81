//! Cuts the text of a date into numbers, words and signs.

use boa_engine::JsStr;

use crate::repairs::number::is_space;

/// V8 reads no more of a number's digits than this, after its leading zeros.
pub(super) const MOST_DIGITS: u32 = 9;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token {
    /// A value, and how many digits spelled it.
    Number(i64, u32),
    /// One of `:`, `-`, `+`, `.` and `)`.
    Sign(u8),
    Month(i64),
    /// `am` or `pm`, as the hours to add.
    HalfDay(i64),
    /// A zone's name, as hours east of Greenwich.
    Zone(i64),
    /// The zone's name that may touch a time.
    Z,
    /// What stands between the date and the time in ISO 8601.
    T,
    /// Any other word, such as a weekday.
    Word,
    Space,
    /// Other punctuation, or a remark in parentheses.
    Filler,
    End,
}

/// A cursor with one token of lookahead.
pub(super) struct Tokens<'a> {
    text: JsStr<'a>,
    at: usize,
    pub(super) ahead: Token,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: JsStr<'a>) -> Self {
        let mut tokens = Self { text, at: 0, ahead: Token::End };
        tokens.take();
        tokens
    }

    pub(super) fn take(&mut self) -> Token {
        let following = self.scan();
        std::mem::replace(&mut self.ahead, following)
    }

    /// Takes the next token if it is `sign`.
    pub(super) fn skip(&mut self, sign: u8) -> bool {
        self.ahead == Token::Sign(sign) && self.take() != Token::End
    }

    /// Takes the next token if it is a number of `width` digits within `least..=most`.
    pub(super) fn number(&mut self, width: u32, least: i64, most: i64) -> Option<i64> {
        let Token::Number(value, digits) = self.ahead else { return None };
        (digits == width && (least..=most).contains(&value)).then(|| {
            self.take();
            value
        })
    }

    /// The current unit. A NUL ends the text, as it does in V8.
    fn unit(&self) -> u16 {
        self.text.get(self.at).unwrap_or(0)
    }

    fn scan(&mut self) -> Token {
        let token = match u8::try_from(self.unit()).unwrap_or(u8::MAX) {
            0 => return Token::End,
            b'0'..=b'9' => return self.scan_number(),
            b'(' => return self.scan_remark(),
            sign @ (b':' | b'-' | b'+' | b'.' | b')') => Token::Sign(sign),
            _ if self.in_word() => return self.scan_word(),
            _ if is_space(self.unit()) => Token::Space,
            _ => Token::Filler,
        };
        self.at += 1;
        token
    }

    fn scan_number(&mut self) -> Token {
        let (mut value, mut digits) = (0, 0_u32);
        while let digit @ 0..=9 = i64::from(self.unit()) - i64::from(b'0') {
            if value < 10_i64.pow(MOST_DIGITS - 1) {
                value = value * 10 + digit;
            }
            digits = digits.saturating_add(1);
            self.at += 1;
        }
        Token::Number(value, digits)
    }

    fn scan_remark(&mut self) -> Token {
        let mut depth = 0_usize;
        while self.unit() != 0 {
            depth += usize::from(self.unit() == u16::from(b'('));
            depth -= usize::from(self.unit() == u16::from(b')'));
            self.at += 1;
            if depth == 0 {
                break;
            }
        }
        Token::Filler
    }

    /// V8 counts all from `A` upwards as letters, brackets and the two Unicode line ends too.
    fn in_word(&self) -> bool {
        let unit = self.unit();
        unit >= u16::from(b'A') && (!is_space(unit) || matches!(unit, 0x2028 | 0x2029))
    }

    fn scan_word(&mut self) -> Token {
        const MONTHS: [&[u8]; 12] = [
            b"jan", b"feb", b"mar", b"apr", b"may", b"jun", b"jul", b"aug", b"sep", b"oct", b"nov",
            b"dec",
        ];
        let (mut start, mut length) = ([0; 4], 0);
        while self.in_word() {
            if let Some(letter) = start.get_mut(length) {
                *letter = u8::try_from(self.unit()).unwrap_or(u8::MAX).to_ascii_lowercase();
                length += 1;
            }
            self.at += 1;
        }
        match &start[..length] {
            b"t" => Token::T,
            b"z" => Token::Z,
            b"am" => Token::HalfDay(0),
            b"pm" => Token::HalfDay(12),
            b"ut" | b"utc" | b"gmt" => Token::Zone(0),
            b"edt" => Token::Zone(-4),
            b"est" | b"cdt" => Token::Zone(-5),
            b"cst" | b"mdt" => Token::Zone(-6),
            b"mst" | b"pdt" => Token::Zone(-7),
            b"pst" => Token::Zone(-8),
            word => (1..)
                .zip(MONTHS)
                .find(|(_, name)| word.starts_with(name))
                .map_or(Token::Word, |(month, _)| Token::Month(month)),
        }
    }
}
