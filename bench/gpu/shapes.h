#pragma once

#include <vector>

namespace bench {

struct GemmShape {
  const char* transposes;
  int m, n, k, batches = 1;
};

// The constants of src/tiles/plan.cpp were fitted on these and on ResNet-50's layers.
const std::vector<GemmShape> kGemmShapes = {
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

// Nothing is fitted on the held-out shapes, so that they show what other programs can expect.
const std::vector<GemmShape> kHeldOutGemmShapes = {
    // GPT-2's vocabulary, and GPT-2 XL, over 4096 tokens.
    {"TN", 50304, 4096, 768},
    {"NT", 768, 50304, 4096},
    {"TN", 4800, 4096, 1600},
    {"NN", 6400, 4096, 1600},
    {"NT", 1600, 1600, 4096},
    // Llama 3 8B over 512 tokens, its attention, and decoding 1 and 32 sequences.
    {"TN", 6144, 512, 4096},
    {"TN", 4096, 512, 14336},
    {"TN", 512, 512, 128, 32},
    {"TN", 14336, 1, 4096},
    {"TN", 4096, 32, 14336},
    // ViT-B over 64 images, and its attention.
    {"TN", 3072, 12608, 768},
    {"TN", 197, 197, 64, 768},
    // A small perceptron, a small square, and many tiny ones.
    {"NN", 512, 256, 784},
    {"NN", 384, 384, 384},
    {"NN", 32, 32, 32, 8192},
};

// The output has `size / stride` pixels each way.
struct Layer {
  int size, inputs, outputs, taps, stride, groups = 1, images = 64;
};

// Every distinct 3x3 and 1x1 convolution of ResNet-50 v1.5.
const std::vector<Layer> kResNetLayers = {
    {56, 64, 64, 1, 1},    {56, 64, 64, 3, 1},    {56, 64, 256, 1, 1},    {56, 256, 64, 1, 1},
    {56, 256, 128, 1, 1},  {56, 128, 128, 3, 2},  {56, 256, 512, 1, 2},   {28, 128, 512, 1, 1},
    {28, 512, 128, 1, 1},  {28, 128, 128, 3, 1},  {28, 512, 256, 1, 1},   {28, 256, 256, 3, 2},
    {28, 512, 1024, 1, 2}, {14, 256, 1024, 1, 1}, {14, 1024, 256, 1, 1},  {14, 256, 256, 3, 1},
    {14, 1024, 512, 1, 1}, {14, 512, 512, 3, 2},  {14, 1024, 2048, 1, 2}, {7, 512, 2048, 1, 1},
    {7, 2048, 512, 1, 1},  {7, 512, 512, 3, 1},
};

// VGG-16, ResNet's first layer and AlexNet's second.
const std::vector<Layer> kHeldOutLayers = {
    {224, 3, 64, 3, 1, 1, 16},   {224, 64, 64, 3, 1, 1, 16},  {112, 64, 128, 3, 1, 1, 16},
    {56, 256, 256, 3, 1, 1, 16}, {28, 512, 512, 3, 1, 1, 16}, {14, 512, 512, 3, 1, 1, 16},
    {224, 3, 64, 7, 2, 1, 16},   {27, 64, 192, 5, 1},
};

// MobileNetV2, then one each of EfficientNet and ConvNeXt.
const std::vector<Layer> kDepthwiseLayers = {
    {112, 32, 32, 3, 1, 32},   {112, 96, 96, 3, 2, 96},  {56, 144, 144, 3, 1, 144}, {28, 192, 192, 3, 2, 192},
    {14, 576, 576, 3, 1, 576}, {7, 960, 960, 3, 1, 960}, {28, 240, 240, 5, 1, 240}, {14, 384, 384, 7, 1, 384},
};

// For floats without tensor cores: small networks, then some of ResNet-50.
const std::vector<Layer> kExactLayers = {{28, 1, 32, 5, 1},    {14, 32, 64, 5, 1},   {32, 64, 64, 3, 1},
                                         {14, 256, 256, 3, 1}, {12, 20, 50, 5, 1},   {32, 32, 32, 3, 1},
                                         {56, 128, 128, 3, 2}, {28, 512, 128, 1, 1}, {7, 512, 512, 3, 1}};

// ResNeXt-50.
const std::vector<Layer> kGroupedLayers = {
    {56, 128, 128, 3, 1, 32}, {56, 256, 256, 3, 2, 32},  {28, 256, 256, 3, 1, 32},
    {14, 512, 512, 3, 1, 32}, {7, 1024, 1024, 3, 1, 32},
};

}  // namespace bench
