// The JPEG decoder on files that libjpeg writes here: whole, cut short and damaged.
#include "arrays.h"
#include "jpeg/decoder.h"

// It needs <cstdio> first.
#include <jpeglib.h>

namespace {

using Bytes = std::vector<uint8_t>;

// Orientation 6.
constexpr uint8_t kExif[] = "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0";

int level(int y, int x, int channel) { return 20 + y + x + 30 * channel; }

Bytes encode(int height, int width, int channels, bool progressive) {
  jpeg_compress_struct jpeg;
  jpeg_error_mgr errors;
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  uint8_t* written = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &written, &size);
  jpeg.image_height = height, jpeg.image_width = width, jpeg.input_components = channels;
  jpeg.in_color_space = channels == 1 ? JCS_GRAYSCALE : channels == 3 ? JCS_RGB : JCS_CMYK;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, 100, TRUE);
  if (progressive) jpeg_simple_progression(&jpeg);
  jpeg_start_compress(&jpeg, TRUE);
  jpeg_write_marker(&jpeg, JPEG_APP0 + 1, kExif, sizeof(kExif));
  Bytes row(width * channels);
  for (int y = 0; y < height; ++y) {
    for (size_t i = 0; i < row.size(); ++i) row[i] = level(y, i / channels, i % channels);
    JSAMPROW start = row.data();
    jpeg_write_scanlines(&jpeg, &start, 1);
  }
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  Bytes file(written, written + size);
  free(written);
  return file;
}

// Empty if the file is refused, which must come with a cause.
Bytes decode(const Bytes& file, int channels, JpegHeader& header) {
  char message[kJpegMessageSize] = "";
  if (jpeg_peek(file.data(), file.size(), &header, message)) {
    // The caller limits the size, as decode_jpeg does.
    if (int64_t{header.height} * header.width > 1 << 16) return {};
    Bytes planes(channels * header.height * header.width);
    if (jpeg_decode_planes(file.data(), file.size(), channels, header.height, header.width,
                           planes.data(), message)) {
      return planes;
    }
  }
  CHECK(*message);
  return {};
}

void check_file(int channels, bool progressive, Random& random) {
  const int height = 1 + random() % 40, width = 1 + random() % 70;
  const Bytes file = encode(height, width, channels, progressive);
  JpegHeader header;
  const Bytes planes = decode(file, channels, header);
  CHECK(!planes.empty() && header.height == height && header.width == width);
  CHECK(header.components == channels && header.orientation == 6);
  FOR_EACH((Shape{channels, height, width})) {
    CHECK(abs(planes[(i * height + j) * width + k] - level(j, k, i)) <= 3);
  }
  int decoded = 0, refused = 0;
  for (int round = 0; round < 400; ++round) {
    CHECK(decode(Bytes(file.begin(), file.begin() + random() % file.size()), 1, header).empty());
    Bytes damaged = file;
    // Half of the rounds aim at the EXIF segment.
    for (int edits = 1 + round % 4; edits > 0; --edits) {
      damaged[random() % (round % 2 ? file.size() : 60)] = random();
    }
    ++(decode(damaged, std::array{1, 3, channels}[round % 3], header).empty() ? refused : decoded);
  }
  CHECK(decoded > 0 && refused > 0);
}

}  // namespace

void test_jpeg(Random& random) {
  for (const int channels : {1, 3, 4}) {
    for (const bool progressive : {false, true}) check_file(channels, progressive, random);
  }
}
