// RUN: wafer-translate %s --split-input-file --verify-diagnostics --mlir-to-csl

csl.module @pe {
  csl.func @run(%x: f32) {
    // expected-error @+1 {{CSL has no 'erf'; it has fabs, sqrt, exp}}
    %0 = math.erf %x : f32
    csl.return
  }
}

// -----

csl.module @pe {
  csl.func @run(%x: f32) {
    // expected-error @+1 {{a PE has no values of type 'f64'; use float or int}}
    %0 = arith.extf %x : f32 to f64
    csl.return
  }
}

// -----

csl.module @pe {
  csl.task @resume id 8 { csl.return }
  csl.func @run() {
    // expected-error @+1 {{has no form in CSL}}
    csl.await @resume
    csl.return
  }
}
