#include "launcher/settings.h"

#include <algorithm>

#include "common/aclop_attempt.h"

namespace ascend::launcher {
namespace {

// Calls `function`, without the GIL, on a stream whose launches torch_npu runs on this thread.
template <class Function>
py::object without_queue(const Function& function) {
  return imports().without_queue(
      py::cpp_function(function, py::call_guard<py::gil_scoped_release>()));
}

int64_t level_in_cann() {
  int64_t level = 0;
  if (const auto get = imports().aclrtGetSysParamOpt) get(ACL_OPT_DETERMINISTIC, &level);
  return level;
}

// Then torch_npu's waiting operators each set the level that held when they were called.
bool queue_runs_phase_one() { return imports().queue_mode && imports().queue_mode() == 2; }

aclError use_cores_of(aclrtStream stream) {
  const auto use = imports().aclrtUseStreamResInCurrentThread;
  return use ? use(stream) : ACL_ERROR_API_NOT_SUPPORT;
}

void set_up_aclop() {
  // The GIL guards it. Two threads may both make the attempt, which does no harm.
  static bool is_done = false;
  if (is_done) return;
  const auto complaint = without_queue(attempt_aclop).cast<std::string>();
  // The user has switched aclop off, so torch_npu has set nothing up.
  if (complaint.find("ACL_OP_INIT_MODE") != std::string::npos) throw std::runtime_error(complaint);
  is_done = true;
}

}  // namespace

int64_t deterministic_level() {
  const Imports& torch = imports();
  if (!torch.is_deterministic(torch.context)) return 0;
  const py::gil_scoped_acquire gil;
  return std::max<int64_t>(torch.requested_level().cast<int64_t>(), 1);
}

void pass_on_determinism(int32_t device) {
  const int64_t level = deterministic_level();
  if (level == 0 && level_in_cann() == 0) return;
  const py::gil_scoped_acquire gil;
  if (level > 0 && queue_runs_phase_one()) drained_stream(device);
  if (level == level_in_cann()) return;
  // Work that is waiting keeps the old level. What CANN must be told differs between releases, and
  // torch_npu remembers what it has told, so it is left to torch_npu: an empty launch is enough.
  drained_stream(device);
  without_queue([level] {
    const Imports& torch = imports();
    const auto nothing = [] { return 0; };
    torch.submit("SetDeterministic", nothing, /*sync=*/false);
    // torch_npu 2.14 switches it off only from a thread that switched it on.
    if (level == 0 && torch.apply_level) torch.apply_level(0, false, true);
  });
}

bool cores_are_limited() { return imports().limits_cores && imports().limits_cores(); }

void limit_cores_for_phase_one(int32_t device) {
  if (!cores_are_limited()) return;
  const aclrtStream stream = current_stream(device);
  if (!imports().is_new_to_caller(stream)) return;
  check("aclrtUseStreamResInCurrentThread", use_cores_of(stream));
}

aclError limit_cores_for_phase_two(aclrtStream stream) {
  if (!cores_are_limited() || !imports().is_new_to_queue(stream)) return ACL_SUCCESS;
  return use_cores_of(stream);
}

CacheKeyScope::CacheKeyScope(ExecutorCache cache) {
  const Imports& cann = imports();
  if (!cann.begin_cached_call || !cann.end_cached_call) return;
  cann.begin_cached_call();
  is_bypassing_ = cache == ExecutorCache::kBypassed;
  if (!is_bypassing_) cann.end_cached_call();
}

CacheKeyScope::~CacheKeyScope() {
  if (is_bypassing_) imports().end_cached_call();
}

void pass_on_compile_options(int32_t device) {
  set_up_aclop();
  pass_on_determinism(device);
  // The compiler has a switch of its own, which torch_npu sets only at an aclop launch.
  static bool was_on = false;
  const bool is_on = deterministic_level() > 0;
  if (!std::exchange(was_on, is_on) && !is_on) return;
  py::gil_scoped_release released;
  check("aclSetCompileopt", imports().aclSetCompileopt(ACL_OP_DETERMINISTIC, is_on ? "1" : "0"));
}

}  // namespace ascend::launcher
