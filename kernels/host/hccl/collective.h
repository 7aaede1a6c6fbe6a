// Note [Collectives as parts]
// Every HCCL call comes down to the parts of memory that this rank sends, each to one rank, and the
// parts that it receives, each from one rank. A rank may be its own peer. With a reduction, the
// received parts are all the same memory, which gets the combination of what arrives.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ascend_host/hccl.h"

namespace ascend::host::hccl {

struct DataType {
  HcclDataType code;
  // torch's.
  const char* name;
  size_t size;
};

// These fail on an unknown code.
const DataType& data_type(HcclDataType code);
const char* name_of(HcclReduceOp reduction);

struct Part {
  uint32_t peer;
  const void* start;
  uint64_t count;
  HcclDataType type;

  size_t size() const { return count * data_type(type).size; }
};

using Parts = std::vector<Part>;

struct Collective {
  // HCCL's function. It lives as long as the process.
  std::string_view name;
  Parts sends, receives;
  std::optional<HcclReduceOp> reduction = {};
  std::optional<uint32_t> root = {};
};

// Fails if HCCL, on the chip that we report, lacks the function, or it for this dtype or reduction.
void check_limits(std::string_view name, HcclDataType type, std::optional<HcclReduceOp> reduction);

}  // namespace ascend::host::hccl
