// Reads and writes manifest.json.

#include "runtime/folder/Manifest.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace wafer {

static constexpr StringLiteral typeNames[] = {"f32", "i32"};
static constexpr StringLiteral acrossNames[] = {"none", "x", "y", "line"};

template <typename Enum>
static bool readEnum(const json::Value &value, ArrayRef<StringLiteral> names,
                     Enum &result) {
  const auto *found = find(names, value.getAsString().value_or(""));
  if (found == names.end())
    return false;
  result = static_cast<Enum>(found - names.begin());
  return true;
}

// json::ObjectMapper finds these overloads by their arguments.

static bool fromJSON(const json::Value &value, Manifest::Type &type,
                     json::Path path) {
  if (readEnum(value, typeNames, type))
    return true;
  path.report("expected f32 or i32");
  return false;
}

static bool fromJSON(const json::Value &value, Manifest::Across &across,
                     json::Path path) {
  if (readEnum(value, acrossNames, across))
    return true;
  path.report("expected x, y, line or none");
  return false;
}

static bool fromJSON(const json::Value &value, TileAxis &axis,
                     json::Path path) {
  json::ObjectMapper in(value, path);
  return in && in.map("lower", axis.lower) && in.map("upper", axis.upper) &&
         in.map("size", axis.size) && in.map("below", axis.below) &&
         in.map("above", axis.above);
}

static bool fromJSON(const json::Value &value, Manifest::Tiling &tiling,
                     json::Path path) {
  json::ObjectMapper in(value, path);
  return in && in.map("steps", tiling.steps) && in.map("axes", tiling.axes);
}

static bool fromJSON(const json::Value &value, Manifest::Shuttle &shuttle,
                     json::Path path) {
  json::ObjectMapper in(value, path);
  return in && in.map("entry", shuttle.entry) &&
         in.map("symbol", shuttle.symbol) && in.map("words", shuttle.words);
}

static bool fromJSON(const json::Value &value, Manifest::Whole &whole,
                     json::Path path) {
  json::ObjectMapper in(value, path);
  return in && in.map("tile_axis", whole.tileAxis) &&
         in.map("lower", whole.lower) && in.map("upper", whole.upper);
}

static bool fromJSON(const json::Value &value, Manifest::Axis &axis,
                     json::Path path) {
  json::ObjectMapper in(value, path);
  return in && in.map("lower", axis.lower) && in.map("upper", axis.upper) &&
         in.map("across", axis.across) && in.map("origin", axis.origin) &&
         in.map("block", axis.block) && in.map("stride", axis.stride) &&
         in.map("whole", axis.whole);
}

static bool fromJSON(const json::Value &value, Manifest::Field &field,
                     json::Path path) {
  json::ObjectMapper in(value, path);
  return in && in.map("name", field.name) && in.map("symbol", field.symbol) &&
         in.map("type", field.type) && in.map("read", field.read) &&
         in.map("written", field.written) && in.map("words", field.words) &&
         in.map("offset", field.offset) && in.map("axes", field.axes) &&
         in.mapOptional("replayed", field.replayed);
}

static bool fromJSON(const json::Value &value, Manifest::Scalar &scalar,
                     json::Path path) {
  json::ObjectMapper in(value, path);
  return in && in.map("name", scalar.name) && in.map("type", scalar.type) &&
         in.map("suggested", scalar.suggested);
}

static bool fromJSON(const json::Value &value, Manifest::Result &result,
                     json::Path path) {
  json::ObjectMapper in(value, path);
  return in && in.map("name", result.name) && in.map("type", result.type);
}

static bool fromJSON(const json::Value &value, Manifest &manifest,
                     json::Path path) {
  json::ObjectMapper in(value, path);
  return in && in.map("kernel", manifest.kernel) &&
         in.map("signature", manifest.signature) &&
         in.map("arch", manifest.arch) && in.map("sdk", manifest.sdk) &&
         in.map("width", manifest.width) && in.map("height", manifest.height) &&
         in.map("bytes_per_pe", manifest.bytesPerPe) &&
         in.map("entry", manifest.entry) &&
         in.map("scalars", manifest.scalars) &&
         in.map("results", manifest.results) &&
         in.map("fields", manifest.fields) &&
         in.map("tiling", manifest.tiling) &&
         in.map("shuttle", manifest.shuttle);
}

/// LLVM's parser recurses, so depth is checked first.
static bool nestsTooDeeply(StringRef text) {
  constexpr int mostDepth = 32;
  int depth = 0;
  bool inString = false;
  for (size_t at = 0; at < text.size() && depth <= mostDepth; ++at) {
    char next = text[at];
    if (next == '"')
      inString = !inString;
    else if (inString)
      at += next == '\\';
    else
      depth += (next == '[' || next == '{') - (next == ']' || next == '}');
  }
  return depth > mostDepth;
}

