// add, sub, mul, div, == and != where one machine operation gives torch's result: float32 or int64
// throughout, and alpha 1. Python has every other case, and reports every fault.
// Without it, a small `a + a` takes twice as long, and a small Llama's eager token 1.15 times.
#include "common/simd.h"
#include "host/aclnn/checks.h"
#include "host/aclnn/executor.h"
#include "host/ops/strided_loop.h"

namespace ascend::host {
namespace {

template <class T, class Operation>
void compute_row(const Row<3>& row) {
  using Out = std::invoke_result_t<Operation, T, T>;
  Out* out = row.data<Out>(0);
  const T *a = row.data<T>(1), *b = row.data<T>(2);
  const int64_t size = row.size;
  const int64_t out_stride = row.stride<Out>(0), a_stride = row.stride<T>(1),
                b_stride = row.stride<T>(2);
  constexpr Operation apply;
  if (out_stride == 1 && a_stride == 1 && b_stride == 1) {
    vectorized([=] {
      for (int64_t i = 0; i < size; ++i) out[i] = apply(a[i], b[i]);
    });
  } else if (out_stride == 1 && a_stride == 1 && b_stride == 0) {
    vectorized([=, repeated = *b] {
      for (int64_t i = 0; i < size; ++i) out[i] = apply(a[i], repeated);
    });
  } else if (out_stride == 1 && a_stride == 0 && b_stride == 1) {
    vectorized([=, repeated = *a] {
      for (int64_t i = 0; i < size; ++i) out[i] = apply(repeated, b[i]);
    });
  } else {
    for (int64_t i = 0; i < size; ++i)
      out[i * out_stride] = apply(a[i * a_stride], b[i * b_stride]);
  }
}

using RowKernel = void (*)(const Row<3>&);

struct Arithmetic {
  RowKernel on_floats;
  RowKernel on_integers;
  bool gives_bool = false;
};

// Unsigned, since overflow must wrap.
template <class Operation>
constexpr Arithmetic kClosed{compute_row<float, Operation>, compute_row<uint64_t, Operation>};
constexpr Arithmetic kAdd = kClosed<std::plus<>>;
constexpr Arithmetic kSub = kClosed<std::minus<>>;
constexpr Arithmetic kMul = kClosed<std::multiplies<>>;
constexpr Arithmetic kDiv{compute_row<float, std::divides<>>, nullptr};
constexpr Arithmetic kEq{compute_row<float, std::equal_to<>>, nullptr, true};
constexpr Arithmetic kNe{compute_row<float, std::not_equal_to<>>, nullptr, true};

void compute(RowKernel kernel, const aclTensor& self, const aclTensor& other,
             const aclTensor& out) {
  StridedLoop<3>({&out, &self, &other}).for_each_row(kernel);
}

void compute(RowKernel kernel, const aclTensor& self, const aclScalar& other,
             const aclTensor& out) {
  float real = other.as<float>();
  int64_t integer = out.dtype == ACL_INT64 ? other.as<int64_t>() : 0;
  void* value = out.dtype == ACL_INT64 ? static_cast<void*>(&integer) : &real;
  compute(kernel, self, aclTensor{{}, {}, 0, out.dtype, ACL_FORMAT_ND, value}, out);
}

bool keeps_dtype(const aclScalar& scalar, const aclTensor& out) {
  return scalar.dtype == ACL_INT64 || (scalar.dtype == ACL_DOUBLE && out.dtype == ACL_FLOAT);
}

bool fits(const aclTensor& self, const aclScalar& other, const aclTensor& out) {
  return self.shape == out.shape && keeps_dtype(other, out);
}

bool fits(const aclTensor& self, const aclTensor& other, const aclTensor& out) {
  if (other.dtype != self.dtype || out.rank() != std::max(self.rank(), other.rank())) return false;
  for (int64_t back = 1; back <= out.rank(); ++back) {
    const auto size = [=](const aclTensor& of) {
      return back > of.rank() ? 1 : of.shape.end()[-back];
    };
    if (size(self) != size(out) && size(other) != size(out)) return false;
  }
  return broadcasts_to(self.shape, out.shape) && broadcasts_to(other.shape, out.shape);
}

bool is_expanded(const aclTensor& tensor) {
  return std::count(tensor.strides.begin(), tensor.strides.end(), 0) > 0;
}

// The row kernel for these operands, or NULL if they are Python's.
template <class Other>
RowKernel choose(Arithmetic arithmetic, const aclTensor* self, const Other* other,
                 const aclTensor* out) {
  if (!self || !other || !out) return nullptr;
  if (out->dtype != (arithmetic.gives_bool ? ACL_BOOL : self->dtype)) return nullptr;
  if (out->rank() > kMaxRank || is_expanded(*out) || !fits(*self, *other, *out)) return nullptr;
  if (self->dtype == ACL_FLOAT) return arithmetic.on_floats;
  return self->dtype == ACL_INT64 ? arithmetic.on_integers : nullptr;
}

template <const Arithmetic& kArithmetic, class Other>
Work binary(const aclTensor* self, const Other* other, aclTensor* out) {
  const RowKernel kernel = choose(kArithmetic, self, other, out);
  if (!kernel) return {};
  return {[=](void*) { compute(kernel, *self, *other, *out); }};
}

template <const Arithmetic& kArithmetic, class Other>
Work binary_in_place(aclTensor* self, const Other* other) {
  return binary<kArithmetic>(self, other, self);
}

template <const Arithmetic& kArithmetic, class Other>
Work scaled(const aclTensor* self, const Other* other, const aclScalar* alpha, aclTensor* out) {
  if (!is_one(alpha) || !out || !keeps_dtype(*alpha, *out)) return {};
  return binary<kArithmetic>(self, other, out);
}

template <const Arithmetic& kArithmetic, class Other>
Work scaled_in_place(aclTensor* self, const Other* other, const aclScalar* alpha) {
  return scaled<kArithmetic>(self, other, alpha, self);
}

}  // namespace
}  // namespace ascend::host

