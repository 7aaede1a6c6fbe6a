// Finds the orientation in an EXIF segment.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ascend {

// 0 if there is none. The segment is "Exif\0\0", then a TIFF file whose first directory has the
// tag.
inline int exif_orientation(const uint8_t* segment, size_t size) {
  constexpr size_t kTiffStart = 6, kEntrySize = 12;
  constexpr uint32_t kTiffMagic = 42, kOrientationTag = 0x0112;
  // A number past the end reads as 0.
  const auto number = [=](size_t offset, size_t bytes) {
    uint32_t value = 0;
    if (kTiffStart + offset + bytes > size) return value;
    const bool little_endian = segment[kTiffStart] == 'I';
    for (size_t i = 0; i < bytes; ++i) {
      value = value << 8 | segment[kTiffStart + offset + (little_endian ? bytes - 1 - i : i)];
    }
    return value;
  };
  if (number(2, 2) != kTiffMagic) return 0;
  const size_t directory = number(4, 4);
  for (size_t index = 0, count = number(directory, 2); index < count; ++index) {
    const size_t entry = directory + 2 + index * kEntrySize;
    if (number(entry, 2) == kOrientationTag) return number(entry + 8, 2);
  }
  return 0;
}

}  // namespace ascend
