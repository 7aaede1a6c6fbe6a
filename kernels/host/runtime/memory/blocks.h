// The registry of live memory, against which copies and kernels are checked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

namespace ascend::host {

struct Block {
  enum Kind { kDevice, kMapped, kPinned };

  size_t size;
  Kind kind;
  int32_t device;
  // Mapped blocks that adjoin inside one address reservation act as one allocation.
  const void* reservation = nullptr;
};

// Fresh pages, which take no memory until they are written. `at` replaces pages of our own.
void* map_pages(size_t size, Block::Kind kind, bool accessible = true, void* at = nullptr);

void add_block(void* start, const Block& block);
// Fails unless a block of this kind starts there.
Block remove_block(void* start, Block::Kind kind);
// The block in which the bytes start, if they all lie in one allocation.
std::optional<Block> block_holding(const void* pointer, size_t size);
bool overlaps_block(const void* pointer, size_t size);
// No block is added or removed meanwhile.
void for_each_block(const std::function<void(void* start, const Block&)>& visit);

// True in the child of a process that forked after it had used device memory. As on a card, the
// child inherits none, so that workers cost their parent no copy-on-write faults.
bool is_forked();
void check_not_forked();

}  // namespace ascend::host
