// Seeded inputs and a digest of outputs, for the programs in this folder.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

inline unsigned nextRandom()
{
    static unsigned state = 2027;
    return (state = state * 1664525u + 1013904223u) >> 8;
}

inline float randomUnit()
{
    return nextRandom() / 16777216.0f;
}

template <class T, class Make>
void fill(T* device, size_t count, Make make)
{
    std::vector<T> values(count);
    for (T& value : values)
        value = make();
    cudaMemcpy(device, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
}

template <class T>
void digest(const T* device, size_t count)
{
    std::vector<unsigned long long> words((count * sizeof(T) + 7) / 8);
    if (cudaGetLastError() != cudaSuccess)
        exit(1);
    if (cudaMemcpy(words.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost) != cudaSuccess)
        exit(1);
    unsigned long long bits = 14695981039346656037ULL;
    for (unsigned long long word : words)
        bits = (bits ^ bits >> 29 ^ word) * 1099511628211ULL;
    printf("bits %016llx\n", bits);
}
