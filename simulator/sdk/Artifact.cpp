#include "simulator/sdk/Artifact.h"
#include "simulator/Scalar.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace wafer::sim {

static constexpr int64_t artifactVersion = 1;

static json::Value describe(const ExportedName &exported) {
  json::Object entry{{"name", exported.name}};
  if (exported.isFunction) {
    json::Array parameters;
    for (const ExportedName::Parameter &parameter : exported.parameters)
      parameters.push_back(
          json::Object{{"name", parameter.name},
                       {"type", kScalarNames[int(parameter.type)]}});
    entry["parameters"] = std::move(parameters);
  }
  return entry;
}

static json::Value objectOf(const std::map<std::string, int64_t> &numbers) {
  json::Object object;
  for (const auto &[name, number] : numbers)
    object[name] = number;
  return object;
}

static Error writeJson(const Twine &path, json::Value value) {
  return writeToOutput(path.str(), [&](raw_ostream &out) {
    out << formatv("{0:2}\n", value);
    return Error::success();
  });
}

Error writeArtifact(ArrayRef<std::string> arguments,
                    const CompileOptions &options, const Program &program) {
  const std::string &directory = options.outputDirectory;
  if (std::error_code failure = sys::fs::create_directories(directory))
    return createFileError(directory, failure);
  json::Object sources;
  // JSON holds only UTF-8, and a comment may be anything.
  for (const auto &[path, text] : program.sources())
    sources[path] = encodeBase64(text);
  json::Array exports;
  for (const ExportedName &exported : program.exports())
    exports.push_back(describe(exported));
  if (Error error = writeJson(
          directory + "/program.json",
          json::Object{
              {"version", artifactVersion},
              {"arguments", json::Array(arguments)},
              {"arch", options.arch == Arch::WSE3 ? "wse3" : "wse2"},
              {"fabric",
               json::Array{options.fabricWidth, options.fabricHeight}},
              {"offsets", json::Array{options.offsetX, options.offsetY}},
              {"exports", std::move(exports)},
              {"sources", std::move(sources)}}))
    return error;
  return writeJson(directory + "/out.json",
                   json::Object{{"params", objectOf(program.params())},
                                {"colors", objectOf(program.colors())}});
}

static Expected<CompileOptions> optionsFrom(StringRef text) {
  Expected<json::Value> value = json::parse(text);
  if (!value)
    return value.takeError();
  json::Path::Root root;
  json::ObjectMapper in(*value, root);
  int64_t version = 0;
  if (in && in.map("version", version) && version > artifactVersion)
    return createStringError("format version " + Twine(version) +
                             " is newer than version " +
                             Twine(artifactVersion) + "; run cslc again");
  std::vector<std::string> arguments;
  std::map<std::string, std::string> sources;
  if (version < 1 || !in.map("arguments", arguments) ||
      !in.map("sources", sources))
    return root.getError();
  Expected<CompileOptions> options = parseCslcArguments(arguments);
  if (!options)
    return options.takeError();
  for (const auto &[path, encoded] : sources) {
    std::vector<char> bytes;
    if (Error error = decodeBase64(encoded, bytes))
      return error;
    options->files[path].assign(bytes.begin(), bytes.end());
  }
  return options;
}

Expected<std::shared_ptr<const Program>> readArtifact(StringRef directory) {
  std::string path = (directory + "/program.json").str();
  auto buffer = MemoryBuffer::getFile(path);
  if (!buffer)
    return createFileError(path, buffer.getError());
  Expected<CompileOptions> options = optionsFrom((*buffer)->getBuffer());
  if (!options)
    return createFileError(path, options.takeError());
  return Program::compile(*options);
}

} // namespace wafer::sim
