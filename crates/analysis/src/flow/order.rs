//! The structured order of a function's blocks.

/// Where control can go from a block, and what its merge instruction declares.
#[derive(Clone, Debug)]
pub struct Exits<I> {
    /// The targets of its terminator, in the order of the operands.
    pub targets: I,
    /// The continue target, if it heads a loop.
    pub continue_target: Option<u32>,
    /// The merge block, if it is a header.
    pub merge: Option<u32>,
}

/// The blocks that block 0 leads to, in structured order: each follows its forward predecessors,
/// and a construct (SPIR-V 2.11.2) fills the places from its header up to its merge block.
///
/// This is the reverse postorder of a walk that takes a header's merge block first, its continue
/// target second and its body last. `exits_of` is called once for each block, as the walk enters
/// it. There must be at least one block.
#[inline]
pub fn structured_order<I: IntoIterator<Item = u32>>(
    block_count: usize,
    mut exits_of: impl FnMut(u32) -> Exits<I>,
) -> Vec<u32> {
    // A block is on the stack a second time, with this bit, until all that it leads to is done.
    const ENTERED: u32 = 1 << 31;

    let mut order = Vec::with_capacity(block_count);
    let mut is_entered = vec![false; block_count];
    let mut stack = Vec::with_capacity(block_count + 1);
    stack.push(0);
    while let Some(block) = stack.pop() {
        if block & ENTERED != 0 {
            order.push(block ^ ENTERED);
        } else if !std::mem::replace(&mut is_entered[block as usize], true) {
            let Exits { targets, continue_target, merge } = exits_of(block);
            stack.push(block | ENTERED);
            stack.extend(targets);
            if let Some(continue_target) = continue_target {
                stack.push(continue_target);
            }
            if let Some(merge) = merge {
                stack.push(merge);
            }
        }
    }
    order.reverse();
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_has_its_body_then_its_continue_target_then_its_merge_block() {
        // Block 1 heads a loop whose merge block is 2, whose continue target is 3 and whose body is
        // 4. Nothing leads to 5.
        let targets: [&[u32]; 6] = [&[1], &[2, 4], &[], &[1], &[3], &[2]];
        let order = structured_order(targets.len(), |block| Exits {
            targets: targets[block as usize].iter().copied(),
            continue_target: (block == 1).then_some(3),
            merge: (block == 1).then_some(2),
        });
        assert_eq!(order, [0, 1, 4, 3, 2]);
    }
}
