//! What a name or a field stands for.

use super::advice::{did_you_mean, mismatch, suggest};
use super::checker::{Checker, Typed};
use super::codes;
use super::names::Meaning;
use super::scope::Role;
use super::typing::mistaken;
use crate::lang::data::{a_value_of, chess_square};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::model::{BoardProperty, Expr, ExprKind, Offset, Op, ResultName, Type, Value};
use crate::lang::reference::{BuiltIn, Topic};
use crate::lang::resolve::Referent;
use crate::lang::syntax::ast::{self, DeclarationKind, Name};
use crate::lang::syntax::nearest;

pub fn literal(value: Value, ty: Type, span: Span) -> Expr {
    Expr::new(ExprKind::Literal(value), ty, span)
}

pub fn all_cells(span: Span) -> Expr {
    Expr::new(
        ExprKind::Board(BoardProperty::Cells),
        Type::set(Type::Cell),
        span,
    )
}

impl Checker<'_> {
    pub fn name(&mut self, name: &str, span: Span) -> Typed {
        debug_assert!(
            self.symbols.mention_at(span).is_some(),
            "{name} is not resolved"
        );
        if let Some(id) = self.local_at(span) {
            let local = &mut self.frame.locals[id.0];
            local.is_read = true;
            return Ok(Expr::new(ExprKind::Local(id), local.ty.clone(), span));
        }
        if self.symbols.mention_at(span) == Some(Referent::BuiltIn(Topic::Result))
            && let Some(&BuiltIn::Result(result)) = Topic::Result.meaning(name)
        {
            return self.result(result, span);
        }
        let meaning = self.names.mention(name);
        if self.is_in_doubt(name) {
            return Ok(mistaken(span));
        }
        Ok(match meaning {
            Some(Meaning::Param(id) | Meaning::Const(id)) => Expr::new(
                ExprKind::Constant(id),
                self.recipe.target(id).ty.clone(),
                span,
            ),
            Some(Meaning::State(id)) => Expr::new(
                ExprKind::State(id),
                self.recipe.variable(id).ty.clone(),
                span,
            ),
            Some(Meaning::Def(def)) => self.call_function(def, span, Vec::new(), span)?,
            Some(Meaning::Enum(declared, members)) => {
                literal(members, Type::set(Type::Enum(declared)), span)
            }
            Some(Meaning::Member(declared, at)) => {
                literal(Value::Member(at), Type::Enum(declared), span)
            }
            None => self
                .built_in_value(name, span)
                .ok_or_else(|| self.unknown_name(name, span))?,
        })
    }

    fn result(&self, result: ResultName, span: Span) -> Typed {
        let lacks = |message: &str| {
            Err(Diagnostic::error(codes::MISPLACED, message)
                .with_label(span, "not a result of this puzzle"))
        };
        let is_objective = |it: &ast::Declaration| {
            matches!(
                it.kind,
                DeclarationKind::Maximize(_)
                    | DeclarationKind::Minimize(_)
                    | DeclarationKind::Broken(_)
            )
        };
        let ty = match result {
            ResultName::Best
                if self.program.objective.is_none()
                    && !self.file.declarations.iter().any(is_objective) =>
            {
                return lacks(
                    "`best` is the value of a `maximize` or `minimize`, and there is none",
                );
            }
            ResultName::Distances
                if !self
                    .recipe
                    .starts
                    .iter()
                    .any(|it| matches!(it.target.ty, Type::Cell | Type::Unknown)) =>
            {
                return lacks(
                    "`distances` follows a state variable of type cell, and there is none",
                );
            }
            ResultName::Solvable => Type::Bool,
            ResultName::Path | ResultName::Shown | ResultName::Reached => Type::list(Type::text()),
            ResultName::ReachedStates | ResultName::OptimalStates => Type::list(self.state_type()),
            ResultName::Layers => Type::list(Type::Int),
            ResultName::Distances => Type::map(Type::Cell, Type::Int),
            _ => Type::Int,
        };
        Ok(Expr::new(ExprKind::Result(result), ty, span))
    }

    /// The names and types of the parts of a state as a value.
    fn state_parts(&self) -> impl Iterator<Item = (&str, Type)> {
        let variables = self
            .recipe
            .starts
            .iter()
            .map(|it| (&*it.target.name, it.target.ty.clone()));
        variables.chain([("moves", Type::Int), ("cost", Type::Int)])
    }

    fn state_type(&self) -> Type {
        Type::Tuple(self.state_parts().map(|it| it.1).collect())
    }

    fn built_in_value(&self, name: &str, span: Span) -> Option<Expr> {
        let offsets = |lists: &[&[Offset]]| {
            literal(
                Value::list(lists.concat().into_iter().map(Value::Offset)),
                Type::list(Type::Offset),
                span,
            )
        };
        Some(match name {
            "orthogonal" => offsets(&[&Offset::ORTHOGONAL]),
            "diagonal" => offsets(&[&Offset::DIAGONAL]),
            "king_moves" => offsets(&[&Offset::ORTHOGONAL, &Offset::DIAGONAL]),
            "knight_moves" => offsets(&[&Offset::KNIGHT]),
            "board" | "cell" => all_cells(span),
            _ if let Some(&(_, offset)) = Offset::NAMED.iter().find(|it| it.0 == name) => {
                literal(Value::Offset(offset), Type::Offset, span)
            }
            _ => {
                let chess = self
                    .names
                    .board
                    .map_or(self.names.board_is_doubtful, |board| board.chess);
                let (file, rank) = chess_square(name).filter(|_| chess)?;
                Expr::new(
                    ExprKind::Board(BoardProperty::ChessSquare(file, rank)),
                    Type::Cell,
                    span,
                )
            }
        })
    }

    pub fn unknown_name(&self, name: &str, span: Span) -> Diagnostic {
        let mistake = Diagnostic::error(codes::UNKNOWN_NAME, format!("nothing is named `{name}`"))
            .with_label(span, "not declared");
        let in_results = self.frame.role == Role::Results;
        let known = (self
            .frame
            .locals
            .iter()
            .map(|local| local.name.text.as_str()))
        .chain(self.names.all().map(|declared| declared.name.text.as_str()))
        .chain(Topic::Value.names())
        .chain(["true", "false"])
        .chain(Topic::Result.names().filter(|_| in_results));
        let board = self.names.board;
        let help = match name {
            "_" => "`_` binds nothing, so it cannot be read",
            "None" | "null" | "nil" | "NULL" | "undefined" => {
                "there is no such value; test with `defined(…)`, or give a fallback with `??`"
            }
            "inf" | "infinity" | "INF" => "there is no infinity; use a number that is large enough",
            "int" | "bool" | "char" | "text" | "offset" => {
                "a type can stand only in a domain, between `:` and `=`"
            }
            _ if Topic::Result.find(name).is_some() => {
                "that is a result, which only `expect` and `--print` can read"
            }
            _ if let Some(function) = Topic::Function.find(name) => {
                return mistake.with_help(format!(
                    "that is a function; call it as `{}`",
                    function.usage
                ));
            }
            _ if self.is_patient()
                && let Some(near) = nearest(name, known) =>
            {
                return did_you_mean(mistake, span, near);
            }
            _ if self.names.moves.contains_key(name) => "that is a move, which is not a value",
            _ if chess_square(name).is_some() && board.is_some() => {
                "cells have such names only on a `board … chess`"
            }
            _ if chess_square(&name.to_lowercase()).is_some()
                && board.is_some_and(|board| board.chess) =>
            {
                return suggest(mistake, span, name.to_lowercase());
            }
            _ => return mistake,
        };
        mistake.with_help(help)
    }

    pub fn field(&mut self, base: &ast::Expr, field: &Name, span: Span) -> Typed {
        let name = field.text.as_str();
        let owner = self.expr(base);
        let no_field = |message: String| {
            Diagnostic::error(codes::UNKNOWN_NAME, message).with_label(field.span, "unknown")
        };
        let index = match (&owner.kind, &owner.ty, name) {
            (_, Type::Unknown, _) => {
                return Ok(Expr::new(
                    ExprKind::Apply(Op::Part(0), vec![owner]),
                    Type::Unknown,
                    span,
                ));
            }
            (ExprKind::Board(BoardProperty::Cells), ..) => {
                return match Topic::Field.meaning(name) {
                    Some(&BuiltIn::BoardField(size @ (BoardProperty::Rows | BoardProperty::Cols))) => Ok(Expr::new(ExprKind::Board(size), Type::Int, span)),
                    Some(&BuiltIn::BoardField(corner)) => Ok(Expr::new(ExprKind::Board(corner), Type::Cell, span)),
                    _ => Err(no_field(format!("the board has no `.{name}`"))
                        .with_help("it has `.rows`, `.cols`, `.top_left`, `.top_right`, `.bottom_left` and `.bottom_right`")),
                };
            }
            _ if let Some(Meaning::Enum(declared, _)) =
                base.as_name().and_then(|base| self.names.mention(base)) =>
            {
                return match self.names.mention(name) {
                    Some(Meaning::Member(of, at)) if of == declared => {
                        Ok(literal(Value::Member(at), Type::Enum(of), span))
                    }
                    _ if self.names.is_in_doubt(name) => Ok(mistaken(span)),
                    _ => {
                        let mistake =
                            no_field(format!("`{}` has no member `{name}`", declared.name));
                        Err(
                            match nearest(name, declared.members.iter().map(String::as_str)) {
                                Some(near) => did_you_mean(mistake, field.span, near),
                                None => mistake,
                            },
                        )
                    }
                };
            }
            (_, Type::Cell | Type::Offset, "row") => 0,
            (_, Type::Cell | Type::Offset, "col") => 1,
            (_, Type::Tuple(parts), _)
                if let Some(index) = name.parse().ok().filter(|&index| index < parts.len()) =>
            {
                index
            }
            (_, ty, _)
                if let Some(index) = self.state_parts().position(|it| it.0 == name)
                    && self.may_be_state(ty) =>
            {
                index
            }
            _ => return Err(self.no_such_field(&owner, name, span)),
        };
        let ty = owner.ty.part(index).clone();
        Ok(Expr::new(
            ExprKind::Apply(Op::Part(index), vec![owner]),
            ty,
            span,
        ))
    }

    /// A `def` may be handed one, but no rule can.
    fn may_be_state(&self, ty: &Type) -> bool {
        self.frame.role != Role::Action && *ty == self.state_type()
    }

    fn no_such_field(&self, owner: &Expr, name: &str, span: Span) -> Diagnostic {
        let mistake = mismatch(format!("{} has no `.{name}`", a_value_of(&owner.ty)), owner);
        match (&owner.ty, name) {
            (Type::Cell | Type::Offset, _) => mistake.with_help("it has `.row` and `.col`"),
            (ty, _) if self.frame.role == Role::Results && self.may_be_state(ty) => {
                let names = Vec::from_iter(self.state_parts().map(|it| format!("`.{}`", it.0)));
                mistake.with_help(format!("a state has {}", names.join(", ")))
            }
            (Type::Tuple(_), "row" | "col") => {
                mistake.with_help("a pair stays a tuple, with `.0` and `.1`, unless it is declared `: cell` or written `cell(r, c)`")
            }
            (Type::Tuple(parts), _) => mistake.with_help(format!("its parts are `.0` to `.{}`", parts.len() - 1)),
            (Type::Map(..), "rows" | "cols") => suggest(mistake, span, format!("board.{name}")),
            (_, "length" | "len" | "size") => suggest(mistake, span, format!("len({})", self.text(owner.span))),
            (Type::List(_) | Type::Map(..), _) => suggest(mistake, span, format!("{}[{name}]", self.text(owner.span))),
            _ => mistake,
        }
    }
}
