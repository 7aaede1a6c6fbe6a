// The calls in which every rank takes part. See Note [Collectives as parts].
#include "host/hccl/communicators.h"

using namespace ascend::host;
using namespace ascend::host::hccl;

namespace {

// The ways in which a call divides a buffer among the ranks.
struct Buffers {
  const Communicator& communicator;
  HcclDataType type;

  const void* at(const void* start, uint64_t offset) const {
    return static_cast<const char*>(start) + offset * data_type(type).size;
  }

  Parts for_one(uint32_t peer, const void* start, uint64_t count) const {
    return {{communicator.existing(peer), start, count, type}};
  }

  // Without `offsets`, each part follows the one before.
  Parts divided(const void* start, const void* counts, const void* offsets = nullptr) const {
    if (!counts) fail(HCCL_E_PTR, "the counts are NULL");
    Parts parts;
    uint64_t offset = 0;
    for (uint32_t peer = 0; peer < communicator.size; ++peer) {
      if (offsets) offset = static_cast<const uint64_t*>(offsets)[peer];
      parts.push_back({peer, at(start, offset), static_cast<const uint64_t*>(counts)[peer], type});
      offset += parts.back().count;
    }
    return parts;
  }

  Parts divided_evenly(const void* start, uint64_t count) const {
    return divided(start, std::vector(communicator.size, count).data());
  }

  Parts for_all(const void* start, uint64_t count) const {
    Parts parts;
    for (uint32_t peer = 0; peer < communicator.size; ++peer) {
      parts.push_back({peer, start, count, type});
    }
    return parts;
  }

  Parts if_root(uint32_t root, Parts parts) const {
    return communicator.rank == root ? parts : Parts{};
  }
};

struct Call {
  const char* name;
  HcclComm comm;
  aclrtStream stream;
  HcclDataType type;
  std::optional<HcclReduceOp> reduction = {};
  std::optional<uint32_t> root = {};
};

// `describe` takes Buffers, and returns the sends and the receives.
template <class Describe>
HcclResult launch(const Call& call, const Describe& describe) {
  return hccl_call(call.name, [&] {
    const auto communicator = communicator_of(call.comm);
    check_limits(call.name, call.type, call.reduction);
    auto [sends, receives] = describe(Buffers{*communicator, call.type});
    communicator->submit(
        {call.name, std::move(sends), std::move(receives), call.reduction, call.root}, call.stream);
  });
}

void check_all_to_all(const void* from, HcclDataType from_type, const void* to,
                      HcclDataType to_type) {
  if (from && from == to) fail(HCCL_E_PARA, "the input and the output are the same memory");
  if (from_type != to_type) {
    fail(HCCL_E_PARA, "the input is ", data_type(from_type).name, ", but the output is ",
         data_type(to_type).name);
  }
}

}  // namespace

HcclResult HcclAllReduce(void* from, void* to, uint64_t count, HcclDataType type, HcclReduceOp op,
                         HcclComm comm, aclrtStream stream) {
  return launch({__func__, comm, stream, type, op}, [&](const Buffers& buffers) {
    return std::pair(buffers.for_all(from, count), buffers.for_all(to, count));
  });
}

HcclResult HcclReduce(void* from, void* to, uint64_t count, HcclDataType type, HcclReduceOp op,
                      uint32_t root, HcclComm comm, aclrtStream stream) {
  return launch({__func__, comm, stream, type, op, root}, [&](const Buffers& buffers) {
    return std::pair(buffers.for_one(root, from, count),
                     buffers.if_root(root, buffers.for_all(to, count)));
  });
}

HcclResult HcclReduceScatter(void* from, void* to, uint64_t count, HcclDataType type,
                             HcclReduceOp op, HcclComm comm, aclrtStream stream) {
  return launch({__func__, comm, stream, type, op}, [&](const Buffers& buffers) {
    return std::pair(buffers.divided_evenly(from, count), buffers.for_all(to, count));
  });
}

