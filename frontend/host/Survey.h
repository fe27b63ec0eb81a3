// What the statements that stay on the host mean for the fields on the wafer.

#ifndef WAFER_FRONTEND_HOST_SURVEY_H
#define WAFER_FRONTEND_HOST_SURVEY_H

#include "frontend/import/Import.h"

namespace wafer::frontend {

struct Survey {
  /// Its touches are empty if the statement can reach no field.
  KernelImage image;
  std::vector<Root> roots;
  llvm::SetVector<const clang::CXXRecordDecl *> closures;
  bool callsMpi = false;
};

/// Finds the memory that a statement, or an expression, of `region` may touch.
Survey surveyStatement(const Region &region, clang::Stmt *statement,
                       mlir::MLIRContext &context, Sites &sites);

} // namespace wafer::frontend

#endif
