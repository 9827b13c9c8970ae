//! Decides where to branch, and what to work out ahead of a branch or loop.

use rustc_hash::FxHashSet;

use super::CodeGenerator;
use crate::compile::lower::graph::{Binary, Node, NodeId};
use crate::compile::lower::{Emitted, Step};
use crate::compile::routine::Output;

/// In operations: about what a mispredicted branch costs.
const WORTH_A_BRANCH: usize = 40;
/// A condition this cheap joins those before it, to share their branch.
const CHEAP_CONDITION: usize = 5;
/// A node that so many other moves need is worked out once for all.
const SHARED_BY: u32 = 3;

impl CodeGenerator<'_> {
    /// Whether a pending condition should be branched on before these steps.
    pub(super) fn should_branch(&self, steps: &[Step<Output>]) -> bool {
        if let Step::Need(condition) = steps[0]
            && self.cost(vec![condition], CHEAP_CONDITION) <= CHEAP_CONDITION
        {
            return false;
        }
        let (mut fixed, mut nodes) = (0, Vec::new());
        Step::walk(steps, &mut |step| match step {
            _ if fixed > WORTH_A_BRANCH => {}
            Step::Need(condition) | Step::Bail(condition) => {
                fixed += 1;
                nodes.push(*condition);
            }
            Step::Block(_) => {}
            Step::Repeat { .. } => fixed += WORTH_A_BRANCH + 1,
            Step::Emit(output) => {
                fixed += 1 + self.routine.output_width() + 6 * output.patches.len();
                nodes.extend(output.nodes());
            }
        });
        fixed + self.cost(nodes, WORTH_A_BRANCH) > WORTH_A_BRANCH
    }

    /// The operations still needed for some nodes, counted until they are past `enough`.
    fn cost(&self, mut waiting: Vec<NodeId>, enough: usize) -> usize {
        let (mut cost, mut met) = (0, FxHashSet::default());
        while let Some(id) = waiting.pop().filter(|_| cost <= enough) {
            if self.values[id.index()].is_none() && met.insert(id) {
                cost += match self.graph.node(id) {
                    Node::Const(_) | Node::Within(..) => 0,
                    Node::After(..) | Node::Call { .. } | Node::Binary(Binary::Recall, ..) => {
                        enough + 1
                    }
                    _ if self.users[id.index()] > SHARED_BY && !self.graph.facts(id).is_costly => 0,
                    Node::Pick(options, _) => options.len(),
                    _ => 1,
                };
                self.graph
                    .for_each_operand(id, |operand| waiting.push(operand));
            }
        }
        cost
    }

    /// Works out now what these steps share with other moves.
    pub(super) fn hoist_shared(&mut self, steps: &[Step<Output>]) {
        let own_users = Step::emits(steps).len() as u32;
        self.hoist(Step::nodes(steps), |this, id| {
            this.users[id.index()] >= own_users + SHARED_BY && !this.graph.facts(id).is_costly
        });
    }

    /// Works out now those parts of `nodes` that are `wanted` and need no loop that has not begun.
    pub(super) fn hoist(&mut self, mut nodes: Vec<NodeId>, wanted: impl Fn(&Self, NodeId) -> bool) {
        let mut met = FxHashSet::default();
        nodes.reverse();
        while let Some(id) = nodes.pop() {
            if self.values[id.index()].is_some()
                || self.graph.as_constant(id).is_some()
                || !met.insert(id)
            {
                continue;
            }
            let is_due =
                |id| self.graph.facts(id).loops & !self.open_loops == 0 && wanted(self, id);
            let is_due_itself = is_due(id);
            // Even if the index must wait, the options can go on the stack.
            if let Node::Pick(options, _) = self.graph.node(id)
                && options.iter().all(|&option| is_due(option))
            {
                self.array(options);
            }
            if is_due_itself {
                self.value(id);
            } else if let Node::Binary(Binary::Recall, key, _) = *self.graph.node(id) {
                nodes.push(key);
            } else if !self.is_rival_loop(id) {
                self.graph
                    .for_each_operand(id, |operand| nodes.push(operand));
            }
        }
    }

    /// Whether a node ends a loop as deep as one that is running. Loops are told apart by depth
    /// alone, so what it carries would seem to be at hand.
    fn is_rival_loop(&self, id: NodeId) -> bool {
        matches!(*self.graph.node(id), Node::After(index, _) if self.open_loops >> self.graph.loop_at(index).depth != 0)
    }
}
