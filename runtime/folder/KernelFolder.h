// The files of one compiled kernel, in memory or on disk.

#ifndef WAFER_RUNTIME_FOLDER_KERNELFOLDER_H
#define WAFER_RUNTIME_FOLDER_KERNELFOLDER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <string>

namespace wafer {

struct KernelFolder {
  /// Text by file name, relative to the folder.
  std::map<std::string, std::string> files;

  /// Reads the CSL under `directory`, and the manifest, scripts and IR at its
  /// top. Data and cslc's output are left out.
  static llvm::Expected<KernelFolder> read(llvm::StringRef directory);

  /// Makes `directory` hold these files, and drops those left by an earlier
  /// write. If that would replace a file which we did not write, or one that
  /// was edited since, it fails and changes nothing.
  llvm::Error write(llvm::StringRef directory) const;

  /// A digest of every name and text, in hexadecimal.
  std::string digest() const;
};

/// Writes one file with the care of `KernelFolder::write`, and leaves the rest
/// of `directory` alone.
llvm::Error writeGeneratedFile(llvm::StringRef directory, llvm::StringRef name,
                               llvm::StringRef text);

/// 128 bits of a cryptographic hash of `text`, in hexadecimal.
std::string digestOf(llvm::StringRef text);

} // namespace wafer

#endif
