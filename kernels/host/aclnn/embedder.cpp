#include "host/aclnn/embedder.h"

namespace ascend::host {

std::atomic<Embedder*> embedder{nullptr};

Embedder& required_embedder(int status) {
  Embedder* lent = embedder;
  if (!lent)
    fail(status, "the host runtime has no C++ kernel for this call, and Python's are not loaded");
  return *lent;
}

}  // namespace ascend::host
