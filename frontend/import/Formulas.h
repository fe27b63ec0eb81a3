// The functions of <math.h> that follow from those which the wafer has. Each
// keeps its relative accuracy near zero, and is exact where a program may count
// on that, as in floor(log2(8)).

#ifndef WAFER_FRONTEND_IMPORT_FORMULAS_H
#define WAFER_FRONTEND_IMPORT_FORMULAS_H

#include "frontend/import/ScalarBuilder.h"
#include "llvm/ADT/StringMap.h"
#include <cmath>
#include <numbers>

namespace wafer::frontend {

class Formulas {
public:
  Formulas(ScalarBuilder &scalars, ScalarType type)
      : scalars(scalars), type(type) {}

  /// `name` has no suffix `f`.
  static bool defines(llvm::StringRef name) { return table().contains(name); }
  Scalar call(llvm::StringRef name, llvm::ArrayRef<Scalar> arguments) {
    return table().lookup(name)(*this, arguments);
  }

  /// isnan, isinf, isfinite or signbit.
  Scalar classify(llvm::StringRef name, Scalar x) {
    if (name == "signbit")
      return isNegative(x);
    if (name == "isnan")
      return scalars.test(FloatNotEqual, x, x);
    return scalars.test(name == "isinf" ? FloatEqual : FloatLess, of(Abs, x),
                        number(INFINITY));
  }

private:
  using enum Opcode;
  using Arguments = llvm::ArrayRef<Scalar>;
  using Formula = Scalar (*)(Formulas &, Arguments);

  Scalar number(double value) {
    return scalars.constant(type, floatWord(type, value));
  }
  Scalar of(Opcode opcode, Scalar x) { return scalars.apply(opcode, type, x); }
  Scalar of(Opcode opcode, Scalar x, Scalar y) {
    return scalars.apply(opcode, type, {x, y});
  }
  Scalar of(Opcode opcode, Scalar x, double y) {
    return of(opcode, x, number(y));
  }
  Scalar below(Scalar x, double y) {
    return scalars.test(FloatLess, x, number(y));
  }
  /// The reciprocal tells the two zeros apart.
  Scalar isNegative(Scalar x) {
    return scalars.test(Or, below(x, 0), below(of(FloatDiv, number(1), x), 0));
  }
  Scalar negateIf(Scalar test, Scalar x) {
    return scalars.select(test, of(FloatNegate, x), x);
  }

