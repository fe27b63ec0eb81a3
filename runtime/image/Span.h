// A range of indices.

#ifndef WAFER_RUNTIME_IMAGE_SPAN_H
#define WAFER_RUNTIME_IMAGE_SPAN_H

#include <compare>
#include <cstdint>
#include <tuple>

namespace wafer {

/// From `begin` up to, but without, `end`.
struct Span {
  int64_t begin = 0, end = 0;

  int64_t size() const { return end - begin; }
  auto operator<=>(const Span &) const = default;
  auto members() { return std::tie(begin, end); }
};

} // namespace wafer

#endif
