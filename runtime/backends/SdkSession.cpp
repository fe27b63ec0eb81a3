#include "runtime/backends/SdkSession.h"
#include "runtime/ArtifactCache.h"
#include "runtime/folder/HostScripts.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include <fstream>
#include <unistd.h>

using namespace llvm;

namespace wafer {

// run.py has the other half of these.
static constexpr int protocolVersion = 1;
static constexpr StringLiteral replyPrefix = "wafer-reply ";
static constexpr const char *transferFile = "transfer.bin";
static constexpr const char *outputDirectory = "out";

static Expected<std::string> findTool(StringRef name) {
  ErrorOr<std::string> found = sys::findProgramByName(name);
  if (!found)
    return createStringError(
        "WAFER_BACKEND=sdk needs the Cerebras SDK, and its '" + name +
        "' is not on PATH; add the SDK's directory to PATH, or that of "
        "wafercc's stand-ins (lib/wafer/sdk/bin once installed, else "
        "build/sdk/bin), or unset WAFER_BACKEND to use the built-in simulator");
  SmallString<128> path(*found);
  if (std::error_code failure = sys::fs::make_absolute(path))
    return createFileError(path, failure);
  return std::string(path);
}

/// Changes when the CSL, the command or the installed SDK does.
static std::string cacheKey(const KernelFolder &folder,
                            ArrayRef<std::string> command) {
  KernelFolder inputs = folder;
  std::erase_if(inputs.files, [](const auto &file) {
    return !StringRef(file.first).ends_with(".csl");
  });
  inputs.files["command"] = join(command, "\n");
  sys::fs::file_status status;
  if (!sys::fs::status(command[0], status))
    inputs.files["installed"] = std::to_string(
        status.getLastModificationTime().time_since_epoch().count());
  return inputs.digest();
}

Expected<std::unique_ptr<SdkSession>>
SdkSession::compile(const KernelSource &source, const Settings &settings) {
  std::unique_ptr<SdkSession> session(new SdkSession);
  session->systemAddress = settings.systemAddress;
  session->estimatedBytes = source.manifest.bytesPerPe;
  session->creator = ::getpid();
  if (Error error = findTool("cslc").moveInto(session->cslc))
    return error;
  if (Error error = findTool("cs_python").moveInto(session->python))
    return error;

  SmallString<128> scratch;
  if (auto failure = sys::fs::createUniqueDirectory("wafer", scratch))
    return createStringError("cannot create a temporary directory for cslc: " +
                             failure.message() + "; set TMPDIR");
  session->scratch = scratch.c_str();
  if (Error error = source.folder.write(scratch))
    return error;
  if (Error error = session->runCslc(source, settings))
    return error;
  return session;
}

Error SdkSession::runCslc(const KernelSource &source,
                          const Settings &settings) {
  std::vector<std::string> command{cslc, Manifest::layoutFile};
  append_range(command,
               cslcFlags(source.manifest, systemAddress.empty()
                                              ? FabricSize::Smallest
                                              : FabricSize::WholeWafer));
  append_values(command, "-o", outputDirectory);

  ArtifactCache cache(settings.cacheDirectory, "cslc-1");
  std::string key = cacheKey(source.folder, command);
  std::filesystem::path output = scratch / outputDirectory;
  if (cache.fetchTree(key, output))
    return Error::success();

  auto child = ChildProcess::start(command, scratch);
  if (!child)
    return child.takeError();
  if (Error error = (*child)->finish()) {
    if (source.directory.empty())
      return error;
    return createFileError(source.directory, std::move(error));
  }
  if (!sys::fs::is_directory(output.string()))
    return (*child)->failure("wrote no program");
  cache.storeTree(key, output);
  return Error::success();
}

SdkSession::~SdkSession() {
  server.reset();
  std::error_code ignored;
  if (!scratch.empty() && creator == ::getpid())
    std::filesystem::remove_all(scratch, ignored);
}

Error SdkSession::load() {
  std::vector<std::string> command{python, "run.py", "--name", outputDirectory,
                                   "--serve"};
  if (!systemAddress.empty())
    command.push_back("--cmaddr=" + systemAddress);
  if (Error error = ChildProcess::start(command, scratch).moveInto(server))
    return error;
  Expected<json::Object> greeting = awaitReply();
  if (!greeting)
    return greeting.takeError();
  int64_t found = greeting->getInteger("protocol").value_or(0);
  if (found != protocolVersion)
    return createStringError("the kernel's run.py speaks protocol version " +
                             Twine(found) + ", and this runtime version " +
                             Twine(protocolVersion));
  return Error::success();
}

Error SdkSession::unload() {
  std::unique_ptr<ChildProcess> stopping = std::move(server);
  return stopping ? stopping->finish() : Error::success();
}

Expected<json::Object> SdkSession::awaitReply() {
  std::optional<std::string> line = server->receiveAfter(replyPrefix);
  if (!line) {
    if (Error error = server->finish())
      return error;
    return server->failure("ended without an answer");
  }
  std::optional<json::Value> reply = expectedToOptional(json::parse(*line));
  if (!reply || !reply->getAsObject())
    return server->failure("gave the unreadable answer '" + *line + "'");
  return std::move(*reply->getAsObject());
}

Expected<json::Object> SdkSession::ask(json::Object request) {
  if (creator != ::getpid())
    return createStringError(
        "the wafer belongs to the process that this one was forked from");
  if (!server)
    return createStringError("the kernel is no longer loaded");
  std::string line;
  raw_string_ostream(line) << json::Value(std::move(request)) << '\n';
  server->send(line);
  return awaitReply();
}

static json::Object transferRequest(StringRef command, StringRef symbol,
                                    Region region) {
  return json::Object{{"command", command},
                      {"symbol", symbol},
                      {"file", transferFile},
                      {"region", json::Array{region.x, region.y, region.width,
                                             region.height, region.words}}};
}

Error SdkSession::write(StringRef symbol, Region region,
                        ArrayRef<uint32_t> words) {
  std::ofstream file(scratch / transferFile, std::ios::binary);
  file.write(reinterpret_cast<const char *>(words.data()),
             words.size() * sizeof(uint32_t));
  file.close();
  if (!file)
    return createFileError((scratch / transferFile).string(),
                           errnoAsErrorCode());
  return ask(transferRequest("write", symbol, region)).takeError();
}

Error SdkSession::read(StringRef symbol, Region region,
                       MutableArrayRef<uint32_t> words) {
  if (Error error = ask(transferRequest("read", symbol, region)).takeError())
    return error;
  std::ifstream file(scratch / transferFile, std::ios::binary);
  if (!file.read(reinterpret_cast<char *>(words.data()),
                 words.size() * sizeof(uint32_t)))
    return server->failure("returned only part of '" + symbol + "'");
  return Error::success();
}

Expected<RunCost> SdkSession::run(ArrayRef<uint32_t> scalars) {
  Expected<json::Object> reply =
      ask(json::Object{{"command", "run"}, {"scalars", json::Array(scalars)}});
  if (!reply)
    return reply.takeError();
  std::optional<int64_t> cycles = reply->getInteger("cycles");
  if (!cycles)
    return server->failure("gave no cycle count");
  return RunCost{static_cast<uint64_t>(*cycles)};
}

Error SdkSession::call(StringRef function, ArrayRef<int16_t> arguments) {
  return ask(json::Object{{"command", "call"},
                          {"function", function},
                          {"arguments", json::Array(arguments)}})
      .takeError();
}

} // namespace wafer
