// Writes a field as a PNG, without compression so that it needs no library.

#ifndef WAFER_SAMPLES_PICTURE_H
#define WAFER_SAMPLES_PICTURE_H

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <string>

namespace picture {

inline std::string bigEndian(uint32_t word) {
  return {char(word >> 24), char(word >> 16), char(word >> 8), char(word)};
}

inline std::string chunk(const std::string &kind, const std::string &data) {
  uint32_t crc = ~0u;
  for (unsigned char byte : kind + data) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit)
      crc = (crc >> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return bigEndian(data.size()) + kind + data + bigEndian(~crc);
}

inline std::string zlibStream(const std::string &data) {
  std::string stream = "\x78\x01";
  for (size_t at = 0; at < data.size(); at += 0xffff) {
    size_t size = std::min<size_t>(data.size() - at, 0xffff);
    stream += {char(at + size == data.size()), char(size), char(size >> 8),
               char(~size), char(~size >> 8)};
    stream += data.substr(at, size);
  }
  uint32_t low = 1, high = 0;
  for (unsigned char byte : data) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return stream + bigEndian(high << 16 | low);
}

/// Blue through night to amber.
inline std::string palette() {
  constexpr int stops[5][3] = {{190, 240, 255},
                               {30, 110, 200},
                               {10, 14, 30},
                               {215, 95, 30},
                               {255, 235, 160}};
  std::string colours;
  for (int level = 0; level < 256; ++level)
    for (int part = 0; part < 3; ++part) {
      int from = stops[level / 64][part], to = stops[level / 64 + 1][part];
      colours += char(from + (to - from) * (level % 64) / 64);
    }
  return colours;
}

/// `value(y, x)` gives each pixel, from -1 to 1. Says where the picture is, or
/// why there is none.
template <class Function>
bool write(const char *path, int height, int width, Function value) {
  std::string rows;
  for (int y = 0; y < height; ++y) {
    rows += '\0';
    for (int x = 0; x < width; ++x)
      rows += char(int(std::clamp(128.5f + 127 * value(y, x), 0.0f, 255.0f)));
  }
  const std::string eightBitPalette = {8, 3, 0, 0, 0};
  std::ofstream file(path, std::ios::binary);
  file << "\x89PNG\r\n\x1a\n"
       << chunk("IHDR", bigEndian(width) + bigEndian(height) + eightBitPalette)
       << chunk("PLTE", palette()) << chunk("IDAT", zlibStream(rows))
       << chunk("IEND", "");
  file.close();
  if (file)
    std::printf("wrote %s\n", path);
  else
    std::perror(path);
  return bool(file);
}

} // namespace picture

#endif
