//! What became of a puzzle's `unordered` and `estimate` lines.

use super::Reporter;
use super::theme::TextStyle;
use crate::analysis::Asymmetry;
use crate::solve::{Doubt, Promise, Standing};

impl Reporter<'_> {
    /// A line that qualifies a result, unless nothing was trusted.
    pub fn caveat(&self, trusted: &[Promise]) -> String {
        if trusted.is_empty() {
            return String::new();
        }
        let sentence = format!(
            "That is so only {}, which is not proved.",
            self.if_they_hold(trusted)
        );
        self.theme.paint(TextStyle::Caution, sentence) + "\n"
    }

    pub fn if_they_hold(&self, promises: &[Promise]) -> String {
        let names: Vec<String> = promises.iter().map(|it| self.promise(it)).collect();
        let verb = if names.len() == 1 { "holds" } else { "hold" };
        format!("if {} {verb}", names.join(" and "))
    }

    pub(super) fn standing(&self, promise: &Promise) -> String {
        let (verdict, doubt) = match promise.standing {
            Standing::Proved => return format!("{} is proved", self.promise(promise)),
            Standing::Surveyed(doubt) => (
                "was found to hold in every state, since the rules do not show it",
                doubt,
            ),
            Standing::Trusted(doubt) => ("is trusted, and not proved", doubt),
            Standing::Unused(doubt) => ("is not relied on, since it is not proved", doubt),
        };
        let why = match doubt {
            Doubt::Asymmetry(Asymmetry::Rule(span)) => {
                format!("{} may tell the items apart", self.place(span))
            }
            Doubt::Asymmetry(Asymmetry::TooHard(span)) => {
                format!("{} is too much to follow", self.place(span))
            }
            Doubt::Estimate(why) => why.into(),
        };
        format!("{} {verdict}: {why}", self.promise(promise))
    }

    fn promise(&self, promise: &Promise) -> String {
        let line = self.line(promise.span);
        format!("the `{}` on {line}", promise.kind.keyword())
    }
}
