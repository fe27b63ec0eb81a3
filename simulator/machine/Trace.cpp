#include "simulator/machine/Trace.h"
#include "llvm/Support/FormatVariadic.h"
#include <atomic>
#include <mutex>

namespace wafer::sim {

namespace json = llvm::json;

/// Perfetto holds a whole trace in a browser's memory.
constexpr uint64_t kMostEvents = 1000000;
constexpr size_t kLargestBatch = 1 << 20;
constexpr unsigned kHostSlot = Pe::kMainThread + 1;
/// As on Linux, Perfetto gives a process's first thread its number, and no two
/// threads share one.
constexpr int64_t kThreadsPerProcess = 16;
constexpr StringRef kHeader = R"({"displayTimeUnit":"ns","traceEvents":[)";
constexpr StringRef kFooter = "\n]}\n";

/// Every device of the process that names one path adds to one file.
struct Trace::File {
  static File &named(const std::string &path) {
    // Never destroyed, since a user's destructor may still launch.
    static auto &files = *new std::map<std::string, File>;
    static std::mutex mutex;
    std::scoped_lock lock(mutex);
    return files.try_emplace(path, path).first->second;
  }

  explicit File(const std::string &path) : path(path), out(path, openFailure) {}

  /// Each event starts with a comma.
  void append(StringRef events) {
    std::scoped_lock lock(mutex);
    if (openFailure)
      refuse(openFailure.message());
    if (!out.supportsSeeking())
      refuse("it is not a regular file");
    out.seek(end);
    if (!end)
      out << kHeader;
    out << events.drop_front(end ? 0 : 1);
    end = out.tell();
    out << kFooter;
    out.flush();
    if (out.has_error())
      refuse(out.error().message());
  }

  [[noreturn]] void refuse(const Twine &reason) const {
    fail("error: cannot write the trace '" + path + "': " + reason);
  }

  std::atomic<uint64_t> events = 0;
  std::atomic<int64_t> processes = 0;

  const std::string path;
  std::mutex mutex;
  std::error_code openFailure;
  llvm::raw_fd_ostream out;
  /// Where the footer starts.
  uint64_t end = 0;
};

/// Names and paths may be in any encoding.
static std::string textOf(const Twine &text) {
  std::string bytes = text.str();
  return json::isUTF8(bytes) ? bytes : json::fixUTF8(bytes);
}

static double microseconds(Time cycles) { return cycles / 1000.0; }

static json::Object remark(const Twine &text, Time time) {
  return json::Object{{"ph", "i"},
                      {"s", "g"},
                      {"name", textOf(text)},
                      {"ts", microseconds(time)}};
}

static json::Object label(StringRef kind, int64_t process, int64_t thread,
                          const Twine &name) {
  return json::Object{{"ph", "M"},
                      {"name", kind},
                      {"pid", process},
                      {"tid", thread},
                      {"args", json::Object{{"name", textOf(name)}}}};
}

Trace::Trace(const LoadOptions &options, llvm::MutableArrayRef<Pe> pes)
    : file(File::named(options.traceFile)) {
  for (Pe &pe : pes) {
    pe.isTraced = options.tracedPes.contains(pe.x, pe.y);
    if (!pe.isTraced)
      continue;
    int64_t process = lanes[&pe].process =
        ++file.processes * kThreadsPerProcess;
    add(label("process_name", process, process,
              options.name + " " + pe.name()));
  }
  if (lanes.empty()) {
    std::string text = "no PE of " + options.name +
                       " is in the trace's window; its last is " +
                       pes.back().name();
    add(remark(text, 0));
    llvm::errs() << "wafer: warning: " + text + "\n";
  }
  flush();
}

void Trace::add(json::Object event) {
  uint64_t earlier = file.events++;
  if (earlier > kMostEvents)
    return;
  if (earlier == kMostEvents)
    event = remark("the trace is full, and ends here",
                   event.getNumber("ts").value_or(0) * 1000);
  llvm::raw_string_ostream(unwritten) << ",\n" << json::Value(std::move(event));
  if (unwritten.size() > kLargestBatch)
    flush();
}

void Trace::addSlice(const Pe &pe, unsigned slot, const Twine &name, Time start,
                     Time end, json::Object details) {
  Lane &lane = lanes[&pe];
  int64_t thread = lane.process + (slot == Pe::kMainThread ? 0 : slot + 1);
  if (!(std::exchange(lane.named, lane.named | 1 << slot) >> slot & 1))
    add(label("thread_name", lane.process, thread,
              slot == kHostSlot ? "host transfers"
              : slot == Pe::kMainThread
                  ? "core"
                  : "microthread " + std::to_string(slot)));
  details["cycles"] = end - start;
  add(json::Object{{"ph", "X"},
                   {"name", textOf(name)},
                   {"pid", lane.process},
                   {"tid", thread},
                   {"ts", microseconds(start)},
                   {"dur", microseconds(end - start)},
                   {"args", std::move(details)}});
}

void Trace::beginTask(const Pe &pe, const Function &task) {
  lanes[&pe].task = &task;
  lanes[&pe].taskStart = pe.clock;
}

void Trace::endTask(const Pe &pe) {
  Lane &lane = lanes[&pe];
  addSlice(pe, Pe::kMainThread, std::exchange(lane.task, nullptr)->name,
           lane.taskStart, pe.clock, {});
}

void Trace::addOperation(const Operation &operation, unsigned slot, Time end) {
  if (file.events > kMostEvents)
    return;
  std::string name = std::string("@") + infoOf(operation.site->op).name;
  for (const Port &port : operation.ports)
    if (port.color >= 0)
      name += llvm::formatv(" {0} colour {1}",
                            port.kind == OperandKind::FabricIn ? "from" : "to",
                            int(port.color));
  addSlice(*operation.pe, slot,
           name + (operation.isFinished() ? "" : ", unfinished"),
           operation.startedAt, end,
           json::Object{{"elements", operation.done},
                        {"source", textOf(operation.site->location.str())}});
}

void Trace::addHostCopy(const Pe &pe, const Twine &what, unsigned elements) {
  addSlice(pe, kHostSlot, what, pe.clock, pe.commandEnd,
           json::Object{{"elements", elements}});
}

void Trace::addUnfinished(Time time) {
  for (auto &[pe, lane] : lanes) {
    Time end = std::max(time, pe->clock);
    for (auto [slot, operation] : llvm::enumerate(pe->operations))
      if (operation)
        addOperation(*operation, slot,
                     operation->isFinished() ? operation->readyAt : end);
    if (lane.task)
      addSlice(*pe, Pe::kMainThread, lane.task->name + ", unfinished",
               lane.taskStart, end, {});
  }
}

void Trace::flush() {
  if (!unwritten.empty())
    file.append(std::exchange(unwritten, {}));
}

} // namespace wafer::sim
