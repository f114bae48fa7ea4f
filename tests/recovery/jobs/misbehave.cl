kernel void spin(volatile global uint *cells)
{
  while (cells[get_global_id(0)] == 0)
    ;
}

kernel void stray(global uint *cells)
{
  cells[(get_global_id(0) + 1) << 42] = 1;
}
