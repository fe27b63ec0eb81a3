// RUN: wafer-opt %s --split-input-file --verify-diagnostics --csl-form-tasks | FileCheck %s

// The counter and the argument outlive the wait, and are set on every entry.
// The inner loop never waits, and stays a loop.
// CHECK-LABEL: csl.module @loop
// CHECK: csl.task @resume
// CHECK:   csl.call @after_wait
// CHECK: csl.func @run(%[[N:.*]]: i32)
// CHECK:   csl.write %[[N]] to @[[BOUND:.*]] : i32
// CHECK:   csl.write %c0_i32 to @[[COUNTER:.*]] : i32
// CHECK:   csl.call @loop
// CHECK: csl.func @loop()
// CHECK-DAG: csl.read @[[COUNTER]] :
// CHECK-DAG: csl.read @[[BOUND]] :
// CHECK:   scf.if
// CHECK:     "begin"
// CHECK:     csl.write %c0 to @resume_point
// CHECK:   else
// CHECK:     "finish"
// CHECK: csl.func @after_wait()
// CHECK:   scf.for
// CHECK:     "use"
// CHECK:   csl.write %{{.*}} to @[[COUNTER]]
// CHECK:   csl.call @loop
// CHECK-NOT: csl.await
csl.module @loop {
  csl.import @library "library.csl"
  csl.task @resume id 8 { csl.return }
  csl.func @run(%n: i32) {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    scf.for %t = %zero to %n step %one : i32 {
      csl.member_call @library "begin"() : () -> ()
      csl.await @resume
      scf.for %i = %zero to %t step %one : i32 {
        csl.member_call @library "use"(%i) : (i32) -> ()
      }
    }
    csl.member_call @library "finish"() : () -> ()
    csl.return
  }
}

// -----

// A turn that skips its wait must not call the loop from within the loop.
// CHECK-LABEL: csl.module @no_recursion
// CHECK: csl.func @loop()
// CHECK:   csl.call @rejoin
// CHECK: csl.func @rejoin()
// CHECK-NOT: csl.call
// CHECK:   csl.activate @resume
csl.module @no_recursion {
  csl.var @flag : i1
  csl.task @resume id 8 { csl.return }
  csl.func @run() {
    scf.while : () -> () {
      %more = csl.read @flag : i1
      scf.condition(%more)
    } do {
      %waits = csl.read @flag : i1
      scf.if %waits {
        csl.await @resume
      }
      scf.yield
    }
    csl.return
  }
}

// -----

csl.module @callee {
  csl.task @resume id 8 {
    csl.call @helper
    csl.return
  }
  // expected-error @+1 {{waits, which only a function that the host calls may do}}
  csl.func @helper() {
    csl.await @resume
    csl.return
  }
}
