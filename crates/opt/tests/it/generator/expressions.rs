//! Random expressions. Each function writes the code of one, and gives its id.

use proptest::prelude::RngExt;

use super::{FUNCTIONS, Generator, Scope};

impl Generator {
    /// A number below 3.
    pub(super) fn index(&mut self, scope: &Scope) -> String {
        if self.below(5) > 0 {
            return format!("%u{}", self.below(3));
        }
        let any = self.number(scope, 1);
        self.value(format!("OpUMod %uint {any} %u3"))
    }

    /// A pointer to a value of a type.
    pub(super) fn place(&mut self, scope: &Scope, ty: &str) -> String {
        let function = self.function;
        let (class, record) = if self.below(4) == 0 {
            ("Private", "%global".into())
        } else {
            ("Function", format!("%record{function}"))
        };
        let path = match (ty, self.below(7)) {
            ("record", _) => return record,
            ("vector", 0) if function > 0 => return format!("%pointer{function}"),
            ("uint", 0) => {
                let index = self.index(scope);
                return self.value(format!("OpAccessChain %cell %data %u0 {index}"));
            }
            ("uint", 1) => {
                let ty = self.pick("vector array");
                let index = self.index(scope);
                return self.value(format!("OpAccessChain %Function_uint %{ty}{function} {index}"));
            }
            ("uint", 2) => format!("{} {}", self.pick("%u1 %u2"), self.index(scope)),
            ("uint", 3) => "%u0".into(),
            ("vector", 1 | 2) => "%u1".into(),
            ("array", 1 | 2) => "%u2".into(),
            _ => return format!("%{ty}{function}"),
        };
        self.value(format!("OpAccessChain %{class}_{ty} {record} {path}"))
    }

    pub(super) fn load(&mut self, scope: &Scope, ty: &str) -> String {
        let place = self.place(scope, ty);
        self.value(format!("OpLoad %{ty} {place}"))
    }

    /// An integer expression that nests at most `size` deep.
    pub(super) fn number(&mut self, scope: &Scope, size: u32) -> String {
        let text = match self.below(if size == 0 { 4 } else { 10 }) {
            0 => return format!("%u{}", self.below(8)),
            1 if !scope.counters.is_empty() => {
                format!(
                    "OpLoad %uint {}",
                    scope.counters[self.below(scope.counters.len() as u32) as usize]
                )
            }
            2 if self.function > 0 => return format!("%argument{}", self.function),
            1..=3 => return self.load(scope, "uint"),

            4 => format!(
                "OpCompositeExtract %uint {} {}",
                self.vector(scope, size - 1),
                self.below(3)
            ),
            5 if self.function + 1 < FUNCTIONS => {
                let callee = self.rng.random_range(self.function + 1..FUNCTIONS);
                let function = self.function;
                format!(
                    "OpFunctionCall %uint %f{callee} {} %vector{function}",
                    self.number(scope, size - 1)
                )
            }
            6 => {
                format!(
                    "OpSelect %uint {} {} {}",
                    self.condition(scope),
                    self.number(scope, 0),
                    self.number(scope, 0)
                )
            }
            _ => {
                let op = self.pick("IAdd IAdd ISub IMul BitwiseAnd BitwiseOr BitwiseXor");
                format!(
                    "Op{op} %uint {} {}",
                    self.number(scope, size - 1),
                    self.number(scope, size - 1)
                )
            }
        };
        self.value(text)
    }

    pub(super) fn vector(&mut self, scope: &Scope, size: u32) -> String {
        let text = match self.below(if size == 0 { 2 } else { 6 }) {
            0 => format!(
                "OpCompositeConstruct %vector {}",
                [0; 3].map(|_| self.number(scope, size / 2)).join(" ")
            ),
            2 => {
                format!("OpIAdd %vector {} {}", self.vector(scope, size - 1), self.vector(scope, 0))
            }
            3 => format!(
                "OpCompositeInsert %vector {} {} {}",
                self.number(scope, 0),
                self.vector(scope, size - 1),
                self.below(3)
            ),
            4 => {
                let lanes = [0; 3].map(|_| self.below(6).to_string()).join(" ");
                format!(
                    "OpVectorShuffle %vector {} {} {lanes}",
                    self.vector(scope, size - 1),
                    self.vector(scope, size - 1)
                )
            }
            _ => return self.load(scope, "vector"),
        };
        self.value(text)
    }

    pub(super) fn condition(&mut self, scope: &Scope) -> String {
        let text = match self.below(9) {
            0 | 1 => return self.pick("%true %false").into(),
            2 => format!("OpLogicalNot %bool {}", self.condition(scope)),
            3 => format!(
                "Op{} %bool {} {}",
                self.pick("LogicalAnd LogicalOr"),
                self.condition(scope),
                self.condition(scope)
            ),
            _ => {
                let op = self.pick("ULessThan UGreaterThanEqual IEqual INotEqual SLessThan");
                format!("Op{op} %bool {} {}", self.number(scope, 1), self.number(scope, 0))
            }
        };
        self.value(text)
    }
}
