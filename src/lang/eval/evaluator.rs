//! Works out expressions.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::fuel::{Fuel, Interrupt};
use super::statement::{Abrupt, Effects, Flow};
use super::{Fault, Operations, Problem, Seen, compare, part};
use crate::lang::model::{
    Board, BoardProperty, Comparison, Expr, ExprKind, Function, FunctionBody, Instance, LocalId,
    Op, Pattern, Printer, ResultName, Sequence, Set, State, Value,
};

pub struct Evaluator<'a> {
    pub(super) board: Option<&'a Arc<Board>>,
    pub(super) constants: &'a [Value],
    results: Vec<(ResultName, Value)>,
    pub(super) state: State,
    /// The frames of all running calls. The current one starts at `frame`.
    pub(super) locals: Vec<Value>,
    pub(super) frame: usize,
    /// Values that wait for their operation, call or store.
    pub(super) operands: Vec<Value>,
    /// Constant expressions by their address, so that each is worked out once.
    remembered: FxHashMap<usize, Value>,
    pub(super) fuel: Fuel<'a>,
    pub(super) effects: Effects,
    /// While describing, the values of the parts of the current statement.
    pub(super) trace: Option<Vec<Seen>>,
}

impl<'a> Evaluator<'a> {
    /// Only the constants that the expressions read need their values yet.
    pub fn new(board: Option<&'a Arc<Board>>, constants: &'a [Value]) -> Self {
        Self {
            board,
            constants,
            results: Vec::new(),
            state: State::new(),
            locals: Vec::new(),
            frame: 0,
            operands: Vec::new(),
            remembered: FxHashMap::default(),
            fuel: Fuel::default(),
            effects: Effects::default(),
            trace: None,
        }
    }

    pub fn of(instance: &'a Instance) -> Self {
        Self::new(instance.board.as_ref(), &instance.constants)
    }

    #[must_use]
    pub fn with_interrupt(mut self, interrupt: Interrupt<'a>) -> Self {
        self.fuel.interrupt = Some(interrupt);
        self
    }

    /// A result that is not given is missing, for want of a solution.
    #[must_use]
    pub fn with_results(mut self, results: Vec<(ResultName, Value)>) -> Self {
        self.results = results;
        self
    }

    /// The value of an expression that has no local from outside. `state` may stop short
    /// of the variables that it does not read.
    pub fn evaluate(&mut self, expr: &'a Expr, state: &[Value]) -> Result<Value, Fault> {
        /// Of a longer state only what is read is copied, since callers ask about each of many goals.
        const FEW_VARIABLES: usize = 64;
        if state.len() <= FEW_VARIABLES {
            self.begin(state);
            return self.value(expr);
        }
        self.state.resize(state.len(), Value::Undefined);
        for id in expr.variables_read() {
            self.state[id.0] = state[id.0].clone();
        }
        self.locals.clear();
        self.fuel.restart();
        self.value(expr)
    }

    /// The value of an expression that does not read the state.
    pub fn evaluate_with_locals(
        &mut self,
        expr: &'a Expr,
        locals: Vec<Value>,
    ) -> Result<Value, Fault> {
        self.begin(&[]);
        self.locals = locals;
        self.value(expr)
    }

    /// Like `evaluate`, and gives the values of the expression's parts, innermost first.
    pub fn evaluate_traced(
        &mut self,
        expr: &'a Expr,
        state: &[Value],
    ) -> (Result<Value, Fault>, Vec<Seen>) {
        self.trace = Some(Vec::new());
        let value = self.evaluate(expr, state);
        (value, self.trace.take().unwrap_or_default())
    }

    /// The work done so far, in rounds of a loop.
    pub fn work(&self) -> u64 {
        self.fuel.rounds()
    }

