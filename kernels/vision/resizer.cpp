#include "vision/resizer.h"

#include <algorithm>
#include <cstring>

#include "vision/primitives.h"

namespace ascend::vision {
namespace {

// One pixel of every row of a strip.
constexpr int64_t kColumnSize = kChannels * kLanes;
constexpr int64_t kLookAhead = 128;

int64_t padded(int64_t size) { return (size + kLanes - 1) / kLanes * kLanes; }

// Transposes `length` bytes of each of `count` rows. Nothing outside them is read.
void transpose_rows(const uint8_t* from, int64_t from_stride, int64_t count, int64_t length,
                    uint8_t* to, int64_t to_stride) {
  const uint8_t* rows[kLanes];
  for (int64_t r = 0; r < kLanes; ++r) rows[r] = from + std::min(r, count - 1) * from_stride;
  if (length < kTileWidth) {
    for (int64_t x = 0; x < length; ++x) {
      for (int64_t r = 0; r < count; ++r) to[x * to_stride + r] = rows[r][x];
    }
    return;
  }
  const auto transpose = primitives().transpose;
  for (int64_t x = 0; x < length; x += kTileWidth) {
    const int64_t column = std::min(x, length - kTileWidth);
    // The CPU does not foresee so many streams. Four tiles share a cache line.
    if (x + kLookAhead < length) {
      for (int64_t r = x / kTileWidth % 4; r < kLanes; r += 4) {
        __builtin_prefetch(rows[r] + x + kLookAhead);
      }
    }
    transpose(rows, column, to + column * to_stride, to_stride);
  }
}

}  // namespace

RowLayout RowLayout::planar(int64_t width) { return {width, 1, padded(width)}; }

int64_t RowLayout::size() const { return padded(span()); }

Resizer::Resizer(const VisionClip& clip)
    : clip_(clip),
      across_(clip.width, clip.resized_width),
      down_(clip.height, clip.resized_height),
      source_{clip.width, clip.pixel_stride, clip.channel_stride},
      staged_(source_.is_packed() ? source_ : RowLayout::planar(clip.width)),
      resized_(RowLayout::planar(clip.resized_width)),
      window_stride_(clip.vertical_first ? staged_.size() : resized_.size()),
      window_((down_.reach() + kLanes) * window_stride_),
      staged_strip_(clip.vertical_first || !source_.is_dense() ? kLanes * staged_.size() : 0),
      resized_strip_(clip.vertical_first ? kLanes * resized_.size() : 0),
      columns_((clip.width + 1) * std::max(staged_.pixel_stride, kChannels) * kLanes),
      blended_columns_(kLanes * kColumnSize) {}

void Resizer::start(int64_t frame, int64_t begin, int64_t end) {
  frame_ = clip_.data + frame * clip_.frame_stride;
  begin_ = next_ = begin;
  end_ = end;
  window_begin_ = window_end_ = down_[begin].first;
}

void Resizer::next_row(uint8_t* to) {
  const int64_t row = next_++;
  if (!clip_.vertical_first) return resize_down(row, to);
  const int64_t in_strip = (row - begin_) % kLanes;
  if (in_strip == 0) {
    const int64_t count = std::min(kLanes, end_ - row);
    for (int64_t r = 0; r < count; ++r) resize_down(row + r, &staged_strip_[r * staged_.size()]);
    resize_across(staged_strip_.data(), staged_.size(), staged_, count, resized_strip_.data());
  }
  std::memcpy(to, &resized_strip_[in_strip * resized_.size()], resized_.size());
}

void Resizer::copy_source_rows(int64_t first, int64_t count, uint8_t* to) const {
  const RowLayout source = source_;
  for (int64_t r = first; r < first + count; ++r, to += staged_.size()) {
    const uint8_t* row = frame_ + r * clip_.row_stride;
    if (source.is_packed()) {
      std::memcpy(to, row, source.span());
      continue;
    }
    for (int64_t c = 0; c < kChannels; ++c) {
      const uint8_t* samples = row + c * source.channel_stride;
      uint8_t* plane = to + c * staged_.channel_stride;
      if (source.is_planar()) {
        std::memcpy(plane, samples, source.width);
      } else {
        for (int64_t x = 0; x < source.width; ++x) plane[x] = samples[x * source.pixel_stride];
      }
    }
  }
}

// Takes `count` dense rows, and writes a whole strip.
void Resizer::resize_across(const uint8_t* from, int64_t stride, const RowLayout& layout,
                            int64_t count, uint8_t* to) {
  const int64_t column_stride = layout.is_packed() ? layout.pixel_stride * kLanes : kColumnSize;
  if (layout.is_packed()) {
    transpose_rows(from, stride, count, layout.span(), columns_.data(), kLanes);
  } else {
    for (int64_t c = 0; c < kChannels; ++c) {
      transpose_rows(from + c * layout.channel_stride, stride, count, layout.width,
                     &columns_[c * kLanes], kColumnSize);
    }
  }
  const auto blend = primitives().blend;
  for (int64_t left = 0; left < across_.size(); left += kLanes) {
    const int64_t width = std::min(kLanes, across_.size() - left);
    for (int64_t x = 0; x < width; ++x) {
      const Taps& taps = across_[left + x];
      blend(&columns_[taps.first * column_stride], column_stride, taps, kColumnSize,
            &blended_columns_[x * kColumnSize]);
    }
    for (int64_t c = 0; c < kChannels; ++c) {
      transpose_rows(&blended_columns_[c * kLanes], kColumnSize, kLanes, kLanes,
                     to + c * resized_.channel_stride + left, resized_.size());
    }
  }
}

// Drops the rows above `keep_from`, and adds a strip below.
void Resizer::extend_window(int64_t keep_from) {
  const int64_t kept_size = (window_end_ - keep_from) * window_stride_;
  std::memmove(window_.data(), &window_[(keep_from - window_begin_) * window_stride_], kept_size);
  uint8_t* to = &window_[kept_size];
  const int64_t count = std::min(kLanes, down_[end_ - 1].end - window_end_);
  if (clip_.vertical_first) {
    copy_source_rows(window_end_, count, to);
  } else if (source_.is_dense()) {
    resize_across(frame_ + window_end_ * clip_.row_stride, clip_.row_stride, source_, count, to);
  } else {
    copy_source_rows(window_end_, count, staged_strip_.data());
    resize_across(staged_strip_.data(), staged_.size(), staged_, count, to);
  }
  window_begin_ = keep_from;
  window_end_ += count;
}

void Resizer::resize_down(int64_t row, uint8_t* to) {
  const Taps& taps = down_[row];
  while (window_end_ < taps.end) extend_window(taps.first);
  primitives().blend(&window_[(taps.first - window_begin_) * window_stride_], window_stride_, taps,
                     window_stride_, to);
}

}  // namespace ascend::vision
