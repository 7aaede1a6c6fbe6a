// aclnnCIoU, on Ascend950, and the aclop operators CIoU and CIoUGrad below it.
#include <array>

#include "common/parallel.h"
#include "common/simd.h"
#include "host/aclnn/aclop.h"
#include "host/aclnn/checks.h"
#include "host/aclnn/executor.h"
#include "host/ops/ciou_math.h"
#include "host/runtime/devices.h"

namespace ascend::host::ciou {
namespace {

constexpr int64_t kBlock = 512;
// Short, so that memory is read while the stretch before is computed.
constexpr int64_t kStretch = 64;
constexpr int64_t kGrain = 1 << 14;
constexpr int64_t kColumnMultiple = 1024;

// Up to kBlock columns of a tensor as rows of float32: its own memory if that serves, else a copy.
template <int kRows>
class Block {
 public:
  Block(const aclTensor& tensor, int64_t begin, int64_t count)
      : tensor_(tensor), begin_(begin), count_(count) {
    float* const own = is_direct() ? static_cast<float*>(tensor.storage) + tensor.offset : nullptr;
    for (int row = 0; row < kRows; ++row) rows[row] = own ? own + offset(row) : copy_[row];
  }
  Block(const Block&) = delete;

  void load() {
    if (is_direct()) return;
    for_each_copied([](const auto& element, float& value) { value = element; });
  }

  void store() {
    if (is_direct()) return;
    for_each_copied(
        [](auto& element, float value) { element = std::decay_t<decltype(element)>(value); });
  }

  template <bool kCentered>
  Span span(int axis, int64_t i) const {
    return to_span<kCentered>(rows[axis][i], rows[axis + 2][i]);
  }

  template <bool kCentered>
  Box box(int64_t i) const {
    return {span<kCentered>(0, i), span<kCentered>(1, i)};
  }

  void set(int axis, int64_t i, Span span) {
    rows[axis][i] = span.low, rows[axis + 2][i] = span.high;
  }

  // The CPU does not foresee so many streams.
  void prefetch(int64_t at) const {
    for (const float* row : rows) {
      for (int64_t i = 0; i < kStretch; i += 16) __builtin_prefetch(row + at + i);
    }
  }

  float* rows[kRows];

 private:
  bool is_direct() const { return tensor_.dtype == ACL_FLOAT && tensor_.strides.back() == 1; }

  int64_t offset(int row) const {
    return row * tensor_.strides.front() + begin_ * tensor_.strides.back();
  }

  template <class Move>
  __attribute__((noinline)) void for_each_copied(const Move& move) {
    const auto move_rows = [&, step = tensor_.strides.back()](auto* data) {
      for (int row = 0; row < kRows; ++row) {
        auto* elements = data + offset(row);
        for (int64_t i = 0; i < count_; ++i) move(elements[i * step], copy_[row][i]);
      }
    };
    tensor_.dtype == ACL_FLOAT ? move_rows(tensor_.data<float>()) : move_rows(tensor_.data<Half>());
  }

  const aclTensor& tensor_;
  int64_t begin_, count_;
  alignas(64) float copy_[kRows][kBlock];
};

// One step's results for a stretch of pairs. The whole formula is so long a chain that the CPU
// would wait for each link, where the loop of a short step lets it work on many vectors at once.
template <class Value>
class Stage {
 public:
  template <class Step>
  Stage(int64_t count, const Step& step) {
#pragma GCC ivdep
    for (int64_t i = 0; i < count; ++i) scatter(step(i), i, kFields);
  }

  Value operator[](int64_t i) const { return gather(i, kFields); }

 private:
  // `Value` is made of floats.
  static constexpr std::make_index_sequence<sizeof(Value) / sizeof(float)> kFields{};

  template <size_t... kField>
  void scatter(const Value& value, int64_t i, std::index_sequence<kField...>) {
    const char* bytes = reinterpret_cast<const char*>(&value);
    ((rows_[kField][i] = *reinterpret_cast<const float*>(bytes + kField * sizeof(float))), ...);
  }

  template <size_t... kField>
  Value gather(int64_t i, std::index_sequence<kField...>) const {
    return {rows_[kField][i]...};
  }

