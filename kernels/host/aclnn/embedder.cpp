#include "host/aclnn/embedder.h"

namespace ascend::host {

std::atomic<Embedder*> embedder{nullptr};

}  // namespace ascend::host
