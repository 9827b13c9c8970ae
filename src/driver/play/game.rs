//! A game in progress: the moves made, what is chosen, and what is known of the way ahead.

use rustc_hash::FxHashMap;

use super::adviser::{Advice, Adviser, advise};
use super::choices::{Choice, Choices};
use crate::driver::{Session, Task, codes};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::{Interpreter, Outcome};
use crate::lang::model::{Offset, State};
use crate::render::words::{counted, number};
use crate::render::{Reporter, TextStyle, Theme};
use crate::solve::{Action, ActionPath, Promise, RuntimeError};

pub struct Game<'a> {
    pub task: Task<'a>,
    pub reporter: Reporter<'a>,
    /// The start, and each state since.
    pub turns: Vec<Turn>,
    pub choices: Choices,
    /// Places in `choices`, and which of them Enter makes.
    pub listed: Vec<usize>,
    pub selected: usize,
    /// Whether the arrow keys steer. Once they do they always do, so that they mean one thing.
    pub steers: bool,
    pub mover: Option<Action>,
    pub lists_refused: bool,
    /// The answer to the last key.
    pub message: (TextStyle, String),
    /// As `Interpreter::judge` gives it.
    score: Option<i64>,
    advice: FxHashMap<State, Advice>,
    /// The unproved promises that the advice rests on.
    trusted: Vec<Promise>,
    awaits_hint: bool,
}

pub struct Turn {
    pub label: String,
    pub state: State,
    /// Of all the moves so far.
    pub cost: u64,
}

impl<'a> Game<'a> {
    /// From the start of that name, or else the first.
    pub fn new(task: Task<'a>, start: Option<&str>, theme: Theme) -> Result<Self, RuntimeError> {
        let start = first_start(&task, start)?;
        let mut game = Self {
            task,
            reporter: task.reporter_in(theme),
            choices: Choices::new(task.instance, &start),
            turns: vec![Turn {
                label: String::new(),
                state: start,
                cost: 0,
            }],
            listed: Vec::new(),
            selected: 0,
            steers: false,
            mover: None,
            lists_refused: false,
            message: (TextStyle::Plain, String::new()),
            score: None,
            advice: FxHashMap::default(),
            trusted: Vec::new(),
            awaits_hint: false,
        };
        game.arrive();
        Ok(game)
    }

    pub fn now(&self) -> &Turn {
        self.turns.last().expect("the start stays")
    }

    pub fn moves_made(&self) -> usize {
        self.turns.len() - 1
    }

    fn arrive(&mut self) {
        let instance = self.task.instance;
        self.choices = Choices::new(instance, &self.now().state);
        self.steers |= self.choices.has_directions();
        let movers = self.choices.movers();
        if self.mover.as_ref().is_none_or(|it| !movers.contains(it)) {
            let any = || {
                self.choices
                    .all
                    .iter()
                    .find_map(|it| Some(it.steering()?.0))
            };
            self.mover = movers.into_iter().next().or_else(any);
        }
        (self.selected, self.awaits_hint, self.score) = (0, false, None);
        self.list();
        self.message = (TextStyle::Plain, String::new());
        match Interpreter::new(instance).judge(&self.now().state) {
            Ok(score) => self.score = score,
            Err(fault) => {
                let error = &fault.to_diagnostic(instance.printer()).message;
                self.message = (
                    TextStyle::Bad,
                    format!("The goal cannot be worked out here: {error}"),
                );
            }
        }
    }

    /// The legal moves come first. One that is an error is never hidden.
    fn list(&mut self) {
        let all = &self.choices.all;
        let is_listed =
            |it: &Choice| self.lists_refused || !matches!(it.outcome, Outcome::Illegal(_));
        self.listed = (0..all.len()).filter(|&it| is_listed(&all[it])).collect();
        self.listed.sort_by_key(|&it| all[it].successor().is_none());
        self.selected = self.selected.min(self.listed.len().saturating_sub(1));
    }

    pub fn toggle_refused(&mut self) {
        self.lists_refused = !self.lists_refused;
        self.list();
    }

    /// Goes round the ends of the list.
    pub fn select(&mut self, by: isize) {
        let length = self.listed.len().max(1) as isize;
        self.selected = (self.selected as isize + by).rem_euclid(length) as usize;
    }

    pub fn make_listed(&mut self, place: usize) {
        if let Some(&choice) = self.listed.get(place) {
            self.make(choice);
        }
    }

