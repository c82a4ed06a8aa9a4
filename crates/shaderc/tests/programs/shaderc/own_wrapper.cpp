// Uses each class of the C++ header.
#include <cassert>
#include <shaderc/shaderc.hpp>

struct Missing : shaderc::CompileOptions::IncluderInterface {
  shaderc_include_result* GetInclude(const char*, shaderc_include_type, const char*, size_t) override {
    return new shaderc_include_result{"", 0, "not today", 9, nullptr};
  }
  void ReleaseInclude(shaderc_include_result* result) override { delete result; }
};

static shaderc::CompileOptions CopyThatOutlivesItsOriginal() {
  shaderc::CompileOptions original;
  original.AddMacroDefinition("NAME", "main");
  original.SetIncluder(std::unique_ptr<Missing>(new Missing));
  return shaderc::CompileOptions(static_cast<const shaderc::CompileOptions&>(original));
}

int main() {
  const shaderc::Compiler compiler;
  const shaderc::CompileOptions options = CopyThatOutlivesItsOriginal();
  const std::string source = "#version 450\nvoid NAME() {}";

  shaderc::SpvCompilationResult module = compiler.CompileGlslToSpv(source, shaderc_vertex_shader, "a", options);
  const auto text = compiler.CompileGlslToSpvAssembly(source, shaderc_vertex_shader, "a", options);
  const auto again = compiler.AssembleToSpv(std::string(text.begin(), text.end()));
  assert(*module.begin() == 0x07230203 && again.end() - again.begin() == module.end() - module.begin());

  const auto plain = compiler.PreprocessGlsl(source, shaderc_vertex_shader, "a", options);
  assert(std::string(plain.cbegin(), plain.cend()) == "#version 450\nvoid main() {}\n");

  module = compiler.CompileGlslToSpv("#version 450\n#include <b>", shaderc_vertex_shader, "a", options);
  assert(module.GetNumErrors() == 1 && module.GetErrorMessage() == "a:2: error: '#include' : cannot include `b`: not today\n");
  assert(shaderc::SpvCompilationResult().GetCompilationStatus() == shaderc_compilation_status_null_result_object);
}
