/* cuDNN's descriptor API: the functions of versions 7, 8 and 9 together. */
#pragma once

#define CUDNN_H_

#include "cuda_runtime.h"
#include "cudnn_version.h"
#include "heddle/dnn/attention.h"
#include "heddle/dnn/convolution.h"
#include "heddle/dnn/fusion.h"
#include "heddle/dnn/handle.h"
#include "heddle/dnn/layers.h"
#include "heddle/dnn/normalization.h"
#include "heddle/dnn/rnn.h"
#include "heddle/dnn/rnn_v7.h"
#include "heddle/dnn/tensor.h"
