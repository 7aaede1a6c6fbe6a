#include "host/aclnn/embedder.h"

namespace ascend::host {

std::atomic<Embedder*> embedder{nullptr};

void refuse(std::string_view name, const Finding& finding) {
  Embedder* lent = embedder;
  if (!lent) fail(finding.status, finding.message);
  lent->report(name, finding);
}

}  // namespace ascend::host
