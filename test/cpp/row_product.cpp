// One row times a large matrix. The values are small whole numbers, so every sum is exact.
#include "arrays.h"

DECLARE(aclnnMm, const aclTensor*, const aclTensor*, aclTensor*, int8_t);

namespace {

template <class T>
void multiply(int64_t depth, int64_t width, Layout layout, Random& random) {
  const Array<T> row({1, 1, depth}, kGaps, random, 0, 1), out({1, 1, width}, kGaps, random);
  const Array<T> weights({1, depth, width}, layout, random, 0, 1);
  aclTensor* const matrices[] = {row.new_matrix(), weights.new_matrix(), out.new_matrix()};
  LAUNCH(aclnnMm, matrices[0], matrices[1], matrices[2], 0);
  for (aclTensor* matrix : matrices) OK(aclDestroyTensor(matrix));
  for (int64_t column = 0; column < width; ++column) {
    float sum = 0;
    for (int64_t i = 0; i < depth; ++i) sum += row(0, 0, i) * weights(0, i, column);
    CHECK(out(0, 0, column) == sum);
  }
}

}  // namespace

void test_row_product(Random& random) {
  for (const Layout layout : {kDense, kTransposed}) {
    multiply<float>(67, 4101, layout, random);
    multiply<Half>(517, 511, layout, random);
    multiply<BFloat16>(509, 523, layout, random);
  }
}
