//! Calls, and the `def`s that they type.

use std::sync::Arc;

use super::advice::{did_you_mean, suggest};
use super::checker::{Checker, Typed};
use super::limits::{MAX_INLINED, MAX_TYPINGS};
use super::names::Meaning;
use super::scope::Role;
use super::typing::{coerce, mistaken};
use super::{codes, reach};
use crate::lang::data::plural;
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::model::{Expr, ExprKind, Function, FunctionBody, StatementKind, Type};
use crate::lang::reference::Topic;
use crate::lang::syntax::ast::{self, DeclarationKind, Def, DefBody, Name};
use crate::lang::syntax::nearest;

/// A `def`, checked for one list of argument types.
pub struct Typing {
    arguments: Vec<Type>,
    /// The arguments' types, with what the body shows of their `[]` and `{}`.
    parameters: Vec<Type>,
    returns: Type,
    function: Arc<Function>,
    has_cost: bool,
    /// With its calls written out.
    size: u64,
    height: usize,
    /// They count only if a pass that is kept calls it.
    diagnostics: Vec<Diagnostic>,
}

fn is_action(def: &Def) -> bool {
    matches!(&def.body, DefBody::Block(block) if !block.contains(|it| matches!(it, ast::StatementKind::Return(_))))
}

impl<'a> Checker<'a> {
    fn def_named(&mut self, name: &str) -> Option<&'a Def> {
        let Meaning::Def(def) = self.names.get(name)?.meaning else {
            return None;
        };
        self.names.mention(name);
        Some(def)
    }

    pub fn call(&mut self, name: &Name, written: &[ast::Expr], span: Span) -> Typed {
        let def = self.def_named(&name.text);
        let is_in_doubt = self.names.is_in_doubt(&name.text)
            && (def.is_some() || self.names.get(&name.text).is_none());
        if let Some(function) = Topic::Function
            .find(&name.text)
            .filter(|_| def.is_none() && !is_in_doubt)
        {
            return self.call_built_in(function, name, written, span);
        }
        let arguments = self.exprs(written);
        match def {
            _ if is_in_doubt => Ok(mistaken(span)),
            Some(def) => self.call_function(def, name.span, arguments, span),
            None => Err(self.unknown_function(name, written, span)),
        }
    }

    pub fn call_function(
        &mut self,
        def: &'a Def,
        name: Span,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Typed {
        if is_action(def) {
            return Err(Diagnostic::error(
                codes::MISPLACED,
                format!("`{}` is an action, so it has no value", def.name.text),
            )
            .with_label(name, "a value is needed here")
            .with_label(def.name.span, "this has no `return`")
            .with_help(
                "run an action on a line of its own; to make it a function, end it with `return …`",
            ));
        }
        let (typing, arguments) = self.enter(def, name, arguments, span)?;
        Ok(Expr::new(
            ExprKind::Call(Arc::clone(&typing.function), arguments),
            typing.returns.clone(),
            span,
        ))
    }

    /// The statement that runs an action; `None` if it is not known what the name means.
    pub fn run_action(
        &mut self,
        name: &Name,
        written: &[ast::Expr],
        span: Span,
    ) -> Typed<Option<StatementKind>> {
        let def = self.def_named(&name.text);
        let arguments = self.exprs(written);
        match def {
            _ if self.names.is_in_doubt(&name.text) => Ok(None),
            Some(def) if is_action(def) => {
                self.only_in_actions(&format!("run the action `{}`", name.text), span)?;
                let (typing, arguments) = self.enter(def, name.span, arguments, span)?;
                Ok(Some(StatementKind::Run(Arc::clone(&typing.function), arguments)))
            }
            _ if def.is_some() || Topic::Function.find(&name.text).is_some() || span == name.span && self.is_a_value(&name.text) => {
                Err(Diagnostic::error(codes::MISPLACED, "this gives a value, and nothing is done with it")
                    .with_label(span, "not an action")
                    .with_help("a function changes nothing: store its value with `=`, or test it with `require`"))
            }
            _ => Err(self.unknown_function(name, written, span)),
        }
    }

    /// Types a `def` for a call, and coerces the arguments to it.
    fn enter(
        &mut self,
        def: &'a Def,
        name: Span,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Typed<(Arc<Typing>, Vec<Expr>)> {
        if arguments.len() != def.parameters.len() {
            let wanted = plural(def.parameters.len() as u64, "argument");
            let parameters: Vec<_> = def.parameters.iter().map(|it| it.text.as_str()).collect();
            return Err(Diagnostic::error(
                codes::ARGUMENT_COUNT,
                format!(
                    "`{}` takes {wanted}, not {}",
                    def.name.text,
                    arguments.len()
                ),
            )
            .with_label(
                name,
                format!("given {}", plural(arguments.len() as u64, "argument")),
            )
            .with_label(def.name.span, "declared here")
            .with_help(format!(
                "call it as `{}({})`",
                def.name.text,
                parameters.join(", ")
            )));
        }
        let typing = self.typing(
            def,
            arguments
                .iter()
                .map(|argument| argument.ty.clone())
                .collect(),
            span,
        )?;
        for diagnostic in &typing.diagnostics {
            let blames_arguments = diagnostic.code == codes::TYPE_MISMATCH
                && !arguments.is_empty()
                && diagnostic.labels.len() < 5;
            self.frame.keep(if blames_arguments {
                let types: Vec<_> = typing.arguments.iter().map(Type::to_string).collect();
                diagnostic
                    .clone()
                    .with_label(span, format!("in this call, with {}", types.join(" and ")))
            } else {
                diagnostic.clone()
            });
        }
        self.frame.has_cost |= typing.has_cost;
        if typing
            .diagnostics
            .iter()
            .all(|diagnostic| diagnostic.code != codes::TOO_COMPLEX)
        {
            self.reach_depth(typing.height, span)?;
            self.inline(typing.size, span)?;
        }
        let arguments = std::iter::zip(arguments, &typing.parameters)
            .map(|(argument, ty)| coerce(argument, ty))
            .collect();
        Ok((typing, arguments))
    }

    fn inline(&mut self, size: u64, span: Span) -> Typed<()> {
        if self.frame.inlined + size > MAX_INLINED {
            let message = format!(
                "with its calls written out, this is past the limit of {MAX_INLINED} parts"
            );
            return Err(Diagnostic::error(codes::TOO_COMPLEX, message)
                .with_label(span, "the limit was reached at this call")
                .with_help("where a `def` makes the same call twice, make it once and name the value with `let`"));
        }
        self.frame.inlined += size;
        Ok(())
    }

    fn typing(&mut self, def: &'a Def, arguments: Vec<Type>, span: Span) -> Typed<Arc<Typing>> {
        let known = self.typings.entry(&def.name.text).or_default();
        if let Some(typing) = known.iter().find(|typing| typing.arguments == arguments) {
            return Ok(Arc::clone(typing));
        }
        if known.len() >= MAX_TYPINGS {
            let message = format!(
                "a `def` is called with more than the limit of {MAX_TYPINGS} lists of types"
            );
            return Err(
                Diagnostic::error(codes::TOO_COMPLEX, message).with_label(span, "one too many")
            );
        }
        let typing = Arc::new(self.type_def(def, arguments));
        self.reach.add(&typing.function);
        self.typings
            .entry(&def.name.text)
            .or_default()
            .push(Arc::clone(&typing));
        Ok(typing)
    }

    fn type_def(&mut self, def: &Def, arguments: Vec<Type>) -> Typing {
        let role = if is_action(def) {
            Role::Action
        } else {
            Role::Function
        };
        let ((parameters, body), frame) = self.in_frame(role, |checker| {
            let parameters = std::iter::zip(&def.parameters, &arguments)
                .map(|(name, ty)| checker.declare(name, ty).1)
                .collect();
            let body = match &def.body {
                DefBody::Expr(expr) => FunctionBody::Expr(checker.expr(expr)),
                DefBody::Block(block) => FunctionBody::Block(checker.block(block)),
            };
            (parameters, body)
        });
        let returns = match &body {
            FunctionBody::Expr(expr) => expr.ty.clone(),
            FunctionBody::Block(_) => frame.returns.unwrap_or(Type::Unknown),
        };
        self.types.note(def.name.span, &returns);
        let reads_state = role == Role::Action
            || reach::body_exprs(&body)
                .iter()
                .any(|expr| expr.reads_state());
        Typing {
            arguments,
            parameters,
            returns,
            function: Arc::new(Function {
                name: def.name.text.clone(),
                name_span: def.name.span,
                body,
                reads_state,
            }),
            has_cost: frame.has_cost,
            size: frame.size + frame.inlined,
            height: frame.height,
            diagnostics: frame.diagnostics,
        }
    }

    /// Finds the mistakes in `def`s that nothing calls, as far as they show without arguments.
    pub fn uncalled_defs(&mut self) {
        for declaration in &self.file.declarations {
            let DeclarationKind::Def(def) = &declaration.kind else {
                continue;
            };
            let name = def.name.text.as_str();
            if !self.typings.contains_key(name) && !self.names.is_in_doubt(name) {
                let typing = self.typing(
                    def,
                    vec![Type::Unknown; def.parameters.len()],
                    def.name.span,
                );
                for diagnostic in typing.iter().flat_map(|typing| &typing.diagnostics) {
                    self.frame.keep(diagnostic.clone());
                }
            }
            if ["require", "swap", "cost", "label"].contains(&name) && is_action(def) {
                self.report(
                    Diagnostic::error(
                        codes::HIDDEN_NAME,
                        format!("an action named `{name}` could never be run"),
                    )
                    .with_label(
                        def.name.span,
                        format!("a line that starts with `{name}` is the built-in statement"),
                    )
                    .with_help("choose another name"),
                );
            }
        }
    }

    fn is_a_value(&self, name: &str) -> bool {
        self.names.get(name).is_some()
            || self.is_patient() && self.frame.locals.iter().any(|it| it.name.text == name)
    }

    fn unknown_function(&self, name: &Name, arguments: &[ast::Expr], span: Span) -> Diagnostic {
        let text = name.text.as_str();
        let mistake = Diagnostic::error(
            codes::UNKNOWN_NAME,
            format!("no function or action is named `{text}`"),
        )
        .with_label(name.span, "not declared");
        let written: Vec<_> = arguments
            .iter()
            .map(|argument| self.text(argument.span))
            .collect();
        let defs = self
            .names
            .all()
            .filter(|it| matches!(it.meaning, Meaning::Def(_)))
            .map(|it| it.name.text.as_str());
        let help = match (text, &written[..]) {
            _ if self.is_a_value(text) => "that is a value; index it with square brackets",
            ("range", [end]) => return suggest(mistake, span, format!("0 ..< {end}")),
            ("range", [start, end]) => return suggest(mistake, span, format!("{start} ..< {end}")),
            ("range", _) => {
                "`a ..< b` counts by one; for other steps write `[a + step * i for i in 0 ..< n]`"
            }
            ("enumerate", [list]) => {
                return suggest(mistake, span, format!("zip(keys({list}), {list})"));
            }
            ("length" | "size", _) => return did_you_mean(mistake, name.span, "len"),
            ("str" | "string" | "to_string", _) => return did_you_mean(mistake, name.span, "text"),
            ("sort", _) => return did_you_mean(mistake, name.span, "sorted"),
            ("ord", _) => return did_you_mean(mistake, name.span, "code"),
            ("index" | "index_of", _) => return did_you_mean(mistake, name.span, "find"),
            ("combinations", _) => return did_you_mean(mistake, name.span, "subsets"),
            ("assert", _) => return did_you_mean(mistake, name.span, "require"),
            ("map" | "filter", _) => "write a comprehension: `[f(x) for x in xs if p(x)]`",
            ("print" | "printf", _) => "a move prints by its `label`, and a state by `show`",
            ("pass", _) => "a block may simply be empty",
            ("continue", _) => "Wend has no `continue`; put the rest of the loop in an `if`",
            _ if self.names.moves.contains_key(text) => {
                "that is a move; put what moves share in an action, `def name(…) { … }`"
            }
            _ if self.is_patient()
                && let Some(near) = nearest(
                    text,
                    defs.chain(Topic::Function.names())
                        .chain(["require", "break"]),
                ) =>
            {
                return did_you_mean(mistake, name.span, near);
            }
            _ => return mistake,
        };
        mistake.with_help(help)
    }
}
