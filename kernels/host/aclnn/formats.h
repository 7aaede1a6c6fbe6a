// Note [Private formats]
// A tensor in a private format is stored in tiles. Its descriptor still has the shape, strides and
// offset that it would have in a plain, contiguous *base* tensor. Kernels never see the tiles: a
// call that has such a tensor runs on plain copies of the bases, and each base that the kernel
// wrote is then tiled again. See staging.h.
#pragma once

#include <optional>

#include "host/aclnn/descriptors.h"

namespace ascend::host {

bool is_nz(aclFormat format);
bool is_tiled(const aclTensor& tensor);

// The tensor whose bytes a launch may touch: for a tiled one, its whole storage.
aclTensor as_stored(const aclTensor& tensor);

// Where each element of a base tensor lies in its storage.
struct Tiling {
  // Index i along it is at (i / tile) * outer_stride + (i % tile) * inner_stride.
  struct Axis {
    int64_t size, tile, outer_stride, inner_stride;
  };

  // Those of the base, some of them merged, outermost first.
  SmallVector<Axis, 4> axes;
  Dims storage_shape;

  int64_t numel() const;
};

// `c0` is the length of a tile's rows. Empty if the format cannot hold such a base.
std::optional<Tiling> tiling_for(aclFormat format, const Dims& base, int64_t c0);

// Fails if the descriptor does not say how the tensor lies in its storage.
Tiling tiling_of(const aclTensor& tensor);

}  // namespace ascend::host
