#include "runtime/launch/HostMemory.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"
#include <cstring>
#include <numeric>
#include <sys/uio.h>
#include <unistd.h>

namespace wafer {

RunIndex::RunIndex(std::vector<Run> unsorted) : runs(std::move(unsorted)) {
  llvm::sort(runs,
             [](const Run &a, const Run &b) { return a.address < b.address; });
  for (const Run &run : runs)
    ends.push_back(std::max(run.end(), ends.empty() ? 0 : ends.back()));
}

void RunIndex::forEachOverlap(
    const Run &range, llvm::function_ref<void(const Run &, Span)> visit) const {
  if (runs.empty() || range.end() <= runs.front().address ||
      range.address >= ends.back())
    return;
  auto visitBytes = [&](Word begin, Word end) {
    for (size_t i = llvm::upper_bound(ends, begin) - ends.begin();
         i < runs.size() && runs[i].address < end; ++i) {
      const Run &run = runs[i];
      if (run.end() <= begin)
        continue;
      int64_t stride = std::max<int64_t>(run.stride, 1);
      Span elements{std::max<int64_t>(
                        0, llvm::divideCeilSigned(
                               begin - run.address - run.bytes + 1, stride)),
                    std::min(run.count, llvm::divideCeilSigned(
                                            end - run.address, stride))};
      if (elements.size() > 0)
        visit(run, elements);
    }
  };
  if (range.stride <= range.bytes)
    return visitBytes(range.address, range.end());
  for (Word begin = range.address; begin < range.end(); begin += range.stride)
    visitBytes(begin, begin + range.bytes);
}

void storeCell(const Run &run, int64_t index, ScalarType type, uint32_t bits) {
  if (run.bytes == sizeof(uint32_t))
    std::memcpy(run.at(index), &bits, sizeof(uint32_t));
  else
    writeScalar(run.at(index), type, fromWafer(type, bits));
}

Word locate(const HostView &view, Word base, llvm::ArrayRef<int64_t> index,
            std::vector<Run> &reads) {
  Word address = base;
  for (auto [level, step] : llvm::enumerate(view.steps)) {
    if (level > 0) {
      reads.push_back(
          {.address = address, .bytes = sizeof(void *), .name = view.name});
      address = readScalar(reads.back().at(0), ScalarType::I64);
    }
    if (isNull(address))
      return 0;
    address += step.offset;
    for (auto [stride, position] : llvm::zip(step.strides, index))
      address += stride * position;
  }
  return address;
}

/// The parts of one row that the footprint covers.
static llvm::SmallVector<Span> coveredSpans(const Binding::Field &field,
                                            llvm::ArrayRef<int64_t> row) {
  llvm::SmallVector<Span> spans, merged;
  for (const std::vector<Span> &box : field.footprint)
    if (llvm::equal(llvm::drop_end(box), row, [](Span span, int64_t index) {
          return span.begin <= index && index < span.end;
        }))
      spans.push_back(box.back());
  llvm::sort(spans);
  for (Span span : spans) {
    if (merged.empty() || span.begin > merged.back().end)
      merged.push_back(span);
    merged.back().end = std::max(merged.back().end, span.end);
  }
  return merged;
}

std::vector<Run> runsOf(const Binding::Field &field, Word base,
                        std::vector<Run> &reads) {
  const HostView &view = field.view;
  bool isScattered =
      llvm::any_of(llvm::drop_end(view.steps), [](const HostView::Step &step) {
        return step.strides.back() != 0;
      });
  Span last = field.bounds.back();
  int64_t rows = 1;
  for (Span span : llvm::drop_end(field.bounds))
    rows *= span.size();

  std::vector<Run> runs;
  llvm::SmallVector<int64_t, 3> index(field.bounds.size());
  for (int64_t row = 0; row < rows; ++row) {
    int64_t rest = row;
    for (size_t axis = index.size() - 1; axis-- > 0;
         rest /= field.bounds[axis].size())
      index[axis] = field.bounds[axis].begin + rest % field.bounds[axis].size();
    for (Span span : coveredSpans(field, llvm::ArrayRef(index).drop_back())) {
      int64_t count = isScattered ? 1 : span.size();
      for (index.back() = span.begin; index.back() < span.end;
           index.back() += count)
        runs.push_back({locate(view, base, index, reads), count,
                        count > 1 ? view.steps.back().strides.back() : 0,
                        bytesOf(view.type), field.written, view.name,
                        row * last.size() + index.back() - last.begin});
    }
  }
  return runs;
}

bool isReadable(llvm::ArrayRef<Run> runs) {
  static const Word pageBytes = ::getpagesize();
  std::vector<iovec> pages;
  for (const Run &run : runs)
    for (Word address = run.address; address < run.end();) {
      Word page = address & -pageBytes;
      iovec byte{reinterpret_cast<void *>(page), 1};
      if (pages.empty() || pages.back().iov_base != byte.iov_base)
        pages.push_back(byte);
      address = std::max(page + pageBytes, address + run.stride);
    }
  // The kernel reads on our behalf, and reports a fault instead of raising it.
  char bytes[IOV_MAX];
  for (size_t first = 0; first < pages.size(); first += IOV_MAX) {
    iovec into{bytes, std::min<size_t>(pages.size() - first, IOV_MAX)};
    ssize_t read = ::process_vm_readv(::getpid(), &into, 1, &pages[first],
                                      into.iov_len, 0);
    // A sandbox may forbid the call.
    if (read < 0 ? errno == EFAULT : size_t(read) < into.iov_len)
      return false;
  }
  return true;
}

/// For runs whose extents overlap: whether they do more than interleave, as the
/// members of an array of structures do.
static bool mayShare(const Run &a, const Run &b) {
  int64_t period = std::gcd(a.stride, b.stride);
  if (period == 0)
    return true;
  int64_t gap = llvm::mod(b.address - a.address, period);
  return gap < a.bytes || period - gap < b.bytes;
}

std::optional<std::pair<Run, Run>> findOverlap(std::vector<Run> runs) {
  llvm::sort(runs,
             [](const Run &a, const Run &b) { return a.address < b.address; });
  // Those that have not ended yet; runs that are only read never meet.
  std::vector<const Run *> open[2];
  for (const Run &run : runs) {
    for (bool written : {true, false}) {
      if (!written && !run.written)
        continue;
      llvm::erase_if(open[written], [&](const Run *other) {
        return other->end() <= run.address;
      });
      for (const Run *other : open[written])
        if (mayShare(*other, run))
          return written ? std::pair(*other, run) : std::pair(run, *other);
    }
    open[run.written].push_back(&run);
  }
  return std::nullopt;
}

} // namespace wafer
