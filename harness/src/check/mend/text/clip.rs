//! The text of an entry or an item that is on its way into a map or a list.

use super::style::Style;

#[derive(Clone, Default)]
pub struct Clip {
    /// Whole lines of comments.
    pub above: String,
    /// From its key, its dash or its value on.
    pub body: String,
    /// A comment that follows the comma.
    pub remark: String,
    /// What its lines are indented by.
    pub margin: String,
    /// That of its last line, if it was whole lines. Each then keeps its own.
    pub line_end: Option<&'static str>,
    /// An item then has its dash.
    pub is_block: bool,
}

impl Clip {
    pub fn new(body: String, is_block: bool) -> Self {
        Self { body, is_block, ..Self::default() }
    }

    pub fn has_comments(&self) -> bool {
        !self.above.is_empty() || !self.remark.is_empty() || self.body.contains(" #")
    }

    pub fn into_block(self) -> Self {
        if self.is_block {
            return self;
        }
        Self { body: format!("- {}", self.body.replace('\n', "\n  ")), is_block: true, ..self }
    }

    /// As whole lines at another margin. `comma` follows the body.
    pub fn lines(&self, margin: &str, comma: &str, style: &Style) -> String {
        let (above, end) = (&self.above, self.line_end.unwrap_or("\n"));
        let whole = format!("{above}{}{}{comma}{}{end}", self.margin, self.body, self.remark);
        let shifted = |(line, with_end): (&str, &str)| {
            let end = if self.line_end.is_some() { &with_end[line.len()..] } else { style.line_end };
            match line.strip_prefix(&self.margin).filter(|_| !line.is_empty()) {
                Some(rest) => format!("{margin}{rest}{end}"),
                None => format!("{line}{end}"),
            }
        };
        whole.lines().zip(whole.split_inclusive('\n')).map(shifted).collect()
    }
}
