// Eight threads use every tool at once, through one context and one object of options.
#include <spirv-tools/linker.hpp>
#include <thread>

#include "helpers.hpp"

static std::string UseEveryTool(const spvtools::Context& context,
                                const spvtools::ValidatorOptions& options) {
  std::string record = spvTargetEnvDescription(SPV_ENV_VULKAN_1_1);
  const Words words = Assemble(FRAGMENT_SHADER);
  for (const Words& module : {words, Assemble(INVALID_SHADER)}) {
    spv_const_binary_t binary = {module.data(), module.size()};
    record += std::to_string(spvValidateWithOptions(context.CContext(), options, &binary, nullptr));
  }

  auto note = [](void* text, const spv_parsed_instruction_t* instruction) {
    *static_cast<std::string*>(text) += spvOpcodeString(instruction->opcode);
    return SPV_SUCCESS;
  };
  assert(spvBinaryParse(context.CContext(), &record, words.data(), words.size(), nullptr, note,
                        nullptr) == SPV_SUCCESS);

  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_0);
  Words optimized;
  optimizer.RegisterPerformancePasses();
  assert(optimizer.Run(words.data(), words.size(), &optimized, options, false));

  Words linked;
  const Words compute = Assemble(COMPUTE TYPES MAIN(""));
  assert(spvtools::Link(context, {optimized, compute}, &linked) == SPV_SUCCESS);
  return record + Text(linked);
}

int main() {
  const spvtools::Context context(SPV_ENV_VULKAN_1_0);
  const spvtools::ValidatorOptions options;

  // No call comes before the threads, so they also race for the tables that are made on first use.
  std::vector<std::string> records(8);
  std::vector<std::thread> threads;
  for (std::string& record : records) {
    threads.emplace_back([&] {
      for (int round = 0; round < 3; round++) record += UseEveryTool(context, options);
    });
  }
  for (std::thread& thread : threads) thread.join();

  const std::string alone = UseEveryTool(context, options);
  for (const std::string& record : records) assert(record == alone + alone + alone);
  printf("%s\n", alone.substr(0, 100).c_str());
  return 0;
}
