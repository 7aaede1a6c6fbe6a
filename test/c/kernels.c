/* Masked fill, copy, cast and fill against naive loops, on every pair of layouts and dtypes. */
#include "check.h"

typedef struct {
  aclDataType dtype;
  size_t size;
} Type;

static const Type kTypes[] = {
    {ACL_INT8, 1}, {ACL_FLOAT16, 2}, {ACL_BF16, 2}, {ACL_FLOAT, 4}, {ACL_INT64, 8}};
static const int64_t kShapes[][2] = {{1, 1},   {5, 37},   {2, 300},  {3, 1500}, {4, 1100},
                                     {300, 2}, {1500, 3}, {1100, 4}, {70, 131}};
enum Layout { ROWS, COLUMNS, GAPS, ONE_ROW, ONE_COLUMN };
#define COUNT(array) (sizeof(array) / sizeof(*(array)))

/* `expected` mirrors all of `memory`, so a write between the elements is found too. */
typedef struct {
  Type type;
  int64_t strides[2];
  size_t bytes;
  char *memory, *expected;
  aclTensor* tensor;
} Matrix;

static int64_t rows, columns;
#define EACH_ELEMENT                 \
  for (int64_t r = 0; r < rows; ++r) \
    for (int64_t c = 0; c < columns; ++c)

/* Values are 0 to 99, which every dtype holds exactly. */
static void put(char* at, Type type, int value) {
  const float real = value;
  uint32_t bits;
  memcpy(&bits, &real, 4);
  int64_t encoded = value;
  if (type.dtype == ACL_FLOAT) encoded = bits;
  if (type.dtype == ACL_BF16) encoded = bits >> 16;
  if (type.dtype == ACL_FLOAT16 && value) encoded = (bits >> 13) - (112 << 10);
  memcpy(at, &encoded, type.size);
}

static int64_t position(const Matrix* m, int64_t r, int64_t c) {
  return r * m->strides[0] + c * m->strides[1];
}

static int first_value(Type type, int64_t at) {
  return at * 37 % 101 % (type.dtype == ACL_BOOL ? 2 : 100);
}

static void expect(const Matrix* m, int64_t r, int64_t c, int value) {
  put(m->expected + position(m, r, c) * m->type.size, m->type, value);
}

static Matrix make(Type type, enum Layout layout) {
  const int64_t strides[][2] = {{columns, 1}, {1, rows}, {2 * columns + 1, 2}, {0, 1}, {1, 0}};
  Matrix m = {.type = type, .strides = {strides[layout][0], strides[layout][1]}};
  const int64_t count = position(&m, rows - 1, columns - 1) + 9;
  m.bytes = count * type.size;
  m.memory = device_memory(m.bytes);
  for (int64_t i = 0; i < count; ++i) put(m.memory + i * type.size, type, first_value(type, i));
  m.expected = memcpy(malloc(m.bytes), m.memory, m.bytes);
  m.tensor = matrix(m.memory, type.dtype, rows, columns, m.strides[0], m.strides[1]);
  return m;
}

static void compare_and_free(Matrix m) {
  CHECK(memcmp(m.memory, m.expected, m.bytes) == 0);
  OK(aclDestroyTensor(m.tensor));
  OK(aclrtFree(m.memory));
  free(m.expected);
}

static void copy(Matrix to, Matrix from) {
  if (to.type.dtype == from.type.dtype) {
    LAUNCH(aclnnInplaceCopy, to.tensor, from.tensor);
  } else {
    LAUNCH(aclnnCast, from.tensor, to.type.dtype, to.tensor);
  }
  EACH_ELEMENT expect(&to, r, c, first_value(from.type, position(&from, r, c)));
  compare_and_free(to);
  compare_and_free(from);
}

static void masked_fill(Matrix self, Matrix mask, const aclScalar* value) {
  LAUNCH(aclnnInplaceMaskedFillScalar, self.tensor, mask.tensor, value);
  EACH_ELEMENT if (first_value(mask.type, position(&mask, r, c))) expect(&self, r, c, 42);
  compare_and_free(self);
  compare_and_free(mask);
}

static void fill(Matrix filled, Matrix zeroed, const aclScalar* value) {
  LAUNCH(aclnnInplaceFillScalar, filled.tensor, value);
  LAUNCH(aclnnInplaceZero, zeroed.tensor);
  EACH_ELEMENT {
    expect(&filled, r, c, 42);
    expect(&zeroed, r, c, 0);
  }
  compare_and_free(filled);
  compare_and_free(zeroed);
}

static void every_kernel(Type type, enum Layout layout, const aclScalar* value) {
  fill(make(type, layout), make(type, layout), value);
  for (enum Layout other = ROWS; other <= ONE_COLUMN; ++other) {
    masked_fill(make(type, layout), make((Type){ACL_BOOL, 1}, other), value);
    for (size_t t = 0; t < COUNT(kTypes); ++t) copy(make(type, layout), make(kTypes[t], other));
  }
}

void test_kernels(void) {
  aclScalar* value = aclCreateScalar(&(double){42}, ACL_DOUBLE);
  for (size_t s = 0; s < COUNT(kShapes); ++s) {
    rows = kShapes[s][0];
    columns = kShapes[s][1];
    for (size_t t = 0; t < COUNT(kTypes); ++t) {
      for (enum Layout layout = ROWS; layout <= GAPS; ++layout)
        every_kernel(kTypes[t], layout, value);
    }
  }
  OK(aclDestroyScalar(value));
}
