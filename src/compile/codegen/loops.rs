//! Code for loops, of steps and within the graph.

use super::{CodeGenerator, ConditionCode, Register};
use crate::compile::function::RunStatus;
use crate::compile::lower::Step;
use crate::compile::lower::graph::{NodeId, ZERO};
use crate::compile::routine::Output;

impl CodeGenerator<'_> {
    pub(super) fn repeat(
        &mut self,
        counter: NodeId,
        next: NodeId,
        count: NodeId,
        body: &[Step<Output>],
    ) {
        let (count, zero) = (self.value(count), self.value(ZERO));
        let enter = self.code.compare(ConditionCode::Greater, count, zero);
        self.hoist(Step::nodes(body), |this, id| {
            !this.graph.facts(id).is_costly
        });
        self.rounds(
            self.graph.facts(counter).loops,
            enter,
            &[(counter, zero)],
            |this| {
                this.ensure_room();
                this.block(body, None);
                let next = this.value(next);
                (
                    this.code.compare(ConditionCode::Less, next, count),
                    vec![next],
                )
            },
        );
    }

    /// Gives what the loop carries, as it is afterwards.
    pub(super) fn graph_loop(&mut self, index: usize) -> Vec<Register> {
        let repeated = self.graph.loop_at(index);
        let enter = self.value(repeated.enter);
        let carried: Vec<_> = repeated
            .carried
            .iter()
            .map(|it| (it.inside, self.value(it.first)))
            .collect();
        // A loop made at one depth may be needed first within another loop of that depth.
        let around = self.open_loops & ((1 << repeated.depth) - 1);
        let open = std::mem::replace(&mut self.open_loops, around);
        self.hoist(repeated.round().collect(), |this, id| {
            !this.graph.facts(id).is_costly
        });
        let after = self.rounds(1 << repeated.depth, enter, &carried, |this| {
            let next = repeated
                .carried
                .iter()
                .map(|it| this.value(it.next))
                .collect();
            (this.value(repeated.again), next)
        });
        self.open_loops = open;
        after
    }

    /// `round` gives whether to go round again, and the next values of those carried.
    fn rounds(
        &mut self,
        loop_bit: u64,
        enter: Register,
        carried: &[(NodeId, Register)],
        round: impl FnOnce(&mut Self) -> (Register, Vec<Register>),
    ) -> Vec<Register> {
        let variables = Vec::from_iter(carried.iter().map(|&(_, first)| self.code.variable(first)));
        self.code.begin_if(enter, false);
        self.code.begin_loop();
        self.open_loops |= loop_bit;
        let (again, next) = self.apart(|this| {
            for (&(id, _), &variable) in std::iter::zip(carried, &variables) {
                let inside = this.code.get(variable);
                this.remember(id, inside);
            }
            this.burn_fuel();
            round(this)
        });
        self.open_loops &= !loop_bit;
        std::iter::zip(&variables, next).for_each(|(&it, next)| self.code.set(it, next));
        self.code.end_loop(again);
        self.code.end_if();
        variables.into_iter().map(|it| self.code.get(it)).collect()
    }

    fn burn_fuel(&mut self) {
        let fuel = self.code.get(self.fuel);
        let is_spent = self.compare_with(ConditionCode::Less, fuel, 1);
        self.code.return_if(is_spent, RunStatus::Bailed);
        let left = self.plus(fuel, -1);
        self.code.set(self.fuel, left);
    }
}
