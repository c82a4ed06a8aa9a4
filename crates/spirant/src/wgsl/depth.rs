//! Keeps the expressions of WGSL shallow.
//!
//! naga writes a value that is used once inside its user, by recursion. So a long `a + b + …` would
//! overflow the stack, or be nested deeper than a reader of WGSL allows.

use naga::{Expression, Function, Handle, Module};

const MAX_DEPTH: u32 = 32;

/// Has naga put each expression that would be too deep into a `let` of its own.
pub fn limit(module: &mut Module) {
    for (_, function) in module.functions.iter_mut() {
        name_deep_expressions(function);
    }
    for entry in &mut module.entry_points {
        name_deep_expressions(&mut entry.function);
    }
}

fn name_deep_expressions(function: &mut Function) {
    // An operand always comes before its user.
    let mut depths: Vec<u32> = Vec::new();
    for (handle, expression) in function.expressions.iter() {
        let depth_of = |operand: Handle<Expression>| depths.get(operand.index()).copied();
        let deepest = operands(expression).into_iter().filter_map(depth_of).max();
        let depth = deepest.map_or(0, |deepest| deepest + 1);

        // An access may give a pointer or a texture, which not every `let` can hold.
        let is_access =
            matches!(expression, Expression::Access { .. } | Expression::AccessIndex { .. });
        if depth >= MAX_DEPTH && !is_access {
            function.named_expressions.entry(handle).or_insert_with(|| "part".into());
            depths.push(0);
        } else {
            depths.push(depth);
        }
    }
}

/// None for what naga always writes by itself, such as a load or the result of a call.
fn operands(expression: &Expression) -> Vec<Handle<Expression>> {
    match *expression {
        Expression::Unary { expr: operand, .. }
        | Expression::As { expr: operand, .. }
        | Expression::Relational { argument: operand, .. }
        | Expression::Splat { value: operand, .. }
        | Expression::Swizzle { vector: operand, .. }
        | Expression::AccessIndex { base: operand, .. } => vec![operand],
        Expression::Access { base, index } => vec![base, index],
        Expression::Binary { left, right, .. } => vec![left, right],
        Expression::Select { condition, accept, reject } => vec![condition, accept, reject],
        Expression::Compose { ref components, .. } => components.clone(),
        Expression::Math { arg, arg1, arg2, arg3, .. } => {
            [Some(arg), arg1, arg2, arg3].into_iter().flatten().collect()
        }
        _ => Vec::new(),
    }
}
