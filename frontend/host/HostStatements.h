// The statements of an annotated loop that stay on the host. If each can be
// made to fetch what it touches, the fields stay on the wafer between launches.

#ifndef WAFER_FRONTEND_HOST_HOSTSTATEMENTS_H
#define WAFER_FRONTEND_HOST_HOSTSTATEMENTS_H

#include "frontend/host/Survey.h"

namespace wafer::frontend {

/// A statement or expression that needs a call of wafer_touch before it.
struct HostStatement {
  clang::Stmt *statement;
  /// Where its parent holds it.
  clang::Stmt **slot;
  /// Whether that parent is a block.
  bool isInBlock;
  Survey survey;
};

struct KeptLoop {
  /// The whole annotated statement, at whose end the fields come back.
  Region region;
  /// Outer ones come before those inside them.
  std::vector<HostStatement> statements;
  /// By the first statement of a part: the arrays and objects in its scope that
  /// die before the loop ends, and so cannot stay on the wafer.
  std::map<const clang::Stmt *, std::vector<const clang::VarDecl *>> shortLived;
  /// Whether a statement with no condition may take whole arrays.
  bool takesArrays = false;
};

/// Nothing if every launch must bring its fields back.
std::optional<KeptLoop> surveyHostStatements(const Region &region,
                                             llvm::ArrayRef<Region> parts,
                                             mlir::MLIRContext &context,
                                             Sites &sites);

/// Lets the kernel of one part leave its fields on the wafer.
void keepFields(ImportedKernel &kernel, const Region &part,
                const KeptLoop &loop);

} // namespace wafer::frontend

#endif
