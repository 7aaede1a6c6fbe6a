// CANN's profiling interface. See Note [Profiling].
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <fstream>

#include "ascend_host/acl_prof.h"
#include "host/observers/timeline.h"
#include "host/runtime/devices.h"
#include "host/runtime/error.h"
#include "host/runtime/handles.h"

using namespace ascend::host;

namespace {

namespace fs = std::filesystem;

// Never destroyed: deferred work may still hold the timeline at exit.
struct Profiler {
  std::mutex mutex;
  // Each holds the kinds of data that it asks for.
  Handles<uint64_t> configs{"profiling configuration", ACL_ERROR_INVALID_PARAM};
  // Empty outside aclprofInit and aclprofFinalize.
  fs::path folder;
  bool is_running = false, takes_marks = false;
  int32_t recordings = 0;
  Timeline timeline;
}& profiler = *new Profiler;

void* handle_of(const aclprofConfig* config) { return const_cast<aclprofConfig*>(config); }

template <class Write>
void write_file(const fs::path& path, const Write& write) {
  fs::create_directories(path.parent_path());
  const fs::path draft = path.string() + ".draft";
  std::ofstream file(draft);
  file.imbue(std::locale::classic());
  write(file);
  file.close();
  if (!file) fail(ACL_ERROR_PROFILING_FAILURE, "cannot write ", path);
  fs::rename(draft, path);
}

void save_recording() {
  using std::chrono::microseconds;
  const auto wall_time = std::chrono::system_clock::now().time_since_epoch() / microseconds(1);
  const int64_t now = raw_time();
  const fs::path folder = profiler.folder / ("PROF_" + std::to_string(++profiler.recordings) + "_" +
                                             std::to_string(getpid()) + "_HostRuntime");
  fs::create_directories(folder / ("device_" + std::to_string(current_device())));
  write_file(folder / "launches.tsv", [](std::ostream& file) { profiler.timeline.flush(file); });
  // torch_npu turns raw times into dates with this pair.
  write_file(folder / "host" / "start_info", [&](std::ostream& file) {
    file << R"({"collectionTimeBegin": ")" << wall_time << R"(", "clockMonotonicRaw": ")" << now
         << "\"}\n";
  });
}

// The layout that torch_npu reads. Both levels begin with a pointer that it does not follow.
struct Feature {
  const void* unused;
  char name[64];
  const void* also_unused = nullptr;
  char compatibility[16] = "1", version[16] = "1", component[16] = "all";
  char component_version[16] = "all", note[128] = "host runtime";
};

}  // namespace

aclError aclprofInit(const char* folder, size_t length) {
  return guarded(__func__, [&] {
    if (!folder || length == 0) fail(ACL_ERROR_INVALID_PARAM, "the folder is NULL or empty");
    std::lock_guard lock(profiler.mutex);
    if (!profiler.folder.empty()) fail(ACL_ERROR_REPEAT_INITIALIZE, "already initialised");
    profiler.folder = fs::absolute(std::string(folder, length));
  });
}

// Every device is recorded, as on a card once torch_npu has asked to follow its devices. A CPU has
// none of a chip's counters.
aclprofConfig* aclprofCreateConfig(uint32_t* devices, uint32_t device_count, aclprofAicoreMetrics,
                                   const aclprofAicoreEvents*, uint64_t wanted) {
  void* handle = nullptr;
  guarded(__func__, [&] {
    if (!devices || device_count == 0) fail(ACL_ERROR_INVALID_PARAM, "no device is named");
    for (uint32_t index = 0; index < device_count; ++index) existing_device(devices[index]);
    profiler.configs.create(handle, wanted);
  });
  return static_cast<aclprofConfig*>(handle);
}

aclError aclprofStart(const aclprofConfig* config) {
  return guarded(__func__, [&] {
    const uint64_t wanted = profiler.configs.get(handle_of(config));
    std::lock_guard lock(profiler.mutex);
    if (profiler.folder.empty()) fail(ACL_ERROR_PROF_NOT_RUN, "call aclprofInit first");
    if (profiler.is_running) fail(ACL_ERROR_PROF_ALREADY_RUN, "the profiler is running already");
    profiler.is_running = true;
    profiler.takes_marks = wanted & ACL_PROF_MSPROFTX;
    if (wanted & (ACL_PROF_TASK_TIME | ACL_PROF_TASK_TIME_L0)) attach(profiler.timeline);
  });
}

aclError aclprofStop(const aclprofConfig* config) {
  const auto stop = [&] {
    profiler.configs.get(handle_of(config));
    std::lock_guard lock(profiler.mutex);
    if (!profiler.is_running) fail(ACL_ERROR_PROF_NOT_RUN, "the profiler is not running");
    profiler.is_running = profiler.takes_marks = false;
    detach(profiler.timeline);
    save_recording();
  };
  return guarded(__func__, stop, ACL_ERROR_PROFILING_FAILURE);
}

aclError aclprofDestroyConfig(const aclprofConfig* config) {
  return guarded(__func__, [&] { profiler.configs.destroy(handle_of(config)); });
}

aclError aclprofFinalize() {
  return guarded(__func__, [&] {
    std::lock_guard lock(profiler.mutex);
    if (profiler.is_running) fail(ACL_ERROR_PROF_ALREADY_RUN, "call aclprofStop first");
    profiler.folder.clear();
  });
}

// torch_npu prints a warning at every start for each of these that is absent.
extern "C" aclError aclprofGetSupportedFeaturesV2(size_t* count, void** features) {
  static Feature supported[] = {
      {nullptr, "ATTR"}, {nullptr, "AICORE_SHAPE"}, {nullptr, "MemoryAccess"}};
  return guarded(__func__, [&] {
    result(count) = std::size(supported);
    result(features) = supported;
  });
}

// The marks of torch_npu.npu.mstx. They take the time of the call, whichever stream they name.
extern "C" uint64_t mstxRangeStartA(const char* text, aclrtStream) {
  std::lock_guard lock(profiler.mutex);
  return text && profiler.takes_marks ? profiler.timeline.start_range(text) : 0;
}

extern "C" void mstxRangeEnd(uint64_t range) { profiler.timeline.end_range(range); }

extern "C" void mstxMarkA(const char* text, aclrtStream stream) { mstxRangeStartA(text, stream); }

aclError aclprofMarkEx(const char* text, size_t length, aclrtStream stream) {
  return guarded(__func__, [&] {
    if (!text) fail(ACL_ERROR_INVALID_PARAM, "the text is NULL");
    mstxMarkA(std::string(text, length).c_str(), stream);
  });
}

// The driver's. torch_npu stamps operators with a cycle counter only from a later version on.
extern "C" int32_t halGetAPIVersion(int32_t* version) {
  return guarded(__func__, [&] { result(version) = 0; });
}
