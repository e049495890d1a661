#pragma once

#include <cuda_runtime.h>

#define CUDA_VERSION 13000
#define CUDAAPI

using CUdeviceptr = unsigned long long;
enum CUresult { CUDA_SUCCESS = 0, CUDA_ERROR_NOT_FOUND = 500 };