  Scalar nearest(Scalar x) { return of(Floor, of(FloatAdd, x, 0.5)); }
  Scalar truncated(Scalar x) {
    return scalars.select(below(x, 0), of(Ceil, x), of(Floor, x));
  }
  /// Ties go away from zero, or else to the even number.
  Scalar rounded(Scalar x, bool toEven) {
    Scalar size = of(Abs, x), down = of(Floor, size);
    Scalar rest = of(FloatSub, size, down), staysDown = below(rest, 0.5);
    if (toEven) {
      Scalar half = of(FloatMul, down, 0.5);
      staysDown = scalars.select(
          scalars.test(FloatEqual, rest, number(0.5)),
          scalars.test(FloatEqual, half, of(Floor, half)), staysDown);
    }
    return negateIf(below(x, 0),
                    scalars.select(staysDown, down, of(Ceil, size)));
  }
  Scalar logarithm(Scalar x, double base) {
    Scalar result = of(FloatMul, of(Log, x), 1 / std::log(base));
    Scalar whole = nearest(result);
    return scalars.select(
        scalars.test(FloatEqual, of(Pow, number(base), whole), x), whole,
        result);
  }
  Scalar cubeRoot(Scalar x) {
    Scalar size = of(Abs, x), root = of(Pow, size, 1.0 / 3);
    Scalar whole = nearest(root);
    Scalar isCube = scalars.test(
        FloatEqual, of(FloatMul, of(FloatMul, whole, whole), whole), size);
    return negateIf(below(x, 0), scalars.select(isCube, whole, root));
  }
  Scalar hyperbolicCosine(Scalar x) {
    Scalar half = of(Exp, of(FloatSub, of(Abs, x), std::numbers::ln2));
    return of(FloatAdd, half, of(FloatDiv, number(0.25), half));
  }
  Scalar expMinusOne(Scalar x) {
    Scalar slope = of(Tanh, of(FloatMul, x, 0.5));
    return scalars.select(
        below(x, 1),
        of(FloatDiv, of(FloatMul, slope, 2), of(FloatSub, number(1), slope)),
        of(FloatSub, of(Exp, x), 1));
  }
  /// Near zero, by the series of 2 atanh(x / (2 + x)).
  Scalar logOfOnePlus(Scalar x) {
    Scalar ratio = of(FloatDiv, x, of(FloatAdd, x, 2));
    Scalar square = of(FloatMul, ratio, ratio), sum = number(2.0 / 7);
    for (double coefficient : {2.0 / 5, 2.0 / 3, 2.0})
      sum = of(FloatAdd, of(FloatMul, sum, square), coefficient);
    return scalars.select(below(of(Abs, x), 0.25), of(FloatMul, sum, ratio),
                          of(Log, of(FloatAdd, x, 1)));
  }
  /// Scaled by a power of two where a square would leave the range of float.
  Scalar length(Arguments sides) {
    Scalar longest = of(Abs, sides[0]);
    for (Scalar side : sides.drop_front())
      longest = of(FloatMax, longest, of(Abs, side));
    auto byLength = [&](double ifShort) {
      return scalars.select(below(longest, 0x1p-50), number(ifShort),
                            scalars.select(below(longest, 0x1p50), number(1),
                                           number(1 / ifShort)));
    };
    Scalar scale = byLength(0x1p90);
    std::optional<Scalar> sum;
    for (Scalar side : sides) {
      Scalar scaled = of(FloatMul, side, scale),
             square = of(FloatMul, scaled, scaled);
      sum = sum ? of(FloatAdd, *sum, square) : square;
    }
    return of(FloatMul, of(Sqrt, *sum), byLength(0x1p-90));
  }

  static const llvm::StringMap<Formula> &table() {
    static const llvm::StringMap<Formula> formulas = {
#define FORMULA(NAME, VALUE)                                                   \
  {                                                                            \
    NAME, [](Formulas &f, Arguments x) { return VALUE; }                       \
  }
        FORMULA("cbrt", f.cubeRoot(x[0])),
        FORMULA("copysign", f.negateIf(f.isNegative(x[1]), f.of(Abs, x[0]))),
        FORMULA("cosh", f.hyperbolicCosine(x[0])),
        FORMULA("exp10", f.of(Pow, f.number(10), x[0])),
        FORMULA("exp2", f.of(Pow, f.number(2), x[0])),
        FORMULA("expm1", f.expMinusOne(x[0])),
        FORMULA("fdim",
                f.scalars.select(f.scalars.test(FloatLessEqual, x[0], x[1]),
                                 f.number(0), f.of(FloatSub, x[0], x[1]))),
        FORMULA("fma", f.of(FloatAdd, f.of(FloatMul, x[0], x[1]), x[2])),
        FORMULA("hypot", f.length(x)),
        FORMULA("log10", f.logarithm(x[0], 10)),
        FORMULA("log1p", f.logOfOnePlus(x[0])),
        FORMULA("log2", f.logarithm(x[0], 2)),
        FORMULA("nearbyint", f.rounded(x[0], /*toEven=*/true)),
        FORMULA("rint", f.rounded(x[0], /*toEven=*/true)),
        FORMULA("round", f.rounded(x[0], /*toEven=*/false)),
        FORMULA("sinh",
                f.of(FloatMul, f.of(Tanh, x[0]), f.hyperbolicCosine(x[0]))),
        FORMULA("tan", f.of(FloatDiv, f.of(Sin, x[0]), f.of(Cos, x[0]))),
        FORMULA("trunc", f.truncated(x[0])),
#undef FORMULA
    };
    return formulas;
  }

  ScalarBuilder &scalars;
  ScalarType type;
};

} // namespace wafer::frontend

#endif
