// RUN: kopt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{unknown attribute 'kernel.cnost'}}
func.func @f(%m: memref<f32> {kernel.cnost}) { return }

// -----

// expected-error @+1 {{'kernel.const' belongs on a memref or pointer parameter}}
func.func @f(%x: f32 {kernel.const}) { return }

// -----

// expected-error @+1 {{'kernel.stage' belongs on a module}}
func.func @f() attributes {kernel.stage = "gpu"} { return }

// -----

// expected-error @+1 {{'kernel.of' belongs on a function}}
func.func @f(%m: memref<f32> {kernel.of = "k"}) { return }

// -----

// expected-error @+1 {{'kernel.const' takes no value, not true}}
func.func @f(%m: memref<f32> {kernel.const = true}) { return }

// -----

// expected-error @+1 {{'kernel.index_type' takes index, i32 or i64, not i16}}
func.func @f(%m: memref<f32> {kernel.index_type = i16}) { return }

// -----

// expected-error @+1 {{'kernel.cache' takes a cache hint}}
func.func @f(%m: memref<f32> {kernel.cache = "warm"}) { return }

// -----

// expected-error @+1 {{'kernel.address_space' takes an address space}}
func.func @f(%m: memref<f32> {kernel.address_space = "far"}) { return }

// -----

// expected-error @+1 {{'kernel.guards' takes a list of formulas}}
func.func @f() attributes {kernel.guards = [1]} { return }

// -----

// expected-error @+1 {{'kernel.grid' takes three formulas}}
func.func @f() attributes {kernel.grid = ["1"]} { return }

// -----

// expected-error @+1 {{a name cannot hold a NUL}}
func.func @"a\00b"() { return }
