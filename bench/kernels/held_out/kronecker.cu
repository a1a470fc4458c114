#include "../peer.h"

KERNEL(Out<float> product, In<float> a, In<float> b, I a_columns, I a_rows, I b_columns, I b_rows) {
  I i = GLOBAL_ID(x), rows = a_rows * b_rows, columns = a_columns * b_columns;
  if (i >= rows * columns)
    return;
  I row = i % rows, column = i / rows;
  product[i] =
      a[column / b_columns * a_rows + row / b_rows] * b[column % b_columns * b_rows + row % b_rows];
}
