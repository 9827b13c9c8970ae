//! Warnings of comparisons that the constants and domains prove false, without any search.

use std::cell::Cell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::limits::{MAX_DIAGNOSTICS, MAX_LINT_WORK};
use super::recipe::{DomainExpr, Formula, Need, Recipe};
use super::{Puzzle, codes, reach};
use crate::lang::data::describe_members;
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::eval::{Evaluator, Seen, compare, fuse};
use crate::lang::model::{
    Comparison, ConstantId, Domain, Expr, ExprKind, Instance, Op, Program, Root, Sequence,
    Statement, StatementKind, Value, VariableId,
};

pub fn false_comparisons(puzzle: &Puzzle, instances: &[Instance]) -> Vec<Diagnostic> {
    let mut finder = Finder {
        recipe: &puzzle.recipe,
        instances,
        strayed: Strayed::default(),
        work: Cell::new(0),
        warnings: Vec::new(),
    };
    finder.program(&puzzle.program);
    finder.warnings.sort_by_key(Diagnostic::span);
    finder.warnings.dedup_by_key(|warning| warning.span());
    finder.warnings
}

/// The state variables that may be outside their domains, as they may in mid-move.
#[derive(Default)]
struct Strayed {
    all: bool,
    variables: FxHashSet<VariableId>,
}

impl Strayed {
    fn note(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Run(..) => self.all = true,
            StatementKind::Assign(assignments) => {
                let stored = assignments.iter().map(|assignment| assignment.place.root);
                self.variables.extend(stored.filter_map(|root| {
                    if let Root::State(id) = root {
                        Some(id)
                    } else {
                        None
                    }
                }));
            }
            _ => {}
        }
    }
}

/// What an expression is the whole of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RuleKind {
    /// A `require` or a constraint. If a domain makes it false, a search has more to say: which
    /// move is never legal, or that the constraint never matters.
    Rule,
    Goal,
    Other,
}

struct Finder<'a> {
    recipe: &'a Recipe,
    instances: &'a [Instance],
    strayed: Strayed,
    /// Rounds of loops spent on constants so far.
    work: Cell<u64>,
    warnings: Vec<Diagnostic>,
}

impl Finder<'_> {
    fn program(&mut self, program: &Program) {
        let constraints = program
            .constraints
            .iter()
            .map(|it| (it.condition.span, RuleKind::Rule));
        let goals = program.goals.iter().map(|goal| (goal.span, RuleKind::Goal));
        let standings: FxHashMap<_, _> = constraints.chain(goals).collect();
        for expr in reach::judging_exprs(program) {
            self.expr(
                expr,
                standings
                    .get(&expr.span)
                    .copied()
                    .unwrap_or(RuleKind::Other),
            );
        }
        for rule in &program.moves {
            self.strayed = Strayed::default();
            Statement::walk(&rule.body, &mut |statement| self.statement(statement));
        }
        self.strayed.all = true;
        for function in reach::functions(program) {
            reach::body_exprs(&function.body)
                .into_iter()
                .for_each(|expr| self.expr(expr, RuleKind::Other));
        }
    }

    fn statement(&mut self, statement: &Statement) {
        if let StatementKind::For(.., body) | StatementKind::While(_, body) = &statement.kind {
            Statement::walk(body, &mut |inner| self.strayed.note(inner));
        }
        let standing = match statement.kind {
            StatementKind::Require { .. } => RuleKind::Rule,
            _ => RuleKind::Other,
        };
        statement
            .exprs()
            .into_iter()
            .for_each(|expr| self.expr(expr, standing));
        self.strayed.note(statement);
    }

    fn expr(&mut self, expr: &Expr, standing: RuleKind) {
        expr.walk(&mut |part| {
            let standing = if std::ptr::eq(part, expr) {
                standing
            } else {
                RuleKind::Other
            };
            let trusts_domains = standing != RuleKind::Rule;
            let judge = |instance| {
                Judge {
                    finder: self,
                    instance,
                    trusts_domains,
                }
                .doubt(part)
            };
            let mut doubts = self.instances.iter().map(judge);
            if self.warnings.len() < MAX_DIAGNOSTICS
                && let Some(Some(doubt)) = doubts.next()
                && doubts.all(|doubt| doubt.is_some())
            {
                self.warnings
                    .push(doubt.warning(part, standing == RuleKind::Goal));
            }
        });
    }
}

