// Finds a file's orientation as Pillow does: EXIF's, or XMP's where EXIF gives none.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ascend {

class Orientation {
 public:
  // Give it every APP1 segment, in order. EXIF data that is too long for one goes on in the next.
  void read(std::string_view segment) {
    if (take_prefix(segment, kExif)) {
      take_prefix(segment, kExif);
      tiff_ += segment;
    } else if (take_prefix(segment, kXmp)) {
      xmp_ = segment;
    }
  }

  // 0 if there is none.
  int value() const { return in_exif().value_or(in_xmp()); }

 private:
  static constexpr std::string_view kExif{"Exif\0", 6}, kXmp{"http://ns.adobe.com/xap/1.0/", 29};

  static bool take_prefix(std::string_view& text, std::string_view prefix) {
    const bool is_there = text.substr(0, prefix.size()) == prefix;
    if (is_there) text.remove_prefix(prefix.size());
    return is_there;
  }

  // A number past the end reads as 0.
  uint32_t number(size_t offset, size_t bytes) const {
    uint32_t value = 0;
    if (offset + bytes > tiff_.size()) return value;
    for (size_t i = 0; i < bytes; ++i) {
      value = value << 8 | uint8_t(tiff_[offset + (tiff_[0] == 'I' ? bytes - 1 - i : i)]);
    }
    return value;
  }

  // EXIF data is a TIFF file, whose first directory has the tag.
  std::optional<int> in_exif() const {
    constexpr uint32_t kTiffMagic = 42, kOrientationTag = 0x0112, kLong = 4, kSignedLong = 9;
    constexpr size_t kEntrySize = 12;
    if (number(2, 2) != kTiffMagic) return std::nullopt;
    const size_t directory = number(4, 4);
    std::optional<int> last;
    for (size_t index = 0, count = number(directory, 2); index < count; ++index) {
      const size_t entry = directory + 2 + index * kEntrySize;
      if (number(entry, 2) != kOrientationTag) continue;
      // The standard asks for a short, but some writers use a long.
      const uint32_t type = number(entry + 2, 2);
      last = number(entry + 8, type == kLong || type == kSignedLong ? 4 : 2);
    }
    return last;
  }

  // It is an attribute or an element.
  int in_xmp() const {
    constexpr std::string_view kName = "tiff:Orientation";
    for (size_t at = xmp_.find(kName); at != xmp_.npos; at = xmp_.find(kName, at + 1)) {
      std::string_view rest = xmp_.substr(at + kName.size());
      if (!take_prefix(rest, "=\"") && !take_prefix(rest, ">")) continue;
      if (!rest.empty() && rest[0] >= '0' && rest[0] <= '9') return rest[0] - '0';
    }
    return 0;
  }

  std::string tiff_;
  std::string_view xmp_;
};

}  // namespace ascend
