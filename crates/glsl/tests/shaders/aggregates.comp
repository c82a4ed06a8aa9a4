// vulkan1.0
#version 450
struct Item { int key; bool is_set; float weights[2]; };
const int PRIMES[] = { 2, 3, 5 };
layout(binding = 0) buffer Data { Item stored; int index; int rest[]; };
void main() {
    Item local = Item(PRIMES[index], true, float[](0.5, 1.5));
    int grid[2][3];
    grid[1] = PRIMES;
    if (local != stored) stored = local;
    index = grid[1][index] + rest.length() + grid.length();
}
