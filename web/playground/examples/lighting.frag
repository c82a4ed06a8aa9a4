#version 450

layout(binding = 0) uniform Scene {
    vec3 toLight;
    float shininess;
    vec3 lightColor;
} scene;
layout(binding = 1) uniform sampler2D albedo;

layout(location = 0) in vec3 normal;
layout(location = 1) in vec3 toEye;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

// The bright spot of Blinn and Phong's model.
float highlight(vec3 n) {
    vec3 halfway = normalize(scene.toLight + toEye);
    return pow(max(dot(n, halfway), 0.0), scene.shininess);
}

void main() {
    vec3 n = normalize(normal);
    float diffuse = max(dot(n, scene.toLight), 0.0);
    vec3 base = texture(albedo, uv).rgb;
    vec3 lit = base * diffuse + highlight(n);
    color = vec4(lit * scene.lightColor, 1.0);
}