    /// Takes a place in `choices`.
    pub fn make(&mut self, choice: usize) {
        let (choice, now) = (&self.choices.all[choice], self.now());
        let label = choice.label(self.task.instance, &now.state);
        let Some(next) = choice.successor() else {
            let reason = choice.objection(self.reporter, &now.state);
            self.message = (
                TextStyle::Bad,
                format!("{label} is refused: {}.", reason.unwrap_or_default()),
            );
            return;
        };
        let (state, cost) = (next.state.clone(), now.cost.saturating_add(next.cost));
        self.mover = choice.steering().map(|it| it.0).or(self.mover.take());
        self.turns.push(Turn { label, state, cost });
        self.arrive();
    }

    pub fn steer(&mut self, direction: Offset) {
        match (self.mover.as_ref()).and_then(|mover| self.choices.steered(mover, direction)) {
            Some(choice) => self.make(choice),
            None => self.message = (TextStyle::Bad, "There is no move that way.".into()),
        }
    }

    pub fn next_mover(&mut self, by: isize) {
        let movers = self.choices.movers();
        if let Some(place) = movers.iter().position(|it| Some(it) == self.mover.as_ref()) {
            let place = (place as isize + by).rem_euclid(movers.len() as isize);
            self.mover = Some(movers[place as usize].clone());
        }
    }

    /// Takes back moves until so many are left.
    pub fn go_back_to(&mut self, moves: usize) {
        self.turns.truncate(moves + 1);
        self.arrive();
    }

    pub fn has_aim(&self) -> bool {
        self.task.instance.program.has_aim()
    }

    /// The start's advice is wanted too, to compare a solution with the best.
    fn unadvised(&self) -> Option<&State> {
        let states = [&self.now().state, &self.turns[0].state];
        let unknown = states.into_iter().find(|it| !self.advice.contains_key(*it));
        unknown.filter(|_| self.has_aim())
    }

    /// Makes on this thread the searches that an `Adviser` would.
    pub fn search_for_advice(&mut self, session: &mut Session) {
        while let Some(state) = self.unadvised().cloned() {
            let (advice, trusted) = advise(&mut session.planner, self.task.instance, state);
            self.advice.extend(advice);
            Promise::gather(&mut self.trusted, &trusted);
        }
    }

    /// Gives whether there was any.
    pub fn take_advice(&mut self, adviser: &mut Adviser) -> bool {
        let known = self.advice.len();
        self.advice.extend(adviser.answers());
        self.trusted.clone_from(&adviser.trusted);
        if let Some(state) = self.unadvised() {
            adviser.ask(state);
        }
        if self.awaits_hint {
            self.hint();
        }
        self.advice.len() > known
    }

    fn advice_now(&self) -> Option<&Advice> {
        self.advice.get(&self.now().state)
    }

    /// The first move of the best solution that is known from here, as a place in `choices`.
    pub fn best_choice(&self) -> Option<usize> {
        let Advice::Way {
            next: Some(next), ..
        } = self.advice_now()?
        else {
            return None;
        };
        self.choices.all.iter().position(|it| it.action == *next)
    }

    /// Chooses the first move of an optimal solution from here, for Enter to make.
    pub fn hint(&mut self) {
        self.awaits_hint = self.has_aim() && self.advice_now().is_none();
        let words = match self.advice_now().cloned() {
            None if self.awaits_hint => "Looking for a hint…".into(),
            None => "There is no goal to give a hint about.".into(),
            Some(Advice::Way {
                next: None,
                is_optimal: false,
                ..
            }) => "No hint: no better value was found.".into(),
            Some(Advice::Way { next: None, .. }) => "There is nothing left to do.".into(),
            Some(Advice::Way { .. }) => self.recommend(),
            Some(Advice::DeadEnd) if self.moves_made() == 0 => "Hint: there is no solution.".into(),
            Some(Advice::DeadEnd) => "Hint: undo, since no solution is left.".into(),
            Some(Advice::Unknown(_)) => {
                "No hint: the search met its limit. `--max-time` sets it.".into()
            }
            Some(Advice::Failed(_)) => "No hint: the search met an error.".into(),
        };
        self.message = (TextStyle::Accent, words);
    }

    fn recommend(&mut self) -> String {
        let (all, best) = (&self.choices.all, self.best_choice());
        let Some(place) = self.listed.iter().position(|&it| Some(it) == best) else {
            return "The best move is past the end of the list.".into();
        };
        let choice = &all[self.listed[place]];
        self.selected = place;
        self.mover = choice.steering().map(|it| it.0).or(self.mover.take());
        let label = choice.label(self.task.instance, &self.now().state);
        format!("Hint: {label}. Enter makes that move.")
    }

    pub fn is_solved(&self) -> bool {
        self.score.is_some() && self.task.instance.program.objective.is_none()
    }

