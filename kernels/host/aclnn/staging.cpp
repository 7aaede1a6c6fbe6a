#include "host/aclnn/staging.h"

#include <algorithm>

#include "host/aclnn/formats.h"
#include "host/ops/copy.h"

namespace ascend::host {
namespace {

// Calls visitor(plain, stored) on pairs of strided tensors that cover the base. The last tile of an
// axis may be short, and is then a piece of its own.
template <class Visitor>
void for_each_piece(const Tiling& tiling, size_t axis, int64_t numel, const aclTensor& plain,
                    const aclTensor& stored, const Visitor& visitor) {
  if (axis == tiling.axes.size()) return visitor(plain, stored);
  const auto [size, tile, outer_stride, inner_stride] = tiling.axes[axis];
  const int64_t stride = numel / size;
  const auto add_piece = [&, tile = tile, outer = outer_stride, inner = inner_stride](
                             int64_t first, int64_t count, int64_t length) {
    if (count * length == 0) return;
    const auto narrowed = [&](aclTensor tensor, int64_t tile_step, int64_t step) {
      tensor.offset += first * tile_step;
      tensor.shape.push_back(count), tensor.strides.push_back(tile_step);
      tensor.shape.push_back(length), tensor.strides.push_back(step);
      return tensor;
    };
    for_each_piece(tiling, axis + 1, stride, narrowed(plain, tile * stride, stride),
                   narrowed(stored, outer, inner), visitor);
  };
  add_piece(0, size / tile, tile);
  add_piece(size / tile, 1, size % tile);
}

// A plain copy of one storage.
class Base {
 public:
  explicit Base(const aclTensor& tensor)
      : tiling_(tiling_of(tensor)),
        stored_(as_stored(tensor)),
        bytes_(new char[tiling_.numel() * item_size(tensor.dtype)]) {
    // Of an output too, which the kernel may read, or write only in part.
    for_each_piece([](const aclTensor& plain, const aclTensor& stored) { copy(plain, stored); });
  }

  bool holds(const aclTensor& tensor) const {
    return tensor.storage == stored_.storage && tensor.dtype == stored_.dtype &&
           tensor.storage_shape == stored_.shape && tiling_of(tensor).numel() == tiling_.numel();
  }

  void* address() const { return bytes_.get(); }

  void write_back() const {
    const bool is_padded = tiling_.numel() < stored_.numel();
    if (is_padded) std::memset(stored_.storage, 0, stored_.span());
    for_each_piece([](const aclTensor& plain, const aclTensor& stored) { copy(stored, plain); });
  }

  bool is_written = false;

 private:
  template <class Visitor>
  void for_each_piece(const Visitor& visitor) const {
    if (tiling_.numel() == 0) return;
    host::for_each_piece(tiling_, 0, tiling_.numel(),
                         contiguous_tensor({}, stored_.dtype, address()),
                         contiguous_tensor({}, stored_.dtype, stored_.storage), visitor);
  }

  Tiling tiling_;
  aclTensor stored_;
  std::unique_ptr<char[]> bytes_;
};

void make_plain(aclTensor& tensor, void* storage) {
  tensor.format = tensor.storage_format = ACL_FORMAT_ND;
  tensor.storage = storage;
}

}  // namespace

Call without_tiles(const Call& call) {
  Call plain = call;
  plain.for_each_tensor([](aclTensor& tensor, bool) {
    if (is_tiled(tensor)) make_plain(tensor, tensor.storage);
  });
  return plain;
}

void run_staged(const Call& call, const std::function<void(const Call&)>& kernel) {
  const Call plain = call;
  std::list<Base> bases;
  std::vector<const aclTensor*> seen;
  plain.for_each_tensor([&](aclTensor& tensor, bool is_output) {
    seen.push_back(&tensor);
    if (!is_tiled(tensor)) return;
    // An operator that works in place must see one tensor, not two copies.
    auto base = std::find_if(bases.begin(), bases.end(),
                             [&](const Base& each) { return each.holds(tensor); });
    if (base == bases.end()) base = bases.emplace(bases.end(), tensor);
    base->is_written |= is_output;
    make_plain(tensor, base->address());
  });
  kernel(plain);
  for (const Base& base : bases) {
    if (base.is_written) base.write_back();
  }
  // A kernel whose output shapes depend on the data has written them into the copies.
  auto result = seen.begin();
  call.for_each_tensor([&](aclTensor& tensor, bool) {
    const aclTensor& staged = **result++;
    if (staged.shape != tensor.shape) tensor.shape = staged.shape, tensor.strides = staged.strides;
  });
}

}  // namespace ascend::host
