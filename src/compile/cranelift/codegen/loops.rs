//! Code for loops, of steps and within the graph.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{BlockArg, InstBuilder, Value};

use super::CodeGenerator;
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
        let (count, zero) = (self.int(count), self.int(ZERO));
        let enter = self.code.ins().icmp(IntCC::SignedGreaterThan, count, zero);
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
                let next = this.int(next);
                (
                    this.code.ins().icmp(IntCC::SignedLessThan, next, count),
                    vec![next],
                )
            },
        );
    }

    /// Gives what the loop carries, as it is afterwards.
    pub(super) fn graph_loop(&mut self, index: usize) -> Vec<Value> {
        let repeated = self.graph.loop_at(index);
        let enter = self.flag(repeated.enter);
        let carried: Vec<_> = repeated
            .carried
            .iter()
            .map(|it| (it.inside, self.int(it.first)))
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
                .map(|it| this.int(it.next))
                .collect();
            (this.flag(repeated.again), next)
        });
        self.open_loops = open;
        after
    }

    /// `round` gives whether to go round again, and the next values of those carried.
    fn rounds(
        &mut self,
        loop_bit: u64,
        enter: Value,
        carried: &[(NodeId, Value)],
        round: impl FnOnce(&mut Self) -> (Value, Vec<Value>),
    ) -> Vec<Value> {
        let (head, exit) = (self.code.create_block(), self.code.create_block());
        let first: Vec<BlockArg> = carried.iter().map(|&(_, first)| first.into()).collect();
        let after = carried
            .iter()
            .map(|_| self.code.append_block_param(exit, I64))
            .collect();
        let inside: Vec<Value> = carried
            .iter()
            .map(|_| self.code.append_block_param(head, I64))
            .collect();
        self.code.ins().brif(enter, head, &first, exit, &first);
        self.code.switch_to_block(head);
        self.open_loops |= loop_bit;
        let (again, next) = self.apart(|this| {
            carried
                .iter()
                .zip(inside)
                .for_each(|(&(id, _), value)| this.remember(id, value));
            this.burn_fuel();
            round(this)
        });
        self.open_loops &= !loop_bit;
        let next: Vec<BlockArg> = next.into_iter().map(Into::into).collect();
        self.code.ins().brif(again, head, &next, exit, &next);
        self.code.switch_to_block(exit);
        after
    }

    fn burn_fuel(&mut self) {
        let (fuel, one) = (self.code.use_var(self.fuel), self.number(1));
        let is_spent = self.code.ins().icmp(IntCC::SignedLessThan, fuel, one);
        self.leave_if(is_spent, self.bailed);
        let left = self.code.ins().isub(fuel, one);
        self.code.def_var(self.fuel, left);
    }
}
