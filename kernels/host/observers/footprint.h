// The bytes that an operand really covers. Two columns of a matrix interleave, but share none.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace ascend::host {

class Footprint {
 public:
  Footprint(const void* start, int64_t bytes) : Footprint(start, bytes, 0, nullptr, nullptr) {}
  // The strides count elements.
  Footprint(const void* start, int64_t item_size, size_t rank, const int64_t* shape,
            const int64_t* strides);

  const char* start() const { return reinterpret_cast<const char*>(start_); }
  // From the first byte to the end of the last element.
  int64_t span() const { return span_; }

  bool overlaps(const Footprint& other) const {
    return start_ < other.start_ + other.span_ && other.start_ < start_ + span_ &&
           overlap({this, 0, start_}, {&other, 0, other.start_});
  }

 private:
  // `count` parts of `part_span` bytes, `stride` bytes apart.
  struct Level {
    int64_t count, stride, part_span;
  };

  // What is left of a footprint once an index is chosen at each of its first `depth` levels.
  struct Part {
    const Footprint* whole;
    size_t depth;
    int64_t start;

    bool is_dense() const { return depth == whole->levels_.size(); }
    int64_t stride() const { return is_dense() ? 0 : whole->levels_[depth].stride; }
    int64_t span() const { return depth ? whole->levels_[depth - 1].part_span : whole->span_; }
  };

  static bool overlap(Part a, Part b);

  int64_t start_, span_;
  // The widest stride first. Dimensions that make one dense run have no level.
  std::vector<Level> levels_;
};

}  // namespace ascend::host
