// The CIoU operators against the paper's formula in double, and its finite differences.
#include <algorithm>
#include <cmath>

#include "arrays.h"

namespace {

// Two boxes, each as its corners, or as its centre and size.
using Pair = std::array<double, 8>;

struct Terms {
  double iou, distance, v;
  double alpha() const { return v / (1 - iou + v); }
  double score(double alpha) const { return iou - distance - alpha * v; }
};

Terms terms(Pair p, bool centered) {
  for (int i : {0, 1, 4, 5}) {
    if (centered) p[i] -= p[i + 2] / 2, p[i + 2] += p[i];
  }
  double shared = 1, diagonal = 0, offset = 0;
  for (int i : {0, 1}) {
    shared *= std::max(std::min(p[i + 2], p[i + 6]) - std::max(p[i], p[i + 4]), 0.0);
    diagonal += std::pow(std::max(p[i + 2], p[i + 6]) - std::min(p[i], p[i + 4]), 2);
    offset += std::pow((p[i] + p[i + 2] - p[i + 4] - p[i + 6]) / 2, 2);
  }
  const double w1 = p[2] - p[0], h1 = p[3] - p[1], w2 = p[6] - p[4], h2 = p[7] - p[5];
  return {shared / (w1 * h1 + w2 * h2 - shared), offset / diagonal,
          std::pow((std::atan(w2 / h2) - std::atan(w1 / h1)) * 2 / M_PI, 2)};
}

struct Operand {
  explicit Operand(const std::vector<int64_t>& shape)
      : count(shape.back() * (shape.size() == 2 ? shape[0] : 1)),
        memory(count),
        desc(aclCreateTensorDesc(ACL_FLOAT, shape.size(), shape.data(), ACL_FORMAT_ND)),
        buffer(aclCreateDataBuffer(memory.data(), count * sizeof(float))) {}
  ~Operand() {
    aclDestroyTensorDesc(desc);
    OK(aclDestroyDataBuffer(buffer));
  }
  float& operator[](int64_t index) { return memory.data()[index]; }

  size_t count;
  DeviceMemory<float> memory;
  aclTensorDesc* desc;
  aclDataBuffer* buffer;
};

// The last two operands are the outputs.
void launch(const char* name, bool centered, std::initializer_list<Operand*> operands) {
  std::vector<aclTensorDesc*> descs;
  std::vector<aclDataBuffer*> buffers;
  for (Operand* each : operands) descs.push_back(each->desc), buffers.push_back(each->buffer);
  aclopAttr* attributes = aclopCreateAttr();
  OK(aclopSetAttrBool(attributes, "trans", centered));
  OK(aclopSetAttrBool(attributes, "is_cross", false));
  const int inputs = operands.size() - 2;
  OK(aclopCompileAndExecute(name, inputs, descs.data(), buffers.data(), 2, &descs[inputs],
                            &buffers[inputs], attributes, ACL_ENGINE_SYS, ACL_COMPILE_SYS, nullptr,
                            nullptr));
  aclopDestroyAttr(attributes);
}

void check_boxes(int64_t n, bool centered, Random& random) {
  Operand boxes({4, n}), truth({4, n}), d_boxes({4, n}), d_truth({4, n});
  Operand scores({1, n}), angles({1, n}), upstream({n});
  // Edges of one box are whole or half numbers and the other's never are, so none tie.
  for (int64_t i = 0; i < 2 * n; ++i) {
    for (Operand* box : {&boxes, &truth}) {
      (*box)[i] = random() % 20 + (box == &truth ? 0.25f : 0);
      (*box)[2 * n + i] = 1 + random() % 20 + (centered ? 0 : (*box)[i]);
    }
    upstream[i / 2] = 1 + random() % 3;
  }
  launch("CIoU", centered, {&boxes, &truth, &scores, &angles});
  launch("CIoUGrad", centered, {&upstream, &boxes, &truth, &angles, &d_boxes, &d_truth});
  for (int64_t i = 0; i < n; ++i) {
    Pair pair;
    for (int row = 0; row < 8; ++row) pair[row] = (row < 4 ? boxes : truth)[row % 4 * n + i];
    const Terms here = terms(pair, centered);
    CHECK(std::fabs(scores[i] - here.score(here.alpha())) < 1e-5);
    const int row = random() % 8;
    pair[row] += 1e-7;
    const double slope =
        (terms(pair, centered).score(here.alpha()) - here.score(here.alpha())) / 1e-7;
    CHECK(std::fabs((row < 4 ? d_boxes : d_truth)[row % 4 * n + i] - upstream[i] * slope) < 1e-4);
  }
}

}  // namespace

void test_ciou(Random& random) {
  for (const int64_t count : {1, 7, 256, 1001, 17001}) {
    for (const bool centered : {false, true}) check_boxes(count, centered, random);
  }
}
