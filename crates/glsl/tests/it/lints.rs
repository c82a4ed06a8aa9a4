//! The lints. A line that must get a finding says so in a comment, as in `//! unused-variable`.

use spirant_glsl::{Options, Unit, compile};
use spirant_syntax::{Code, Format, NoIncludes, Report, Source, Stage};

fn findings(stage: Stage, text: &str, lints: &[Code]) -> Vec<Report> {
    let options = Options { lints: lints.to_vec(), ..Options::default() };
    let unit = Unit::new(Source::new("a", text)).stage(stage);
    compile(vec![unit], &options, &mut NoIncludes).reports
}

/// The findings of some lints are on the lines that are marked, and have the marks' words in them.
#[track_caller]
fn expect(stage: Stage, lints: &[Code], body: &str) {
    let text = format!("#version 460\n{body}");
    let marks =
        (1..).zip(text.lines()).filter_map(|(n, line)| Some((n, line.split_once("//! ")?.1)));
    let marks: Vec<(u32, &str)> = marks.collect();
    let found = findings(stage, &text, lints);
    let shown: Vec<String> = found.iter().map(|report| report.render(Format::Short)).collect();

    let lines = found.iter().map(|report| report.place.as_ref().unwrap().line);
    assert!(lines.eq(marks.iter().map(|&(line, _)| line)), "{marks:?}\n{}", shown.concat());
    for ((_, words), message) in marks.iter().zip(&shown) {
        assert!(message.contains(": warning: ") && message.contains(words), "{message}");
    }
}

#[test]
fn a_read_needs_a_write_before_it() {
    let body = "
        int never; //! `never` is read, but never written
        shared int written;
        void give(out float given, inout float kept) {
            given += 1.0; //! `given` is read before
        }
        float plain() { float a; return a; } //! `a` is read before
        float sum(int n) {
            float total;
            for (int i = 0; i < n; i++) total += 1.0; //! `total` is read before
            return total;
        }
        vec4 partial() { vec4 c; c.rgb = vec3(1); c.r = c.g; return c; } //! `c.w` is read before
        float branch(bool p) { float a; if (p) a = 1.0; return a; } //! on some paths, `a`
        float other_arm(bool p) { float a; if (p) a = 1.0; else return a; return a; } //! `a` is
        float index() { int i; float a[2]; a[i] = 1.0; return a[0]; } //! `i` is read before
        void main() { atomicAdd(written, never); }";
    expect(Stage::Compute, &[Code::Uninitialized], body);
}

#[test]
fn conditions_that_may_depend_on_each_other_give_no_finding() {
    let body = "
        void give(out float given) { given = 1.0; }
        float both(bool p) { float a; if (p) a = 1.0; else a = 2.0; return a; }
        float again(bool p) { float a; if (p) a = 1.0; if (p) return a; return p ? a : 0.0; }
        float opposite(bool p) { float a; if (p) a = 1.0; if (!p) a = 2.0; return a; }
        float leaves(bool p) { float a; if (p) a = 1.0; if (!p) return 0.0; return a; }
        float chain(int m) { float a; if (m == 0) a = 1.0; else if (m == 1) a = 2.0; return a; }
        float cases(int m) { float a; switch (m) { case 0: a = 1.0; break; case 1: a = 2.0; } return a; }
        float rounds(int n) {
            float last, sum = 0.0;
            for (int i = 0; i < n; i++) { if (i > 0) sum += last; last = sum; }
            return last;
        }
        void first(int n) { float a; for (int i = 0; i < n; i++) { if (i == 0) a = 1.0; a; } }
        float passed() { float a, whole; give(a); modf(a, whole); return whole; }
        float parts(int i) { vec2 v; v[i] = 1.0; float a[2]; return v.y + float(a.length()); }
        float constant() { float a; if (true) a = 1.0; return a; }
        float assigned(bool p) { float a, b; return p && (a = b = 1.0) > 0.0 ? a + b : 0.0; }
        void main() {}";
    expect(Stage::Compute, &[Code::Uninitialized], body);
}

