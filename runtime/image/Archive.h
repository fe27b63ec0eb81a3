// Writes plain structures as bytes, and reads them back: integers as LEB128,
// and sequences after their length. A structure lists its parts in `members`.

#ifndef WAFER_RUNTIME_IMAGE_ARCHIVE_H
#define WAFER_RUNTIME_IMAGE_ARCHIVE_H

#include "llvm/Support/LEB128.h"
#include <string>
#include <tuple>

namespace wafer {

class ArchiveWriter {
public:
  template <typename T>
  static std::string write(T object) {
    ArchiveWriter writer;
    writer.add(object);
    return std::move(writer.bytes);
  }

private:
  template <typename T>
  void add(T &object) {
    if constexpr (std::is_scalar_v<T>) {
      uint8_t buffer[10];
      bytes.append(buffer,
                   buffer + llvm::encodeSLEB128(int64_t(object), buffer));
    } else if constexpr (requires { object.members(); }) {
      std::apply([&](auto &...members) { (add(members), ...); },
                 object.members());
    } else if constexpr (requires { object.first; }) {
      add(object.first);
      add(object.second);
    } else {
      size_t size = object.size();
      add(size);
      if constexpr (std::is_same_v<std::remove_const_t<T>, std::string>)
        bytes += object;
      else
        for (auto &element : object)
          add(element);
    }
  }

  std::string bytes;
};

/// It stays within the bytes, but trusts them to come from an ArchiveWriter.
class ArchiveReader {
public:
  template <typename T>
  static T read(llvm::StringRef bytes) {
    ArchiveReader reader;
    reader.bytes = bytes;
    T object;
    reader.take(object);
    return object;
  }

private:
  int64_t number() {
    unsigned length = 0;
    int64_t value =
        llvm::decodeSLEB128(bytes.bytes_begin(), &length, bytes.bytes_end());
    bytes = bytes.substr(length);
    return value;
  }

  template <typename T>
  void take(T &object) {
    if constexpr (std::is_scalar_v<T>) {
      object = T(number());
    } else if constexpr (requires { object.members(); }) {
      std::apply([&](auto &...members) { (take(members), ...); },
                 object.members());
    } else if constexpr (std::is_same_v<T, std::string>) {
      size_t size = number();
      object = bytes.take_front(size);
      bytes = bytes.substr(size);
    } else {
      for (int64_t count = number(); count > 0 && !bytes.empty(); --count) {
        if constexpr (requires { typename T::key_type; }) {
          typename T::key_type key;
          take(key);
          take(object[key]);
        } else {
          take(object.emplace_back());
        }
      }
    }
  }

  llvm::StringRef bytes;
};

} // namespace wafer

#endif
