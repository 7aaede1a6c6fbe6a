#include "host/aclnn/formats.h"

#include <algorithm>

namespace ascend::host {
namespace {

// The number of rows in a tile.
constexpr int64_t kRows = 16;

int64_t tiles(int64_t size, int64_t tile) { return (size + tile - 1) / tile; }
int64_t product(const Dims& dims) { return count_elements(dims.size(), dims.data()); }
Tiling::Axis whole(int64_t size, int64_t stride) { return {size, 1, stride, 0}; }

// [..., M, N] is stored as [..., N / c0, M / 16, 16, c0].
Tiling fractal_nz(Dims base, int64_t c0) {
  while (base.size() < 2) base.push_back(1);
  const int64_t rows = base.end()[-2], columns = base.back();
  const int64_t strip = tiles(rows, kRows) * kRows * c0;
  Dims stored(base.begin(), base.end() - 2);
  const int64_t batch = product(stored);
  for (const int64_t size : {tiles(columns, c0), tiles(rows, kRows), kRows, c0}) {
    stored.push_back(size);
  }
  return {{whole(batch, tiles(columns, c0) * strip), whole(rows, c0), {columns, c0, strip, 1}},
          stored};
}

// An image or a filter. One of lower rank is [C], [C, H] or [C, H, W].
struct Volume {
  Volume(const Dims& base) {
    const int64_t* size = base.begin();
    const auto next = [&] { return size == base.end() ? 1 : *size++; };
    n = base.size() >= 4 ? next() : 1;
    c = next();
    d = base.size() == 5 ? next() : 1;
    h = next();
    w = next();
  }

  int64_t n, c, d, h, w;
};

// Stored as [N, D, C / c0, H, W, c0]. NC1HWC0 has no D.
Tiling channel_tiles(const Volume& v, int64_t c0, bool has_depth) {
  const int64_t c1 = tiles(v.c, c0), plane = v.h * v.w * c0;
  return {{whole(v.n, v.d * c1 * plane),
           {v.c, c0, plane, 1},
           whole(v.d, c1 * plane),
           whole(v.h * v.w, c0)},
          has_depth ? Dims{v.n, v.d, c1, v.h, v.w, c0} : Dims{v.n, c1, v.h, v.w, c0}};
}

// Stored as [D * C / c0 * H * W, N / 16, 16, c0].
Tiling fractal_z(const Volume& v, int64_t c0) {
  const int64_t c1 = tiles(v.c, c0), point = tiles(v.n, kRows) * kRows * c0;
  const int64_t plane = v.h * v.w * point;
  return {{whole(v.n, c0), {v.c, c0, plane, 1}, whole(v.d, c1 * plane), whole(v.h * v.w, point)},
          {v.d * c1 * v.h * v.w, tiles(v.n, kRows), kRows, c0}};
}

Tiling channels_last(const Volume& v) {
  const int64_t points = v.d * v.h * v.w;
  return {{whole(v.n, points * v.c), whole(v.c, 1), whole(points, v.c)}, {v.n, v.d, v.h, v.w, v.c}};
}

// aclnn's descriptors omit the base's shape. The storage gives it to within a tile, and the strides
// of a transposed or sliced matrix give the rest.
Dims base_of_nz_view(const aclTensor& view) {
  const Dims& stored = view.storage_shape;
  Dims base(stored.begin(), stored.end() - 4);
  const bool is_batched = product(base) > 1;
  int64_t rows = stored.end()[-3] * kRows, columns = stored.end()[-4] * stored.back();
  if (view.rank() >= 2 && view.numel() != product(stored)) {
    const bool is_transposed = view.strides.back() > view.strides.end()[-2];
    columns = std::max<int64_t>(view.strides.end()[is_transposed ? -1 : -2], 1);
    if (is_batched) {
      rows = view.rank() > 2 ? view.strides.end()[-3] / columns
                             : view.shape.end()[is_transposed ? -1 : -2];
    }
  }
  base.push_back(rows);
  base.push_back(columns);
  return base;
}

std::optional<Tiling> fitting(const aclTensor& tensor, const Dims& base) {
  const auto tiling = tiling_for(tensor.storage_format, base, tensor.storage_shape.back());
  const int64_t item = item_size(tensor.dtype);
  const bool fits = tiling && tiling->storage_shape == tensor.storage_shape &&
                    tensor.offset * item + tensor.span() <= tiling->numel() * item;
  return fits ? tiling : std::nullopt;
}

}  // namespace

bool is_nz(aclFormat format) {
  return format == ACL_FORMAT_FRACTAL_NZ ||
         (format >= ACL_FORMAT_FRACTAL_NZ_C0_16 && format <= ACL_FORMAT_FRACTAL_NZ_C0_8);
}

bool is_tiled(const aclTensor& tensor) {
  switch (tensor.storage_format) {
    case ACL_FORMAT_ND:
    case ACL_FORMAT_NCL:
    case ACL_FORMAT_NCHW:
    case ACL_FORMAT_NHWC:
    case ACL_FORMAT_NCDHW:
      return false;
    case ACL_FORMAT_NDHWC:
      return tensor.format == ACL_FORMAT_NCDHW;
    default:
      // A descriptor that has the storage's own shape asks for the tiles as they are.
      return tensor.rank() < 4 || tensor.shape != tensor.storage_shape ||
             tensor.format != tensor.storage_format || !is_nz(tensor.format);
  }
}

aclTensor as_stored(const aclTensor& tensor) {
  if (!is_tiled(tensor)) return tensor;
  const Dims& shape = tensor.storage_shape;
  return {shape, contiguous_strides(shape), 0, tensor.dtype, ACL_FORMAT_ND, tensor.storage};
}

int64_t Tiling::numel() const {
  int64_t count = 1;
  for (const Axis& axis : axes) count *= axis.size;
  return count;
}

std::optional<Tiling> tiling_for(aclFormat format, const Dims& base, int64_t c0) {
  if (c0 <= 0) return {};
  if (is_nz(format)) return fractal_nz(base, c0);
  if (base.size() <= 4) {
    if (format == ACL_FORMAT_NC1HWC0) return channel_tiles(base, c0, /*has_depth=*/false);
    if (format == ACL_FORMAT_FRACTAL_Z) return fractal_z(base, c0);
  } else if (base.size() == 5) {
    if (format == ACL_FORMAT_NDC1HWC0) return channel_tiles(base, c0, /*has_depth=*/true);
    if (format == ACL_FRACTAL_Z_3D) return fractal_z(base, c0);
    if (format == ACL_FORMAT_NDHWC) return channels_last(base);
  }
  return {};
}

Tiling tiling_of(const aclTensor& tensor) {
  std::optional<Tiling> tiling;
  if (tensor.storage_shape.size() >= 4) {
    if (tensor.is_contiguous()) tiling = fitting(tensor, tensor.shape);
    if (!tiling && is_nz(tensor.storage_format) && tensor.format == tensor.storage_format) {
      tiling = fitting(tensor, base_of_nz_view(tensor));
    }
  }
  if (!tiling) {
    fail(ACLNN_ERR_PARAM_INVALID, "the host runtime cannot place a tensor of shape ", tensor.shape,
         " in a storage of shape ", tensor.storage_shape, " and private format ",
         tensor.storage_format);
  }
  return *tiling;
}

}  // namespace ascend::host
