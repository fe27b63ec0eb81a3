// RUN: wafer-opt --split-input-file --verify-diagnostics %s

csl.module @pe {
  // expected-error @+1 {{takes the reserved ID 21}}
  csl.task @late id 21 { csl.return }
}

// -----

csl.module @pe {
  csl.task @first id 9 { csl.return }
  // expected-error @+1 {{shares its ID with @first}}
  csl.task @second id 9 { csl.return }
}

// -----

csl.module @pe {
  csl.func @run(%u: !csl.ptr<f32>, %n: index) {
    // expected-error @+1 {{needs a mem4d_dsd's extents and strides at compile time}}
    %d = csl.dsd %u offset %n extents [%n, %n] strides [%n, %n] : !csl.ptr<f32>
    csl.return
  }
}

// -----

csl.module @pe {
  csl.func @run(%d: !csl.dsd) {
    // expected-error @+1 {{has no form with the sources DDD; it takes DDs}}
    csl.builtin fmacs(%d, %d, %d, %d) : !csl.dsd, !csl.dsd, !csl.dsd
    csl.return
  }
}

// -----

csl.module @pe {
  csl.var @u[4] : f32
  csl.func @run() {
    // expected-error @+1 {{needs @u to be one 'f32'}}
    %u = csl.read @u : f32
    csl.return
  }
}

// -----

csl.module @pe {
  csl.task @resume id 8 { csl.return }
  csl.func @run() {
    // expected-error @+1 {{needs @resume to be a csl.func}}
    csl.call @resume
    csl.return
  }
}

// -----

csl.module @pe {}
csl.layout @pe on 1 by 1 {
  // expected-error @+1 {{sets "start", which is no parameter}}
  csl.window "start", "count" axis 0 [0, 1] block 1
}