    pub fn printer(&self) -> Printer<'a> {
        Printer {
            board: self.board.map(|board| &**board),
        }
    }

    pub(super) fn begin(&mut self, state: &[Value]) {
        self.load(state);
        self.fuel.restart();
    }

    pub(super) fn load(&mut self, state: &[Value]) {
        self.state.clear();
        self.state.extend_from_slice(state);
        self.fuel.count_copying(state.len() as u64);
        self.locals.clear();
    }

    #[inline]
    pub(super) fn value(&mut self, expr: &'a Expr) -> Result<Value, Fault> {
        match self.may_peek(expr).then(|| self.peek(expr)).flatten() {
            Some(peeked) => Ok(peeked.to_value()),
            None => self.walk(expr),
        }
    }

    pub(super) fn may_peek(&self, expr: &Expr) -> bool {
        expr.is_flat() && self.trace.is_none()
    }

    fn walk(&mut self, expr: &'a Expr) -> Result<Value, Fault> {
        let value = match &expr.kind {
            ExprKind::Literal(value) => return Ok(value.clone()),
            ExprKind::Constant(id) => self.constants[id.0].clone(),
            _ if expr.is_constant() && self.trace.is_none() => self.remember(expr)?,
            _ => self.work_out(expr)?,
        };
        if let Some(trace) = &mut self.trace {
            trace.push(Seen::new(expr, value.clone()));
        }
        Ok(value)
    }

    pub(super) fn holds(&mut self, condition: &'a Expr) -> Result<bool, Fault> {
        match self
            .may_peek(condition)
            .then(|| self.peek_truth(condition))
            .flatten()
        {
            Some(truth) => Ok(truth),
            None => Ok(self.walk(condition)?.is_true()),
        }
    }

    /// Adds their values to `operands`, and gives the place of the first.
    pub(super) fn push_values(
        &mut self,
        exprs: impl IntoIterator<Item = &'a Expr>,
    ) -> Result<usize, Fault> {
        let first = self.operands.len();
        for expr in exprs {
            match self.value(expr) {
                Ok(value) => self.operands.push(value),
                Err(fault) => {
                    self.operands.truncate(first);
                    return Err(fault);
                }
            }
        }
        Ok(first)
    }

    /// The value as it prints when it stands alone.
    pub(super) fn printed(&mut self, expr: &'a Expr) -> Result<String, Fault> {
        let value = self.value(expr)?;
        Ok(self.printer().bare(&value, &expr.ty))
    }

    pub(super) fn remembered(&self, expr: &Expr) -> Option<&Value> {
        self.remembered.get(&std::ptr::from_ref(expr).addr())
    }

    pub(super) fn result(&self, name: ResultName) -> Option<&Value> {
        self.results.iter().find(|it| it.0 == name).map(|it| &it.1)
    }

    fn remember(&mut self, expr: &'a Expr) -> Result<Value, Fault> {
        let address = std::ptr::from_ref(expr).addr();
        if let Some(value) = self.remembered(expr) {
            return Ok(value.clone());
        }
        let value = self.work_out(expr)?;
        // Its parts will not be asked for again, and may be large.
        for child in expr.kind.children() {
            self.remembered.remove(&std::ptr::from_ref(child).addr());
        }
        self.remembered.insert(address, value.clone());
        Ok(value)
    }

    fn work_out(&mut self, expr: &'a Expr) -> Result<Value, Fault> {
        Ok(match &expr.kind {
            ExprKind::Literal(value) => value.clone(),
            ExprKind::Constant(id) => self.constants[id.0].clone(),
            ExprKind::State(id) => self.state[id.0].clone(),
            ExprKind::Local(id) => self.local(*id).clone(),
            ExprKind::Result(name) => self
                .result(*name)
                .cloned()
                .ok_or_else(|| Problem::NoSolution.at(expr.span))?,
            ExprKind::Board(property) => self.board_property(*property, expr)?,
            ExprKind::Apply(op, operands) => self.apply(op, operands, expr)?,
            ExprKind::Interpolate(parts) => self.interpolate(parts)?,
            ExprKind::Compare(first, links) => Value::Bool(self.chain_holds(first, links)?),
            ExprKind::And(pair) => Value::Bool(self.holds(&pair[0])? && self.holds(&pair[1])?),
            ExprKind::Or(pair) => Value::Bool(self.holds(&pair[0])? || self.holds(&pair[1])?),
            ExprKind::Not(operand) => Value::Bool(!self.holds(operand)?),
            ExprKind::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                let chosen = if self.holds(condition)? {
                    then
                } else {
                    otherwise
                };
                self.value(chosen)?
            }
            ExprKind::Fallback(pair) => match self.unless_missing(&pair[0])? {
                Value::Undefined => self.value(&pair[1])?,
                value => value,
            },
            ExprKind::Defined(operand) => Value::Bool(self.unless_missing(operand)?.is_defined()),
            ExprKind::Comprehension(comprehension) => self.comprehend(comprehension, expr.span)?,
            ExprKind::Call(function, arguments) => self.call(function, arguments)?,
        })
    }

    fn board_property(&self, property: BoardProperty, expr: &Expr) -> Result<Value, Fault> {
        let board = self.board.expect("the checker found a board");
        let (bottom, right) = (i64::from(board.rows) - 1, i64::from(board.cols) - 1);
        Ok(match property {
            BoardProperty::Cells => Value::Set(Set::board(board)),
            BoardProperty::Rows => Value::Int(board.rows.into()),
            BoardProperty::Cols => Value::Int(board.cols.into()),
            BoardProperty::TopLeft => board.at(0, 0).into(),
            BoardProperty::TopRight => board.at(0, right).into(),
            BoardProperty::BottomLeft => board.at(bottom, 0).into(),
            BoardProperty::BottomRight => board.at(bottom, right).into(),
            BoardProperty::ChessSquare(file, rank) => match board.chess_square(file, rank) {
                Some(cell) => Value::Cell(cell),
                None => return Err(Problem::NoSuchCell.at(expr.span)),
            },
        })
    }

    fn apply(&mut self, op: &Op, operands: &'a [Expr], expr: &Expr) -> Result<Value, Fault> {
        if op.is_slice()
            && self.may_peek(expr)
            && let Some(slice) = self.peek_slice(expr)
        {
            let slice = Value::List(Arc::new(slice.to_vec()));
            let paid = self
                .fuel
                .charge(slice.len())
                .and_then(|()| self.fuel.note(&slice));
            return paid.map(|()| slice).map_err(|it| it.at(expr.span));
        }
        let first = self.push_values(operands)?;
        let applied = self.apply_to_operands(op, first, operands, expr);
        self.operands.truncate(first);
        applied
    }

    pub(super) fn apply_to_operands(
        &mut self,
        op: &Op,
        first: usize,
        operands: &[Expr],
        expr: &Expr,
    ) -> Result<Value, Fault> {
        let values = &self.operands[first..];
        let mut operations = Operations::new(self.board, &mut self.fuel);
        let problem = match operations.apply(op, values) {
            Ok(Value::Undefined)
                if matches!(op, Op::Coerce(_)) && expr.is_constant() && values[0].is_defined() =>
            {
                Problem::NoSuchCell
            }
            Ok(value) if op.may_give_a_part() => return Ok(value),
            Ok(value) => match self.fuel.note(&value) {
                Ok(()) => return Ok(value),
                Err(problem) => problem,
            },
            Err(problem) => problem,
        };
        let worth_showing = std::iter::zip(operands, values)
            .filter(|(operand, _)| !matches!(operand.kind, ExprKind::Literal(_)))
            .map(|(operand, value)| Seen::new(operand, value.clone()));
        Err(problem.at(expr.span).with_operands(worth_showing))
    }

    fn interpolate(&mut self, parts: &'a [Expr]) -> Result<Value, Fault> {
        let mut text = String::new();
        for part in parts {
            text += &self.printed(part)?;
            let paid = self.fuel.reserve(text.len() as u64);
            paid.map_err(|problem| problem.at(part.span))?;
        }
        Ok(Value::text(&text))
    }

    fn chain_holds(
        &mut self,
        first: &'a Expr,
        links: &'a [(Comparison, Expr)],
    ) -> Result<bool, Fault> {
        let mut left = self.value(first)?;
        for (comparison, operand) in links {
            let right = self.value(operand)?;
            if let work @ 1.. = work_of_comparing(*comparison, &left, &right) {
                let paid = self.fuel.charge(work);
                paid.map_err(|problem| problem.at(operand.span))?;
            }
            if !compare(*comparison, &left, &right) {
                return Ok(false);
            }
            left = right;
        }
        Ok(true)
    }

    fn unless_missing(&mut self, expr: &'a Expr) -> Result<Value, Fault> {
        match self.value(expr) {
            Err(fault) if fault.problem.is_missing() => Ok(Value::Undefined),
            other => other,
        }
    }

    fn call(&mut self, function: &'a Function, arguments: &'a [Expr]) -> Result<Value, Fault> {
        let first = self.push_values(arguments)?;
        let traced = self.trace_length();
        let value = match self.enter(function, first) {
            Ok(Flow::Return(value)) => value,
            Ok(_) => {
                let name = function.name.clone();
                return Err(Problem::NoReturn { function: name }.at(function.name_span));
            }
            // A function cannot refuse a move, so an undefined place spoils its value instead.
            Err(Abrupt::Illegal(_)) => Value::Undefined,
            Err(Abrupt::Fault(fault)) => return Err(fault),
        };
        self.cut_trace(traced);
        Ok(value)
    }

    /// Runs a function or action in a frame of its own, on the operands from `first` on.
    pub(super) fn enter(&mut self, function: &'a Function, first: usize) -> Result<Flow, Abrupt> {
        let arguments = self.operands.drain(first..);
        self.fuel
            .round()
            .map_err(|problem| problem.at(function.name_span))?;
        let caller = std::mem::replace(&mut self.frame, self.locals.len());
        self.locals.extend(arguments);
        let flow = match &function.body {
            FunctionBody::Expr(expr) => self.value(expr).map(Flow::Return).map_err(Abrupt::Fault),
            FunctionBody::Block(block) => self.run(block),
        };
        self.locals.truncate(self.frame);
        self.frame = caller;
        flow
    }

    #[inline(always)]
    pub(super) fn local(&mut self, id: LocalId) -> &mut Value {
        let index = self.frame + id.0;
        if index >= self.locals.len() {
            self.locals.resize(index + 1, Value::Undefined);
        }
        &mut self.locals[index]
    }

    pub(super) fn locals(&self) -> &[Value] {
        &self.locals[self.frame..]
    }

    #[inline]
    pub(super) fn bind(&mut self, pattern: &Pattern, value: Value) {
        match pattern {
            Pattern::Ignore => {}
            Pattern::Local(id) => *self.local(*id) = value,
            Pattern::Parts(patterns) => self.bind_parts(patterns, &value),
        }
    }

    pub(super) fn bind_parts(&mut self, patterns: &[Pattern], whole: &Value) {
        for (index, pattern) in patterns.iter().enumerate() {
            match (pattern, whole) {
                (Pattern::Local(id), Value::Tuple(parts)) => {
                    *self.local(*id) = parts[index].clone()
                }
                _ => self.bind(pattern, part(whole, index, self.printer().board)),
            }
        }
    }

    /// Binds a pattern to one of a collection's elements.
    #[inline]
    pub(super) fn bind_element(&mut self, pattern: &Pattern, elements: Sequence, index: u64) {
        match (pattern, elements) {
            (Pattern::Parts(patterns), Sequence::Slice(all)) => {
                self.bind_parts(patterns, &all[index as usize])
            }
            (Pattern::Local(id), _) => *self.local(*id) = elements.nth(index),
            _ => self.bind(pattern, elements.nth(index)),
        }
    }

    pub(super) fn trace_length(&self) -> usize {
        self.trace.as_ref().map_or(0, Vec::len)
    }

    pub(super) fn cut_trace(&mut self, length: usize) {
        if let Some(trace) = &mut self.trace {
            trace.truncate(length);
        }
    }
}

/// About how many values a comparison may have to go through.
fn work_of_comparing(comparison: Comparison, left: &Value, right: &Value) -> u64 {
    match (comparison, right) {
        (Comparison::In | Comparison::NotIn, Value::List(elements)) => elements.len() as u64,
        (Comparison::In | Comparison::NotIn, _) => 0,
        (_, Value::List(_) | Value::Set(_) | Value::Map(_)) if left.is_defined() => {
            std::cmp::min_by_key(left, right, |it| it.len()).weight() - 1
        }
        _ => 0,
    }
}
