#version 450

layout(local_size_x = 64) in;

struct Particle {
    vec3 position;
    vec3 velocity;
};

layout(binding = 0) buffer Particles { Particle particles[]; };
layout(push_constant) uniform Step { float seconds; vec3 gravity; uint count; } step;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index < step.count) {
        particles[index].velocity += step.gravity * step.seconds;
        particles[index].position += particles[index].velocity * step.seconds;
    }
}
