#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
#define PI 3.14159

__global__ void inFloatCode(float* data)
{
    float x = data[THREAD];
    x = x * 0.1; // expect: double-literal
    x = 0.5 * x + data[THREAD]; // expect: double-literal
    x *= PI; // expect: double-literal
    data[THREAD] = sinf(2 * PI * x); // expect: double-literal
}

__global__ void harmless(float* data, double* wide)
{
    float x = 0.1;
    x += data[THREAD] * 0.1f;
    x = x * 0.5;
    x *= 2.0;
    x = x > 0.0 ? x : 0.0;
    data[THREAD] = x * float(1.0 / 3.0);
    wide[THREAD] = x * 0.1 + wide[THREAD] * 0.3;
}
