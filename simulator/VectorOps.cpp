#include "simulator/VectorOps.h"
#include "simulator/Scalar.h"

namespace wafer::sim {
namespace {

template <typename T>
constexpr ScalarType scalarTypeOf() {
  if (std::is_same_v<T, float>)
    return ScalarType::F32;
  if (std::is_same_v<T, _Float16>)
    return ScalarType::F16;
  if (std::is_same_v<T, int16_t>)
    return ScalarType::I16;
  return sizeof(T) == 2 ? ScalarType::U16 : ScalarType::U32;
}

constexpr VectorOpInfo kVectorOps[] = {
#define VECTOR_OP(Name, builtin, sources, forms, R, A, B, rate, value)         \
  {builtin,                                                                    \
   sources,                                                                    \
   forms,                                                                      \
   {scalarTypeOf<R>(), scalarTypeOf<A>(), scalarTypeOf<B>()},                  \
   &CostModel::rate},
#include "simulator/VectorOps.def"
};

/// With the steps known, and the destination dense, the loop vectorises.
template <typename R, typename A, typename B, size_t StepA, size_t StepB,
          typename Function>
[[gnu::always_inline]] inline void applyDense(const Row rows[3], size_t count,
                                              Function function) {
  uint8_t *result = rows[0].first;
  const uint8_t *a = rows[1].first, *b = rows[2].first;
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#endif
  for (size_t i = 0; i < count; ++i)
    storeAs<R>(result + i * sizeof(R),
               function(loadAs<A>(a + i * StepA), loadAs<B>(b + i * StepB)));
}

template <typename R, typename A, typename B, typename Function>
[[gnu::always_inline]] inline void applyRows(const Row rows[3], unsigned count,
                                             Function function) {
  if constexpr (sizeof(R) == 4 && sizeof(A) == 4 && sizeof(B) == 4) {
    int stepA = rows[1].step, stepB = rows[2].step;
    if (rows[0].step == 4 && count >= 8) {
      if (stepA == 4 && stepB == 4)
        return applyDense<R, A, B, 4, 4>(rows, count, function);
      if (stepA == 4 && stepB == 0)
        return applyDense<R, A, B, 4, 0>(rows, count, function);
      if (stepA == 0 && stepB == 4)
        return applyDense<R, A, B, 0, 4>(rows, count, function);
      if (stepA == 0 && stepB == 0)
        return applyDense<R, A, B, 0, 0>(rows, count, function);
    }
  }
  Row result = rows[0], a = rows[1], b = rows[2];
  for (ptrdiff_t i = 0; i < count; ++i)
    storeAs<R>(result.first + i * result.step,
               function(loadAs<A>(a.first + i * a.step),
                        loadAs<B>(b.first + i * b.step)));
}

// The clone for processors with FMA also gets their wider vectors.
#ifdef __x86_64__
[[gnu::target_clones("fma", "default")]]
#endif
void applyCloned(Row result, Row first, Row second, VectorOp op,
                 uint32_t scalar, unsigned count) {
  const Row rows[3] = {result, first, second};
  switch (op) {
#define VECTOR_OP(Name, builtin, sources, forms, R, A, B, rate, value)         \
  case VectorOp::Name: {                                                       \
    [[maybe_unused]] B s = loadAs<B>(reinterpret_cast<uint8_t *>(&scalar));    \
    return applyRows<R, A, B>(rows, count,                                     \
                              [=](A a, B b) { return R(value); });             \
  }
#include "simulator/VectorOps.def"
  }
}

} // namespace

llvm::ArrayRef<VectorOpInfo> vectorOps() { return kVectorOps; }

void applyVectorOp(Row result, Row first, Row second, VectorOp op,
                   uint32_t scalar, unsigned count) {
  applyCloned(result, first, second, op, scalar, count);
}

} // namespace wafer::sim
