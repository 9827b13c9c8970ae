//! `--print`, which `solve` and `explore` share.

use super::flags::OutputFlags;
use super::status::Status;
use super::subject::Subject;
use crate::driver::Printout;
use crate::lang::model::Expr;
use crate::render::value;

pub fn print(printout: Printout, expr: &Expr, subject: &Subject, output: &OutputFlags) -> Status {
    let (console, instance, aside) = (subject.console, subject.instance, subject.aside());
    let print = |reply| {
        let otherwise = output.otherwise.as_deref();
        match subject.total.map(|it| it.borrow_mut().add(&reply)) {
            Some(Ok(())) => {}
            Some(Err(reason)) => subject.tell(reason),
            None => console.print(&value::for_print(&reply, &expr.ty, instance, otherwise)),
        }
    };
    match printout {
        Printout::Value {
            reply,
            is_unsolvable,
        } => {
            print(reply);
            return if is_unsolvable {
                Status::No
            } else {
                Status::Done
            };
        }
        Printout::OfLayers { reply, extent } => {
            print(reply);
            subject.tell(&aside.extent(&extent));
        }
        Printout::Distances(extent) => {
            let so_far = extent.distances.iter();
            so_far.for_each(|it| console.print(&value::distances_so_far(it, instance)));
            subject.tell(&aside.extent(&extent));
        }
        Printout::Withheld(limit) => {
            subject.tell(&aside.theme.no_answer(limit));
            subject.keep_its_line();
        }
        Printout::Unfinished(solving) => {
            subject.tell(&aside.verdict(&solving));
            subject.keep_its_line();
        }
    }
    Status::Limit
}
