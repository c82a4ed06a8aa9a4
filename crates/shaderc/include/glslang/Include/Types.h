// What reflection knows of a variable's declaration. It is a small part of glslang's `TType`.
#ifndef _TYPES_INCLUDED
#define _TYPES_INCLUDED

#include "../spirant/enumerations.h"
#include "../spirant/functions.h"

namespace glslang {
SPIRANT_OWN_SYMBOLS {

struct TQualifier {
  // The values of the layouts that are not given.
  enum : unsigned { layoutSetEnd = 0x3F, layoutBindingEnd = 0xFFFF, layoutLocationEnd = 0xFFF };

  bool hasSet() const { return layoutSet != layoutSetEnd; }
  bool hasBinding() const { return layoutBinding != layoutBindingEnd; }
  bool hasLocation() const { return layoutLocation != layoutLocationEnd; }
  bool isPushConstant() const { return layoutPushConstant; }
  bool isReadOnly() const { return readonly; }
  bool isWriteOnly() const { return writeonly; }

  unsigned layoutSet;
  unsigned layoutBinding;
  unsigned layoutLocation;
  bool layoutPushConstant;
  bool readonly;
  bool writeonly;
};

// All are false for a texture without a sampler, and for what is not opaque.
struct TSampler {
  bool isPureSampler() const { return sampler; }
  bool isCombined() const { return combined; }
  bool isImage() const { return image; }

  bool sampler;
  bool combined;
  bool image;
};

class TType {
 public:
  explicit TType(const spirant_glslang_resource& resource)
      : qualifier_{Or(resource.set, TQualifier::layoutSetEnd),
                   Or(resource.binding, TQualifier::layoutBindingEnd),
                   Or(resource.location, TQualifier::layoutLocationEnd),
                   resource.is_push_constant,
                   resource.is_read_only,
                   resource.is_write_only},
        sampler_{resource.resource_type == EResSampler,
                 resource.resource_type == EResCombinedSampler,
                 resource.resource_type == EResImage},
        is_texture_(sampler_.combined || resource.resource_type == EResTexture) {}

  const TQualifier& getQualifier() const { return qualifier_; }
  const TSampler& getSampler() const { return sampler_; }
  // With a sampler or without.
  bool isTexture() const { return is_texture_; }
  bool isImage() const { return sampler_.image; }

 private:
  static unsigned Or(int number, unsigned absent) {
    return number < 0 ? absent : static_cast<unsigned>(number);
  }

  TQualifier qualifier_;
  TSampler sampler_;
  bool is_texture_;
};

}  // SPIRANT_OWN_SYMBOLS
}  // namespace glslang

#endif
