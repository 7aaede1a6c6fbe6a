// Arithmetic, masked fill and casts against naive loops, at sizes that threads share too.
#include "arrays.h"

DECLARE(aclnnAdd, const aclTensor*, const aclTensor*, const aclScalar*, aclTensor*);
DECLARE(aclnnSubs, const aclTensor*, const aclScalar*, const aclScalar*, aclTensor*);
DECLARE(aclnnInplaceMul, aclTensor*, const aclTensor*);
DECLARE(aclnnDiv, const aclTensor*, const aclTensor*, aclTensor*);

namespace {

template <class T>
void arithmetic(Shape shape, Shape other_shape, Layout layout, Random& random) {
  const Array<T> a(shape, layout, random), b(other_shape, kDense, random);
  const Array<T> out(shape, Layout(random() % 3), random);
  int64_t value = 1;
  aclScalar* one = aclCreateScalar(&value, ACL_INT64);
  LAUNCH(aclnnAdd, b, a, one, out);
  FOR_EACH(shape) CHECK(out(i, j, k) == a(i, j, k) + b(i, j, k));
  LAUNCH(aclnnSubs, a, one, one, out);
  LAUNCH(aclnnInplaceMul, out, b);
  FOR_EACH(shape) CHECK(out(i, j, k) == (a(i, j, k) - 1) * b(i, j, k));
  if constexpr (std::is_same_v<T, float>) {
    LAUNCH(aclnnDiv, a, b, out);
    FOR_EACH(shape) CHECK(out(i, j, k) == a(i, j, k) / b(i, j, k));
  }
  OK(aclDestroyScalar(one));
}

template <class From, class To>
void cast_and_fill(Shape shape, Shape mask_shape, Layout layout, Random& random) {
  const Array<From> from(shape, layout, random);
  const Array<To> to(shape, kDense, random), value({1, 1, 1}, kDense, random);
  const Array<bool> mask(mask_shape, Layout(random() % 3), random, 0, 1);
  double number = value(0, 0, 0);
  aclScalar* scalar = aclCreateScalar(&number, ACL_DOUBLE);
  LAUNCH(aclnnInplaceCopy, to, from);
  LAUNCH(aclnnInplaceMaskedFillScalar, to, mask, scalar);
  FOR_EACH(shape) CHECK(to(i, j, k) == (mask(i, j, k) ? number : from(i, j, k)));
  OK(aclDestroyScalar(scalar));
}

}  // namespace

void test_elementwise(Random& random) {
  // So long a row is walked in tiles.
  arithmetic<float>({1, 2, 65541}, {1, 1, 65541}, kDense, random);
  for (const Shape shape : {Shape{1, 1, 1}, {2, 3, 37}, {2, 67, 3}, {3, 33, 70}, {1, 131, 523}}) {
    for (const Layout layout : {kDense, kTransposed, kGaps}) {
      const Shape others[] = {shape, {1, 1, shape[2]}, {shape[0], shape[1], 1}};
      const auto other = [&] { return others[random() % 3]; };
      arithmetic<float>(shape, other(), layout, random);
      arithmetic<int64_t>(shape, other(), layout, random);
      cast_and_fill<float, float>(shape, other(), layout, random);
      cast_and_fill<float, Half>(shape, other(), layout, random);
      cast_and_fill<Half, float>(shape, other(), layout, random);
      cast_and_fill<uint8_t, BFloat16>(shape, other(), layout, random);
      cast_and_fill<int64_t, int64_t>(shape, other(), layout, random);
    }
  }
}
