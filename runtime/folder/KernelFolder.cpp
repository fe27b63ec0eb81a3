#include "runtime/folder/KernelFolder.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

using namespace llvm;

namespace wafer {
namespace {

/// Text, or its digest, by file name.
using Files = std::map<std::string, std::string>;

/// Lists what we wrote in a directory: a header, then `digest name` lines.
constexpr StringLiteral recordName = ".wafer-files";
constexpr StringLiteral recordHeader = "wafer-files 1";

std::string join(StringRef directory, StringRef name) {
  SmallString<128> path(directory);
  sys::path::append(path, name);
  return std::string(path);
}

Expected<std::string> readText(StringRef path) {
  auto buffer = MemoryBuffer::getFile(path);
  if (!buffer)
    return createFileError(path, buffer.getError());
  return (*buffer)->getBuffer().str();
}

/// Writes the text beside `path`, and gives that file's name.
Expected<std::string> stageText(StringRef path, StringRef text) {
  if (auto failure = sys::fs::create_directories(sys::path::parent_path(path)))
    return createFileError(path, failure);
  unsigned mode = sys::fs::all_read | sys::fs::all_write;
  if (text.starts_with("#!"))
    mode |= sys::fs::all_exe;
  std::string temporary;
  int descriptor = -1;
  // The directory is locked, so the name need only avoid the user's files.
  for (unsigned attempt = 0; descriptor < 0; ++attempt) {
    temporary = (path + ".partial" + Twine(attempt)).str();
    descriptor = ::open(temporary.c_str(),
                        O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0 && errno != EEXIST)
      return createFileError(path, errnoAsErrorCode());
  }
  raw_fd_ostream out(descriptor, /*shouldClose=*/true);
  out << text;
  out.close();
  std::error_code failure = out.error();
  out.clear_error();
  if (!failure)
    return temporary;
  ::unlink(temporary.c_str());
  return createFileError(path, failure);
}

/// Replaces no file until all are written, so a full disk leaves the old ones.
Error writeTexts(StringRef directory, const Files &texts) {
  Files staged;
  scope_exit discard([&] {
    for (const auto &[path, temporary] : staged)
      ::unlink(temporary.c_str());
  });
  for (const auto &[name, text] : texts) {
    std::string path = join(directory, name);
    Expected<std::string> temporary = stageText(path, text);
    if (!temporary)
      return temporary.takeError();
    staged[path] = *temporary;
  }
  for (; !staged.empty(); staged.erase(staged.begin())) {
    const auto &[path, temporary] = *staged.begin();
    if (std::error_code failure = sys::fs::rename(temporary, path))
      return createFileError(path, failure);
  }
  return Error::success();
}

Expected<Files> readRecord(StringRef path) {
  Files record;
  if (!sys::fs::exists(path))
    return record;
  Expected<std::string> text = readText(path);
  if (!text)
    return text.takeError();
  auto [header, lines] = StringRef(*text).split('\n');
  if (header != recordHeader)
    return createStringError(
        "'" + path + "' starts with '" + header.take_front(40) + "', not '" +
        recordHeader +
        "': it is damaged, or from a newer wafercc; choose another directory");
  for (StringRef line : split(lines, '\n'))
    if (auto [digest, name] = line.split(' '); !name.empty())
      record[name.str()] = digest;
  return record;
}

std::string textOfRecord(const Files &record) {
  std::string text = (recordHeader + "\n").str();
  for (const auto &[name, digest] : record)
    text += (Twine(digest) + " " + name + "\n").str();
  return text;
}

/// Whether the file must be written; an error if that would lose anything.
Expected<bool> mustWrite(StringRef directory, const std::string &name,
                         StringRef text, const Files &record) {
  std::string path = join(directory, name);
  sys::fs::file_status status;
  if (sys::fs::status(path, status, /*follow=*/false))
    return true;
  const char *cause = "wafercc did not write it";
  if (sys::fs::is_regular_file(status)) {
    Expected<std::string> present = readText(path);
    if (!present)
      return present.takeError();
    if (*present == text)
      return false;
    if (auto written = record.find(name); written != record.end()) {
      if (written->second == digestOf(*present))
        return true;
      cause = "it was edited after wafercc wrote it";
    }
  }
  return createStringError("will not overwrite '" + path + "': " + cause +
                           "; move it away, or choose another directory");
}

void dropStaleFiles(StringRef directory, const Files &files, Files &record) {
  std::erase_if(record, [&](const auto &entry) {
    const auto &[name, digest] = entry;
    if (files.contains(name) || StringRef(name).contains('/'))
      return false;
    std::string path = join(directory, name);
    std::optional<std::string> present = expectedToOptional(readText(path));
    return !present || (digestOf(*present) == digest && !sys::fs::remove(path));
  });
}

Error writeFiles(StringRef directory, const Files &files, bool dropStale) {
  if (auto failure = sys::fs::create_directories(directory))
    return createFileError(directory, failure);
  int lock =
      ::open(directory.str().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (lock < 0)
    return createFileError(directory, errnoAsErrorCode());
  scope_exit unlock([&] { ::close(lock); });
  // Parallel compilers share a directory. Some file systems have no locks.
  ::flock(lock, LOCK_EX);

  std::string recordPath = join(directory, recordName);
  Expected<Files> record = readRecord(recordPath);
  if (!record)
    return record.takeError();
  Files pending;
  for (const auto &file : files) {
    Expected<bool> needed =
        mustWrite(directory, file.first, file.second, *record);
    if (!needed)
      return needed.takeError();
    if (*needed)
      pending.insert(file);
  }

  for (const auto &[name, text] : pending)
    (*record)[name] = digestOf(text);
  if (!pending.empty())
    pending[recordName.str()] = textOfRecord(*record);
  if (Error error = writeTexts(directory, pending))
    return error;

  size_t recorded = record->size();
  if (dropStale)
    dropStaleFiles(directory, files, *record);
  if (record->size() == recorded)
    return Error::success();
  return writeTexts(directory, {{recordName.str(), textOfRecord(*record)}});
}

bool belongsToKernel(StringRef name, bool atTop) {
  StringRef extension = sys::path::extension(name);
  if (extension == ".csl")
    return true;
  return atTop && (name == "manifest.json" || extension == ".py" ||
                   extension == ".sh" || extension == ".mlir");
}

} // namespace

std::string digestOf(StringRef text) {
  return toHex(BLAKE3::hash<16>(arrayRefFromStringRef(text)),
               /*LowerCase=*/true);
}

Expected<KernelFolder> KernelFolder::read(StringRef directory) {
  KernelFolder folder;
  std::error_code failure;
  for (sys::fs::recursive_directory_iterator
           entry(directory, failure, /*follow_symlinks=*/false),
       end;
       entry != end && !failure; entry.increment(failure)) {
    StringRef path = entry->path();
    StringRef name = path.drop_front(directory.size()).ltrim('/');
    if (name == "out" || sys::path::filename(name).starts_with(".")) {
      entry.no_push();
      continue;
    }
    if (!belongsToKernel(name, entry.level() == 0) ||
        !sys::fs::is_regular_file(path))
      continue;
    Expected<std::string> text = readText(path);
    if (!text)
      return text.takeError();
    folder.files[name.str()] = std::move(*text);
  }
  if (failure)
    return createFileError(directory, failure);
  return folder;
}

Error KernelFolder::write(StringRef directory) const {
  return writeFiles(directory, files, /*dropStale=*/true);
}

std::string KernelFolder::digest() const {
  std::string parts;
  for (const auto &[name, text] : files)
    parts += digestOf(name) + digestOf(text);
  return digestOf(parts);
}

Error writeGeneratedFile(StringRef directory, StringRef name, StringRef text) {
  return writeFiles(directory, {{name.str(), text.str()}}, /*dropStale=*/false);
}

} // namespace wafer
