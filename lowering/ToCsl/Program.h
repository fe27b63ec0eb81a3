// The declarations of a PE's module and its layout, made as they are needed.

#ifndef WAFER_LOWERING_TOCSL_PROGRAM_H
#define WAFER_LOWERING_TOCSL_PROGRAM_H

#include "lowering/Plan/Grid.h"
#include "lowering/ToCsl/Names.h"
#include <map>

namespace wafer {

class Program {
public:
  static constexpr llvm::StringLiteral entryName = "run";

  /// Starts an empty module and its layout, just before `kernel`.
  Program(mlir::Operation *kernel, const Grid &grid);

  enum class Library { Memcpy, Timer, Math, Links, Halo, Reduce, Stream };
  /// Imports the library, if that is still to do, and gives its name.
  llvm::StringRef use(Library library);

  /// Calls one of its functions. With a `result` type, gives the value.
  mlir::Value call(mlir::OpBuilder &builder, mlir::Location at, Library library,
                   const llvm::Twine &member, mlir::ValueRange arguments = {},
                   mlir::Type result = {});

  /// The task that the libraries activate when communication has ended.
  llvm::StringRef dispatcher();

  enum class HostArray { Results, Timestamps, Scalars };
  /// Declares one of the arrays that the host knows by a fixed name.
  csl::VarOp declare(HostArray which, mlir::Type element, int64_t length);
  csl::VarOp declareArray(const llvm::Twine &wish, mlir::Type element,
                          int64_t length);
  void exportSymbol(llvm::StringRef name);

  /// The parameters that hold a window's start and count.
  csl::WindowOp parametersOf(csl_stencil::WindowOp window);

  csl::ModuleOp getModule() const { return module; }

private:
  mlir::OpBuilder atEnd() {
    return mlir::OpBuilder::atBlockEnd(module.getBody());
  }

  Grid grid;
  mlir::Location loc;
  csl::ModuleOp module;
  csl::LayoutOp layout;
  Names names;
  std::map<std::array<int64_t, 3>, csl::WindowOp> windows;
};

} // namespace wafer

#endif
