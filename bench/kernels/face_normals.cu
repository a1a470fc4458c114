#include "peer.h"

KERNEL(Out<float> normals, Out<float> areas, In<float> vertices, In<int> first, In<int> second,
       In<int> third, I n) {
  I i = GLOBAL_ID(x);
  if (i >= n)
    return;
  I a = first[i], b = second[i], c = third[i];
  float ax = vertices[3 * a], ay = vertices[3 * a + 1], az = vertices[3 * a + 2];
  float ux = vertices[3 * b] - ax, uy = vertices[3 * b + 1] - ay, uz = vertices[3 * b + 2] - az;
  float vx = vertices[3 * c] - ax, vy = vertices[3 * c + 1] - ay, vz = vertices[3 * c + 2] - az;
  float cross_x = uy * vz - uz * vy, cross_y = uz * vx - ux * vz, cross_z = ux * vy - uy * vx;
  normals[3 * i] = 0.5f * cross_x;
  normals[3 * i + 1] = 0.5f * cross_y;
  normals[3 * i + 2] = 0.5f * cross_z;
  areas[i] = 0.5f * sqrtf(cross_x * cross_x + cross_y * cross_y + cross_z * cross_z);
}
