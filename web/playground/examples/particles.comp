#version 450

layout(local_size_x = 64) in;

// How much of its speed a particle keeps when it hits the floor.
layout(constant_id = 0) const float BOUNCE = 0.6;

// Hover over a member for its offset, or see the host's structure under Rust or C.
struct Particle {
    vec3 position;
    float age;
    vec3 velocity;
};

layout(binding = 0) uniform Step {
    vec3 gravity;
    float seconds;
};

layout(binding = 1) buffer Particles {
    Particle particles[];
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= particles.length()) {
        return;
    }

    Particle particle = particles[index];
    particle.velocity += gravity * seconds;
    particle.position += particle.velocity * seconds;
    particle.age += seconds;

    if (particle.position.y < 0.0) {
        particle.position.y = -particle.position.y;
        particle.velocity.y *= -BOUNCE;
    }
    particles[index] = particle;
}