  alignas(64) float rows_[kFields.size()][kStretch];
};

// Calls body(centered, begin, count) on each block, with `centered` as a compile-time constant.
template <class Body>
void for_each_block(int64_t columns, bool centered, const Body& body) {
  parallel_for(columns, kGrain, [&](int64_t begin, int64_t end) {
    for (; begin < end; begin += kBlock) {
      const int64_t count = std::min(kBlock, end - begin);
      with_widest_vectors([&](auto) {
        centered ? body(std::true_type{}, begin, count) : body(std::false_type{}, begin, count);
      });
    }
  });
}

struct Forward {
  const aclTensor &boxes, &truth, &overlap, &atan_sub;
  bool centered, over_truth;

  void check() const {
    check_dtype("bBoxes", boxes, {ACL_FLOAT, ACL_FLOAT16});
    const int64_t columns = boxes.rank() == 2 ? boxes.shape[1] : 0;
    for (const aclTensor* tensor : {&truth, &overlap, &atan_sub}) {
      if (tensor->dtype != boxes.dtype) fail(ACLNN_ERR_PARAM_INVALID, "the dtypes differ");
    }
    check_shape("bBoxes", boxes, {4, columns});
    check_shape("gtBoxes", truth, {4, columns});
    check_shape("overlap", overlap, {1, columns});
    check_shape("atanSub", atan_sub, {1, columns});
  }

  void run() const {
    for_each_block(boxes.shape[1], centered, [&](auto is_centered, int64_t begin, int64_t count) {
      Block<4> b(boxes, begin, count), g(truth, begin, count);
      Block<1> scores(overlap, begin, count), angles(atan_sub, begin, count);
      b.load(), g.load();
      const float union_share = over_truth ? 0 : 1;
      const Bounds bounds;
      for (int64_t at = 0; at < count; at += kStretch) {
        const int64_t size = std::min(kStretch, count - at);
        const Stage<Terms> terms(size, [&](int64_t i) {
          return terms_of(b.box<is_centered>(at + i), g.box<is_centered>(at + i), union_share,
                          bounds);
        });
        b.prefetch(at + kStretch);
        const Stage<Direction> turns(size,
                                     [&](int64_t i) { return turn_between(terms[i], bounds); });
        g.prefetch(at + kStretch);
        const Stage<float> from_axis(size, [&](int64_t i) { return arctan(turns[i].slope); });
#pragma GCC ivdep
        for (int64_t i = 0; i < size; ++i) {
          const float angle = angle_of(turns[i], from_axis[i]);
          scores.rows[0][at + i] = score(terms[i], angle);
          angles.rows[0][at + i] = angle;
        }
      }
      scores.store(), angles.store();
    });
  }
};

// Returns whether the mode is "iof".
bool check_options(bool is_cross, const Argument::Text& mode) {
  if (is_cross) fail(ACLNN_ERR_PARAM_INVALID, "no kernel implements is_cross=True");
  if (mode != "iou" && mode != "iof") fail(ACLNN_ERR_PARAM_INVALID, "mode must be iou or iof");
  return mode == "iof";
}

bool check_options(const Call& call) {
  return check_options(call.attribute("is_cross", true),
                       call.attribute("mode", Argument::Text("iou")));
}

const AclopKernel kForward("CIoU", 2, 2, [](const Call& call) {
  const Forward forward{aclop_tensor(call, 0),          aclop_tensor(call, 1),
                        aclop_tensor(call, 2),          aclop_tensor(call, 3),
                        call.attribute("trans", false), check_options(call)};
  forward.check();
  return Work{[=](void*) { forward.run(); }};
});

// As in CANN, the mode is ignored: this is always the gradient for "iou".
struct Backward {
  const aclTensor &upstream, &boxes, &truth, &atan_sub, &boxes_grad, &truth_grad;
  bool centered;

  void check() const {
    const int64_t columns = upstream.numel();
    check_shape("dy", upstream, {columns});
    check_shape("atan_sub", atan_sub, {1, columns});
    for (const aclTensor* tensor : {&boxes, &truth, &boxes_grad, &truth_grad})
      check_shape("a box tensor", *tensor, {4, columns});
    for (const aclTensor* tensor : {&upstream, &boxes, &truth, &atan_sub, &boxes_grad, &truth_grad})
      check_dtype("a tensor", *tensor, {ACL_FLOAT});
  }

