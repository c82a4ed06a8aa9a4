struct Light {
    vec3 direction;
    vec3 color;
    float intensity;
};

// How much of a light reaches a surface.
float lambert(Light light, vec3 normal) {
    return max(dot(normal, -light.direction), 0.0);
}
