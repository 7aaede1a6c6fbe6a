// JPEG decoding with libjpeg-turbo, equal to torchvision's bit for bit. It serves the host
// runtime's acldvppDecodeJpeg and, as a CPU operator, the files that CANN does not take.
#pragma once

#include <cstddef>
#include <cstdint>

extern "C" {

constexpr size_t kJpegMessageSize = 200;

struct JpegHeader {
  int32_t height;
  int32_t width;
  int32_t components;
  // EXIF's 1 to 8; any other value means none.
  int32_t orientation;
};

// Both return false on a fault, with the cause in `message`, which has kJpegMessageSize bytes.

// Allocates nothing that depends on the image's size, and refuses a file that has no end marker.
bool jpeg_peek(const uint8_t* data, size_t size, JpegHeader* header, char* message);

// Fills [channels, height, width]. `channels` is 1, 3, or the file's number of components.
bool jpeg_decode_planes(const uint8_t* data, size_t size, int32_t channels, int32_t height,
                        int32_t width, uint8_t* planes, char* message);
}