  void run() const {
    for_each_block(upstream.numel(), centered, [&](auto is_centered, int64_t begin, int64_t count) {
      // Contiguous float32, so nothing is copied.
      const Block<4> b(boxes, begin, count), g(truth, begin, count);
      const Block<1> d(upstream, begin, count), angles(atan_sub, begin, count);
      Block<4> db(boxes_grad, begin, count), dg(truth_grad, begin, count);
      const Bounds bounds;
      for (int64_t at = 0; at < count; at += kStretch) {
        const int64_t size = std::min(kStretch, count - at);
        const auto extents_along = [&](int axis) {
          return Stage<Extents>(size, [&](int64_t i) {
            return extents_of(b.span<is_centered>(axis, at + i), g.span<is_centered>(axis, at + i),
                              bounds);
          });
        };
        const Stage<Extents> x = extents_along(0), y = extents_along(1);
        db.prefetch(at);
        const Stage<Slopes> slopes(
            size, [&](int64_t i) { return slopes_of(x[i], y[i], d.rows[0][at + i], bounds); });
        dg.prefetch(at);
        const Stage<Turns> turns(size, [&](int64_t i) {
          return turns_of(x[i], y[i], slopes[i].iou, angles.rows[0][at + i], d.rows[0][at + i]);
        });
        const auto write_along = [&](int axis, const Stage<Extents>& along,
                                     const Stage<Extents>& across) {
#pragma GCC ivdep
          for (int64_t i = 0; i < size; ++i) {
            const SpanGradients result = span_gradients<is_centered>(
                axis == 0, b.span<is_centered>(axis, at + i), g.span<is_centered>(axis, at + i),
                along[i], across[i], slopes[i], turns[i]);
            db.set(axis, at + i, result.b);
            dg.set(axis, at + i, result.g);
          }
        };
        d.prefetch(at + kStretch), angles.prefetch(at + kStretch), b.prefetch(at + kStretch);
        write_along(0, x, y);
        g.prefetch(at + kStretch);
        write_along(1, y, x);
      }
    });
  }
};

const AclopKernel kBackward("CIoUGrad", 4, 2, [](const Call& call) {
  check_options(call);
  const Backward backward{aclop_tensor(call, 0),         aclop_tensor(call, 1),
                          aclop_tensor(call, 2),         aclop_tensor(call, 3),
                          aclop_tensor(call, 4),         aclop_tensor(call, 5),
                          call.attribute("trans", false)};
  backward.check();
  return Work{[=](void*) { backward.run(); }};
});

Work prepare(const aclTensor* boxes, const aclTensor* truth, bool centered, bool is_cross,
             const char* mode, aclTensor* overlap, aclTensor* atan_sub) {
  if (!is_950()) fail(ACLNN_ERR_RUNTIME_ERROR, "only Ascend950 has this operator");
  check_not_null(boxes, truth, overlap, atan_sub);
  for (const aclTensor* tensor : std::array<const aclTensor*, 4>{boxes, truth, overlap, atan_sub}) {
    if (tensor->format != ACL_FORMAT_ND) fail(ACLNN_ERR_PARAM_INVALID, "the format must be ND");
  }
  const bool over_truth = check_options(is_cross, mode ? Argument::Text(mode) : std::nullopt);
  const Forward forward{*boxes, *truth, *overlap, *atan_sub, centered, over_truth};
  forward.check();
  Work work{[=](void*) { forward.run(); }};
  if (const int64_t count = boxes->shape[1]; count % kColumnMultiple != 0) {
    work.finding = {"the number of boxes, " + std::to_string(count) + ", is not a multiple of 1024",
                    ACLNN_ERR_PARAM_INVALID};
  }
  return work;
}

}  // namespace
}  // namespace ascend::host::ciou

using namespace ascend::host;

extern "C" aclnnStatus aclnnCIoUGetWorkspaceSize(const aclTensor* bBoxes, const aclTensor* gtBoxes,
                                                 bool trans, bool isCross, const char* mode,
                                                 aclTensor* overlap, aclTensor* atanSub,
                                                 uint64_t* workspace_size,
                                                 aclOpExecutor** executor) {
  return plan("aclnnCIoU", ciou::prepare, workspace_size, executor, bBoxes, gtBoxes, trans, isCross,
              mode, overlap, atanSub);
}
ACLNN_PHASE_TWO(aclnnCIoU)