HcclResult HcclReduceScatterV(void* from, const void* counts, const void* offsets, void* to,
                              uint64_t count, HcclDataType type, HcclReduceOp op, HcclComm comm,
                              aclrtStream stream) {
  return launch({__func__, comm, stream, type, op}, [&](const Buffers& buffers) {
    return std::pair(buffers.divided(from, counts, offsets), buffers.for_all(to, count));
  });
}

HcclResult HcclBroadcast(void* buffer, uint64_t count, HcclDataType type, uint32_t root,
                         HcclComm comm, aclrtStream stream) {
  return launch({__func__, comm, stream, type, {}, root}, [&](const Buffers& buffers) {
    if (buffers.communicator.rank != root) {
      return std::pair(Parts{}, buffers.for_one(root, buffer, count));
    }
    // The root's memory is only read.
    Parts sends = buffers.for_all(buffer, count);
    sends.erase(sends.begin() + root);
    return std::pair(sends, Parts{});
  });
}

HcclResult HcclScatter(void* from, void* to, uint64_t count, HcclDataType type, uint32_t root,
                       HcclComm comm, aclrtStream stream) {
  return launch({__func__, comm, stream, type, {}, root}, [&](const Buffers& buffers) {
    return std::pair(buffers.if_root(root, buffers.divided_evenly(from, count)),
                     buffers.for_one(root, to, count));
  });
}

HcclResult HcclAllGather(void* from, void* to, uint64_t count, HcclDataType type, HcclComm comm,
                         aclrtStream stream) {
  return launch({__func__, comm, stream, type}, [&](const Buffers& buffers) {
    return std::pair(buffers.for_all(from, count), buffers.divided_evenly(to, count));
  });
}

HcclResult HcclAllGatherV(void* from, uint64_t count, void* to, const void* counts,
                          const void* offsets, HcclDataType type, HcclComm comm,
                          aclrtStream stream) {
  return launch({__func__, comm, stream, type}, [&](const Buffers& buffers) {
    return std::pair(buffers.for_all(from, count), buffers.divided(to, counts, offsets));
  });
}

HcclResult HcclAlltoAll(const void* from, uint64_t from_count, HcclDataType from_type,
                        const void* to, uint64_t to_count, HcclDataType to_type, HcclComm comm,
                        aclrtStream stream) {
  return launch({__func__, comm, stream, from_type}, [&](const Buffers& buffers) {
    check_all_to_all(from, from_type, to, to_type);
    return std::pair(buffers.divided_evenly(from, from_count),
                     buffers.divided_evenly(to, to_count));
  });
}

HcclResult HcclAlltoAllV(const void* from, const void* from_counts, const void* from_offsets,
                         HcclDataType from_type, const void* to, const void* to_counts,
                         const void* to_offsets, HcclDataType to_type, HcclComm comm,
                         aclrtStream stream) {
  return launch({__func__, comm, stream, from_type}, [&](const Buffers& buffers) {
    check_all_to_all(from, from_type, to, to_type);
    return std::pair(buffers.divided(from, from_counts, from_offsets),
                     buffers.divided(to, to_counts, to_offsets));
  });
}

// Row i of the matrix has what rank i sends to each rank.
HcclResult HcclAlltoAllVC(const void* from, const void* count_matrix, HcclDataType from_type,
                          const void* to, HcclDataType to_type, HcclComm comm, aclrtStream stream) {
  return launch({__func__, comm, stream, from_type}, [&](const Buffers& buffers) {
    check_all_to_all(from, from_type, to, to_type);
    if (!count_matrix) fail(HCCL_E_PTR, "the counts are NULL");
    const auto* counts = static_cast<const uint64_t*>(count_matrix);
    const size_t rank = buffers.communicator.rank, size = buffers.communicator.size;
    std::vector<uint64_t> column;
    for (size_t row = 0; row < size; ++row) column.push_back(counts[row * size + rank]);
    return std::pair(buffers.divided(from, counts + rank * size),
                     buffers.divided(to, column.data()));
  });
}
