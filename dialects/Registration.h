#ifndef WAFER_DIALECTS_REGISTRATION_H
#define WAFER_DIALECTS_REGISTRATION_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace wafer {

/// Adds our dialects, and the upstream dialects and interface models that the
/// pipeline uses.
void registerDialects(mlir::DialectRegistry &registry);

} // namespace wafer

#endif
