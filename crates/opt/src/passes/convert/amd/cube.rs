//! Which face of a cube map a direction points at, and where on it (Vulkan, Cube Map Face
//! Selection).

use spirant_spirv::{GLSLstd450 as Glsl, Op};

use super::Lowering;
use crate::ir::{Id, NONE};

struct Direction {
    /// The type of its components.
    float: Id,
    components: [Id; 3],
    magnitudes: [Id; 3],
    is_negative: [Id; 3],
    /// In a tie, z wins over y, and y over x.
    is_along_z: Id,
    has_more_y_than_x: Id,
}

impl Direction {
    fn new(lowering: &mut Lowering<'_, '_>, mut point: Id) -> Direction {
        // The extension's text asks for a pointer, but compilers give a value.
        let pointee = lowering.code.program.pointee(point);
        if pointee != NONE {
            point = lowering.code.emit(Op::Load, pointee, &[point]);
        }

        let glsl = lowering.glsl;
        let components = [0, 1, 2].map(|index| lowering.code.extract(point, index));
        let float = lowering.code.program[components[0]].ty;
        let zero = number(lowering, float, 0.0);
        let is_negative = components.map(|value| lowering.test(Op::FOrdLessThan, value, zero));
        let magnitudes =
            components.map(|value| lowering.code.glsl(glsl, Glsl::FAbs, float, &[value]));

        let [x, y, z] = magnitudes;
        let widest = lowering.code.glsl(glsl, Glsl::FMax, float, &[x, y]);
        let is_along_z = lowering.test(Op::FOrdGreaterThanEqual, z, widest);
        let has_more_y_than_x = lowering.test(Op::FOrdGreaterThanEqual, y, x);
        Direction { float, components, magnitudes, is_negative, is_along_z, has_more_y_than_x }
    }

    /// Of a value for each axis, that of the major one.
    fn major(&self, lowering: &mut Lowering<'_, '_>, [x, y, z]: [Id; 3]) -> Id {
        let not_z = lowering.select(self.has_more_y_than_x, y, x);
        lowering.select(self.is_along_z, z, not_z)
    }
}

fn number(lowering: &mut Lowering<'_, '_>, float: Id, value: f32) -> Id {
    lowering.code.program.constant(float, &[value.to_bits().into()])
}

/// The faces are numbered in the order +x, -x, +y, -y, +z, -z.
pub fn face_index(lowering: &mut Lowering<'_, '_>, point: Id) -> Id {
    let direction = Direction::new(lowering, point);
    let faces = [0, 1, 2].map(|axis: u8| {
        let [plus, minus] =
            [2 * axis, 2 * axis + 1].map(|face| number(lowering, direction.float, face.into()));
        lowering.select(direction.is_negative[usize::from(axis)], minus, plus)
    });
    direction.major(lowering, faces)
}

pub fn face_coordinates(lowering: &mut Lowering<'_, '_>, point: Id, ty: Id) -> Id {
    let direction = Direction::new(lowering, point);
    let Direction { float, components, is_negative, .. } = direction;
    let [x, _, z] = components;
    let [minus_x, minus_y, minus_z] =
        components.map(|value| lowering.code.emit(Op::FNegate, float, &[value]));

    let s_on_x = lowering.select(is_negative[0], z, minus_z);
    let t_on_y = lowering.select(is_negative[1], minus_z, z);
    let s_on_z = lowering.select(is_negative[2], minus_x, x);
    let s = direction.major(lowering, [s_on_x, x, s_on_z]);
    let t = direction.major(lowering, [minus_y, t_on_y, minus_y]);

    // The face reaches from minus the major component to plus it, and that becomes 0 to 1.
    let major = direction.major(lowering, direction.magnitudes);
    let side = lowering.code.emit(Op::FAdd, float, &[major, major]);
    let half = number(lowering, float, 0.5);
    let coordinates = [s, t].map(|offset| {
        let share = lowering.code.emit(Op::FDiv, float, &[offset, side]);
        lowering.code.emit(Op::FAdd, float, &[share, half])
    });
    lowering.code.emit(Op::CompositeConstruct, ty, &coordinates)
}
