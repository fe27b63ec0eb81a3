// A class template with operator(), ghost cells at index -1, and the sweep in a member function.

// RUN: %{compare}

#include "case.h"
#include <utility>
#include <vector>

template <typename T>
class Grid {
public:
  Grid(int nx, int ny) : nx_(nx), ny_(ny), cells_((nx + 2) * (ny + 2)) {}
  T &operator()(int i, int j) { return cells_[(i + 1) * (ny_ + 2) + j + 1]; }
  const T &operator()(int i, int j) const {
    return cells_[(i + 1) * (ny_ + 2) + j + 1];
  }
  int nx() const { return nx_; }
  int ny() const { return ny_; }
  std::vector<T> &cells() { return cells_; }

private:
  int nx_, ny_;
  std::vector<T> cells_;
};

template <typename T>
struct Solver {
  Grid<T> now{11, 14}, next{11, 14};
  T dx = 0.5, dt = 0.04;

  T laplacian(const Grid<T> &g, int i, int j) const {
    return (g(i - 1, j) + g(i + 1, j) + g(i, j - 1) + g(i, j + 1) -
            4 * g(i, j)) /
           (dx * dx);
  }
  void step() {
    for (int i = 0; i < now.nx(); ++i)
      for (int j = 0; j < now.ny(); ++j)
        next(i, j) = now(i, j) + dt * laplacian(now, i, j);
  }
  void run(int steps) {
#pragma wafer stencil
    for (int t = 0; t < steps; ++t) {
      step();
      std::swap(now, next);
    }
  }
};

int main() {
  Solver<float> s;
  fill(s.now.cells().data(), s.now.cells().size(), 1);
  s.run(3);
  dump("now", s.now.cells().data(), s.now.cells().size());
  dump("next", s.next.cells().data(), s.next.cells().size());
}
