//! What a page says of a puzzle before it shows it: the opening comment, and the goal.

use std::collections::BTreeMap;

use super::markup::{escape, prose};
use crate::lang::model::{Expr, ExprKind};
use crate::render::Reporter;
use crate::render::words::brief;

const LONGEST_COMMENT: usize = 2000;
const LONGEST_GOAL: usize = 200;
const MOST_GOALS: usize = 6;
/// A constant that is written any longer is not worth giving beside the goal.
const LONGEST_VALUE: usize = 24;

impl Reporter<'_> {
    /// HTML.
    pub fn briefing(&self) -> String {
        let text = self.sources.iter().next().map_or("", |it| &it.text);
        let lines = text
            .trim_start()
            .lines()
            .map_while(|it| it.strip_prefix('#'));
        let comment = Vec::from_iter(lines.map(str::trim)).join("\n");
        let opening = comment
            .split("\n\n")
            .next()
            .filter(|it| !it.trim().is_empty());
        let rules = opening.map(|it| prose(&brief(&it.replace('\n', " "), LONGEST_COMMENT)));
        let program = &self.instance.program;
        let objective = program.objective.iter().map(|it| {
            let verb = if it.maximize { "Maximize" } else { "Minimize" };
            self.aim(verb, &it.value)
        });
        let goals = program
            .goals
            .iter()
            .take(MOST_GOALS)
            .map(|it| self.aim("Goal:", it));
        let aims = Vec::from_iter(goals.chain(objective)).join("<br>");
        let paragraph = |id, html: &str| match html {
            "" => String::new(),
            _ => format!(r#"<p id="{id}">{html}</p>"#),
        };
        paragraph("rules", &rules.unwrap_or_default()) + &paragraph("aim", &aims)
    }

    /// As it is written, with the values of the short constants that it names.
    fn aim(&self, heading: &str, expr: &Expr) -> String {
        let mut values = BTreeMap::new();
        expr.walk(&mut |part| {
            let name = self.sources.text(part.span);
            if let ExprKind::Constant(id) = part.kind
                && let value = &self.instance.constants[id.0]
                && name.chars().all(|it| it.is_alphanumeric() || it == '_')
                && value.is_defined()
                && value.weight().max(value.len()) <= LONGEST_VALUE as u64
                && let written = self.instance.printer().quoted(value, &part.ty)
                && written.len() <= LONGEST_VALUE
                && written != name
            {
                values.insert(
                    name,
                    format!("<code>{}</code> is {}", escape(name), escape(&written)),
                );
            }
        });
        let written = escape(&brief(self.sources.text(expr.span), LONGEST_GOAL));
        let values = match Vec::from_iter(values.into_values()).join(" and ") {
            none if none.is_empty() => none,
            values => format!(", where {values}"),
        };
        format!("<strong>{heading}</strong> <code>{written}</code>{values}")
    }
}
