// A kernel loaded on a wafer, real or simulated.

#ifndef WAFER_RUNTIME_CONNECTION_H
#define WAFER_RUNTIME_CONNECTION_H

#include "runtime/Parcel.h"
#include "runtime/Settings.h"
#include "runtime/Stats.h"
#include <memory>

namespace wafer {

class Backend;
class TiledGrid;

/// A launch is some `put`s, one `run`, some `get`s and `finishLaunch`. Fields
/// stay on the wafer from one launch to the next. Opening compiles and loads
/// the CSL, which takes minutes on a real system, so keep a connection for as
/// long as its kernel may run again; but drop it after an error.
///
/// If the grid is too large for the fabric, the fields stay in the connection
/// instead, and `run` streams them through in tiles. Boxes, scalars and results
/// are still the whole kernel's.
///
/// One thread at a time may use a connection. Fields are numbered as in the
/// manifest, and a word holds the bits of one f32 or i32.
class Connection {
public:
  /// Honours WAFER_KERNEL_DIR and WAFER_EMIT. The back end must not be `Host`.
  static llvm::Expected<std::unique_ptr<Connection>>
  open(const KernelFolder &folder, const Settings &settings);

  Connection(Manifest manifest, std::unique_ptr<Backend> backend,
             const Settings &settings);
  ~Connection();

  /// Under WAFER_KERNEL_DIR it is that folder's, whose plan may differ.
  const Manifest &manifest() const { return kernel; }

  /// Sets the cells of `box`; the field's other cells keep their values, which
  /// start as zero.
  llvm::Error put(unsigned field, llvm::ArrayRef<Span> box,
                  llvm::ArrayRef<uint32_t> cells);
  llvm::Error get(unsigned field, llvm::ArrayRef<Span> box,
                  llvm::MutableArrayRef<uint32_t> cells);

  /// The words that `get` would move, for a box that is not empty.
  size_t costOf(unsigned field, llvm::ArrayRef<Span> box) const;

  /// Takes a word for each of the manifest's scalars, and gives one for each of
  /// its results.
  llvm::Expected<std::vector<uint32_t>> run(llvm::ArrayRef<uint32_t> scalars);

  /// Appends the launch's line to WAFER_STATS. Each visit of a tile has already
  /// written its own.
  llvm::Error finishLaunch();

private:
  friend class TiledGrid;

  llvm::Error putOnWafer(unsigned field, llvm::ArrayRef<Span> box,
                         llvm::ArrayRef<uint32_t> cells);
  llvm::Error getFromWafer(unsigned field, llvm::ArrayRef<Span> box,
                           llvm::MutableArrayRef<uint32_t> cells);
  llvm::Expected<std::vector<uint32_t>>
  runOnWafer(llvm::ArrayRef<uint32_t> scalars);
  llvm::Error recordLaunch();

  llvm::Error checkTransfer(unsigned field, llvm::ArrayRef<Span> box,
                            size_t cells) const;
  llvm::Error receive(llvm::StringRef symbol, Region region,
                      llvm::MutableArrayRef<uint32_t> words);
  /// Does nothing without a parcel.
  llvm::Error shuttle(const std::optional<Parcel> &parcel, Parcel::Way way);

  Manifest kernel;
  std::unique_ptr<Backend> backend;
  std::string statsFile;
  /// For each field, whether the wafer may hold cells that are not zero.
  std::vector<bool> holdsData;
  LaunchStats stats;
  std::unique_ptr<TiledGrid> tiles;
};

} // namespace wafer

#endif
