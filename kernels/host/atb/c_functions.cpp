// The operations that torch_npu calls as two C functions, like aclnn's phases. See Note [ATB].
#include <memory>

#include "host/atb/operation.h"

using ascend::atb_host::Converter;
using ascend::atb_host::Operation;
using Arguments = Operation::Arguments;
using In = const aclTensor*;

namespace {

// The caller keeps an operation for later calls, and passes it again.
atb::Status prepare(const char* name, uint64_t* workspace_size, atb::Operation** kept,
                    const Operation::Unpack& unpack) {
  auto made = *kept ? nullptr : std::make_unique<Operation>(name);
  Converter converter;
  (made ? made.get() : static_cast<Operation*>(*kept))->prepare(converter, unpack);
  if (made) *kept = made.release();
  *workspace_size = 0;
  return ACL_SUCCESS;
}

}  // namespace

#define ATB_PHASE_TWO(name)                                                                        \
  extern "C" atb::Status name(void*, uint64_t, atb::Operation* operation, atb::Context* context) { \
    static_cast<Operation*>(operation)->launch(context);                                           \
    return ACL_SUCCESS;                                                                            \
  }

// One argument to a line would hide that these only pass their parameters on.
// clang-format off
extern "C" atb::Status AtbFusedAddTopkDivGetWorkspaceSize(
    In x, In bias, In copies, In placement, int32_t groups, int32_t kept_groups, int32_t summed,
    int32_t k, int activation, bool normalises, float scale, bool maps, In weights, In experts,
    uint64_t* size, atb::Operation** operation, atb::Context*) {
  return prepare("AtbFusedAddTopkDiv", size, operation, [&](Converter& c) -> Arguments {
    return {c.input(x), c.input(bias), c.input(copies), c.input(placement), groups, kept_groups,
            summed, k, activation, normalises, double{scale}, maps,
            c.output(weights), c.output(experts)};
  });
}
ATB_PHASE_TWO(AtbFusedAddTopkDiv)

extern "C" atb::Status AtbMLAGetWorkspaceSize(
    In query, In query_rope, In latent, In key_rope, In table, In key_lengths, In mask,
    In query_lengths, In key_scale, In value_scale, int32_t heads, float scale, int32_t key_heads,
    int mask_type, int calc_type, uint8_t cache_mode, In out, In lse,
    uint64_t* size, atb::Operation** operation, atb::Context*) {
  return prepare("AtbMLA", size, operation, [&](Converter& c) -> Arguments {
    return {c.input(query), c.input(query_rope), c.input(latent), c.input(key_rope), c.input(table),
            c.lengths(key_lengths), c.input(mask), c.lengths(query_lengths), c.input(key_scale),
            c.input(value_scale), heads, double{scale}, key_heads, mask_type, calc_type,
            int32_t{cache_mode}, c.output(out), c.output(lse)};
  });
}
ATB_PHASE_TWO(AtbMLA)

// The parameters without names are constants in torch_npu.
extern "C" atb::Status AtbMLAPreprocessGetWorkspaceSize(
    In x, In gamma0, In beta0, In scale0, In offset0, In down, In descale0, In bias0,
    In gamma1, In beta1, In scale1, In offset1, In up, In descale1, In bias1,
    In gamma2, In cos, In sin, In key_up, In latent_cache, In rope_cache, In slots,
    In latent_scale, In query_scale, uint32_t, uint32_t, uint32_t, float epsilon, uint32_t, uint32_t,
    bool, bool, bool, uint8_t cache_mode, uint16_t quant_mode,
    In query, In latent_out, In query_rope, In rope_out,
    uint64_t* size, atb::Operation** operation, atb::Context*) {
  return prepare("AtbMLAPreprocess", size, operation, [&](Converter& c) -> Arguments {
    Arguments arguments;
    for (In each : {x, gamma0, beta0, scale0, offset0, down, descale0, bias0, gamma1, beta1, scale1,
                    offset1, up, descale1, bias1, gamma2, cos, sin, key_up, latent_cache,
                    rope_cache, slots, latent_scale, query_scale}) {
      arguments.push_back(c.input(each));
    }
    arguments.insert(arguments.end(), {double{epsilon}, int32_t{cache_mode}, int32_t{quant_mode}});
    for (In each : {query, latent_out, query_rope, rope_out}) arguments.push_back(c.output(each));
    return arguments;
  });
}
ATB_PHASE_TWO(AtbMLAPreprocess)

extern "C" atb::Status AtbPagedCacheLoadGetWorkspaceSize(
    In key_cache, In value_cache, In table, In lengths, In key, In value, In starts,
    int8_t is_plain, bool are_totals, bool has_starts,
    uint64_t* size, atb::Operation** operation, atb::Context*) {
  return prepare("AtbPagedCacheLoad", size, operation, [&](Converter& c) -> Arguments {
    return {c.input(key_cache), c.input(value_cache), c.input(table), c.input(lengths),
            c.output(key), c.output(value), c.input(has_starts ? starts : nullptr),
            is_plain ? "Norm" : "PA_NZ", are_totals};
  });
}
ATB_PHASE_TWO(AtbPagedCacheLoad)

// The two without names are the precision, here always float32, and the only layout.
extern "C" atb::Status AtbRingMLAGetWorkspaceSize(
    In query, In query_rope, In key, In key_rope, In value, In mask, In lengths, In earlier_out,
    In earlier_lse, int32_t heads, int32_t key_heads, float scale, int, int mask_type, int,
    int is_first, In out, In lse, uint64_t* size, atb::Operation** operation, atb::Context*) {
  return prepare("AtbRingMLA", size, operation, [&](Converter& c) -> Arguments {
    return {c.input(query), c.input(query_rope), c.input(key), c.input(key_rope), c.input(value),
            c.input(mask), c.lengths(lengths), c.lengths(lengths, 1), c.input(earlier_out),
            c.input(earlier_lse), heads, key_heads, double{scale}, mask_type, is_first,
            c.output(out), c.output(lse)};
  });
}
ATB_PHASE_TWO(AtbRingMLA)

extern "C" atb::Status AtbSelfAttentionPrefixEncoderGetWorkspaceSize(
    In query, In key, In value, In table, In mask, In query_lengths, In key_lengths, In slopes,
    int mask_type, int32_t heads, int32_t key_heads, float scale, In out,
    uint64_t* size, atb::Operation** operation, atb::Context*) {
  return prepare("SelfAttentionOperation", size, operation, [&](Converter& c) -> Arguments {
    return {c.input(query), c.input(key), c.input(value), c.input(table), c.input(mask),
            c.lengths(query_lengths), c.lengths(key_lengths), c.input(slopes), mask_type, heads,
            key_heads, double{scale}, false, c.output(out)};
  });
}
ATB_PHASE_TWO(AtbSelfAttentionPrefixEncoder)
// clang-format on
