// Sum, mean, amax and amin along each axis, against naive loops.
#include <algorithm>
#include <cmath>

#include "arrays.h"

DECLARE(aclnnReduceSum, const aclTensor*, const aclIntArray*, bool, aclDataType, aclTensor*);
DECLARE(aclnnMean, const aclTensor*, const aclIntArray*, bool, aclDataType, aclTensor*);
DECLARE(aclnnAmax, const aclTensor*, const aclIntArray*, bool, aclTensor*);
DECLARE(aclnnAmin, const aclTensor*, const aclIntArray*, bool, aclTensor*);

namespace {

template <class T>
void reduce(Shape shape, Layout layout, Random& random) {
  const Array<T> input(shape, layout, random, 0, 255);
  for (int64_t axis = 0; axis < 3; ++axis) {
    Shape kept = shape;
    kept[axis] = 1;
    const Array<float> sums(kept, kDense, random), means(kept, kGaps, random);
    const Array<T> highs(kept, kDense, random), lows(kept, kTransposed, random);
    aclIntArray* dims = aclCreateIntArray(&axis, 1);
    LAUNCH(aclnnReduceSum, input, dims, true, ACL_FLOAT, sums);
    LAUNCH(aclnnMean, input, dims, true, ACL_FLOAT, means);
    LAUNCH(aclnnAmax, input, dims, true, highs);
    LAUNCH(aclnnAmin, input, dims, true, lows);
    OK(aclDestroyIntArray(dims));
    FOR_EACH(kept) {
      float sum = 0, high = 0, low = 255;
      for (Shape at{i, j, k}; at[axis] < shape[axis]; ++at[axis]) {
        const float value = input(at[0], at[1], at[2]);
        sum += value, high = std::max(high, value), low = std::min(low, value);
      }
      CHECK(sums(i, j, k) == sum && highs(i, j, k) == high && lows(i, j, k) == low);
      CHECK(std::fabs(means(i, j, k) - sum / shape[axis]) < 1e-4);
    }
  }
}

void reduce_each_dtype(Shape shape, Layout layout, Random& random) {
  reduce<uint8_t>(shape, layout, random);
  reduce<float>(shape, layout, random);
  reduce<Half>(shape, layout, random);
  reduce<BFloat16>(shape, layout, random);
}

}  // namespace

void test_reductions(Random& random) {
  for (int round = 0; round < 20; ++round) {
    const auto size = [&](int64_t most) { return 1 + static_cast<int64_t>(random()) % most; };
    const Shape shape{size(9), size(140), size(round % 2 ? 5 : 40)};
    reduce_each_dtype(shape, Layout(round % 3), random);
  }
  reduce_each_dtype({2, 4099, 3}, kDense, random);
  reduce<uint8_t>({301, 307, 3}, kDense, random);
  reduce<float>({301, 307, 3}, kDense, random);
}
