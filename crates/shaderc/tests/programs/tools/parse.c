// spvBinaryParse: what it says of each operand, and how it ends.
#include "modules.h"

// It need not be valid, so it has an operand of every sort in few lines.
static const char OPERANDS[] =
    "%glsl = OpExtInstImport \"GLSL.std.450\" %cl = OpExtInstImport \"OpenCL.std\" "
    "%debug = OpExtInstImport \"OpenCL.DebugInfo.100\" "
    "%lines = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\" "
    "%printf = OpExtInstImport \"NonSemantic.DebugPrintf\" "
    "%mine = OpExtInstImport \"NonSemantic.Mine\" "
    "OpDecorate %x FPMaxErrorDecorationINTEL 2.5 OpDecorate %x BuiltIn Position "
    "OpDecorate %x LinkageAttributes \"a long name\" Export OpGroupMemberDecorate %g %x 1 %x 2 "
    "%long = OpTypeInt 64 1 %byte = OpTypeInt 8 0 %double = OpTypeFloat 64 "
    "%brain = OpTypeFloat 16 BFloat16KHR %tiny = OpTypeFloat 8 Float8E5M2EXT "
    "%image = OpTypeImage %double 2D 0 0 0 1 Rgba8 ReadOnly "
    "%x = OpConstant %long -5 %b = OpConstant %byte 5 %d = OpConstant %double 5 "
    "%h = OpConstant %brain 1 %t = OpConstant %tiny 1 "
    "%op = OpSpecConstantOp %long CompositeExtract %x 1 2 "
    "%e1 = OpExtInst %double %glsl Pow %d %d %e2 = OpExtInst %double %cl vloadn %x %x 4 "
    "%e3 = OpExtInst %double %debug DebugTypeBasic %x %x Float "
    "%e4 = OpExtInst %double %lines DebugSource %x %e5 = OpExtInst %double %printf 1 %x %x "
    "%e6 = OpExtInst %double %mine 77 %x OpControlBarrier %b %b %b "
    "OpStore %x %d Volatile|Aligned 8 %s = OpImageFetch %double %x %x Lod|Offset %x %x "
    "%p = OpPhi %long %x %label OpSwitch %x %label -1 %label 0x100000000 %label";

typedef struct {
  bool prints;
  // The instruction at which to stop, or 0.
  int stop;
  int instructions;
  uint32_t sum;
  spv_endianness_t endianness;
} Walk;

static spv_result_t on_header(void* user_data, spv_endianness_t endianness, uint32_t magic,
                              uint32_t version, uint32_t generator, uint32_t bound,
                              uint32_t reserved) {
  ((Walk*)user_data)->endianness = endianness;
  printf("header %d %x %x %u %u %u\n", endianness, magic, version, generator, bound, reserved);
  return SPV_SUCCESS;
}

static spv_result_t on_instruction(void* user_data, const spv_parsed_instruction_t* instruction) {
  Walk* walk = user_data;
  walk->sum += instruction->words[0];
  if (walk->prints) {
    printf("%s: set %d, type %u, result %u,", spvOpcodeString(instruction->opcode),
           instruction->ext_inst_type, instruction->type_id, instruction->result_id);
  }

  // The operands cover the instruction without gaps.
  int next_word = 1;
  for (int index = 0; index < instruction->num_operands; index++) {
    const spv_parsed_operand_t* operand = &instruction->operands[index];
    assert(operand->offset == next_word && spvOperandIsConcrete(operand->type));
    next_word += operand->num_words;
    if (walk->prints) {
      printf(" (%d %d %d %u %d)", operand->type, operand->num_words, operand->number_kind,
             operand->number_bit_width, operand->fp_encoding);
    }
  }
  assert(next_word == instruction->num_words);
  if (walk->prints) printf("\n");

  if (strcmp(spvOpcodeString(instruction->opcode), "Switch") == 0) {
    const spv_parsed_operand_t* value = &instruction->operands[2];
    assert(value->type == SPV_OPERAND_TYPE_TYPED_LITERAL_NUMBER);
    assert(value->number_kind == SPV_NUMBER_SIGNED_INT && value->number_bit_width == 64);
  }
  return ++walk->instructions == walk->stop ? SPV_REQUESTED_TERMINATION : SPV_SUCCESS;
}

