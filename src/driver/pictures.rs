//! What pictures of a solution and of a space are made from.

use super::{Search, Task, codes};
use crate::lang::check::codes::STOPPED;
use crate::lang::diagnostic::Diagnostic;
use crate::render::Theme;
use crate::render::drawing::{
    self, Animation, MOST_STATES_DRAWN, MOST_STATES_SAMPLED, MOST_STEPS, SpaceSummary,
};
use crate::render::words::{counted, number};
use crate::solve::{ActionPath, Exploration, Halt, Limit, Network, RuntimeError, Solving};

const MOST_STATES_IN_DOT: u64 = 100_000;

/// A space that has been explored, with as much of its graph as is to be drawn.
pub struct DrawnSpace<'a> {
    task: Task<'a>,
    title: &'a str,
    summary: String,
    exploration: &'a Exploration,
    network: Result<Network, Limit>,
}

impl<'a> Search<'a> {
    /// Without a solution, the pictures show the start and say why.
    pub fn animate<T>(
        &self,
        solving: &Solving,
        title: &str,
        draw: impl FnOnce(&Animation) -> Result<T, RuntimeError>,
    ) -> Result<T, RuntimeError> {
        let start = self
            .task
            .instance
            .starts
            .first()
            .cloned()
            .map(ActionPath::new);
        let path = solving
            .answer
            .solution()
            .map(|it| &it.path)
            .or(start.as_ref());
        if let Some(moves) = path.map(|it| it.moves.len()).filter(|&it| it > MOST_STEPS) {
            let help = "`--print path` lists them";
            return Err(too_large(
                "solution",
                counted(moves, "move"),
                MOST_STEPS as u64,
                help,
            ));
        }
        let reporter = self.task.reporter_in(Theme::PLAIN);
        let verdict = reporter.verdict(solving);
        let mut animation = Animation::new(self.task.instance, path, title, &verdict)?;
        animation.briefing = reporter.briefing();
        animation.is_solved = solving.answer.solution().is_some();
        animation.reasons = reporter.broken_starts(self.broken_starts());
        animation.reasons.extend(
            self.explanation(solving, false)?
                .map(|it| reporter.explanation(&it, false)),
        );
        draw(&animation)
    }

    pub fn drawn_space<'d>(
        &mut self,
        exploration: &'d Exploration,
        title: &'d str,
        for_page: bool,
        for_dot: bool,
    ) -> Result<DrawnSpace<'d>, RuntimeError>
    where
        'a: 'd,
    {
        let network = match self.network(exploration, for_page, for_dot) {
            Ok(network) => Ok(network),
            Err(halt) => Err(halt.into_limit()?),
        };
        let reporter = self.task.reporter_in(Theme::PLAIN);
        Ok(DrawnSpace {
            task: self.task,
            title,
            summary: reporter.extent(exploration) + &reporter.caveat(&self.trusted()),
            exploration,
            network,
        })
    }

    /// All that was explored if that can be drawn, and else as many layers as are of use.
    fn network(
        &mut self,
        exploration: &Exploration,
        for_page: bool,
        for_dot: bool,
    ) -> Result<Network, Halt> {
        let states = exploration.states();
        let needs_sample = self.task.instance.board.is_some() && exploration.distances.is_none();
        let most = match for_dot && states <= MOST_STATES_IN_DOT {
            true => MOST_STATES_IN_DOT,
            false if needs_sample && for_page => MOST_STATES_SAMPLED,
            false => MOST_STATES_DRAWN,
        };
        let totals = exploration.layers.iter().scan(0, |total, size| {
            *total += size;
            Some(*total)
        });
        let layers = totals.take_while(|&total| total <= most).count();
        match (layers.checked_sub(1), exploration.limit) {
            (_, None) if states <= most => self.run.network(None),
            (None, Some(limit)) if states == 0 => Err(Halt::Limit(limit)),
            (None, _) => Ok(Network::default()),
            (Some(depth), _) => self.run.network(Some(depth as u64)),
        }
    }
}

impl DrawnSpace<'_> {
    pub fn summary(&self) -> SpaceSummary<'_> {
        SpaceSummary {
            instance: self.task.instance,
            title: self.title,
            summary: &self.summary,
            briefing: self.task.reporter_in(Theme::PLAIN).briefing(),
            exploration: self.exploration,
            network: self.network.as_ref().ok(),
        }
    }

    pub fn dot(&self) -> Result<String, RuntimeError> {
        let states = self.exploration.states();
        match &self.network {
            _ if states > MOST_STATES_IN_DOT => {
                let help = "`--max-moves` keeps to the first layers";
                Err(too_large(
                    "graph",
                    counted(states, "state"),
                    MOST_STATES_IN_DOT,
                    help,
                ))
            }
            Ok(network) => Ok(drawing::dot(self.task.instance, self.title, network)),
            Err(limit) => {
                let why = Theme::PLAIN.no_answer(*limit);
                let message = format!("the graph was not written. {}", why.trim_end());
                Err(Diagnostic::error(STOPPED, message).into())
            }
        }
    }
}

fn too_large(what: &str, size: String, most: u64, help: &str) -> RuntimeError {
    let message = format!(
        "the {what} is too large to draw: it has {size}, and the limit is {}",
        number(most)
    );
    Diagnostic::error(codes::TOO_LARGE_TO_DRAW, message)
        .with_help(help)
        .into()
}
