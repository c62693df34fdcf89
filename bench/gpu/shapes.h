#pragma once

namespace bench {

struct GemmShape {
  const char* transposes;
  int m, n, k, batches = 1;
};

constexpr GemmShape kGemmShapes[] = {
    // Squares.
    {"NN", 1024, 1024, 1024},
    {"TN", 1536, 1536, 1536},
    {"NN", 2048, 2048, 2048},
    {"NT", 3072, 3072, 3072},
    {"NN", 4096, 4096, 4096},
    {"TN", 4096, 4096, 4096},
    {"TT", 6144, 6144, 6144},
    {"TN", 8192, 8192, 8192},
    // GPT-2 over 8192 tokens: forward, an input's gradient, a weight's gradient, and attention.
    {"TN", 2304, 8192, 768},
    {"TN", 768, 8192, 768},
    {"TN", 3072, 8192, 768},
    {"TN", 768, 8192, 3072},
    {"NN", 768, 8192, 2304},
    {"NT", 768, 3072, 8192},
    {"TN", 1024, 1024, 64, 96},
    {"NN", 64, 1024, 1024, 96},
    // Llama 7B over 2048 tokens, and decoding 16 and 128 sequences.
    {"TN", 12288, 2048, 4096},
    {"TN", 4096, 2048, 11008},
    {"TN", 4096, 16, 4096},
    {"TN", 11008, 128, 4096},
    // Ragged sizes, and a thin result.
    {"NN", 1000, 1000, 1000},
    {"NN", 5000, 3000, 2000},
    {"TN", 2600, 3400, 1800},
    {"NN", 4095, 4097, 4093},
    {"NT", 1111, 2222, 3333},
    {"NT", 256, 256, 32768},
};

// The output has `size / stride` pixels each way.
struct Layer {
  int size, inputs, outputs, taps, stride;
};

// Every distinct 3x3 and 1x1 convolution of ResNet-50 v1.5.
constexpr int kImages = 64;
constexpr Layer kLayers[] = {
    {56, 64, 64, 1, 1},    {56, 64, 64, 3, 1},    {56, 64, 256, 1, 1},    {56, 256, 64, 1, 1},
    {56, 256, 128, 1, 1},  {56, 128, 128, 3, 2},  {56, 256, 512, 1, 2},   {28, 128, 512, 1, 1},
    {28, 512, 128, 1, 1},  {28, 128, 128, 3, 1},  {28, 512, 256, 1, 1},   {28, 256, 256, 3, 2},
    {28, 512, 1024, 1, 2}, {14, 256, 1024, 1, 1}, {14, 1024, 256, 1, 1},  {14, 256, 256, 3, 1},
    {14, 1024, 512, 1, 1}, {14, 512, 512, 3, 2},  {14, 1024, 2048, 1, 2}, {7, 512, 2048, 1, 1},
    {7, 2048, 512, 1, 1},  {7, 512, 512, 3, 1},
};

}  // namespace bench
