// Prints a module.
#ifndef disassembler_H
#define disassembler_H

#include <iostream>
#include <vector>

#include "../spirant/intermediate.h"

namespace spv {
SPIRANT_OWN_SYMBOLS {
// The text is that of spirv-dis, not glslang's own.
inline void Disassemble(std::ostream& out, const std::vector<unsigned int>& words) {
  out << glslang::spirant_detail::Output(spirant_glslang_disassemble(words.data(), words.size()))
             ->text;
}

}  // SPIRANT_OWN_SYMBOLS
}  // namespace spv

#endif
