// The operations that torch_npu makes from a struct of parameters. See Note [ATB].
//
// Each lists its Python kernel's arguments. Braces evaluate in order, and so take the pack's
// tensors in order.
#include "host/atb/operation.h"

namespace ascend::atb_host {
namespace {

using namespace atb::infer;
using Arguments = Operation::Arguments;

// torch_npu sets none of the options that these lack.
void require_supported(const Converter& from, bool is_supported) {
  if (!is_supported) from.refuse("the host runtime has only the options that torch_npu sets");
}

const char* name_of(const ElewiseParam&) { return "ElewiseOperation"; }
Arguments unpack(const ElewiseParam& param, Converter& from) {
  constexpr int kQuantisePerChannel = 17;
  require_supported(from, param.kind == kQuantisePerChannel);
  return {from.next_input(), from.next_input(), from.next_input(), from.next_output()};
}

const char* name_of(const GroupTopkParam&) { return "GroupTopkOperation"; }
Arguments unpack(const GroupTopkParam& param, Converter& from) {
  return {from.next_input(),
          from.next_input(),
          param.groups,
          param.kept_groups,
          param.sums_several ? int32_t{param.summed} : 1,
          from.next_output()};
}

const char* name_of(const LinearParam&) { return "LinearOperation"; }
Arguments unpack(const LinearParam& param, Converter& from) {
  require_supported(from, param.accumulates && !param.has_bias && param.transposes_input &&
                              !param.transposes_weight);
  return {from.next_input(), from.next_input(), from.next_input(), from.next_output()};
}

const char* name_of(const PagedAttentionParam&) { return "PagedAttentionOperation"; }
Arguments unpack(const PagedAttentionParam& param, Converter& from) {
  require_supported(from, !(param.has_batch_status || param.has_quant_offset ||
                            param.compress_type || param.scale_type || param.layout));
  const aclTensor *query = from.next_input(), *key = from.next();
  const aclTensor *value = from.next_input(!param.latent_size), *table = from.next_input();
  const aclTensor* lengths = from.next();
  const bool is_on_device = lengths && !lengths->is_on_host;
  return {query,
          from.input(key),
          value,
          table,
          from.lengths(is_on_device ? nullptr : lengths),
          from.input(is_on_device ? lengths : nullptr),
          from.next_input(param.mask_type),
          from.next_input(param.quant_type),
          from.next_input(param.quant_type),
          from.lengths(from.next(param.calc_type)),
          param.heads,
          param.key_heads,
          double{param.scale},
          param.mask_type,
          param.quant_type,
          param.latent_size,
          is_nz(key),
          from.next_output()};
}

const char* name_of(const ReshapeAndCacheParam&) { return "ReshapeAndCacheOperation"; }
Arguments unpack(const ReshapeAndCacheParam& param, Converter& from) {
  constexpr int kOnlyKeys = 1;
  require_supported(from, !param.compress_type);
  const bool has_values = param.caches != kOnlyKeys;
  const aclTensor *key = from.next_input(), *value = from.next_input(has_values);
  // The outputs are the two caches again.
  const bool nz = is_nz(from.next());
  from.next(has_values);
  return {key, value, from.next_input(), nz, from.next_output(), from.next_output(has_values)};
}

const char* name_of(const RmsNormParam&) { return "RmsNormOperation"; }
Arguments unpack(const RmsNormParam& param, Converter& from) {
  constexpr int kPlainNorm = 1, kInt8 = 2;
  require_supported(from, param.layer_type == kPlainNorm && param.norm.quant_type == kInt8 &&
                              !param.norm.model_type && !param.norm.dynamic_quant_type);
  return {from.next_input(), from.next_input(),          from.next_input(), from.next_input(),
          from.next_input(), double{param.norm.epsilon}, from.next_output()};
}

const char* name_of(const RopeParam&) { return "RopeOperation"; }
Arguments unpack(const RopeParam& param, Converter& from) {
  require_supported(from, !param.cos_format);
  return {from.next_input(), from.next_input(), from.next_input(),  from.next_input(),
          from.next_input(), param.parts,       from.next_output(), from.next_output()};
}

const char* name_of(const SelfAttentionParam&) { return "SelfAttentionOperation"; }
Arguments unpack(const SelfAttentionParam& param, Converter& from) {
  constexpr int kPacked = 3, kPaged = 4, kFirstWithSlopes = 4, kLastWithSlopes = 6;
  const bool is_paged = param.calc_type == kPaged;
  require_supported(from, (is_paged || param.calc_type == kPacked) && param.query_scale == 1 &&
                              !(param.quant_type || param.has_batch_status || param.clamp_type ||
                                param.scale_type || param.layout || param.latent_size));
  const aclTensor *query = from.next_input(), *key = from.next_input(), *value = from.next_input();
  const aclTensor *table = from.next_input(is_paged), *mask = from.next(param.mask_type);
  const aclTensor* lengths = from.next();
  return {
      query,
      key,
      value,
      table,
      from.input(mask),
      from.lengths(lengths),
      is_paged ? from.lengths(from.next()) : from.lengths(lengths, 1),
      from.next_input(param.mask_type >= kFirstWithSlopes && param.mask_type <= kLastWithSlopes),
      param.mask_type,
      param.heads,
      param.key_heads,
      double{param.scale},
      is_nz(mask),
      from.next_output()};
}

}  // namespace
}  // namespace ascend::atb_host

namespace atb {

template <class Param>
Status CreateOperation(const Param& param, Operation** operation) {
  using namespace ascend::atb_host;
  *operation = new ascend::atb_host::Operation(
      name_of(param), [param](Converter& from) { return unpack(param, from); });
  return ACL_SUCCESS;
}

template Status CreateOperation(const infer::ElewiseParam&, Operation**);
template Status CreateOperation(const infer::GroupTopkParam&, Operation**);
template Status CreateOperation(const infer::LinearParam&, Operation**);
template Status CreateOperation(const infer::PagedAttentionParam&, Operation**);
template Status CreateOperation(const infer::ReshapeAndCacheParam&, Operation**);
template Status CreateOperation(const infer::RmsNormParam&, Operation**);
template Status CreateOperation(const infer::RopeParam&, Operation**);
template Status CreateOperation(const infer::SelfAttentionParam&, Operation**);

}  // namespace atb
