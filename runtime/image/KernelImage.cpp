// An image is "wafer-image VERSION DIGEST " and then, in base 64, its archive.

#include "runtime/image/KernelImage.h"

#include "runtime/image/Archive.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/CRC.h"

using namespace llvm;

namespace wafer {
namespace {

constexpr StringLiteral magic = "wafer-image ";

// Objects store these numbers. Each is the last of version 1 in its enum.
static_assert(int(ScalarType::F64) == 6 && int(Opcode::FloatRem) == 62 &&
                  int(HostValue::Kind::Compute) == 10 &&
                  int(Touch::Kind::Wait) == 6,
              "a new enumerator goes at the end");

std::string checksumOf(StringRef text) {
  return utohexstr(crc32(arrayRefFromStringRef(text)));
}

} // namespace

std::string KernelImage::serialise() const {
  std::string text = encodeBase64(ArchiveWriter::write(*this));
  return (magic + Twine(formatVersion) + " " + checksumOf(text) + " " + text)
      .str();
}

Expected<KernelImage> KernelImage::parse(StringRef text) {
  auto damaged = [] {
    return createStringError(
        "the kernel in this program is damaged; compile it again");
  };
  int version = 0;
  if (!text.consume_front(magic) || text.consumeInteger(10, version) ||
      version < 1)
    return damaged();
  if (version > formatVersion)
    return createStringError(
        "this program's kernels have format version %d, and this runtime "
        "reads up to version %d; use a newer wafercc's runtime",
        version, formatVersion);
  auto [checksum, payload] = text.ltrim().split(' ');
  std::vector<char> bytes;
  if (checksum != checksumOf(payload) ||
      errorToBool(decodeBase64(payload, bytes)))
    return damaged();
  return ArchiveReader::read<KernelImage>({bytes.data(), bytes.size()});
}

} // namespace wafer
