// A CSL program, checked and compiled as cslc would, ready to load on a Device.

#ifndef WAFER_SIMULATOR_PROGRAM_H
#define WAFER_SIMULATOR_PROGRAM_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace wafer::sim {

struct Layout;

enum class Arch { WSE2, WSE3 };

/// The SDK release whose CSL is accepted.
enum class Syntax { Sdk2_10, Sdk1_4 };

struct CompileOptions {
  std::string layoutFile;
  Arch arch = Arch::WSE2;
  Syntax syntax = Syntax::Sdk2_10;
  /// Zero when --fabric-dims was not given.
  unsigned fabricWidth = 0, fabricHeight = 0;
  unsigned offsetX = 0, offsetY = 0;
  std::map<std::string, int64_t> params;
  std::map<std::string, int64_t> colors;
  bool memcpy = false;
  unsigned channels = 0;
  unsigned westBuffers = 0, eastBuffers = 0;
  /// Zero for the release's default.
  unsigned maxInlinedIterations = 0;
  /// For the layout, and again for each tile's program.
  uint64_t comptimeSteps = 50000000;
  /// Whether a long layout shows a bar, if the standard error is a terminal.
  bool showsProgress = false;
  bool warningsAsErrors = false;
  std::vector<std::string> importPaths;
  std::string outputDirectory = "out";
  /// Text by path, consulted before the disk. An import's path is its
  /// importer's folder joined with its name, without `.` and `..`.
  std::map<std::string, std::string> files;
};

/// Reads cslc's arguments, without the program's name.
llvm::Expected<CompileOptions>
parseCslcArguments(llvm::ArrayRef<std::string> arguments);

enum class ScalarType { Bool, I8, U8, I16, U16, I32, U32, I64, U64, F16, F32 };

/// What the layout declares with @export_name.
struct ExportedName {
  struct Parameter {
    std::string name;
    ScalarType type;
  };

  std::string name;
  bool isFunction = false;
  /// Of a function.
  std::vector<Parameter> parameters;
  /// Of an array.
  ScalarType element = ScalarType::U32;
  bool isMutable = false;
};

/// Immutable, so any number of Devices on any threads may share one.
class Program {
public:
  static llvm::Expected<std::shared_ptr<const Program>>
  compile(const CompileOptions &options);
  ~Program();

  unsigned width() const;
  unsigned height() const;
  /// Data plus estimated code on the fullest PE.
  unsigned bytesPerPe() const;

  /// In the order of declaration, so that an index can serve as an ID.
  llvm::ArrayRef<ExportedName> exports() const;
  /// The layout's integer parameters and its colour parameters, defaults
  /// included, as out.json lists them.
  const std::map<std::string, int64_t> &params() const;
  const std::map<std::string, int64_t> &colors() const;

  /// What cslc would warn of, each as `file:line:col: warning: text`.
  llvm::ArrayRef<std::string> warnings() const;
  /// Every file that was read, by path.
  std::map<std::string, std::string> sources() const;

  const Layout &layout() const { return *compiled; }

private:
  explicit Program(std::unique_ptr<Layout> compiled);

  std::unique_ptr<Layout> compiled;
};

} // namespace wafer::sim

#endif
