// Copies between tensors that are contiguous along different axes, in tiles that fit the cache.
#pragma once

#include "host/ops/strided_loop.h"

namespace ascend::host {

// Copies a row of tensor 1 to tensor 0, converting its dtype.
using RowCopy = void (*)(const Row<2>&);

// `loop` walks {to, from}. Returns false, having done nothing, if they are not such a pair.
bool copy_transposed(const aclTensor& to, const aclTensor& from, const StridedLoop<2>& loop,
                     RowCopy row_copy);

}  // namespace ascend::host
