// RUN: wafer-opt --split-input-file --verify-diagnostics %s

// expected-error @+1 {{the range [4, 4] is empty}}
func.func private @empty(!stencil.field<[4, 4] x f32>)

// -----

// expected-error @+1 {{cells are f32 or i32, not 'f64'}}
func.func private @double(!stencil.field<[0, 4] x f64>)

// -----

// expected-error @+1 {{one to three axes, not 4}}
func.func private @rank(!stencil.field<* x * x * x * x f32>)

// -----

!line = !stencil.temp<[0, 4] x f32>
func.func @past_the_end(%in: !line) {
  %out = stencil.apply(%x = %in : !line) -> !line {
    // expected-error @+1 {{reads outside its input along axis 0}}
    %0 = stencil.access %x [1] : !line
    stencil.return %0 : f32
  }
  return
}

// -----

!line = !stencil.temp<[0, 4] x f32>
func.func @wrong_cells(%n: i32) {
  %out = stencil.apply() -> !line {
    // expected-error @+1 {{gives 'i32' for cells of 'f32'}}
    stencil.return %n : i32
  }
  return
}

// -----

func.func @two_boxes(%c: f32) {
  // expected-error @+1 {{needs one box for all results}}
  %out:2 = stencil.apply() -> (!stencil.temp<[0, 4] x f32>, !stencil.temp<[0, 5] x f32>) {
    stencil.return %c, %c : f32, f32
  }
  return
}

// -----

func.func @wide_store(%t: !stencil.temp<[0, 5] x f32>, %u: !stencil.field<[0, 4] x f32>) {
  // expected-error @+1 {{writes outside the field}}
  stencil.store %t to %u : !stencil.temp<[0, 5] x f32> to !stencil.field<[0, 4] x f32>
  return
}

// -----

!plane = !stencil.temp<[0, 4] x [0, 4] x f32>
func.func @wavefront(%in: !plane) {
  %out = stencil.apply(%x = %in : !plane) -> !stencil.temp<[1, 4] x [1, 4] x f32> attributes {scan_axis = 1} {
    // expected-error @+1 {{leaves the line of its recurrence}}
    %0 = stencil.access %x [-1, -1] : !plane
    stencil.return %0 : f32
  }
  return
}
