#include "simulator/Headroom.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <sys/resource.h>

using namespace llvm;

namespace wafer::sim {

constexpr uint64_t kKibibyte = 1 << 10, kMebibyte = 1 << 20;

static std::string readFile(const Twine &path) {
  auto buffer = MemoryBuffer::getFileAsStream(path);
  return buffer ? (*buffer)->getBuffer().str() : "";
}

/// The number after `label` at the start of a line.
static std::optional<uint64_t> findNumber(StringRef text, StringRef label) {
  uint64_t number;
  for (StringRef line : split(text, '\n'))
    if (line.consume_front(label) &&
        !(line = line.ltrim()).consumeInteger(10, number))
      return number;
  return std::nullopt;
}

static void narrow(Headroom &room, std::optional<uint64_t> most, uint64_t used,
                   const char *limit) {
  if (most && *most - std::min(*most, used) < room.bytes)
    room = {*most - std::min(*most, used), limit};
}

/// Each line is `ID:CONTROLLERS:PATH`; version 2 names no controllers. Cached
/// files count against a group too, but give way.
static void applyControlGroups(Headroom &room, StringRef root, uint64_t swap) {
  std::string groups = readFile(root + "/proc/self/cgroup");
  for (StringRef line : split(groups, '\n')) {
    auto [controllers, group] = line.split(':').second.split(':');
    bool isOld = controllers == "memory";
    if (!isOld && !controllers.empty())
      continue;
    for (; !group.empty(); group = sys::path::parent_path(group)) {
      std::string files =
          (root + "/sys/fs/cgroup/" + controllers + group + "/memory.").str();
      std::optional<uint64_t> most =
          findNumber(readFile(files + (isOld ? "limit_in_bytes" : "max")), "");
      if (!most)
        continue;
      std::optional<uint64_t> used =
          findNumber(readFile(files + "stat"), isOld ? "total_rss " : "anon ");
      *most += std::min(
          swap, findNumber(readFile(files + "swap.max"), "").value_or(swap));
      narrow(room, most, used.value_or(0), "the control group's limit");
    }
  }
}

Headroom findHeadroom(StringRef root) {
  Headroom room;
  std::string memory = readFile(root + "/proc/meminfo");
  uint64_t swap = findNumber(memory, "SwapFree:").value_or(0) * kKibibyte;
  if (std::optional<uint64_t> free = findNumber(memory, "MemAvailable:"))
    room = {*free * kKibibyte + swap, "this computer"};
  applyControlGroups(room, root, swap);

  std::string status = readFile(root + "/proc/self/status");
  for (auto [resource, usage, name] :
       {std::tuple(RLIMIT_AS, "VmSize:", "ulimit -v"),
        {RLIMIT_DATA, "VmData:", "ulimit -d"}})
    if (rlimit most;
        !::getrlimit(resource, &most) && most.rlim_cur != RLIM_INFINITY)
      narrow(room, most.rlim_cur,
             findNumber(status, usage).value_or(0) * kKibibyte, name);
  return room;
}

Error checkHeadroom(uint64_t bytes, const Twine &purpose) {
  // Asking takes longer than a small simulation does.
  if (bytes < 16 * kMebibyte)
    return Error::success();
  Headroom room = findHeadroom();
  if (bytes <= room.bytes)
    return Error::success();
  return createStringError(purpose + " needs about " +
                           Twine(bytes / kMebibyte) + " MiB of memory, and " +
                           room.limit + " leaves " +
                           Twine(room.bytes / kMebibyte) + " MiB");
}

} // namespace wafer::sim
