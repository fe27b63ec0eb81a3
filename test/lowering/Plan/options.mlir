// Each way into the lowering refuses a bad option in the same words.
// RUN: not wafer-opt %s --stencil-plan=arch=wse9 2>&1 | FileCheck %s --check-prefix=ARCH
// RUN: not wafer-opt %s --wafer-pipeline=arch=wse9 2>&1 | FileCheck %s --check-prefix=ARCH
// RUN: not wafer-opt %s --stencil-tile=fabric=0,4 2>&1 | FileCheck %s --check-prefix=EXTENT
// RUN: not wafer-opt %s --stencil-plan=block=4 2>&1 | FileCheck %s --check-prefix=EXTENT
// RUN: not wafer-opt %s --wafer-pipeline=exchange=post 2>&1 | FileCheck %s --check-prefix=EXCHANGE
// RUN: not wafer-opt %s --stencil-plan=disable=luck 2>&1 | FileCheck %s --check-prefix=NAME

// ARCH: the wafer is wse2 or wse3, not 'wse9'
// EXTENT: a fabric or a block has two positive numbers
// EXCHANGE: the exchange is one of auto, buffered, ghost, arrival, not 'post'
// NAME: there is no optimisation 'luck'; there are full-stencil, normalise,
module {}