using namespace ascend::host;

#define WITH_ALPHA(name, Other, arithmetic)                                                        \
  extern "C" aclnnStatus aclnn##name##GetWorkspaceSize(const aclTensor* self, const Other* other,  \
                                                       const aclScalar* alpha, aclTensor* out,     \
                                                       uint64_t* size, aclOpExecutor** executor) { \
    return plan("aclnn" #name, scaled<arithmetic, Other>, size, executor, self, other, alpha,      \
                out);                                                                              \
  }                                                                                                \
  extern "C" aclnnStatus aclnnInplace##name##GetWorkspaceSize(                                     \
      aclTensor* self, const Other* other, const aclScalar* alpha, uint64_t* size,                 \
      aclOpExecutor** executor) {                                                                  \
    return plan("aclnnInplace" #name, scaled_in_place<arithmetic, Other>, size, executor, self,    \
                other, alpha);                                                                     \
  }                                                                                                \
  ACLNN_PHASE_TWO(aclnn##name)                                                                     \
  ACLNN_PHASE_TWO(aclnnInplace##name)

#define WITHOUT_ALPHA(name, Other, arithmetic)                                                    \
  extern "C" aclnnStatus aclnn##name##GetWorkspaceSize(const aclTensor* self, const Other* other, \
                                                       aclTensor* out, uint64_t* size,            \
                                                       aclOpExecutor** executor) {                \
    return plan("aclnn" #name, binary<arithmetic, Other>, size, executor, self, other, out);      \
  }                                                                                               \
  extern "C" aclnnStatus aclnnInplace##name##GetWorkspaceSize(                                    \
      aclTensor* self, const Other* other, uint64_t* size, aclOpExecutor** executor) {            \
    return plan("aclnnInplace" #name, binary_in_place<arithmetic, Other>, size, executor, self,   \
                other);                                                                           \
  }                                                                                               \
  ACLNN_PHASE_TWO(aclnn##name)                                                                    \
  ACLNN_PHASE_TWO(aclnnInplace##name)

WITH_ALPHA(Add, aclTensor, kAdd)
WITH_ALPHA(Adds, aclScalar, kAdd)
WITH_ALPHA(Sub, aclTensor, kSub)
WITH_ALPHA(Subs, aclScalar, kSub)
WITHOUT_ALPHA(Mul, aclTensor, kMul)
WITHOUT_ALPHA(Muls, aclScalar, kMul)
WITHOUT_ALPHA(Div, aclTensor, kDiv)
WITHOUT_ALPHA(Divs, aclScalar, kDiv)
WITHOUT_ALPHA(EqTensor, aclTensor, kEq)
WITHOUT_ALPHA(NeTensor, aclTensor, kNe)
