// Sends and receives. Those that a thread makes inside a group are launched as one batch at its
// end, so that two ranks may both send before they receive. Other calls in a group need no delay.
#include <algorithm>
#include <utility>

#include "host/hccl/communicators.h"

using namespace ascend::host;
using namespace ascend::host::hccl;

namespace {

struct Batch {
  std::shared_ptr<Communicator> communicator;
  aclrtStream stream;
  Collective collective;
};

thread_local int open_groups = 0;
thread_local std::vector<Batch> held_batches;

void launch_held_batches() {
  for (Batch& batch : std::exchange(held_batches, {})) {
    batch.communicator->submit(std::move(batch.collective), batch.stream);
  }
}

Collective& held_batch(const char* name, const std::shared_ptr<Communicator>& communicator,
                       aclrtStream stream) {
  for (Batch& batch : held_batches) {
    if (batch.communicator != communicator || batch.stream != stream) continue;
    batch.collective.name = "HcclBatchSendRecv";
    return batch.collective;
  }
  return held_batches.emplace_back(Batch{communicator, stream, {name, {}, {}}}).collective;
}

HcclResult launch(const char* name, const HcclSendRecvItem* items, uint32_t count, HcclComm comm,
                  aclrtStream stream) {
  return hccl_call(name, [&] {
    const auto communicator = communicator_of(comm);
    if (!items) fail(HCCL_E_PTR, "the items are NULL");
    std::for_each(items, items + count, [&](const HcclSendRecvItem& item) {
      if (item.sendRecvType != HCCL_SEND && item.sendRecvType != HCCL_RECV) {
        fail(HCCL_E_PARA, "an item is neither a send nor a receive");
      }
      check_limits(name, item.dataType, std::nullopt);
      communicator->existing(item.remoteRank);
    });
    Collective& batch = held_batch(name, communicator, stream);
    std::for_each(items, items + count, [&](const HcclSendRecvItem& item) {
      Parts& parts = item.sendRecvType == HCCL_SEND ? batch.sends : batch.receives;
      parts.push_back({item.remoteRank, item.buf, item.count, item.dataType});
    });
    if (open_groups == 0) launch_held_batches();
  });
}

}  // namespace

HcclResult HcclSend(void* from, uint64_t count, HcclDataType type, uint32_t peer, HcclComm comm,
                    aclrtStream stream) {
  const HcclSendRecvItem item{HCCL_SEND, from, count, type, peer};
  return launch(__func__, &item, 1, comm, stream);
}

HcclResult HcclRecv(void* to, uint64_t count, HcclDataType type, uint32_t peer, HcclComm comm,
                    aclrtStream stream) {
  const HcclSendRecvItem item{HCCL_RECV, to, count, type, peer};
  return launch(__func__, &item, 1, comm, stream);
}

HcclResult HcclBatchSendRecv(HcclSendRecvItem* items, uint32_t count, HcclComm comm,
                             aclrtStream stream) {
  return launch(__func__, items, count, comm, stream);
}

HcclResult HcclGroupStart() {
  ++open_groups;
  return HCCL_SUCCESS;
}

HcclResult HcclGroupEnd() {
  return hccl_call(__func__, [] {
    if (open_groups == 0) fail(HCCL_E_PARA, "no group has been started");
    if (--open_groups == 0) launch_held_batches();
  });
}
