// The Cerebras SDK's two commands, run in a scratch copy of a kernel's folder.
// They start containers that see only their working directory.

#ifndef WAFER_RUNTIME_BACKENDS_SDKSESSION_H
#define WAFER_RUNTIME_BACKENDS_SDKSESSION_H

#include "runtime/backends/Backend.h"
#include "runtime/backends/ChildProcess.h"
#include "llvm/Support/JSON.h"
#include <filesystem>

namespace wafer {

/// Requests and replies are JSON lines, and words pass through a file.
class SdkSession final : public Backend {
public:
  /// Compiles, or takes the result from the cache.
  static llvm::Expected<std::unique_ptr<SdkSession>>
  compile(const KernelSource &source, const Settings &settings);
  ~SdkSession() override;

  /// Starts `cs_python run.py --serve`, which loads the wafer.
  llvm::Error load();
  /// Frees the wafer. Its memory is lost.
  llvm::Error unload();

  llvm::Error write(llvm::StringRef symbol, Region region,
                    llvm::ArrayRef<uint32_t> words) override;
  llvm::Error read(llvm::StringRef symbol, Region region,
                   llvm::MutableArrayRef<uint32_t> words) override;
  llvm::Expected<RunCost> run(llvm::ArrayRef<uint32_t> scalars) override;
  llvm::Error call(llvm::StringRef function,
                   llvm::ArrayRef<int16_t> arguments) override;
  uint64_t bytesPerPe() const override { return estimatedBytes; }

private:
  SdkSession() = default;
  llvm::Error runCslc(const KernelSource &source, const Settings &settings);
  llvm::Expected<llvm::json::Object> awaitReply();
  llvm::Expected<llvm::json::Object> ask(llvm::json::Object request);

  std::string cslc, python, systemAddress;
  std::filesystem::path scratch;
  pid_t creator = 0;
  uint64_t estimatedBytes = 0;
  std::unique_ptr<ChildProcess> server;
};

} // namespace wafer

#endif
