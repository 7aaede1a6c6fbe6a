#include "jpeg/decoder.h"

#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <cstring>

// It needs <cstdio> first.
#include <jpeglib.h>

#include "common/pages.h"
#include "jpeg/orientation.h"
#include "jpeg/split.h"

namespace {

static_assert(kJpegMessageSize >= JMSG_LENGTH_MAX);

constexpr int kRowsAtOnce = 16;
// libjpeg-turbo writes an aligned row past the cache, and we would read it back from memory.
constexpr int kMisalignment = 8;
constexpr const char* kTruncated = "Image is incomplete or truncated";
// Each scan passes over the whole image, so a small file could keep the decoder busy for minutes.
constexpr int kMaxScans = 500;
constexpr const char* kTooManyScans = "The image has too many scans; the limit is 500";

// libjpeg reports a fault by a call that must not return, and is C, so it cannot be unwound. Code
// inside `run` therefore owns nothing that needs a destructor.
class Reader {
 public:
  Reader(const uint8_t* data, size_t size, char* message) : message_(message) {
    jpeg.err = jpeg_std_error(&errors_);
    jpeg.client_data = this;
    errors_.output_message = [](j_common_ptr) {};
    errors_.error_exit = [](j_common_ptr common) {
      char text[JMSG_LENGTH_MAX];
      common->err->format_message(common, text);
      static_cast<Reader*>(common->client_data)->fail(text);
    };
    progress_.progress_monitor = [](j_common_ptr common) {
      auto& reader = *static_cast<Reader*>(common->client_data);
      if (reader.jpeg.input_scan_number > kMaxScans) reader.fail(kTooManyScans);
    };
    // Unlike libjpeg's own source, this one does not make up the rest of a truncated file.
    source_.next_input_byte = data;
    source_.bytes_in_buffer = size;
    source_.init_source = source_.term_source = [](j_decompress_ptr) {};
    source_.resync_to_restart = jpeg_resync_to_restart;
    source_.fill_input_buffer = [](j_decompress_ptr jpeg) -> boolean {
      static_cast<Reader*>(jpeg->client_data)->fail(kTruncated);
    };
    source_.skip_input_data = [](j_decompress_ptr jpeg, long count) {
      const size_t skipped = std::min<size_t>(std::max(count, 0L), jpeg->src->bytes_in_buffer);
      jpeg->src->next_input_byte += skipped;
      jpeg->src->bytes_in_buffer -= skipped;
    };
  }

  Reader(const Reader&) = delete;
  ~Reader() { jpeg_destroy_decompress(&jpeg); }

  template <class Body>
  bool run(const Body& body) {
    if (setjmp(escape_)) return false;
    jpeg_create_decompress(&jpeg);
    jpeg.src = &source_;
    jpeg.progress = &progress_;
    body();
    return true;
  }

  [[noreturn]] void fail(const char* text) {
    std::snprintf(message_, kJpegMessageSize, "%s", text);
    std::longjmp(escape_, 1);
  }

  jpeg_decompress_struct jpeg{};

