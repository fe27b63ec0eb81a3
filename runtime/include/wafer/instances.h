// For host code that --wafer-emit writes: tells the instantiations of a
// template apart, when their kernels differ.

#ifndef WAFER_INSTANCES_H
#define WAFER_INSTANCES_H

// Ends the program: it has an instantiation that wafercc did not see.
extern "C" [[noreturn]] void wafer_unknown_instance(void);

namespace wafer_host {

/// A lambda whose type has no name, with a number in its stead.
template <int Number, typename Closure>
struct Numbered : Closure {
  constexpr Numbered(Closure &&closure)
      : Closure(static_cast<Closure &&>(closure)) {}
};

template <int Number, typename Closure>
constexpr Numbered<Number, Closure> numbered(Closure closure) {
  return static_cast<Closure &&>(closure);
}

template <int Number>
struct Lambda;

template <typename T, T Value>
struct Constant;

/// A type without references and qualifiers.
template <typename T>
struct Plain {
  using Type = T;
};
template <typename T>
struct Plain<const T> : Plain<T> {};
template <typename T>
struct Plain<T &> : Plain<T> {};
template <typename T>
struct Plain<T &&> : Plain<T> {};
template <int Number, typename Closure>
struct Plain<Numbered<Number, Closure>> {
  using Type = Lambda<Number>;
};

template <typename... Types>
const void *addressFor() {
  static char unique;
  return &unique;
}

/// Equal for equal lists of types.
template <typename... Types>
const void *keyOf() {
  return addressFor<typename Plain<Types>::Type...>();
}

/// The address of one parameter of a pack.
template <typename... Types>
const volatile void *addressAt(int position, Types &...pack) {
  const volatile void *all[] = {__builtin_addressof(pack)..., nullptr};
  return all[position];
}

} // namespace wafer_host

#endif
