#include "runtime/launch/Messages.h"

#include <dlfcn.h>

namespace wafer {
namespace {

/// A handle is a pointer in Open MPI and an int in MPICH; either travels in one
/// register. The PMPI names keep these calls out of a user's profile.
struct Mpi {
  template <typename Function>
  static Function *find(const char *name) {
    return reinterpret_cast<Function *>(dlsym(RTLD_DEFAULT, name));
  }

  using GetExtent = int(Word datatype, Word *lower, Word *extent);
  using GetSize = int(Word datatype, int *size);
  using Unpack = int(const void *packed, int bytes, int *position, Word buffer,
                     int count, Word datatype, Word communicator);
  GetExtent *extent = find<GetExtent>("PMPI_Type_get_extent");
  GetExtent *trueExtent = find<GetExtent>("PMPI_Type_get_true_extent");
  GetSize *size = find<GetSize>("PMPI_Type_size");
  Unpack *unpack = find<Unpack>("PMPI_Unpack");
};

/// Past this, finding the gaps in a message would take too much memory.
constexpr Word widestMessage = Word(1) << 30;

Run bytesAt(Word address, Word bytes) {
  return {.address = address, .count = bytes, .stride = 1, .bytes = 1};
}

} // namespace

std::optional<std::vector<Run>>
runsOfMessage(Word buffer, int count, Word datatype, Word communicator) {
  static const Mpi mpi;
  if (count <= 0)
    return std::vector<Run>();
  Word unused = 0, stride = 0, lower = 0, extent = 0;
  int size = 0;
  if (!mpi.extent || !mpi.trueExtent || !mpi.size || !mpi.unpack ||
      mpi.extent(datatype, &unused, &stride) ||
      mpi.trueExtent(datatype, &lower, &extent) || mpi.size(datatype, &size))
    return std::nullopt;
  lower += std::min<Word>(0, (count - 1) * stride);
  extent += (count - 1) * std::abs(stride);
  Word bytes = Word(size) * count;
  if (size < 0 || bytes >= extent || extent > widestMessage)
    return std::vector{bytesAt(buffer + lower, extent)};

  // Unpacking ones into zeros shows the bytes of a derived type.
  std::string ones(bytes, 1), marks(extent, 0);
  int position = 0;
  if (mpi.unpack(ones.data(), bytes, &position,
                 reinterpret_cast<Word>(marks.data()) - lower, count, datatype,
                 communicator))
    return std::nullopt;
  std::vector<Run> runs;
  for (size_t begin = marks.find(1); begin != std::string::npos;) {
    size_t end = std::min(marks.find('\0', begin), marks.size());
    runs.push_back(bytesAt(buffer + lower + begin, end - begin));
    begin = marks.find(1, end);
  }
  return runs;
}

} // namespace wafer