/// Why a value is never what it is compared with.
struct NeverEqual {
    /// The declaration that proves it, and what that says.
    proof: (Span, String),
    help: &'static str,
}

impl NeverEqual {
    fn warning(self, expr: &Expr, is_goal: bool) -> Diagnostic {
        let message = match expr.kind {
            ExprKind::Apply(..) => "this looks for a value that is never there",
            _ if is_goal => "the goal cannot hold: this comparison is always false",
            _ => "this comparison is always false",
        };
        Diagnostic::warning(
            codes::ALWAYS_FALSE,
            format!("{message}, since {}", self.proof.1),
        )
        .with_label(expr.span, "proved from the declarations")
        .with_label(self.proof.0, self.proof.1)
        .with_help(self.help)
    }
}

/// What is asked of a value that varies.
#[derive(Clone, Copy)]
struct ConstantTest<'v> {
    comparison: Comparison,
    constant: &'v Value,
}

impl ConstantTest<'_> {
    /// Whether some of the values pass. A set may be too large to go through.
    fn admits(self, values: Sequence) -> bool {
        const MOST_TRIED: u64 = 1000;
        let passes = |value: Value| compare(self.comparison, &value, self.constant);
        let (is_set, wanted) = (matches!(values, Sequence::Set(_)), self.constant.elements());
        match self.comparison {
            Comparison::Equal => values.contains(self.constant),
            Comparison::In if wanted.len().min(values.len()) > MOST_TRIED => true,
            Comparison::In if wanted.len() < values.len() => {
                wanted.iter().any(|it| values.contains(&it))
            }
            Comparison::In => values.iter().any(passes),
            Comparison::NotEqual | Comparison::NotIn => true,
            _ if matches!(self.constant, Value::Set(_)) => true,
            _ if is_set => values
                .iter()
                .take(1)
                .chain(values.iter().next_back())
                .any(passes),
            _ => values.iter().any(passes),
        }
    }

    /// Whether only those values would pass.
    fn wants_only(self, values: Sequence) -> bool {
        let wanted = self.constant.elements();
        match self.comparison {
            Comparison::Equal => values.contains(self.constant),
            Comparison::In => {
                (1..=values.len()).contains(&wanted.len())
                    && wanted.iter().all(|it| values.contains(&it))
            }
            _ => false,
        }
    }
}

struct Judge<'f, 'a> {
    finder: &'f Finder<'a>,
    instance: &'a Instance,
    trusts_domains: bool,
}

impl Judge<'_, '_> {
    fn value(&self, expr: &Expr) -> Option<Value> {
        if !expr.is_constant() {
            return None;
        }
        let spent = self.finder.work.get();
        let stop = fuse(MAX_LINT_WORK.checked_sub(spent)?);
        let mut evaluator = Evaluator::of(self.instance).with_interrupt(&stop);
        let value = evaluator.evaluate(expr, &[]);
        self.finder.work.set(spent + evaluator.work());
        value.ok().filter(Value::is_defined)
    }

    fn doubt(&self, expr: &Expr) -> Option<NeverEqual> {
        match &expr.kind {
            ExprKind::Compare(first, links) => {
                let lefts =
                    std::iter::once(&**first).chain(links.iter().map(|(_, operand)| operand));
                lefts
                    .zip(links)
                    .find_map(|(left, (comparison, right))| self.link(left, *comparison, right))
            }
            ExprKind::Apply(Op::Cells | Op::Find, operands) => {
                let ExprKind::Constant(grid) = operands[0].kind else {
                    return None;
                };
                let wanted = Value::set(
                    operands[1..]
                        .iter()
                        .map(|it| self.value(it))
                        .collect::<Option<Vec<_>>>()?,
                );
                self.removed(
                    grid,
                    ConstantTest {
                        comparison: Comparison::In,
                        constant: &wanted,
                    },
                )
            }
            _ => None,
        }
    }

