// How a Python thread waits for a stream: see Note [Deferred work].
#pragma once

#include <functional>

namespace ascend::bridge {

// A host::Waiter. torch_npu may wait with the GIL held, and the awaited work may be Python, so the
// GIL is released. If a signal handler raises, as Ctrl-C's does, the caller gets that exception and
// the work goes on.
void wait_without_gil(const std::function<bool()>& attempt);

}  // namespace ascend::bridge
