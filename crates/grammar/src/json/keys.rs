//! The keys of a grammar file that are read.

macro_rules! keys {
    ($($variant:ident $text:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Key {
            $($variant,)*
            /// Any key that is not read.
            Other,
        }

        impl Key {
            pub fn named(text: &str) -> Key {
                match text {
                    $($text => Key::$variant,)*
                    _ => Key::Other,
                }
            }

            pub fn name(self) -> &'static str {
                match self {
                    $(Key::$variant => $text,)*
                    Key::Other => "",
                }
            }
        }
    };
}

keys! {
    Aliases "aliases",
    Bases "bases",
    Capabilities "capabilities",
    Category "category",
    Class "class",
    Enumerant "enumerant",
    Enumerants "enumerants",
    Extensions "extensions",
    Instructions "instructions",
    Kind "kind",
    LastVersion "lastVersion",
    MagicNumber "magic_number",
    MajorVersion "major_version",
    MinorVersion "minor_version",
    Name "name",
    Opcode "opcode",
    OperandKinds "operand_kinds",
    Operands "operands",
    Opname "opname",
    Parameters "parameters",
    Provisional "provisional",
    Quantifier "quantifier",
    Revision "revision",
    Value "value",
    Version "version",
}

impl Key {
    /// Whether its value is a list of objects.
    pub fn has_objects(self) -> bool {
        use Key::*;
        matches!(self, Instructions | OperandKinds | Enumerants | Operands | Parameters)
    }
}