    fn link(&self, left: &Expr, comparison: Comparison, right: &Expr) -> Option<NeverEqual> {
        use Comparison::{Equal, Greater, GreaterOrEqual, In, Less, LessOrEqual};
        let (varying, comparison, constant, is_member) =
            match (left.is_constant(), comparison, right.is_constant()) {
                (false, _, true) => (left, comparison, right, false),
                (true, Equal, false) => (right, Equal, left, false),
                (true, Less, false) => (right, Greater, left, false),
                (true, LessOrEqual, false) => (right, GreaterOrEqual, left, false),
                (true, Greater, false) => (right, Less, left, false),
                (true, GreaterOrEqual, false) => (right, LessOrEqual, left, false),
                (true, In, false) => (right, Equal, left, true),
                _ => return None,
            };
        if let (ExprKind::Apply(Op::Index, operands), false) = (&varying.kind, is_member)
            && let ExprKind::Constant(id) = operands[0].kind
        {
            let test = ConstantTest {
                comparison,
                constant: &self.value(constant)?,
            };
            return self.removed(id, test).or_else(|| self.absent(id, test));
        }
        let (variable, domain) = self.domain_of(varying)?;
        let (members, ty) = match (domain, is_member) {
            (Domain::Members(members), false) => (members, &varying.ty),
            (Domain::List { element, .. } | Domain::Set { element, .. }, true)
                if let Domain::Members(members) = &**element =>
            {
                (members, varying.ty.element())
            }
            _ => return None,
        };
        let test = ConstantTest {
            comparison,
            constant: &self.value(constant)?,
        };
        let span = self.instance.program.variables[variable.0].domain_span?;
        (!test.admits(Sequence::Set(members))).then(|| NeverEqual {
            proof: (
                span,
                format!(
                    "the domain allows only {}",
                    describe_members(members, ty, self.instance.printer())
                ),
            ),
            help: "widen the domain, or compare with a value in it",
        })
    }

    /// The domain of a state variable or a part of one, where the value is sure to be in it.
    fn domain_of(&self, expr: &Expr) -> Option<(VariableId, &Domain)> {
        let strayed = &self.finder.strayed;
        match &expr.kind {
            ExprKind::State(id)
                if self.trusts_domains && !strayed.all && !strayed.variables.contains(id) =>
            {
                Some((*id, self.instance.domains[id.0].as_ref()?))
            }
            ExprKind::Apply(op @ (Op::Index | Op::Part(_)), operands) => {
                match (op, self.domain_of(&operands[0])?) {
                    (
                        Op::Index,
                        (
                            id,
                            Domain::List { element: inner, .. } | Domain::Map { value: inner, .. },
                        ),
                    ) => Some((id, inner)),
                    (Op::Part(index), (id, Domain::Tuple(parts))) => Some((id, &parts[*index])),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The doubt about looking in the grid that sizes the board for what `without` removed.
    fn removed(&self, grid: ConstantId, test: ConstantTest) -> Option<NeverEqual> {
        let Formula { expr, .. } = self
            .finder
            .recipe
            .sizing_grid()
            .filter(|&(id, _)| id == grid)?
            .1?;
        let holes = self.value(expr)?;
        test.wants_only(holes.elements()).then(|| {
            let wanted = if test.comparison == Comparison::In { test.constant.elements().nth(0) } else { test.constant.clone() };
            let wanted = Seen { span: expr.span, ty: expr.ty.element().clone(), value: wanted };
            NeverEqual {
                proof: (expr.span, format!("`without` made holes of every {}", wanted.brief(self.instance.printer()))),
                help: "a hole is no cell, so a step into one is undefined: test for that with `not defined(c)`",
            }
        })
    }

    /// The doubt about an element of a constant. Other data may give a param any value of its domain.
    fn absent(&self, id: ConstantId, test: ConstantTest) -> Option<NeverEqual> {
        let recipe = self.finder.recipe;
        let target = recipe.target(id);
        let (values, span) = match target.domain_expr().item() {
            _ if is_fixed(recipe, id) => (self.instance.constants[id.0].clone(), target.name_span),
            DomainExpr::Members(members) => (self.value(&members.expr)?, members.expr.span),
            _ => return None,
        };
        (!test.admits(values.items())).then(|| NeverEqual {
            proof: (
                span,
                format!("{} holds no value that passes it", target.quoted_name()),
            ),
            help: "check the value that it is compared with",
        })
    }
}

/// Whether a constant plainly depends on no param.
fn is_fixed(recipe: &Recipe, id: ConstantId) -> bool {
    let constant = &recipe.constants[id.0];
    !constant.is_param
        && constant
            .default
            .needs()
            .iter()
            .all(|need| *need == Need::Board && recipe.sizes_the_board(id))
}
