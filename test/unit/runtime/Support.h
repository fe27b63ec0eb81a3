// What the runtime's tests share.

#ifndef WAFER_TEST_UNIT_RUNTIME_SUPPORT_H
#define WAFER_TEST_UNIT_RUNTIME_SUPPORT_H

#include "runtime/folder/Manifest.h"
#include <filesystem>
#include <fstream>
#include <gmock/gmock.h>

namespace wafer::test {

/// Empty for success.
inline std::string messageOf(llvm::Error error) {
  return toString(std::move(error));
}

template <typename T>
std::string messageOf(llvm::Expected<T> outcome) {
  return toString(outcome.takeError());
}

class TemporaryDirectory {
public:
  TemporaryDirectory() : path(testing::TempDir() + "wafer test $XXXXXX") {
    EXPECT_NE(mkdtemp(path.data()), nullptr);
  }
  ~TemporaryDirectory() { std::filesystem::remove_all(path); }

  std::string operator/(const std::string &name) const {
    return path + "/" + name;
  }
  bool has(const std::string &name) const {
    return std::filesystem::exists(*this / name);
  }
  std::string read(const std::string &name) const {
    std::ifstream file(*this / name);
    return {std::istreambuf_iterator<char>(file), {}};
  }
  void write(const std::string &name, const std::string &text) const {
    std::filesystem::create_directories(
        std::filesystem::path(*this / name).parent_path());
    std::ofstream(*this / name) << text;
  }

  std::string path;
};

/// One field of 5 x 4 cells, in blocks of 2 x 2 on 3 x 2 PEs, with a word of
/// padding in front.
inline Manifest smallManifest() {
  using enum Manifest::Across;
  return {.kernel = "heat",
          .signature = "abc123",
          .width = 3,
          .height = 2,
          .bytesPerPe = 5000,
          .entry = "compute",
          .scalars = {{"steps", Manifest::Type::I32, 4}},
          .results = {{"residual", Manifest::Type::F32}},
          .fields = {{.name = "grid.u",
                      .symbol = "u",
                      .read = true,
                      .written = true,
                      .words = 5,
                      .offset = 1,
                      .axes = {{0, 5, X, 0, 2, 2}, {0, 4, Y, 0, 2, 1}}}}};
}

} // namespace wafer::test

#endif
