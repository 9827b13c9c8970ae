//! Typing calls of the built-in functions.

use super::advice::{clash, mismatch, suggest};
use super::checker::{Checker, Typed};
use super::codes;
use super::expressions::apply;
use super::typing::{
    coerce, is_collection, is_ordered, is_sequence, join, refine, retype, with_element,
};
use crate::lang::data::{a_value_of, plural};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::model::{Collector, Expr, ExprKind, Op, Type};
use crate::lang::reference::{BuiltIn, ReferenceEntry};
use crate::lang::syntax::ast::{self, Name, Yield};

impl Checker<'_> {
    pub fn call_built_in(
        &mut self,
        function: &ReferenceEntry,
        name: &Name,
        written: &[ast::Expr],
        span: Span,
    ) -> Typed {
        let mut arguments: Vec<_> = match function.meaning {
            BuiltIn::Defined => written
                .iter()
                .map(|argument| self.guarded(argument))
                .collect(),
            _ => self.exprs(written),
        };
        check_count(function.usage, name, arguments.len())?;
        let mut call = Call {
            checker: self,
            name: &name.text,
            usage: function.usage,
            arguments: &mut arguments,
        };
        let counted = "the arguments were counted";
        let (op, ty) = match function.meaning {
            BuiltIn::Function(Op::DistancesFrom(_)) => call.distances_from()?,
            BuiltIn::Function(Op::Int) if call.arguments[0].ty.is_text() => {
                (Op::ParseInt, Type::Int)
            }
            BuiltIn::Function(op) => (op.clone(), call.result(op)?),
            BuiltIn::Places => {
                call.list_and_part()?;
                return Ok(self.places(arguments.try_into().expect(counted), span));
            }
            BuiltIn::Splice => {
                call.list_and_part()?;
                call.takes(&[Type::Unknown, Type::Int, Type::Int], Type::Unknown)?;
                return Ok(self.splice(arguments.try_into().expect(counted), span));
            }
            _ => {
                let operand = Box::new(arguments.remove(0));
                return Ok(Expr::new(ExprKind::Defined(operand), Type::Bool, span));
            }
        };
        for argument in &arguments {
            self.admit(&argument.ty, argument.span)?;
        }
        let is_bare = matches!(&written[0].kind, ast::ExprKind::Comprehension(it) if matches!(it.yields, Yield::Bare(_)));
        if is_bare
            && let Some(collector) = collector_of(&op)
            && matches!(arguments[0].kind, ExprKind::Comprehension(_))
            && let ExprKind::Comprehension(mut comprehension) = arguments.remove(0).kind
        {
            comprehension.collector = collector;
            return Ok(Expr::new(ExprKind::Comprehension(comprehension), ty, span));
        }
        let op = match op {
            Op::Text(_) => Op::Text(arguments[0].ty.clone()),
            Op::Join(_) => Op::Join(arguments[0].ty.element().clone()),
            other => other,
        };
        Ok(apply(op, arguments, ty, span))
    }
}

fn collector_of(op: &Op) -> Option<Collector> {
    match op {
        Op::All => Some(Collector::All),
        Op::Any => Some(Collector::Any),
        Op::Count => Some(Collector::Count),
        Op::First => Some(Collector::First),
        _ => None,
    }
}

/// A call with the right number of arguments, which its methods check and coerce.
pub struct Call<'c, 'a> {
    checker: &'c Checker<'a>,
    name: &'c str,
    usage: &'c str,
    pub arguments: &'c mut [Expr],
}

