vec4 tint(vec4 colour) { return colour * GAIN; }
