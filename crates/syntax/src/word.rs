//! The identifiers that shape the grammar. Each name is classified once, when it is first interned.
//!
//! These are only the keywords (GLSL 3.6) that the parser must know. The names of types, and which
//! version has which word, are in the checker's tables.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Word {
    #[default]
    Plain,
    /// A name that may be a predefined macro.
    MaybePredefined,
    Defined,
    /// A qualifier that is an ordinary name in some version, or while its extension is off.
    SoftQualifier,
    /// A qualifier that takes arguments in parentheses.
    CallQualifier,
    Subroutine,
    Layout,
    Precision,
    Case,
    /// A type that takes arguments in angle brackets.
    Template,
    SpirvType,
    /// The first word of `unsigned int`.
    Unsigned,
    // The rest are keywords or reserved in every version.
    Qualifier,
    Struct,
    True,
    False,
    If,
    Else,
    Switch,
    Default,
    While,
    Do,
    For,
    Break,
    Continue,
    Discard,
    Return,
}

impl Word {
    /// Whether the word can never name anything.
    #[inline]
    pub(crate) fn is_keyword(self) -> bool {
        self >= Self::Qualifier
    }

    #[rustfmt::skip]
    pub(crate) fn of(text: &str) -> Self {
        match text {
            "const" | "uniform" | "in" | "out" | "inout" | "attribute" | "varying"
                => Self::Qualifier,

            "buffer" | "shared" | "centroid" | "sample" | "patch"
            | "flat" | "smooth" | "noperspective"
            | "invariant" | "precise" | "lowp" | "mediump" | "highp"
            | "coherent" | "volatile" | "restrict" | "readonly" | "writeonly" | "nontemporal"
            | "devicecoherent" | "queuefamilycoherent" | "workgroupcoherent" | "subgroupcoherent"
            | "shadercallcoherent" | "nonprivate" | "nonuniformEXT"
            | "__explicitInterpAMD" | "pervertexNV" | "pervertexEXT"
            | "perprimitiveNV" | "perprimitiveEXT" | "perviewNV" | "taskNV" | "taskPayloadSharedEXT"
            | "rayPayloadNV" | "rayPayloadEXT" | "rayPayloadInNV" | "rayPayloadInEXT"
            | "hitAttributeNV" | "hitAttributeEXT"
            | "hitObjectAttributeNV" | "hitObjectAttributeEXT"
            | "callableDataNV" | "callableDataEXT" | "callableDataInNV" | "callableDataInEXT"
            | "tileImageEXT" | "resourceheap" | "samplerheap"
            | "__pixel_localEXT" | "__pixel_local_inEXT" | "__pixel_local_outEXT"
            | "spirv_by_reference" | "spirv_literal" => Self::SoftQualifier,

            "spirv_instruction" | "spirv_execution_mode" | "spirv_execution_mode_id"
            | "spirv_storage_class" | "spirv_decorate" | "spirv_decorate_id"
            | "spirv_decorate_string" => Self::CallQualifier,

            "coopmat" | "fcoopmatNV" | "icoopmatNV" | "ucoopmatNV" | "coopvecNV"
            | "tensorLayoutNV" | "tensorViewNV" | "tensorARM" | "vector" => Self::Template,

            "spirv_type" => Self::SpirvType,
            "unsigned" => Self::Unsigned,
            "subroutine" => Self::Subroutine,
            "layout" => Self::Layout,
            "precision" => Self::Precision,
            "case" => Self::Case,
            "struct" => Self::Struct,
            "true" => Self::True,
            "false" => Self::False,
            "if" => Self::If,
            "else" => Self::Else,
            "switch" => Self::Switch,
            "default" => Self::Default,
            "while" => Self::While,
            "do" => Self::Do,
            "for" => Self::For,
            "break" => Self::Break,
            "continue" => Self::Continue,
            "discard" => Self::Discard,
            "return" => Self::Return,

            "defined" => Self::Defined,
            "VULKAN" | "__LINE__" | "__FILE__" | "__VERSION__" => Self::MaybePredefined,
            _ if text.starts_with("GL_") => Self::MaybePredefined,
            _ => Self::Plain,
        }
    }
}