Expected<Manifest> Manifest::fromJson(StringRef text) {
  if (nestsTooDeeply(text))
    return createStringError("the manifest nests too deeply");
  Expected<json::Value> value = json::parse(text);
  if (!value)
    return createStringError("the manifest is not JSON: " +
                             toString(value.takeError()));
  const json::Object *object = value->getAsObject();
  int64_t found = object ? object->getInteger("version").value_or(0) : 0;
  if (found < 1)
    return createStringError("the manifest has no format version");
  if (found > version)
    return createStringError("the manifest has format version " + Twine(found) +
                             ", and this runtime reads up to version " +
                             Twine(version) + "; use a newer wafercc");
  Manifest manifest;
  json::Path::Root root("manifest");
  if (!fromJSON(*value, manifest, root))
    return root.getError();
  if (Error error = manifest.verify())
    return error;
  return manifest;
}

Expected<Manifest> Manifest::fromFolder(const KernelFolder &folder) {
  auto found = folder.files.find(fileName);
  if (found == folder.files.end())
    return createStringError(Twine(fileName) + " is missing");
  return fromJson(found->second);
}

static void writeName(json::OStream &out, StringRef key, StringRef name) {
  out.attribute(key, json::isUTF8(name) ? name.str() : json::fixUTF8(name));
}

template <typename Entry>
static void writeNameAndType(json::OStream &out, const Entry &entry) {
  writeName(out, "name", entry.name);
  out.attribute("type", typeNames[static_cast<int>(entry.type)]);
}

template <typename Entry, typename WriteAttributes>
static void writeList(json::OStream &out, StringRef key,
                      const std::vector<Entry> &entries,
                      WriteAttributes writeAttributes) {
  out.attributeArray(key, [&] {
    for (const Entry &entry : entries)
      out.object([&] { writeAttributes(entry); });
  });
}

static void writeField(json::OStream &out, const Manifest::Field &field) {
  writeNameAndType(out, field);
  writeName(out, "symbol", field.symbol);
  out.attribute("read", field.read);
  out.attribute("written", field.written);
  out.attribute("words", field.words);
  out.attribute("offset", field.offset);
  writeList(out, "axes", field.axes, [&](const Manifest::Axis &axis) {
    out.attribute("lower", axis.lower);
    out.attribute("upper", axis.upper);
    out.attribute("across", acrossNames[static_cast<int>(axis.across)]);
    out.attribute("origin", axis.origin);
    out.attribute("block", axis.block);
    out.attribute("stride", axis.stride);
    if (axis.whole)
      out.attribute("whole", json::Object{{"tile_axis", axis.whole->tileAxis},
                                          {"lower", axis.whole->lower},
                                          {"upper", axis.whole->upper}});
  });
  if (field.replayed)
    out.attribute("replayed", true);
}

static void writeTiling(json::OStream &out, const Manifest::Tiling &tiling) {
  out.attribute("steps", tiling.steps);
  writeList(out, "axes", tiling.axes, [&](const TileAxis &axis) {
    out.attribute("lower", axis.lower);
    out.attribute("upper", axis.upper);
    out.attribute("size", axis.size);
    out.attribute("below", axis.below);
    out.attribute("above", axis.above);
  });
}

std::string Manifest::toJson() const {
  std::string text;
  raw_string_ostream stream(text);
  json::OStream out(stream, /*IndentSize=*/2);
  out.object([&] {
    out.attribute("version", version);
    writeName(out, "kernel", kernel);
    out.attribute("signature", signature);
    out.attribute("arch", arch);
    out.attribute("sdk", sdk);
    out.attribute("width", width);
    out.attribute("height", height);
    out.attribute("bytes_per_pe", bytesPerPe);
    writeName(out, "entry", entry);
    writeList(out, "scalars", scalars, [&](const Scalar &scalar) {
      writeNameAndType(out, scalar);
      if (scalar.suggested && std::isfinite(*scalar.suggested))
        out.attribute("suggested", *scalar.suggested);
    });
    writeList(out, "results", results,
              [&](const Result &result) { writeNameAndType(out, result); });
    writeList(out, "fields", fields,
              [&](const Field &field) { writeField(out, field); });
    if (tiling)
      out.attributeObject("tiling", [&] { writeTiling(out, *tiling); });
    if (shuttle)
      out.attributeObject("shuttle", [&] {
        writeName(out, "entry", shuttle->entry);
        writeName(out, "symbol", shuttle->symbol);
        out.attribute("words", shuttle->words);
      });
  });
  stream << '\n';
  return text;
}

} // namespace wafer