#[test]
fn each_path_must_return_a_value() {
    let body = "
        int a(bool p) { if (p) return 1; } //! `a` can end without
        int b(bool p) { if (p) return 1; else return 2; }
        int c(int m) { switch (m) { case 0: return 1; } } //! `c`
        int d(int m) { switch (m) { case 0: default: return 1; } }
        int e(int m) { switch (m) { case 0: break; default: return 1; } } //! `e`
        int f(bool p) { while (true) { if (p) return 1; } }
        int g(bool p) { for (;;) { if (p) break; return 1; } } //! `g`
        int h(bool p) { while (p) { return 1; } } //! `h`
        int i(bool p) { do { if (p) continue; return 1; } while (p); } //! `i`
        int j(bool p) { do { return 1; } while (p); }
        int k(bool p) { if (p) return 1; discard; }
        int m(int n) { if (n == 0) return 1; else if (n == 1) return 2; } //! `m`
        int o(int n) { int odd = n & 1; if (odd == 0) return 1; else if (odd == 1) return 2; }
        int l() { if (true) return 1; }
        void main() {}";
    expect(Stage::Fragment, &[Code::MissingReturn], body);
}

#[test]
fn each_output_must_be_written() {
    let body = "
        layout(location = 0) out vec2 uv; //! the output `uv` is never written
        layout(location = 1) out vec2 given;
        layout(location = 2) out Data { float a;
            float b; //! the output `b`
        } data;
        out gl_PerVertex { vec4 gl_Position; float gl_PointSize; };
        void give(out vec2 first,
            out int second) { first.x = 1.0; } //! the `out` parameter `second`
        void main() { int n; give(given, n); data.a = 1.0; }";
    expect(Stage::Vertex, &[Code::UnwrittenOutput], body);
}

#[test]
fn a_descriptor_needs_a_uniform_or_a_marked_index() {
    let body = "
        #extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) uniform sampler2D maps[];
        layout(binding = 1) buffer Data { vec4 items[]; } buffers[4];
        layout(push_constant) uniform Push { int chosen; };
        layout(location = 0) flat in int material;
        layout(location = 0) out vec4 color;
        void main() {
            color = texture(maps[material], vec2(0)); //! index of this descriptor
            color += buffers[material + 1].items[0]; //! index of this descriptor
            color += texture(maps[nonuniformEXT(material)], vec2(0));
            color += texture(maps[chosen], vec2(0)) + buffers[chosen].items[material];
        }";
    expect(Stage::Fragment, &[Code::NonuniformIndex], body);
}

#[test]
fn a_derivative_needs_its_quad() {
    let body = "
        layout(binding = 0) uniform sampler2D map;
        layout(location = 0) in vec2 uv;
        layout(location = 1) flat in int mode;
        layout(location = 0) out vec4 color;
        float edge() { return fwidth(uv.x); } //! neighbouring invocations
        void main() {
            color = texture(map, uv);
            if (mode > 0) color += texture(map, uv);
            if (uv.x > 0.5) color += textureLod(map, uv, 0.0) * edge();
            if (uv.y > 0.5) color += texture(map, uv); //! neighbouring invocations
        }";
    expect(Stage::Fragment, &[Code::DivergentDerivative], body);

    for call in ["dFdxFine(uv)", "textureQueryLod(map, uv)", "textureProj(map, uv.xyy)"] {
        let start = "layout(binding = 0) uniform sampler2D map; layout(location = 0) in vec2 uv;";
        let body = format!("{start} void main() {{ if (uv.x > 0.5) {call}; }} //! neighbouring");
        expect(Stage::Fragment, &[Code::DivergentDerivative], &body);
    }
}

#[test]
fn a_barrier_needs_its_workgroup() {
    let body = "
        void main() {
            if (gl_WorkGroupID.x > 0) barrier();
            if (gl_LocalInvocationIndex > 0) memoryBarrierShared();
            barrier();
            if (gl_LocalInvocationIndex / 64 > 0) barrier();
            for (uint i = gl_LocalInvocationIndex; i < 256; i += 64) barrier();
            if (gl_GlobalInvocationID.x > 9) return;
            barrier(); //! must reach this barrier
        }";
    expect(Stage::Compute, &[Code::DivergentBarrier], body);
}

