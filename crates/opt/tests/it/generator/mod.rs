//! Makes random structured programs, in the style of a GLSL compiler.

mod expressions;

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

const GLOBALS: &str = r#"OpCapability Shader  OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %f0 "main"  OpExecutionMode %f0 OriginUpperLeft
    OpDecorate %Data Block  OpMemberDecorate %Data 0 Offset 0  OpDecorate %words ArrayStride 4
    %void = OpTypeVoid  %bool = OpTypeBool  %uint = OpTypeInt 32 0  %vector = OpTypeVector %uint 3
    %u0 = OpConstant %uint 0  %u1 = OpConstant %uint 1  %u2 = OpConstant %uint 2
    %u3 = OpConstant %uint 3  %u4 = OpConstant %uint 4  %u5 = OpConstant %uint 5
    %u6 = OpConstant %uint 6  %u7 = OpConstant %uint 0xffffffff
    %true = OpConstantTrue %bool  %false = OpConstantFalse %bool
    %uniform = OpSpecConstantTrue %bool
    %array = OpTypeArray %uint %u3  %record = OpTypeStruct %uint %vector %array
    %words = OpTypeRuntimeArray %uint  %Data = OpTypeStruct %words
    %first_uint = OpConstant %uint 9  %first_vector = OpConstantComposite %vector %u4 %u5 %u1
    %first_array = OpConstantComposite %array %u6 %u2 %u3
    %first_record = OpConstantComposite %record %u5 %first_vector %first_array
    %Function_uint = OpTypePointer Function %uint
    %Function_vector = OpTypePointer Function %vector
    %Function_array = OpTypePointer Function %array
    %Function_record = OpTypePointer Function %record  %Private_uint = OpTypePointer Private %uint
    %Private_vector = OpTypePointer Private %vector  %Private_array = OpTypePointer Private %array
    %Private_record = OpTypePointer Private %record  %cell = OpTypePointer StorageBuffer %uint
    %buffer = OpTypePointer StorageBuffer %Data  %data = OpVariable %buffer StorageBuffer
    %global = OpVariable %Private_record Private %first_record
    %action = OpTypeFunction %void  %helper = OpTypeFunction %uint %uint %Function_vector
"#;
/// The first is the entry point. Each may call the later ones.
const FUNCTIONS: u32 = 4;

/// Where a statement may branch to.
#[derive(Clone, Default)]
struct Scope {
    depth: u32,
    breaks: Option<String>,
    continues: Option<String>,
    counters: Vec<String>,
}

pub struct Generator {
    rng: TestRng,
    /// The number of the function that is being written.
    function: u32,
    ids: u32,
    /// The text of that function's variables, and of the rest of it.
    variables: String,
    code: String,
}

