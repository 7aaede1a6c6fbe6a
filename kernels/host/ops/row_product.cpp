// One row times a large matrix: each linear layer while a model decodes. Its time is that of
// reading the matrix, and torch's BLAS may draw half of what memory can give. Python has every
// other product, and reports every fault. The result does not depend on the number of threads.
// Without it, a token takes 1.5 times as long in Linear(4096, 11008), and 1.1 times in distilgpt2.
#include <vector>

#include "common/parallel.h"
#include "host/aclnn/checks.h"
#include "host/aclnn/executor.h"
#include "host/ops/copy.h"
#include "host/ops/lanes.h"

namespace ascend::host {
namespace {

// A smaller matrix stays in the cache, and a narrower one fills no vectors.
constexpr int64_t kMinElements = 1 << 18, kMinSide = 64;
constexpr int64_t kGrainElements = 1 << 16;
// The lines of the matrix that are read at once.
constexpr int kLines = 4;

template <class Lanes, class T>
Lanes floats_at(const T* from) {
  // Without inlining, the caller's slot for the result is not aligned as `widen` needs.
  alignas(64) Lanes lanes{};
  widen(lanes, from);
  return lanes;
}

// `count` lines of `length` neighbouring elements.
template <class T>
struct Lines {
  const T* data;
  int64_t count, length, stride;

  // Where the lines run out, the last is given again.
  const T* operator[](int64_t index) const { return data + std::min(index, count - 1) * stride; }
};

// sums[i] = the dot product of `row` and line i, for i in [begin, end).
template <class Isa, class T>
void dot_lines(const float* row, Lines<T> lines, int64_t begin, int64_t end, float* sums) {
  constexpr int kLanes = Isa::kBytes / sizeof(float);
  using Lanes = Vector<float, kLanes>;
  const int64_t apart = (end - begin + kLines - 1) / kLines, whole = lines.length / kLanes * kLanes;
  for (int64_t first = begin; first < begin + apart; ++first) {
    const T* from[kLines];
    Lanes partials[kLines] = {};
    for (int i = 0; i < kLines; ++i) from[i] = lines[first + i * apart];
    for (int64_t at = 0; at < whole; at += kLanes) {
      const Lanes factors = floats_at<Lanes>(row + at);
      for (int i = 0; i < kLines; ++i) partials[i] += factors * floats_at<Lanes>(from[i] + at);
    }
    for (int i = 0; i < kLines && first + i * apart < end; ++i) {
      double sum = 0;
      for (int lane = 0; lane < kLanes; ++lane) sum += partials[i][lane];
      for (int64_t at = whole; at < lines.length; ++at) sum += double{row[at]} * from[i][at];
      sums[first + i * apart] = sum;
    }
  }
}

// sums += factors[i] * line i, for kCount lines that lie `apart`.
template <class Isa, int kCount, class T>
void add_lines(const float* factors, Lines<T> lines, int64_t first, int64_t apart, float* sums) {
  constexpr int kLanes = Isa::kBytes / sizeof(float);
  using Lanes = Vector<float, kLanes>;
  const T* from[kCount];
  float factor[kCount];
  for (int i = 0; i < kCount; ++i) {
    from[i] = lines[first + i * apart], factor[i] = factors[first + i * apart];
  }
  int64_t at = 0;
  for (; at + kLanes <= lines.length; at += kLanes) {
    Lanes added{};
    for (int i = 0; i < kCount; ++i) added += factor[i] * floats_at<Lanes>(from[i] + at);
    added += floats_at<Lanes>(sums + at);
    std::memcpy(sums + at, &added, sizeof(added));
  }
  for (; at < lines.length; ++at) {
    for (int i = 0; i < kCount; ++i) sums[at] += factor[i] * from[i][at];
  }
}

// For a matrix that is stored by columns, as nn.Linear's weight is.
template <class T>
void multiply_by_columns(const float* row, Lines<T> columns, float* sums) {
  parallel_for(columns.count, kGrainElements / columns.length + 1, [&](int64_t begin, int64_t end) {
    with_vectors([&](auto isa) { dot_lines<decltype(isa)>(row, columns, begin, end, sums); });
  });
}

// Threads that shared each row would read memory in scraps, so bands of rows are summed apart.
template <class T>
void multiply_by_rows(const float* row, Lines<T> rows, float* sums) {
  constexpr int64_t kBands = 8, kBlock = 4096;
  const int64_t blocks = (rows.length + kBlock - 1) / kBlock;
  std::vector<float> bands(kBands * rows.length);
  parallel_for(kBands * blocks, 1, [&](int64_t task, int64_t last) {
    for (; task < last; ++task) {
      const int64_t band = task / blocks, left = task % blocks * kBlock;
      const int64_t begin = rows.count * band / kBands, end = rows.count * (band + 1) / kBands;
      const Lines<T> part{rows.data + left, rows.count, std::min(kBlock, rows.length - left),
                          rows.stride};
      with_vectors([=, to = &bands[band * rows.length + left]](auto isa) {
        using Isa = decltype(isa);
        const int64_t apart = (end - begin) / kLines;
        for (int64_t i = begin; i < begin + apart; ++i)
          add_lines<Isa, kLines>(row, part, i, apart, to);
        for (int64_t i = begin + apart * kLines; i < end; ++i)
          add_lines<Isa, 1>(row, part, i, 0, to);
      });
    }
  });
  for (int64_t band = 0; band < kBands; ++band) {
    for (int64_t i = 0; i < rows.length; ++i) sums[i] += bands[band * rows.length + i];
  }
}

std::vector<float> as_floats(const aclTensor& tensor, const Dims& shape) {
  std::vector<float> values(shape.back());
  copy(contiguous_tensor(shape, ACL_FLOAT, values.data()), tensor);
  return values;
}

struct RowProduct {
  // `bias` may be NULL.
  const aclTensor *row, *matrix, *bias, *out;