static spv_result_t parse(spv_binary binary, size_t word_count, Walk* walk) {
  spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
  spv_diagnostic diagnostic = NULL;
  const spv_result_t status = spvBinaryParse(context, walk, binary->code, word_count, on_header,
                                             on_instruction, &diagnostic);
  assert((diagnostic != NULL) == (status < 0));
  printf("status %d after %d, at %d\n", status, walk->instructions,
         diagnostic ? (int)diagnostic->position.index : -1);

  // Without callbacks it only checks the encoding.
  const spv_result_t check =
      spvBinaryParse(context, NULL, binary->code, word_count, NULL, NULL, NULL);
  assert(check == status || walk->stop);
  spvDiagnosticDestroy(diagnostic);
  spvContextDestroy(context);
  return status;
}

static void byte_orders(spv_binary binary) {
  Walk native = {0};
  assert(parse(binary, binary->wordCount, &native) == SPV_SUCCESS);
  for (size_t index = 0; index < binary->wordCount; index++) {
    binary->code[index] = __builtin_bswap32(binary->code[index]);
  }
  Walk swapped = {0};
  assert(parse(binary, binary->wordCount, &swapped) == SPV_SUCCESS);
  assert(swapped.sum == native.sum && swapped.endianness != native.endianness);
}

static void broken_modules(void) {
  const char* texts[] = {
      "OpNop !0x0001FFFF",  // An unknown opcode
      "OpNop !0x00020011 !0xFFFF",  // An unknown capability
      "OpNop !0x00010011 OpNop",  // A missing operand
      "OpNop !0x00020000 !1",  // A word too many
      "OpNop !0x00000011",  // No length
      "%1 = OpTypeBool !0x00020013 !1",  // A second definition
      "OpNop !0x00020013 !0",  // The result 0
      "OpNop !0x000200F9 !0",  // The operand 0
      "%1 = OpTypeBool !0x0004002B !1 !2 !3",  // A number that is a Boolean
      "%1 = OpTypeBool !0x0005000C !1 !2 !1 !1",  // A set that is no import
      "OpNop !0x0003000B !1 !0x41",  // An unknown set
  };
  for (size_t row = 0; row < COUNT(texts); row++) {
    spv_binary binary = assemble_for(SPV_ENV_UNIVERSAL_1_6, texts[row]);
    Walk walk = {0};
    assert(parse(binary, binary->wordCount, &walk) < 0 && walk.instructions == 1);
    spvBinaryDestroy(binary);
  }
}

int main(void) {
  for (int type = 0; type <= SPV_OPERAND_TYPE_NUM_OPERAND_TYPES; type++) {
    printf("%d%d ", spvOperandIsConcrete((spv_operand_type_t)type),
           spvOperandIsConcreteMask((spv_operand_type_t)type));
  }
  printf("\n");

  spv_binary binary = assemble_for(SPV_ENV_UNIVERSAL_1_6, OPERANDS);
  Walk whole = {.prints = true};
  assert(parse(binary, binary->wordCount, &whole) == SPV_SUCCESS);

  Walk stopped = {.stop = 3};
  assert(parse(binary, binary->wordCount - 1, &stopped) == SPV_REQUESTED_TERMINATION);
  Walk cut = {0};
  assert(parse(binary, binary->wordCount - 1, &cut) == SPV_ERROR_INVALID_BINARY);
  assert(cut.instructions == whole.instructions - 1);
  Walk headless = {0};
  assert(parse(binary, 4, &headless) == SPV_ERROR_INVALID_BINARY);
  spvBinaryDestroy(binary);

  binary = assemble_for(SPV_ENV_UNIVERSAL_1_6, "%1 = OpTypeInt 32 0 %2 = OpConstant %1 5");
  byte_orders(binary);
  spvBinaryDestroy(binary);
  broken_modules();
  return 0;
}
