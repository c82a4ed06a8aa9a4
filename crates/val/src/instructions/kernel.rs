//! OpenCL's pipes (SPIR-V 3.3.23), and its events and asynchronous copies (SPIR-V 3.3.21).

use spirant_spirv::StorageClass as Class;

use crate::prelude::*;

const PIPE: Want = declared(Op::TypePipe);
const RESERVATION: Want = declared(Op::TypeReserveId);
const EVENT: Want = declared(Op::TypeEvent);
const PACKET: Want = pointer(&[Class::Generic], &ANY);
const COPIED: Want = pointer(&[Class::Workgroup, Class::CrossWorkgroup], &NUMBERS);

rules! { Op:
    ReadPipe | WritePipe => gives(I32, &[PIPE, PACKET, I32, I32]).and(direction),
    ReservedReadPipe | ReservedWritePipe
        => gives(I32, &[PIPE, RESERVATION, I32, PACKET, I32, I32]).and(direction),
    ReserveReadPipePackets | ReserveWritePipePackets
        => gives(RESERVATION, &[PIPE, I32, I32, I32]).and(direction),
    CommitReadPipe | CommitWritePipe => action(&[PIPE, RESERVATION, I32, I32]).and(direction),
    GroupReserveReadPipePackets | GroupReserveWritePipePackets
        => gives(RESERVATION, &[ANY, PIPE, I32, I32, I32]).and(direction),
    GroupCommitReadPipe | GroupCommitWritePipe
        => action(&[ANY, PIPE, RESERVATION, I32, I32]).and(direction),
    GetNumPipePackets | GetMaxPipePackets => gives(I32, &[PIPE, I32, I32]).and(direction),
    IsValidReserveId => gives(BOOL, &[RESERVATION]),
    ConstantPipeStorage => gives(declared(Op::TypePipeStorage), &[]),
    CreatePipeFromPipeStorage => gives(PIPE, &[declared(Op::TypePipeStorage)]),

    GroupAsyncCopy => gives(EVENT, &[ANY, COPIED, COPIED, SIZE, SIZE, EVENT]).and(async_copy),
    GroupWaitEvents => action(&[ANY, I32, pointer(&[], &EVENT)]),
}

/// Checks that a pipe is used in the direction of its access qualifier. The opcode's name tells
/// whether it reads or writes.
fn direction(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let name = site.spec.name();
    // A group operation has its scope before the pipe.
    let pipe = site.ty(usize::from(name.starts_with("OpGroup")));
    let Declaration::Pipe { access } = cx.declaration(pipe) else { return Ok(()) };
    let is_allowed = match access {
        AccessQualifier::ReadOnly => !name.contains("Write"),
        AccessQualifier::WriteOnly => !name.contains("Read"),
        _ => false,
    };
    ensure!(is_allowed, "{name} must not take a {access} pipe");
    Ok(())
}

fn async_copy(_: &Context<'_>, site: &Site<'_>) -> Check {
    let target = site.ty(1);
    let source = site.ty(2);
    ensure!(target.element == source.element, "the pointers of a copy must point to the same type");
    ensure!(
        target.class != source.class,
        "an asynchronous copy goes between Workgroup and CrossWorkgroup storage"
    );
    Ok(())
}
