// Which cells a loop reads around each one that it computes.

#ifndef WAFER_FRONTEND_SCAN_NEIGHBOURS_H
#define WAFER_FRONTEND_SCAN_NEIGHBOURS_H

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace wafer {
struct RaisedKernel;
} // namespace wafer

namespace wafer::scan {

struct Neighbours {
  using Offsets = std::set<std::vector<int64_t>>;

  /// Adds the sweeps of a raised kernel.
  void add(const RaisedKernel &kernel);
  /// As in "2D; 5-point star (3 x 3) of u".
  std::string describe() const;

  /// Zero if there is no sweep.
  size_t rank = 0;
  bool readsNeighbours = false;
  /// Whether a loop of steps runs on the wafer too.
  bool hasSteps = false;
  /// By the name of the array, and the number of its field.
  std::map<std::pair<std::string, unsigned>, Offsets> reads;
};

} // namespace wafer::scan

#endif
