template <int Copy>
__global__ void nothing() { }

void launch()
{
    nothing<0><<<1000, 48>>>(); // expect: partial-warps
    nothing<1><<<1000, dim3(10, 10)>>>(); // expect: partial-warps
    nothing<2><<<1000, dim3(8, 12)>>>();
    nothing<3><<<1000, 1000>>>();
    nothing<4><<<1, 5>>>();
}