  bool fits() const {
    if (!row || !matrix || !out || matrix->rank() != 2) return false;
    if (row->rank() == 0 || row->rank() > kMaxRank || out->rank() != row->rank()) return false;
    const int64_t depth = matrix->shape[0], width = matrix->shape[1];
    const auto is_row = [&](const aclTensor* tensor, int64_t length) {
      return tensor->dtype == matrix->dtype && tensor->shape.back() == length &&
             tensor->numel() == length;
    };
    return DtypeSet{ACL_FLOAT, ACL_FLOAT16, ACL_BF16}.contains(matrix->dtype) &&
           depth * width >= kMinElements && std::min(depth, width) >= kMinSide &&
           (matrix->strides[0] == 1 || matrix->strides[1] == 1) && is_row(row, depth) &&
           is_row(out, width) && out->strides.back() != 0 &&
           (!bias || (bias->dtype == out->dtype && broadcasts_to(bias->shape, out->shape)));
  }

  template <class T>
  void multiply(const float* factors, float* sums) const {
    const Dims &shape = matrix->shape, &strides = matrix->strides;
    const T* data = matrix->data<T>();
    strides[0] == 1 ? multiply_by_columns<T>(factors, {data, shape[1], shape[0], strides[1]}, sums)
                    : multiply_by_rows<T>(factors, {data, shape[0], shape[1], strides[0]}, sums);
  }

  void run() const {
    const std::vector<float> factors = as_floats(*row, row->shape);
    std::vector<float> sums(out->shape.back());
    if (matrix->dtype == ACL_FLOAT) multiply<float>(factors.data(), sums.data());
    if (matrix->dtype == ACL_FLOAT16) multiply<Half>(factors.data(), sums.data());
    if (matrix->dtype == ACL_BF16) multiply<BFloat16>(factors.data(), sums.data());
    if (bias) {
      const std::vector<float> added = as_floats(*bias, out->shape);
      for (size_t i = 0; i < sums.size(); ++i) sums[i] += added[i];
    }
    copy(*out, contiguous_tensor(out->shape, ACL_FLOAT, sums.data()));
  }

  Work work() const {
    if (!fits()) return {};
    return {[call = *this](void*) { call.run(); }};
  }
};

Work prepare_matmul(const aclTensor* self, const aclTensor* matrix, aclTensor* out, int32_t) {
  return RowProduct{self, matrix, nullptr, out}.work();
}

Work prepare_mm(const aclTensor* self, const aclTensor* matrix, aclTensor* out, int32_t) {
  return self && self->rank() == 2 ? RowProduct{self, matrix, nullptr, out}.work() : Work{};
}

Work prepare_addmm(const aclTensor* bias, const aclTensor* self, const aclTensor* matrix,
                   const aclScalar* beta, const aclScalar* alpha, aclTensor* out, int32_t) {
  if (!bias || !self || self->rank() != 2 || !is_one(beta) || !is_one(alpha)) return {};
  return RowProduct{self, matrix, bias, out}.work();
}

}  // namespace
}  // namespace ascend::host

using namespace ascend::host;

extern "C" aclnnStatus aclnnMatmulGetWorkspaceSize(const aclTensor* self, const aclTensor* mat2,
                                                   aclTensor* out, int8_t cube_math, uint64_t* size,
                                                   aclOpExecutor** executor) {
  return plan("aclnnMatmul", prepare_matmul, size, executor, self, mat2, out, int32_t{cube_math});
}
ACLNN_PHASE_TWO(aclnnMatmul)

extern "C" aclnnStatus aclnnMmGetWorkspaceSize(const aclTensor* self, const aclTensor* mat2,
                                               aclTensor* out, int8_t cube_math, uint64_t* size,
                                               aclOpExecutor** executor) {
  return plan("aclnnMm", prepare_mm, size, executor, self, mat2, out, int32_t{cube_math});
}
ACLNN_PHASE_TWO(aclnnMm)

extern "C" aclnnStatus aclnnAddmmGetWorkspaceSize(const aclTensor* self, const aclTensor* mat1,
                                                  const aclTensor* mat2, const aclScalar* beta,
                                                  const aclScalar* alpha, aclTensor* out,
                                                  int8_t cube_math, uint64_t* size,
                                                  aclOpExecutor** executor) {
  return plan("aclnnAddmm", prepare_addmm, size, executor, self, mat1, mat2, beta, alpha, out,
              int32_t{cube_math});
}
ACLNN_PHASE_TWO(aclnnAddmm)
