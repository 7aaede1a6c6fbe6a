// Memory that other processes can map. It is a nameless file, so a crash leaves nothing behind.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ascend::host {

class SharedPages {
 public:
  // Good in any process of the same user, while the maker keeps its pages.
  enum class Id : uint64_t {};

  // Zeros.
  explicit SharedPages(size_t size);
  explicit SharedPages(Id id);
  SharedPages(const SharedPages&) = delete;
  ~SharedPages();

  Id id() const { return id_; }
  size_t size() const { return size_; }

  // `at` replaces pages of our own.
  void* map(void* at = nullptr) const;
  void fill(const void* contents) const;
  // Takes the place of the private device pages at `start`, and keeps their contents.
  void replace(void* start) const;

 private:
  Id id_;
  size_t size_;
  int file_;
};

}  // namespace ascend::host