#[test]
fn one_binding_takes_one_kind_of_descriptor() {
    let body = "
        layout(binding = 0) buffer Floats { float f[]; };
        layout(binding = 0) buffer Words { uint w[]; };
        layout(binding = 0) uniform Settings { float gain; }; //! `Settings` is a uniform buffer
        layout(binding = 0) uniform sampler2D spare;
        layout(set = 1, binding = 0) uniform texture2D map;
        layout(set = 1, binding = 0) uniform sampler linear;
        void main() { f[w[0]] = gain * textureLod(sampler2D(map, linear), vec2(0), 0.0).x; }";
    expect(Stage::Compute, &[Code::SharedBinding], body);
}

#[test]
fn a_constant_argument_must_be_in_its_domain() {
    let body = "
        layout(constant_id = 0) const float CHOSEN = -1.0;
        void f(float x, vec2 v) {
            x = sqrt(-1.0); //! `sqrt` is undefined for a negative value
            v = pow(vec2(2, -2), v); //! a negative base
            v = clamp(v, 1.0, 0.0); //! a minimum above the maximum
            x = smoothstep(1.0, 1.0, x); //! a first edge
            x = float(clamp(int(x), 1, -1)); //! a minimum above the maximum
            x = sqrt(0.0) + asin(1.0) + atan(0.0) + pow(x, -1.0) + clamp(x, 1.0, x) + log(CHOSEN);
        }
        void main() {}";
    expect(Stage::Compute, &[Code::OutsideDomain], body);
}

#[test]
fn what_nothing_uses_is_reported_unless_skipped_text_names_it() {
    let lints = [Code::UnusedVariable, Code::UnusedParameter, Code::UnusedFunction];
    let body = "
        #define IGNORE(x)
        #define DECLARE int from_macro;
        const int SPARE = 1; //! the constant `SPARE` is never used
        const int SIZE = 2;
        layout(constant_id = 0) const int CHOSEN = 1;
        layout(binding = 0) uniform sampler2D map;
        void lonely() { int debug; } // spirant: allow(unused-function, unused-variable)
        void idle() { //! the function `idle`
            int traced; //! the variable `traced`
        }
        void work(int used, int _spare, int,
            int ignored) { used++; } //! the parameter `ignored`
        void main() {
            int traced, checked, sized[SIZE]; DECLARE
            IGNORE(checked) work(sized[0], 1, 2, 3);
        #if 0
            traced = 1;
        #endif
        }";
    expect(Stage::Compute, &lints, body);
}

#[test]
fn a_comment_allows_a_lint_on_its_line_or_the_next_or_in_the_file() {
    let body = "
        #define ROOT sqrt(-1.0) /* spirant: allow(outside-domain) */
        #define LOG log(0.0)
        void idle() {}
        void main() {
            // spirant: allow(unused-variable)

            float a = ROOT;
            float b = LOG; // spirant: allow(outside-domain,unused-variable)
            float c; //! `c` is never used
            float d; /* spirant: allow(uninitialized) */ //! `d` is never used
        }
        // spirant: allow-file(unused-function)";
    let lints: Vec<Code> = Code::lints().collect();
    expect(Stage::Compute, &lints, body);
    expect(Stage::Compute, &lints, &body.replace('\n', "\r\n"));
}

#[test]
fn no_lint_runs_unless_it_is_asked_for() {
    let text = "#version 450\nvoid main() { float a = sqrt(-1.0); }";
    assert_eq!(findings(Stage::Compute, text, &[]), []);
    assert_eq!(findings(Stage::Compute, text, &[Code::UnusedVariable]).len(), 1);
}

#[test]
fn a_long_chain_and_many_locals_are_walked_to_their_end() {
    let locals: String = (0..100).map(|number| format!("float a{number};")).collect();
    let chain = " + 1.0".repeat(20_000);
    let body = format!("void main() {{ {locals} a0 = a99{chain}; }} //! `a99` is read before");
    expect(Stage::Compute, &[Code::Uninitialized], &body);
}

#[test]
fn each_lint_has_a_section_in_the_docs() {
    let page = include_str!("../../../../docs/lints.md");
    for lint in Code::lints() {
        assert!(page.contains(&format!("\n## `{lint}`\n")), "{lint}");
    }
}
