//! Compares a legal sequence with the best, and finds the steps where it went wrong.

use crate::lang::model::Instance;
use crate::solve::{ActionPath, Answer, Halt, Planner, Promise, Wanted};

/// What a solution is judged by. The least is best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Worth {
    /// As `Interpreter::judge` gives it.
    pub score: i64,
    pub cost: u64,
    pub moves: usize,
}

/// Steps count from 1, and step 0 is the choice of the start.
#[derive(Debug, Default)]
pub struct Hindsight {
    /// Of an optimal solution, if there is one.
    pub optimum: Option<Worth>,
    /// Of the best solution that begins with the whole sequence, if there is one.
    pub prospect: Option<Worth>,
    /// The first step after which no optimal solution was left, and the first after which none was.
    pub lost_ground: Option<usize>,
    pub dead_end: Option<usize>,
    /// The unproved promises that any of that rests on.
    pub trusted: Vec<Promise>,
}

/// `score` is given if the path ends in a goal.
pub fn look_back(
    planner: &mut Planner,
    instance: &Instance,
    path: &ActionPath,
    score: Option<i64>,
) -> Result<Hindsight, Halt> {
    let mut prospects = Prospects {
        planner,
        instance,
        path,
        trusted: Vec::new(),
    };
    let Some(optimum) = prospects.solve(instance)? else {
        return Ok(Hindsight {
            trusted: prospects.trusted,
            ..Hindsight::default()
        });
    };
    let (cost, moves) = (path.cost, path.moves.len());
    let prospect = match score.map(|score| Worth { score, cost, moves }) {
        Some(worth) if worth == optimum || instance.program.objective.is_none() => Some(worth),
        _ => prospects.after(moves)?,
    };
    let dead_end = prospect
        .is_none()
        .then(|| prospects.first(moves, |it| it.is_none()))
        .transpose()?;
    let lost_ground = (prospect != Some(optimum))
        .then(|| prospects.first(dead_end.unwrap_or(moves), |it| it != Some(optimum)))
        .transpose()?;
    let optimum = Some(optimum);
    Ok(Hindsight {
        optimum,
        prospect,
        lost_ground,
        dead_end,
        trusted: prospects.trusted,
    })
}

struct Prospects<'a, 'p> {
    planner: &'a mut Planner<'p>,
    instance: &'a Instance,
    path: &'a ActionPath,
    trusted: Vec<Promise>,
}

impl Prospects<'_, '_> {
    /// The first step after which the prospect `is_lost`, as it is after step `last`.
    /// Prospects only get worse along a path, so halving finds it.
    fn first(
        &mut self,
        mut last: usize,
        is_lost: impl Fn(Option<Worth>) -> bool,
    ) -> Result<usize, Halt> {
        let mut first = usize::from(self.instance.starts.len() == 1).min(last);
        while first < last {
            let middle = first.midpoint(last);
            match is_lost(self.after(middle)?) {
                true => last = middle,
                false => first = middle + 1,
            }
        }
        Ok(last)
    }

    /// The best solution that begins with so many of the path's steps.
    fn after(&mut self, steps: usize) -> Result<Option<Worth>, Halt> {
        let ActionPath { end, cost, .. } = self.path.prefix(steps, self.instance);
        let starts = vec![end];
        let rest = self.solve(&Instance {
            starts,
            ..self.instance.clone()
        })?;
        Ok(rest.map(|rest| Worth {
            score: rest.score,
            cost: cost.saturating_add(rest.cost),
            moves: steps + rest.moves,
        }))
    }

    fn solve(&mut self, instance: &Instance) -> Result<Option<Worth>, Halt> {
        let objective = instance.program.objective.as_ref();
        let solving = self.planner.run(instance).solve(Wanted::default())?;
        Promise::gather(&mut self.trusted, &solving.evidence.trusted);
        match solving.answer {
            Answer::Solved { solution, .. } => Ok(Some(Worth {
                score: objective
                    .zip(solution.best)
                    .map_or(0, |(it, best)| it.score(best)),
                cost: solution.path.cost,
                moves: solution.path.moves.len(),
            })),
            Answer::Unsolvable => Ok(None),
            Answer::Stopped { limit, .. } => Err(Halt::Limit(limit)),
        }
    }
}
