// The C++ interface of SPIRV-Tools' assembler, disassembler, parser and validator, on spirant.
//
// It is compatible in source, from C++11. The inline namespace keeps its symbols apart from those
// of a real SPIRV-Tools in the same process.
#ifndef INCLUDE_SPIRV_TOOLS_LIBSPIRV_HPP_
#define INCLUDE_SPIRV_TOOLS_LIBSPIRV_HPP_

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "libspirv.h"
#include "spirant/options.hpp"
#include "spirant/support.hpp"

namespace spvtools {
inline namespace spirant_v1 {

using HeaderParser =
    std::function<spv_result_t(const spv_endianness_t, const spv_parsed_header_t&)>;
using InstructionParser = std::function<spv_result_t(const spv_parsed_instruction_t&)>;

// Owns an spv_context.
class Context {
 public:
  explicit Context(spv_target_env env) : context_(spvContextCreate(env)) {}
  Context(Context&& other) noexcept : context_(nullptr) { *this = std::move(other); }
  Context& operator=(Context&& other) noexcept {
    std::swap(context_, other.context_);
    std::swap(consumer_, other.consumer_);
    return *this;
  }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() { spvContextDestroy(context_); }

  // The consumer hears of each failure of a call that is given no place for a diagnostic.
  void SetMessageConsumer(MessageConsumer consumer) {
    consumer_.reset(new Consumer{std::move(consumer)});
    spirant_context_set_listener(context_, Listen, consumer_.get());
  }

  spv_context& CContext() { return context_; }
  const spv_context& CContext() const { return context_; }

  // For these headers: tells the consumer of a diagnostic, if there is one.
  void Tell(const spirant_support::OwnedDiagnostic& diagnostic) const {
    if (consumer_) spirant_support::Tell(consumer_->function, "input", diagnostic);
  }

 private:
  // The library points to it, so it stays in place when the context moves.
  struct Consumer {
    MessageConsumer function;
  };

  // A C function cannot pass an exception on. It is dropped, and the call fails as it would have.
  static void Listen(void* user_data, const spv_position_t* position, const char* message) {
    const MessageConsumer& consumer = static_cast<Consumer*>(user_data)->function;
    spirant_support::HeldException().Catch([&]() -> spv_result_t {
      if (consumer) consumer(SPV_MSG_ERROR, "input", *position, message);
      return SPV_SUCCESS;
    });
  }

  spv_context context_;
  std::unique_ptr<Consumer> consumer_;
};

}  // namespace spirant_v1

// The tools for one target. A call that fails tells the consumer, and leaves its output as it is.
class SpirvTools {
 public:
  enum {
    kDefaultAssembleOption = SPV_TEXT_TO_BINARY_OPTION_NONE,
    kDefaultDisassembleOption =
        SPV_BINARY_TO_TEXT_OPTION_NO_HEADER | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES
  };

  SPIRANT_TAG explicit SpirvTools(spv_target_env env) : context_(env) {}
  SPIRANT_TAG ~SpirvTools() {}
  SpirvTools(const SpirvTools&) = delete;
  SpirvTools& operator=(const SpirvTools&) = delete;

  // Whether the target is known.
  SPIRANT_TAG bool IsValid() const { return context_.CContext() != nullptr; }

  SPIRANT_TAG void SetMessageConsumer(MessageConsumer consumer) {
    context_.SetMessageConsumer(std::move(consumer));
  }

  SPIRANT_TAG bool Assemble(const std::string& text, std::vector<uint32_t>* words,
                            uint32_t options = kDefaultAssembleOption) const {
    return Assemble(text.data(), text.size(), words, options);
  }

  SPIRANT_TAG bool Assemble(const char* text, size_t length, std::vector<uint32_t>* words,
                            uint32_t options = kDefaultAssembleOption) const {
    spirant_support::OwnedBinary binary;
    spirant_support::OwnedDiagnostic diagnostic;
    const spv_result_t status =
        spvTextToBinaryWithOptions(context_.CContext(), text, length, options,
                                   words ? &binary.pointer : nullptr, &diagnostic.pointer);
    if (words) spirant_support::Copy(binary, words);
    context_.Tell(diagnostic);
    return status == SPV_SUCCESS;
  }

  SPIRANT_TAG bool Disassemble(const std::vector<uint32_t>& words, std::string* text,
                               uint32_t options = kDefaultDisassembleOption) const {
    return Disassemble(words.data(), words.size(), text, options);
  }

  SPIRANT_TAG bool Disassemble(const uint32_t* words, size_t word_count, std::string* text,
                               uint32_t options = kDefaultDisassembleOption) const {
    spirant_support::OwnedText listing;
    spirant_support::OwnedDiagnostic diagnostic;
    const spv_result_t status =
        spvBinaryToText(context_.CContext(), words, word_count, options,
                        text ? &listing.pointer : nullptr, &diagnostic.pointer);
    if (text && listing.pointer) text->assign(listing.pointer->str, listing.pointer->length);
    context_.Tell(diagnostic);
    return status == SPV_SUCCESS;
  }

  SPIRANT_TAG bool Validate(const std::vector<uint32_t>& words) const {
    return Validate(words.data(), words.size());
  }

  SPIRANT_TAG bool Validate(const uint32_t* words, size_t word_count) const {
    return Validate(words, word_count, ValidatorOptions());
  }

  SPIRANT_TAG bool Validate(const uint32_t* words, size_t word_count,
                            spv_validator_options options) const {
    spv_const_binary_t binary = {words, word_count};
    spirant_support::OwnedDiagnostic diagnostic;
    const spv_result_t status =
        spvValidateWithOptions(context_.CContext(), options, &binary, &diagnostic.pointer);
    context_.Tell(diagnostic);
    return status == SPV_SUCCESS;
  }

  // Like spvBinaryParse. An exception from a parser ends the parsing, and leaves this function.
  SPIRANT_TAG bool Parse(const std::vector<uint32_t>& words, const HeaderParser& header_parser,
                         const InstructionParser& instruction_parser,
                         spv_diagnostic* diagnostic = nullptr) {
    Parsers parsers = {header_parser, instruction_parser, {}};
    spirant_support::OwnedDiagnostic own_diagnostic;
    const spv_result_t status = spvBinaryParse(
        context_.CContext(), &parsers, words.data(), words.size(),
        header_parser ? OnHeader : nullptr, instruction_parser ? OnInstruction : nullptr,
        diagnostic ? diagnostic : &own_diagnostic.pointer);
    parsers.exception.Rethrow();
    context_.Tell(own_diagnostic);
    return status == SPV_SUCCESS;
  }

 private:
  struct Parsers {
    const HeaderParser& header;
    const InstructionParser& instruction;
    spirant_support::HeldException exception;
  };

  SPIRANT_TAG static spv_result_t OnHeader(void* user_data, spv_endianness_t endianness,
                                           uint32_t magic, uint32_t version, uint32_t generator,
                                           uint32_t bound, uint32_t reserved) {
    Parsers& parsers = *static_cast<Parsers*>(user_data);
    const spv_parsed_header_t header = {magic, version, generator, bound, reserved};
    return parsers.exception.Catch([&] { return parsers.header(endianness, header); });
  }

  SPIRANT_TAG static spv_result_t OnInstruction(void* user_data,
                                                const spv_parsed_instruction_t* instruction) {
    Parsers& parsers = *static_cast<Parsers*>(user_data);
    return parsers.exception.Catch([&] { return parsers.instruction(*instruction); });
  }

  Context context_;
};

}  // namespace spvtools

#endif
