// All shortest paths of a graph, by squaring its matrix of distances in the (min, +) semiring.
// args: 1024 | 777 | 37
#include "harness.h"

#include <utility>

template <typename Weight> __global__ void relax(Weight *next, const Weight *dist, size_t nodes)
{
    const size_t cell = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (cell >= nodes * nodes) return;
    const size_t from = cell / nodes, to = cell % nodes;

    Weight best = dist[cell];
    for (size_t via = 0; via < nodes; ++via) {
        const Weight length = dist[from * nodes + via] + dist[via * nodes + to];
        if (length < best) best = length;
    }
    next[cell] = best;
}

int main(int argc, char **argv)
{
    const size_t nodes = argc > 1 ? atoi(argv[1]) : 1024, cells = nodes * nodes;
    int *dist, *next;
    cudaMalloc(&dist, cells * sizeof(int));
    cudaMalloc(&next, cells * sizeof(int));
    fill(dist, cells, [] { return nextRandom() % 100000 + 1; });
    for (int round = 0; round < 3; round++) {
        relax<int><<<(cells + 255) / 256, 256>>>(next, dist, nodes);
        std::swap(dist, next);
    }
    digest(dist, cells);
}
