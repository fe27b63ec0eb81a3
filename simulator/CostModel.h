// Every cost that the simulator charges, in cycles, with its source. An entry
// changes only for a published figure, never to suit a program.
//
// Sources:
//   SDK      Cerebras' documentation and example programs.
//   COURSE   ozzyozbourne/cerebrus: single operations timed on Cerebras' fabric
//            simulator, SDK 2.10.1.
//   FABRICA  luozoupi/FABRICA-CUDA2CSL-Optmization-Benchmark-and-Agentic-
//            Framework: single operations on WSE-3 and on its fabric simulator.
//   REDUCE   Luczynski et al., arXiv 2404.15888.
//   GUESS    Nothing is published, so the value errs on the slow side.

#ifndef WAFER_SIMULATOR_COSTMODEL_H
#define WAFER_SIMULATOR_COSTMODEL_H

#include "simulator/Program.h"

namespace wafer::sim {

/// Vector rates are in eighths of a cycle for each element.
constexpr unsigned kEighths = 8;

struct CostModel {
  constexpr explicit CostModel(Arch arch) : wse3(arch == Arch::WSE3) {}

  bool wse3;

  // Scalar code. Measured on WSE-3 and used for both.
  unsigned instruction = 1;      // FABRICA
  unsigned floatInstruction = 2; // FABRICA, each taken as dependent
  unsigned branch = 3;           // FABRICA
  unsigned takenBranch = 6;      // FABRICA
  unsigned floatDivide = 50;     // SDK, conjugate-gradient
  unsigned integerMultiply = 2;  // GUESS
  unsigned integerDivide = 20;   // GUESS; by a constant, two multiplies
  unsigned squareRoot = 50;      // GUESS: a divide
  unsigned transcendental = 100; // GUESS: two divides
  unsigned call = 0;             // COURSE: cslc inlined every call
  unsigned indirectCall = 12;    // GUESS: two taken branches
  unsigned timestamp = 10;       // COURSE, two reads back to back

  // COURSE: a task that counts and activates itself takes 12.5, and a transfer
  // with a task that counts it off and mostly ends there 14.6, or 17 on WSE-2.
  unsigned taskStart = wse3 ? 3 : 5;
  unsigned branchToReturn = 3;

  // COURSE: a loop of 8 passes ran without the overhead that one of 32 had.
  unsigned unrolledPasses = 8;
  unsigned unrolledBytes = 64; // GUESS: no body much larger than that one's

  // Descriptors.
  unsigned constantDescriptor = 2; // COURSE, 4 to 6 to start an operation
  unsigned runTimeDescriptor = 7;  // COURSE, about 34 for a loop that moves one
  unsigned descriptorEdit = 3;     // the same loop
  unsigned mapScalarPass = 10;     // GUESS: FABRICA's loop back edge
  unsigned rowChange = 2;          // GUESS, for a mem4d_dsd

  // Vector operations, in eighths of a cycle for each element.
  unsigned move32 = wse3 ? 2 : 4;  // COURSE
  unsigned add32 = wse3 ? 4 : 8;   // COURSE
  unsigned multiply32 = 8;         // COURSE
  unsigned other32 = wse3 ? 4 : 8; // GUESS: an addition
  unsigned any16 = wse3 ? 2 : 4;   // COURSE for @fmach; SDK, equal widths
  unsigned bankConflict = 16;      // COURSE, @fmacs sources 16n bytes apart
  unsigned strided = 8;            // COURSE, stride 2; a GUESS for odd ones
  unsigned strideOfFour = 16;      // COURSE
  unsigned strideOfEight = 24;     // COURSE
  unsigned reduction = 16;         // FABRICA, into one element
  /// SDK for the rate. That sends, receives and arithmetic take turns on one
  /// datapath is a GUESS.
  unsigned wavelet = 8;

  // The fabric.
  unsigned hop = wse3 ? 2 : 1;  // COURSE, FABRICA
  unsigned ramp = wse3 ? 3 : 2; // REDUCE; COURSE, 9.2 for a hop through a core

  // The host.
  unsigned command = 200;    // GUESS: COURSE saw PEs start hundreds apart
  unsigned wordIn = 1;       // COURSE, for each PE on the channel
  unsigned wordOut = 8;      // COURSE, likewise
  unsigned streamedWord = 3; // COURSE
};

} // namespace wafer::sim

#endif