impl Call<'_, '_> {
    fn result(&mut self, op: &Op) -> Typed<Type> {
        use Type::{Bool, Cell, Char, Int, Offset, Unknown};
        let first = self.arguments[0].ty.clone();
        Ok(match op {
            Op::Abs | Op::Sign => self.takes(&[Int], Int)?,
            Op::Gcd | Op::Pow => self.takes(&[Int, Int], Int)?,
            Op::Digits => self.takes(&[Int], Type::list(Int))?,
            Op::Code => self.takes(&[Char], Int)?,
            Op::Char => self.takes(&[Int], Char)?,
            Op::Cell => self.takes(&[Int, Int], Cell)?,
            Op::Offset => self.takes(&[Int, Int], Offset)?,
            Op::Ray => self.takes(&[Cell, Offset], Type::list(Cell))?,
            Op::Between => self.takes(&[Cell, Cell], Type::list(Cell))?,
            Op::Manhattan if self.arguments.len() == 2 => self.takes(&[Cell, Cell], Int)?,
            Op::Manhattan => self.takes(&[Offset], Int)?,
            Op::Clockwise | Op::Counterclockwise => self.takes(&[Offset], Offset)?,
            Op::Upper | Op::Lower if matches!(first, Char | Unknown) => first,
            Op::Upper | Op::Lower => self.takes(&[Type::text()], Type::text())?,
            Op::Int if matches!(first, Bool | Char | Int | Type::Enum(_) | Unknown) => Int,
            Op::Int => return Err(self.wrong(0, "a bool, a digit char, a text or a member")),
            Op::Ints => self.takes(&[Type::text()], Type::list(Int))?,
            Op::Split => {
                self.listed(1, &Char);
                self.takes(&[Type::text(), Type::text()], Type::list(Type::text()))?
            }
            Op::Text(_) => Type::text(),

            Op::Number | Op::Sum => self.sequence_of(0, &Int).map(|_| Int)?,
            Op::All | Op::Any => self.sequence_of(0, &Bool).map(|_| Bool)?,
            Op::Count => self.sequence_of(0, &Bool).map(|_| Int)?,
            Op::Min | Op::Max if self.arguments.len() > 1 => {
                let ty = self
                    .checker
                    .unify(self.arguments, &format!("the arguments of `{}`", self.name))?;
                self.ordered(ty)?
            }
            Op::Min | Op::Max => self.ordered(self.sequence(0)?)?,
            Op::Sorted => Type::list(self.ordered(self.sequence(0)?)?),
            Op::Distinct => self.sequence(0).map(|_| Bool)?,
            Op::First | Op::Last => self.sequence(0)?,
            Op::Reverse | Op::List => Type::list(self.sequence(0)?),
            Op::Set => Type::set(self.sequence(0)?),
            Op::Take | Op::Drop | Op::TakeLast | Op::DropLast | Op::Rotate => {
                let list = Type::list(self.sequence(0)?);
                self.takes(&[Unknown, Int], list)?
            }
            Op::Zip => Type::list(Type::Tuple([self.sequence(0)?, self.sequence(1)?].into())),
            Op::Union => Type::set(self.nested()?),
            Op::Flatten => Type::list(self.nested()?),
            Op::Disjoint => self.disjoint()?,
            Op::Subsets => {
                let subsets = Type::list(Type::set(self.sequence(0)?));
                if self.arguments[1].ty != Int {
                    self.sequence_of(1, &Int)?;
                }
                subsets
            }
            Op::Group => match self.sequence(0)? {
                Type::Tuple(parts) if parts.len() == 2 => {
                    Type::map(parts[0].clone(), Type::list(parts[1].clone()))
                }
                Unknown => Type::map(Unknown, Type::list(Unknown)),
                _ => return Err(self.wrong(0, "a list of pairs")),
            },
            Op::Join(_) => {
                self.sequence(0)?;
                self.takes(&[Unknown, Type::text()], Type::text())?
            }

            Op::Len => self.key().map(|_| Int)?,
            Op::Keys => Type::set(self.key()?),
            Op::Values => self.key().map(|_| Type::list(first.item().clone()))?,
            Op::Find => self.search()?,
            Op::Cells => {
                self.takes(&[Type::map(Cell, Unknown)], Unknown)?;
                Type::set(self.search().map(|_| Cell)?)
            }
            Op::Neighbours | Op::Flood => {
                let offsets_at = if *op == Op::Flood {
                    self.sequence_of(1, &Cell).map(|_| 2)?
                } else {
                    1
                };
                if self.arguments.len() > offsets_at {
                    self.sequence_of(offsets_at, &Offset)?;
                }
                self.takes(&[Cell], Type::set(Cell))?
            }
            _ => unreachable!("{op:?} has no name"),
        })
    }

