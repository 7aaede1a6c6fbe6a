// The binary interface of libatb.so, Huawei's library of transformer operations, as far as
// torch_npu's libop_plugin_atb.so uses it. The types' names are part of its symbols, and the order
// of members and virtual functions is fixed. Members that nothing here reads have no type of
// theirs.
#pragma once

#include <cstdint>
#include <string>

#include "ascend_host/aclnn.h"

namespace atb {

using Status = int32_t;

struct TensorDesc {
  aclDataType dtype;
  aclFormat format;
  int64_t shape[8];
  uint64_t rank;
};

// It is contiguous, and has one of the two addresses. With neither, it is absent.
struct Tensor {
  TensorDesc desc;
  void* on_device;
  void* on_host;
  uint64_t bytes;
};

template <class T>
struct SVector {
  const T* begin() const { return on_heap ? on_heap : in_place; }

  size_t capacity;
  size_t size;
  T in_place[65];
  T* on_heap;
};

struct VariantPack {
  SVector<Tensor> inputs;
  SVector<Tensor> outputs;
};

class Context {
 public:
  virtual ~Context() = default;
  virtual Status SetExecuteStream(aclrtStream stream) = 0;
  virtual aclrtStream GetExecuteStream() const = 0;
};

class Operation {
 public:
  virtual ~Operation() = default;
  virtual std::string GetName() const = 0;
  virtual Status InferShape(const SVector<TensorDesc>&, SVector<TensorDesc>&) const = 0;
  virtual uint32_t GetInputNum() const = 0;
  virtual uint32_t GetOutputNum() const = 0;
  virtual Status Setup(const VariantPack& pack, uint64_t& workspace_size, Context* context) = 0;
  virtual Status Execute(const VariantPack& pack, uint8_t* workspace, uint64_t workspace_size,
                         Context* context) = 0;
};

struct Utils {
  static uint64_t GetTensorSize(const Tensor& tensor);
};

Status CreateContext(Context** context);
Status DestroyContext(Context* context);
template <class Param>
Status CreateOperation(const Param& param, Operation** operation);
Status DestroyOperation(Operation* operation);

// Each ends before its reserved bytes, or after the last member that is read.
namespace infer {

struct ElewiseParam {
  int32_t kind;
};

struct GroupTopkParam {
  int32_t groups, kept_groups;
  uint16_t sums_several, summed;
};

struct LinearParam {
  bool transposes_input, transposes_weight, has_bias;
  aclDataType out_dtype;
  bool accumulates;
};

struct PagedAttentionParam {
  int32_t heads;
  float scale;
  int32_t key_heads, mask_type;
  bool has_batch_status;
  int32_t quant_type;
  aclDataType out_dtype;
  bool has_quant_offset;
  int32_t compress_type, calc_type, scale_type, layout;
  uint32_t latent_size;
};

struct ReshapeAndCacheParam {
  int32_t compress_type, caches;
};

struct RmsNormParam {
  int32_t layer_type;
  struct {
    int32_t quant_type;
    float epsilon;
    double layer_norm_epsilon;
    bool wants_rstd;
    int32_t precision, model_type, dynamic_quant_type;
  } norm;
};

struct RopeParam {
  int32_t parts, cos_format;
};

struct SelfAttentionParam {
  int32_t quant_type;
  aclDataType out_dtype;
  int32_t heads, key_heads;
  float query_scale, scale;
  bool has_batch_status;
  uint32_t is_triangular;
  int32_t calc_type, kernel_type, clamp_type;
  float clamp_min, clamp_max;
  int32_t mask_type, caches, scale_type, layout;
  uint32_t latent_size;
  int8_t cache_type;
  uint32_t window;
};

}  // namespace infer
}  // namespace atb
