// Advice to the system about memory that is about to be written for the first time.
#pragma once

#include <sys/mman.h>

#include <cstdint>

namespace ascend {

// Faulting in fresh small pages would take longer than all the arithmetic. This is only advice.
inline void prefer_huge_pages(const void* begin, const void* end) {
  constexpr uintptr_t kHugePage = 2 << 20;
  const uintptr_t first = (reinterpret_cast<uintptr_t>(begin) + kHugePage - 1) & -kHugePage;
  const uintptr_t last = reinterpret_cast<uintptr_t>(end) & -kHugePage;
  if (first < last) madvise(reinterpret_cast<void*>(first), last - first, MADV_HUGEPAGE);
}

}  // namespace ascend
