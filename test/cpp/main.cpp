// Runs every suite at once, twice over, with a thread pool lent to the kernels.
#include <atomic>
#include <thread>

#include "arrays.h"
#include "common/parallel.h"

namespace {

std::atomic<int> split_loops{0};

int32_t three_threads(int64_t begin, int64_t end, int64_t, ascend::RangeCallback run, void* job) {
  ++split_loops;
  const int64_t share = (end - begin + 2) / 3;
  std::vector<std::thread> threads;
  for (; begin < end; begin += share) {
    threads.emplace_back(run, begin, std::min(begin + share, end), job);
  }
  for (std::thread& thread : threads) thread.join();
  return 0;
}

}  // namespace

int main() {
  ascend::thread_pool = three_threads;
  std::vector<std::thread> threads;
  for (const auto suite : {test_call_frame, test_ciou, test_elementwise, test_jpeg, test_observers,
                           test_qwen2vl, test_reductions, test_row_product}) {
    for (const int seed : {1, 2}) {
      threads.emplace_back([=] {
        OK(aclrtSetDevice(0));
        Random random(seed);
        suite(random);
      });
    }
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(split_loops > 0);
  puts("passed");
}
