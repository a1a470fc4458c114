// An i32 index that is put together from its own digits fits, though its terms, multiplied out, do not.
// RUN: kopt explain %s --arch=sm_90 --grid=524288 --block=256 zeros:134217728 zeros:134217728 512 512 \
// RUN:   | grep -E '[0-9]+ loads and stores become [2-4],'
// RUN: %compare %s --grid=15 --block=32 --tile=8 zeros:480 random:480 3 5 \
// RUN:   --expect='a0 == a1.reshape(4, 3, 5, 8).swapaxes(1, 2).ravel()'

gpu.module @m {
  gpu.func @k(%to: memref<?xi16>, %from: memref<?xi16>, %rows: i32, %columns: i32) kernel {
    %c8 = arith.constant 8 : i32
    %x = gpu.global_id x
    %i = arith.index_cast %x : index to i32
    %lane = arith.remsi %i, %c8 : i32
    %cell = arith.divsi %i, %c8 : i32
    %row = arith.remsi %cell, %rows : i32
    %line = arith.divsi %cell, %rows : i32
    %column = arith.remsi %line, %columns : i32
    %plane = arith.divsi %line, %columns : i32
    %first_row = arith.muli %plane, %rows : i32
    %old_line = arith.addi %first_row, %row : i32
    %first_cell = arith.muli %old_line, %columns : i32
    %old_cell = arith.addi %first_cell, %column : i32
    %first_lane = arith.muli %old_cell, %c8 : i32
    %old = arith.addi %first_lane, %lane : i32
    %at = arith.index_cast %old : i32 to index
    %v = memref.load %from[%at] : memref<?xi16>
    memref.store %v, %to[%x] : memref<?xi16>
    gpu.return
  }
}