 private:
  jpeg_error_mgr errors_{};
  jpeg_source_mgr source_{};
  jpeg_progress_mgr progress_{};
  std::jmp_buf escape_;
  char* message_;
};

bool has_end_marker(const jpeg_source_mgr& rest) {
  // From the back, where it nearly always is.
  for (size_t i = rest.bytes_in_buffer; i >= 2; --i) {
    if (rest.next_input_byte[i - 2] == 0xff && rest.next_input_byte[i - 1] == JPEG_EOI) return true;
  }
  return false;
}

int orientation_in(jpeg_saved_marker_ptr segment) {
  ascend::Orientation orientation;
  for (; segment; segment = segment->next) {
    orientation.read({reinterpret_cast<const char*>(segment->data), segment->data_length});
  }
  return orientation.value();
}

// Adobe stores inks inverted, so a primary is its ink times the black, out of 255, rounded.
uint8_t primary(uint8_t ink, uint8_t black) { return (ink * black + 127) / 255; }

// ITU-R 601 weights, out of 2^16.
uint8_t luma(int red, int green, int blue) {
  return (19595 * red + 38470 * green + 7471 * blue + (1 << 15)) >> 16;
}

void convert_cmyk_row(const uint8_t* cmyk, int64_t width, int channels, uint8_t* out,
                      size_t plane) {
  for (int64_t x = 0; x < width; ++x, cmyk += 4) {
    const uint8_t rgb[] = {primary(cmyk[0], cmyk[3]), primary(cmyk[1], cmyk[3]),
                           primary(cmyk[2], cmyk[3])};
    if (channels == 1) {
      out[x] = luma(rgb[0], rgb[1], rgb[2]);
    } else {
      for (int c = 0; c < 3; ++c) out[c * plane + x] = rgb[c];
    }
  }
}

void store_row(const uint8_t* row, J_COLOR_SPACE space, int64_t width, int channels, uint8_t* out,
               size_t plane) {
  if (space == JCS_CMYK && channels != 4) {
    convert_cmyk_row(row, width, channels, out, plane);
  } else if (channels == 1) {
    std::memcpy(out, row, width);
  } else if (channels == 3) {
    ascend::split_rgbx(row, width, out, plane);
  } else {
    for (int c = 0; c < channels; ++c) {
      for (int64_t x = 0; x < width; ++x) out[c * plane + x] = row[x * channels + c];
    }
  }
}

}  // namespace

bool jpeg_peek(const uint8_t* data, size_t size, JpegHeader* header, char* message) {
  Reader reader(data, size, message);
  jpeg_decompress_struct& jpeg = reader.jpeg;
  return reader.run([&] {
    jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xffff);
    jpeg_read_header(&jpeg, TRUE);
    if (!has_end_marker(*jpeg.src)) reader.fail(kTruncated);
    *header = {static_cast<int32_t>(jpeg.image_height), static_cast<int32_t>(jpeg.image_width),
               jpeg.num_components, orientation_in(jpeg.marker_list)};
  });
}

bool jpeg_decode_planes(const uint8_t* data, size_t size, int32_t channels, int32_t height,
                        int32_t width, uint8_t* planes, char* message) {
  Reader reader(data, size, message);
  jpeg_decompress_struct& jpeg = reader.jpeg;
  return reader.run([&] {
    jpeg_read_header(&jpeg, TRUE);
    if (int64_t{jpeg.image_height} != height || int64_t{jpeg.image_width} != width) {
      reader.fail("the output's size is not the image's");
    }
    if (channels != 1 && channels != 3 && channels != jpeg.num_components) {
      reader.fail("the output's channels do not suit the image");
    }
    // libjpeg converts everything but CMYK.
    if (jpeg.out_color_space != JCS_CMYK && (channels == 1 || channels == 3)) {
      jpeg.out_color_space = channels == 1 ? JCS_GRAYSCALE : JCS_EXT_RGBX;
    }
    jpeg_start_decompress(&jpeg);
    const JSAMPARRAY rows =
        jpeg.mem->alloc_sarray(reinterpret_cast<j_common_ptr>(&jpeg), JPOOL_IMAGE,
                               width * jpeg.output_components + kMisalignment, kRowsAtOnce);
    for (int i = 0; i < kRowsAtOnce; ++i) rows[i] += kMisalignment;
    const size_t plane = size_t{jpeg.output_height} * width;
    ascend::prefer_huge_pages(planes, planes + channels * plane);
    while (jpeg.output_scanline < jpeg.output_height) {
      uint8_t* out = planes + size_t{jpeg.output_scanline} * width;
      const int count = jpeg_read_scanlines(&jpeg, rows, kRowsAtOnce);
      for (int i = 0; i < count; ++i, out += width) {
        store_row(rows[i], jpeg.out_color_space, width, channels, out, plane);
      }
    }
    jpeg_finish_decompress(&jpeg);
  });
}
