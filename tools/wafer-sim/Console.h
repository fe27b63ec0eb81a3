// The host's calls to a simulated wafer, given and answered as text.

#ifndef WAFER_TOOLS_WAFER_SIM_CONSOLE_H
#define WAFER_TOOLS_WAFER_SIM_CONSOLE_H

#include "simulator/Device.h"
#include "llvm/Support/raw_ostream.h"

namespace wafer::sim {

/// Each command takes the text after its option; `wafer-sim --help` has the
/// forms.
class Console {
public:
  Console(const Program &program, Device &device, llvm::raw_ostream &out)
      : program(program), device(device), out(out),
        selected{0, 0, program.width(), program.height()} {}

  llvm::Error select(llvm::StringRef rectangle);
  llvm::Error set(llvm::StringRef assignment);
  llvm::Error load(llvm::StringRef assignment);
  llvm::Error launch(llvm::StringRef call);
  llvm::Error print(llvm::StringRef array);

private:
  llvm::Expected<const ExportedName &> find(llvm::StringRef name,
                                            bool isFunction) const;
  llvm::Error send(llvm::StringRef name, llvm::StringRef numbers,
                   bool sameForEachPe);

  const Program &program;
  Device &device;
  llvm::raw_ostream &out;
  Rectangle selected;
};

} // namespace wafer::sim

#endif
