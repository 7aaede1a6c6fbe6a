// Splits loops over a thread pool that the embedding program lends; without one, they run serially.
//
// In Python the pool is torch's, so torch.set_num_threads applies and no second pool competes.
#pragma once

#include <cstdint>
#include <exception>
#include <mutex>
#include <stdexcept>

namespace ascend {

using RangeCallback = void (*)(int64_t begin, int64_t end, void* context);
// The signature of torch_parallel_for, in torch's stable C interface.
using ThreadPool = int32_t (*)(int64_t begin, int64_t end, int64_t grain, RangeCallback, void*);

// Visible, or the library that lends the pool would set a copy of its own.
__attribute__((visibility("default"))) inline ThreadPool thread_pool = nullptr;

// Calls body(begin, end) on disjoint ranges that cover [0, count). Work up to `grain` is not split.
template <class Body>
void parallel_for(int64_t count, int64_t grain, const Body& body) {
  if (count <= 0) return;
  if (count <= grain || !thread_pool) return body(int64_t{0}, count);
  struct Job {
    const Body& body;
    std::once_flag failed{};
    std::exception_ptr error{};
  } job{body};
  const auto run = [](int64_t begin, int64_t end, void* context) {
    auto& shared = *static_cast<Job*>(context);
    try {
      shared.body(begin, end);
    } catch (...) {
      std::call_once(shared.failed, [&] { shared.error = std::current_exception(); });
    }
  };
  if (thread_pool(0, count, grain, run, &job) != 0) throw std::runtime_error("thread pool failed");
  if (job.error) std::rethrow_exception(job.error);
}

}  // namespace ascend
