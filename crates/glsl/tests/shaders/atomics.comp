// vulkan1.2
#version 450
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_atomic_float : require
layout(binding = 0) buffer Data { devicecoherent int lock; float sum; volatile uint seen; };
shared uint tally;
void main() {
    if (atomicCompSwap(lock, 0, 1) == 0) atomicAdd(sum, 0.5);
    memoryBarrierShared();
    barrier();
    atomicStore(tally, seen, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsRelease);
    controlBarrier(gl_ScopeSubgroup, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire);
    lock = 0;
}
