#include "frontend/emit/Owners.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include <filesystem>
#include <sys/file.h>

using namespace llvm;

namespace wafer::frontend {

/// The header, then an entry and its source in turn, each ended by a NUL. A
/// source is relative to the directory, and a later pair overrules an earlier.
static constexpr StringLiteral recordName = ".wafer-sources",
                               recordHeader = "wafer-sources 1\n";

Expected<std::string> claimEntry(StringRef directory, StringRef entry,
                                 StringRef source) {
  std::filesystem::path folder(directory.str());
  std::string path = folder / recordName.str();
  int file = -1;
  std::error_code failure = sys::fs::create_directories(directory);
  if (!failure)
    failure = sys::fs::openFileForWrite(path, file, sys::fs::CD_OpenAlways,
                                        sys::fs::OF_Append);
  if (failure)
    return createFileError(directory, failure);
  raw_fd_ostream out(file, /*shouldClose=*/true);
  // Parallel compilers share a directory. Some file systems have no locks.
  ::flock(file, LOCK_EX);
  auto record = MemoryBuffer::getFile(path);
  if (!record)
    return createFileError(path, record.getError());
  StringRef text = (*record)->getBuffer();
  if (text.empty())
    out << recordHeader;
  else if (!text.consume_front(recordHeader))
    return createStringError(
        "'" + path +
        "' is damaged, or from a newer wafercc; choose another directory");

  StringRef owner;
  while (!text.empty()) {
    auto [name, rest] = text.split('\0');
    if (name == entry)
      owner = rest.split('\0').first;
    text = rest.split('\0').second;
  }
  std::error_code ignored;
  std::string own = std::filesystem::relative(source.str(), folder, ignored),
              rival;
  if (owner != own &&
      std::filesystem::is_regular_file(folder / owner.str(), ignored))
    rival = std::filesystem::relative(folder / owner.str(), ignored);
  else if (owner != own)
    out << entry << '\0' << own << '\0';
  out.close();
  failure = out.error();
  out.clear_error();
  if (failure)
    return createFileError(path, failure);
  return rival;
}

} // namespace wafer::frontend