    /// Makes a list of an argument that is one such element.
    pub fn listed(&mut self, index: usize, element: &Type) {
        if let Some(argument) = self
            .arguments
            .get_mut(index)
            .filter(|it| it.ty != Type::Unknown)
            && let Some(ty) = refine(element, &argument.ty)
        {
            *argument = apply(
                Op::MakeList,
                vec![coerce(argument.clone(), &ty)],
                Type::list(ty),
                argument.span,
            );
        }
    }

    /// The first argument and the last become lists of one type.
    fn list_and_part(&mut self) -> Typed<()> {
        let (last, element) = (self.arguments.len() - 1, self.sequence(0)?);
        if element != Type::Unknown {
            self.listed(last, &element);
        }
        let element = join(&element, &self.sequence(last)?).ok_or_else(|| {
            let message = format!("`{}` needs two lists of one type", self.name);
            clash(message, &self.arguments[last], &self.arguments[0])
        })?;
        for index in [0, last] {
            let argument = &mut self.arguments[index];
            if !matches!(argument.ty, Type::List(_)) {
                let ty = Type::list(argument.ty.element().clone());
                *argument = apply(Op::List, vec![argument.clone()], ty, argument.span);
            }
            retype(argument, &Type::list(element.clone()));
        }
        Ok(())
    }

    pub fn wrong(&self, index: usize, wanted: &str) -> Diagnostic {
        let found = &self.arguments[index];
        mismatch(
            format!(
                "`{}` needs {wanted} here, not {}",
                self.name,
                a_value_of(&found.ty)
            ),
            found,
        )
        .with_help(format!("call it as `{}`", self.usage))
    }

    fn takes(&mut self, wanted: &[Type], result: Type) -> Typed<Type> {
        for (index, wanted) in wanted.iter().enumerate().take(self.arguments.len()) {
            match refine(wanted, &self.arguments[index].ty) {
                Some(ty) => retype(&mut self.arguments[index], &ty),
                None if matches!(wanted, Type::Map(..)) => return Err(self.wrong(index, "a grid")),
                None => {
                    return Err(self.checker.advise(
                        self.wrong(index, &a_value_of(wanted)),
                        &self.arguments[index],
                        wanted,
                    ));
                }
            }
        }
        Ok(result)
    }

    /// The type of the elements of an argument that is a list or set.
    fn sequence(&self, index: usize) -> Typed<Type> {
        let found = &self.arguments[index];
        match &found.ty {
            ty if is_sequence(ty) => Ok(ty.element().clone()),
            Type::Map(..) => {
                let written = self.checker.text(found.span);
                Err(self.wrong(index, "a list or set").with_help(format!(
                    "say which part of the map: `values({written})` or `keys({written})`"
                )))
            }
            _ => Err(self.wrong(index, "a list or set")),
        }
    }

    pub fn sequence_of(&mut self, index: usize, wanted: &Type) -> Typed<()> {
        let element = self.sequence(index)?;
        let found = &self.arguments[index];
        if refine(wanted, &element).is_none() {
            let mistake = self.wrong(index, &format!("a list or set of {wanted}"));
            return Err(match (self.name, &element) {
                ("sum", Type::Bool) => mistake.with_help("`count` says how many are true"),
                ("count", _) => suggest(
                    mistake,
                    found.span,
                    format!("len({})", self.checker.text(found.span)),
                ),
                _ => mistake,
            });
        }
        let ty = with_element(&found.ty, wanted.clone());
        retype(&mut self.arguments[index], &ty);
        Ok(())
    }