impl Generator {
    pub fn new(seed: u32) -> Generator {
        let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed.to_le_bytes(); 8].concat());
        Generator { rng, function: 0, ids: 0, variables: String::new(), code: String::new() }
    }

    /// The text of a valid module. Its entry point reads and writes the first words of one buffer.
    pub fn module(&mut self) -> String {
        // From SPIR-V 1.4, an entry point lists every global that it uses.
        let version = self.pick("1.3 1.3 1.6");
        let interface = if version == "1.6" { r#""main" %data %global"# } else { r#""main""# };
        let globals = GLOBALS.replace(r#""main""#, interface);
        let functions: String = (0..FUNCTIONS).map(|index| self.function(index)).collect();
        format!("; Version: {version}\n{globals}{functions}")
    }

    pub fn below(&mut self, bound: u32) -> u32 {
        self.rng.random_range(0..bound)
    }

    /// One of some words. A word that is listed twice is twice as likely.
    fn pick<'a>(&mut self, choices: &'a str) -> &'a str {
        choices.split(' ').nth(self.below(choices.split(' ').count() as u32) as usize).unwrap()
    }

    fn id(&mut self) -> String {
        self.ids += 1;
        format!("%{}", self.ids)
    }

    fn line(&mut self, text: String) {
        self.code += &(text + "\n");
    }

    /// Writes an instruction that has a result, and gives its id.
    fn value(&mut self, text: String) -> String {
        let id = self.id();
        self.line(format!("{id} = {text}"));
        id
    }

    fn assignment(&mut self, scope: &Scope) {
        let ty = self.pick("uint uint uint uint vector vector array record");
        let value = match ty {
            "uint" => self.number(scope, 2),
            "vector" => self.vector(scope, 2),
            _ if self.below(4) == 0 => format!("%first_{ty}"),
            _ => self.load(scope, ty),
        };
        let place = self.place(scope, ty);
        self.line(format!("OpStore {place} {value}"));
    }

    /// Writes a block from its label, and a branch to `next` unless it leaves another way.
    fn block(&mut self, scope: &Scope, label: &str, next: &str) {
        self.line(format!("{label} = OpLabel"));
        let count = self.below(3);
        self.statements(&Scope { depth: scope.depth + 1, ..scope.clone() }, count);
        let exit = match (self.below(16), &scope.breaks, &scope.continues) {
            (0 | 1, Some(target), _) | (2 | 3, _, Some(target)) => format!("OpBranch {target}"),
            (4..=6, ..) if self.function > 0 => format!("OpReturnValue {}", self.number(scope, 1)),
            (7, ..) if self.below(4) == 0 => {
                (if self.function == 0 { "OpReturn" } else { "OpKill" }).into()
            }
            _ => format!("OpBranch {next}"),
        };
        self.line(exit);
    }

    fn statements(&mut self, scope: &Scope, count: u32) {
        for _ in 0..count {
            match self.below(if scope.depth < 3 { 9 } else { 1 }) {
                5 | 6 => self.selection(scope),
                7 => self.repetition(scope),
                8 if self.below(2) == 0 => self.switch(scope),
                _ => self.assignment(scope),
            }
        }
    }

    fn selection(&mut self, scope: &Scope) {
        let condition = if self.below(6) == 0 { "%uniform".into() } else { self.condition(scope) };
        let [yes, no, merge] = [0; 3].map(|_| self.id());
        let no = if self.below(2) == 0 { &no } else { &merge };
        self.line(format!(
            "OpSelectionMerge {merge} None OpBranchConditional {condition} {yes} {no}"
        ));
        for arm in [&yes, no].into_iter().filter(|&arm| *arm != merge) {
            self.block(scope, arm, &merge);
        }
        self.line(format!("{merge} = OpLabel"));
    }

    fn switch(&mut self, scope: &Scope) {
        let selector = self.index(scope);
        let [a, b, c, merge] = [0; 4].map(|_| self.id());
        let default = if self.below(2) == 0 { &c } else { &merge };
        self.line(format!(
            "OpSelectionMerge {merge} None OpSwitch {selector} {default} 0 {a} 1 {b} 5 {c}"
        ));
        let inner = Scope { breaks: Some(merge.clone()), ..scope.clone() };
        for (case, next) in [(&a, &b), (&b, &c), (&c, &merge)] {
            let next = if self.below(2) == 0 { next } else { &merge };
            self.block(&inner, case, next);
        }
        self.line(format!("{merge} = OpLabel"));
    }

    /// A loop with a counter, which is tested before the body or after it.
    fn repetition(&mut self, scope: &Scope) {
        let [counter, header, test, body, latch, merge] = [0; 6].map(|_| self.id());
        self.variables += &format!("{counter} = OpVariable %Function_uint Function\n");
        let bound = self.index(scope);
        let control = self.pick("None Unroll");
        let tests_first = self.below(3) > 0;
        let condition = |generator: &mut Self| {
            let count = generator.value(format!("OpLoad %uint {counter}"));
            generator.value(format!("OpULessThan %bool {count} {bound}"))
        };
        self.line(format!(
            "OpStore {counter} %u0 OpBranch {header} {header} = OpLabel
             OpLoopMerge {merge} {latch} {control}"
        ));
        self.line(format!("OpBranch {test} {test} = OpLabel"));

        let exit = if tests_first {
            format!("OpBranchConditional {} {body} {merge}", condition(self))
        } else {
            format!("OpBranch {body}")
        };
        self.line(exit);
        let mut inner =
            Scope { breaks: Some(merge.clone()), continues: Some(latch.clone()), ..scope.clone() };
        inner.counters.push(counter.clone());
        self.block(&inner, &body, &latch);
        self.line(format!("{latch} = OpLabel"));
        if self.below(3) == 0 {
            self.assignment(&inner);
        }

        let count = self.value(format!("OpLoad %uint {counter}"));
        let next = self.value(format!("OpIAdd %uint {count} %u1"));
        self.line(format!("OpStore {counter} {next}"));
        let exit = match (tests_first, self.below(3)) {
            (true, _) => format!("OpBranch {header}"),
            (false, 0) => format!("OpBranchConditional %false {header} {merge}"),
            (false, _) => format!("OpBranchConditional {} {header} {merge}", condition(self)),
        };
        self.line(format!("{exit} {merge} = OpLabel"));
    }

    fn function(&mut self, index: u32) -> String {
        self.function = index;
        for ty in ["uint", "vector", "array", "record"] {
            self.variables +=
                &format!("%{ty}{index} = OpVariable %Function_{ty} Function %first_{ty}\n");
        }

        let scope = Scope::default();
        let count = self.below(5) + 1;
        self.statements(&scope, count);
        let (head, exit) = match (index, self.number(&scope, 2)) {
            (0, result) => (
                "%void None %action".into(),
                format!(
                    "%last = OpAccessChain %cell %data %u0 %u3 OpStore %last {result} OpReturn"
                ),
            ),
            (_, result) => {
                let parameters = format!(
                    "%argument{index} = OpFunctionParameter %uint
                     %pointer{index} = OpFunctionParameter %Function_vector"
                );
                (
                    format!(
                        "%uint {} %helper {parameters}",
                        self.pick("None None None None DontInline")
                    ),
                    format!("OpReturnValue {result}"),
                )
            }
        };
        let variables = std::mem::take(&mut self.variables);
        let code = std::mem::take(&mut self.code);
        format!(
            "%f{index} = OpFunction {head} %entry{index} = OpLabel\n{variables}{code}{exit}
             OpFunctionEnd\n"
        )
    }
}