    /// How the game stands, in a sentence or two.
    pub fn standing(&self) -> (TextStyle, String) {
        if self.is_solved() {
            return (TextStyle::Good, self.triumph());
        }
        let objective = self.task.instance.program.objective.as_ref();
        let value = (objective.zip(self.score))
            .map(|(it, score)| format!("The value is {}. ", it.score(score)));
        let (style, ahead) = match self.advice_now() {
            _ if !self.has_aim() => (TextStyle::Faint, "There is no goal.".into()),
            None => (
                TextStyle::Faint,
                "Working out the moves still needed…".into(),
            ),
            Some(&Advice::Way {
                moves,
                cost,
                best,
                is_optimal: false,
                ..
            }) => {
                let aim = best.map(|best| format!(" to {best}")).unwrap_or_default();
                let way = self.effort(moves, cost);
                (
                    TextStyle::Caution,
                    format!("The best way found{aim}: {way}. There may be a better one."),
                )
            }
            Some(Advice::Way { next: None, .. }) => {
                (TextStyle::Good, "No move leads to a better one.".into())
            }
            Some(&Advice::Way {
                moves, cost, best, ..
            }) => {
                let aim = best.map(|best| format!(" for {best}, the best from here"));
                (
                    TextStyle::Plain,
                    format!(
                        "Still needed{}: {}.",
                        aim.unwrap_or_default(),
                        self.effort(moves, cost)
                    ),
                )
            }
            Some(Advice::DeadEnd) => (
                TextStyle::Bad,
                "A dead end: there is no solution from here.".into(),
            ),
            Some(Advice::Unknown(0)) => (TextStyle::Caution, "Still needed: not known.".into()),
            Some(&Advice::Unknown(least)) if self.task.instance.program.has_costs() => (
                TextStyle::Caution,
                format!("Still needed: a cost of at least {}.", number(least)),
            ),
            Some(&Advice::Unknown(least)) => (
                TextStyle::Caution,
                format!("Still needed: at least {}.", counted(least, "move")),
            ),
            Some(Advice::Failed(error)) => {
                (TextStyle::Bad, format!("There is an error ahead: {error}."))
            }
        };
        (style, value.unwrap_or_default() + &ahead + &self.caveat())
    }

    fn triumph(&self) -> String {
        let made = (self.moves_made(), self.now().cost);
        let comparison = match self.advice.get(&self.turns[0].state) {
            Some(&Advice::Way {
                is_optimal: false, ..
            }) => String::new(),
            Some(&Advice::Way { moves, cost, .. }) if (moves, cost) == made => {
                " That is the best possible.".into()
            }
            Some(&Advice::Way { moves, cost, .. }) => {
                format!(" The best is {}.", self.effort(moves, cost))
            }
            _ => String::new(),
        };
        format!(
            "Solved in {}!{comparison}{}",
            self.effort(made.0, made.1),
            self.caveat()
        )
    }

    fn caveat(&self) -> String {
        match self.trusted.is_empty() {
            true => String::new(),
            false => format!(" (Only {}.)", self.reporter.if_they_hold(&self.trusted)),
        }
    }

    pub fn effort(&self, moves: usize, cost: u64) -> String {
        match self.task.instance.program.has_costs() {
            true => format!("{} at cost {}", counted(moves, "move"), number(cost)),
            false => counted(moves, "move"),
        }
    }

    /// What is left on the screen afterwards.
    pub fn summary(&self) -> String {
        let (reporter, effort) = (
            self.reporter,
            self.effort(self.moves_made(), self.now().cost),
        );
        let labels: Vec<String> = self.turns[1..].iter().map(|it| it.label.clone()).collect();
        let ending = match self.is_solved() {
            true => reporter.theme.paint(TextStyle::Good, self.triumph()),
            false => format!("Stopped after {effort}."),
        };
        format!("{}{ending}\n", reporter.listed_labels(&labels))
    }
}

/// The first that keeps the constraints, among those that `name` allows.
fn first_start(task: &Task, name: Option<&str>) -> Result<State, RuntimeError> {
    let (instance, starts) = (task.instance, task.starts(name)?);
    let (mut interpreter, mut broken) = (Interpreter::new(instance), None);
    for start in starts {
        let blame =
            |fault| RuntimeError::of_fault(&fault, instance, ActionPath::new(start.clone()), None);
        match interpreter.broken_constraint(start).map_err(blame)? {
            None => return Ok(start.clone()),
            Some(rejection) => broken = broken.or(Some(rejection)),
        }
    }
    let refusal = Diagnostic::error(codes::NO_START, "there is no start to play from");
    Err(match broken {
        Some(it) => refusal
            .with_label(it.span, task.reporter_in(Theme::PLAIN).reason(&it))
            .into(),
        None => refusal.into(),
    })
}