    /// The type of the elements of the elements of the first argument.
    fn nested(&self) -> Typed<Type> {
        let inner = self.sequence(0)?;
        if is_sequence(&inner) {
            Ok(inner.element().clone())
        } else {
            Err(self.wrong(0, "a list of lists or sets"))
        }
    }

    fn ordered(&self, ty: Type) -> Typed<Type> {
        if is_ordered(&ty) {
            Ok(ty)
        } else {
            Err(self
                .wrong(0, "values that have an order")
                .with_help("maps have none"))
        }
    }

    fn disjoint(&mut self) -> Typed<Type> {
        let element = join(&self.sequence(0)?, &self.sequence(1)?).ok_or_else(|| {
            clash(
                "`disjoint` needs two collections of one type",
                &self.arguments[1],
                &self.arguments[0],
            )
        })?;
        for argument in self.arguments.iter_mut() {
            retype(argument, &with_element(&argument.ty, element.clone()));
        }
        Ok(Type::Bool)
    }

    /// The type of the indices or keys of the first argument.
    fn key(&self) -> Typed<Type> {
        match &self.arguments[0].ty {
            Type::List(_) | Type::Set(_) => Ok(Type::Int),
            ty if is_collection(ty) => Ok(ty.element().clone()),
            _ => Err(self.wrong(0, "a list, set or map")),
        }
    }

    /// Checks a collection and the values to look for in it, and gives the type of its keys.
    fn search(&mut self) -> Typed<Type> {
        let key = self.key()?;
        let (collection, wanted) = self
            .arguments
            .split_first_mut()
            .expect("there are at least two");
        let mut item = collection.ty.item().clone();
        for value in wanted.iter() {
            item = join(&item, &value.ty).ok_or_else(|| {
                let mistake = clash(
                    format!(
                        "{} never holds {}",
                        a_value_of(&collection.ty),
                        a_value_of(&value.ty)
                    ),
                    value,
                    collection,
                );
                match &value.ty {
                    Type::List(several) | Type::Set(several)
                        if **several == item && value.ty.element() != &Type::Char =>
                    {
                        mistake.with_help(
                            "give the values to look for one by one, with commas between them",
                        )
                    }
                    _ => self.checker.advise(mistake, value, &item),
                }
            })?;
        }
        wanted.iter_mut().for_each(|value| retype(value, &item));
        let ty = match &collection.ty {
            Type::Map(key, _) => Type::Map(key.clone(), item.into()),
            other => with_element(other, item),
        };
        retype(collection, &ty);
        Ok(key)
    }
}

fn check_count(usage: &str, name: &Name, given: usize) -> Typed<()> {
    let (optional, open) = (usage.contains('['), usage.contains('…'));
    let least = usage.split(',').count() - usize::from(optional || open);
    if given == least || optional && given == least + 1 || open && given > least {
        return Ok(());
    }
    let wanted = match (optional, open) {
        (true, _) => format!("{least} or {} arguments", least + 1),
        (_, true) => format!("at least {}", plural(least as u64, "argument")),
        _ => plural(least as u64, "argument"),
    };
    let help = match (name.text.as_str(), given) {
        ("set", 0) => "the empty set is `{}`".to_owned(),
        ("list", 0) => "the empty list is `[]`".to_owned(),
        ("count", 2) => "to count a value, write `count(x == value for x in xs)`".to_owned(),
        _ => format!("call it as `{usage}`"),
    };
    Err(Diagnostic::error(
        codes::ARGUMENT_COUNT,
        format!("`{}` takes {wanted}, not {given}", name.text),
    )
    .with_label(
        name.span,
        format!("given {}", plural(given as u64, "argument")),
    )
    .with_help(help))
}
