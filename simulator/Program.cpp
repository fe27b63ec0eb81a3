#include "simulator/Program.h"
#include "simulator/csl/Compilation.h"

namespace wafer::sim {

Program::Program(std::unique_ptr<Layout> compiled)
    : compiled(std::move(compiled)) {}
Program::~Program() = default;

llvm::Expected<std::shared_ptr<const Program>>
Program::compile(const CompileOptions &options) {
  auto layout = std::make_unique<Layout>();
  if (llvm::Error error = guarded([&] { Compilation(options, *layout).run(); }))
    return error;
  return std::shared_ptr<const Program>(new Program(std::move(layout)));
}

unsigned Program::width() const { return compiled->width; }
unsigned Program::height() const { return compiled->height; }

unsigned Program::bytesPerPe() const {
  unsigned most = 0;
  for (const TileCode &code : compiled->codes)
    most = std::max(most, code.bytes());
  return most;
}

ArrayRef<ExportedName> Program::exports() const { return compiled->exports; }
ArrayRef<std::string> Program::warnings() const { return compiled->warnings; }

const std::map<std::string, int64_t> &Program::params() const {
  return compiled->params;
}

const std::map<std::string, int64_t> &Program::colors() const {
  return compiled->colors;
}

std::map<std::string, std::string> Program::sources() const {
  std::map<std::string, std::string> sources;
  for (const SourceFile &file : compiled->files)
    if (!file.isLibrary)
      sources[file.path] = file.text;
  return sources;
}

} // namespace wafer::sim
