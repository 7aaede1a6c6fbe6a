#include "host/bridge/view_pool.h"

#include "host/bridge/torch_symbol.h"

namespace py = pybind11;

namespace ascend::bridge {
namespace {

bool is_inference_mode() {
  static const auto ask = torch_symbol<bool()>("_ZN3c1013InferenceMode10is_enabledEv");
  return ask();
}

}  // namespace

bool ViewPool::has_layout(py::handle view, const aclTensor& tensor) const {
  // These are of torch's stable C interface, and give 0 for success.
  static const auto get_data = torch_symbol<int32_t(void*, char**)>("aoti_torch_get_data_ptr");
  static const auto get_rank = torch_symbol<int32_t(void*, int64_t*)>("aoti_torch_get_dim");
  static const auto get_shape = torch_symbol<int32_t(void*, int64_t**)>("aoti_torch_get_sizes");
  static const auto get_strides = torch_symbol<int32_t(void*, int64_t**)>("aoti_torch_get_strides");
  void* const handle = reinterpret_cast<char*>(view.ptr()) + implementation_offset_;
  char* data;
  int64_t rank, *shape, *strides;
  if (get_data(handle, &data) || get_rank(handle, &rank) || get_shape(handle, &shape) ||
      get_strides(handle, &strides)) {
    return false;
  }
  return data == tensor.data() && rank == tensor.rank() &&
         std::equal(shape, shape + rank, tensor.shape.begin()) &&
         std::equal(strides, strides + rank, tensor.strides.begin());
}

ViewPool::Loan::Loan(ViewPool& pool, int64_t elements)
    : pool_(pool),
      most_lent_(elements > kMaxElements ? 0 : kMostLent),
      is_inference_(is_inference_mode()) {
  lent_.reserve(most_lent_);
}

size_t ViewPool::Loan::place_of(const aclTensor& tensor) const {
  // With the position, so that one tensor may be two operands.
  uint64_t hash = reinterpret_cast<uintptr_t>(tensor.data()) + lent_.size();
  const auto mix = [&](uint64_t value) { hash = (hash ^ value) * 0x9e3779b97f4a7c15; };
  mix(static_cast<uint64_t>(tensor.dtype) << 48);
  for (int64_t dim = 0; dim < tensor.rank(); ++dim)
    mix(tensor.shape[dim]), mix(tensor.strides[dim]);
  return (hash >> 48) % pool_.kept_.size();
}

py::object ViewPool::Loan::take(size_t place, const aclTensor& tensor) {
  Kept& kept = pool_.kept_[place];
  if (!kept.view) return {};
  PyObject_GC_Track(kept.view.ptr());
  py::object view = std::move(kept.view);
  const bool fits = kept.dtype == tensor.dtype && kept.is_inference == is_inference_ &&
                    pool_.has_layout(view, tensor);
  return fits ? view : py::object();
}

void ViewPool::Loan::give_back() {
  for (Lent& lent : lent_) {
    if (lent.view.ref_count() > 1 || !pool_.has_layout(lent.view, *lent.tensor)) continue;
    if (lent.view.attr(pool_.requires_grad_).ptr() != Py_False) continue;
    // Its memory may be freed, so a search of gc.get_objects() for tensors must not find it.
    PyObject_GC_UnTrack(lent.view.ptr());
    Kept& kept = pool_.kept_[lent.place];
    kept.dtype = lent.tensor->dtype, kept.is_inference = is_inference_;
    std::swap(kept.view, lent.view);
    if (lent.view) PyObject_GC_Track(lent.view.ptr());
  }
}

}  // namespace ascend::bridge
