// Generated from _torch_ascend_ops_boot/chips.py by `make generate`. Do not edit.
// clang-format off
#pragma once

namespace ascend::host {

enum class Family {
  k910A,
  k910B,
  k910_93,
  k950,
  k310P,
  k310B,
};

struct Chip {
  const char* name;
  Family family;
};

inline constexpr Chip kChips[] = {
  {"Ascend910B1", Family::k910B},
  {"Ascend910B2", Family::k910B},
  {"Ascend910B3", Family::k910B},
  {"Ascend910B4", Family::k910B},
  {"Ascend910_9391", Family::k910_93},
  {"Ascend910_9381", Family::k910_93},
  {"Ascend950PR", Family::k950},
  {"Ascend950DT", Family::k950},
  {"Ascend310P3", Family::k310P},
};
inline constexpr const char* kDefaultChip = "Ascend910B1";

}  // namespace ascend::host
