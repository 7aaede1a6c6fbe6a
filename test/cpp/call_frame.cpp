// The launcher's calls by hand, against the compiler's own calling convention.
#include "launcher/call_frame.h"

#include "arrays.h"

namespace {

// The arguments should be -1, -2, and so on.
template <class... Types>
int32_t count_right(Types... values) {
  int32_t position = 0, right = 0;
  ((right += values == static_cast<Types>(--position)), ...);
  return right;
}

template <class... Types>
void call() {
  ascend::launcher::CallFrame frame;
  int position = 0;
  const auto push = [&](auto value) {
    if constexpr (std::is_floating_point_v<decltype(value)>) {
      frame.push_real(value);
    } else {
      frame.push_word(value);
    }
  };
  (push(static_cast<Types>(--position)), ...);
  CHECK(frame.call(reinterpret_cast<void*>(count_right<Types...>)) == sizeof...(Types));
}

template <class... Types>
void call_up_to_four_times_over() {
  call<Types...>();
  call<Types..., Types...>();
  call<Types..., Types..., Types..., Types...>();
}

}  // namespace

void test_call_frame(Random&) {
  call_up_to_four_times_over<int64_t, float, bool, double, int8_t, float, int32_t, uint64_t>();
  call_up_to_four_times_over<float, double, float, double, float, uint32_t>();
}
