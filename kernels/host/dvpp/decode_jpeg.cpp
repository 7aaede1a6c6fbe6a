// acldvppDecodeJpeg, with the limits that CANN documents.
#include "host/aclnn/checks.h"
#include "host/aclnn/executor.h"
#include "jpeg/decoder.h"

using namespace ascend::host;

namespace {

constexpr int64_t kMinHeight = 4, kMinWidth = 6, kMaxSide = 32768;

void check(const aclTensor& file, uint32_t channels, const aclTensor& out) {
  check_dtype("self", file, {ACL_UINT8});
  check_dtype("out", out, {ACL_UINT8});
  if (!file.is_contiguous() || !out.is_contiguous())
    fail(ACLNN_ERR_PARAM_INVALID, "the tensors must be contiguous");
  if (file.numel() == 0) fail(ACLNN_ERR_PARAM_INVALID, "self is empty");
  if (channels != 1 && channels != 3) fail(ACLNN_ERR_PARAM_INVALID, "channels must be 1 or 3");
  if (out.rank() != 4 || out.format != ACL_FORMAT_NCHW)
    fail(ACLNN_ERR_PARAM_INVALID, "the host runtime takes only an NCHW output");
  check_shape("out", out, {1, channels, out.shape[2], out.shape[3]});
}

void decode(const aclTensor& file, const aclTensor& out) {
  char message[kJpegMessageSize];
  if (!jpeg_decode_planes(file.data<uint8_t>(), file.numel(), out.shape[1], out.shape[2],
                          out.shape[3], out.data<uint8_t>(), message)) {
    fail(ACLNN_ERR_INNER, message);
  }
}

Work prepare(const aclTensor* file, uint32_t channels, bool /*recovers*/, aclTensor* out) {
  check_not_null(file, out);
  check(*file, channels, *out);
  Work work{[=](void*) { decode(*file, *out); }};
  const int64_t height = out->shape[2], width = out->shape[3];
  if (height < kMinHeight || width < kMinWidth || height > kMaxSide || width > kMaxSide) {
    work.finding = {"the image must be 6 x 4 to 32768 x 32768", ACLNN_ERR_PARAM_INVALID};
  }
  return work;
}

}  // namespace

extern "C" aclnnStatus acldvppInit(const char* config) {
  return config ? report(__func__, ACLDVPP_ERR_PARAM_INVALID, "the path must be NULL") : 0;
}

extern "C" aclnnStatus acldvppFinalize() { return 0; }

extern "C" aclnnStatus acldvppDecodeJpegGetWorkspaceSize(const aclTensor* self, uint32_t channels,
                                                         bool tryRecoverTruncated, aclTensor* out,
                                                         uint64_t* workspace_size,
                                                         aclOpExecutor** executor) {
  return plan("acldvppDecodeJpeg", prepare, workspace_size, executor, self, channels,
              tryRecoverTruncated, out);
}
ACLNN_PHASE_TWO(acldvppDecodeJpeg)
