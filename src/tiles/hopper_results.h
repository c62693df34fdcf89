// Takes a consumer warp's sums to the output, a box of 16 rows by 64 columns at a time. Each step of the
// epilogue is a pass over the box's registers, skipped unless asked for, so that one kernel serves them all.
#pragma once

#include "tiles/hopper_pipeline.h"
#include "tiles/output.h"
#include "tiles/wgmma.h"

namespace heddle::tiles::hopper {

// A lane's part of a row in global memory. Accesses past its end do nothing. They are written in assembly
// because the compiler would keep each column's offset in registers, which the sums have filled.
struct Row {
  char* first;
  int step, columns;

#define HEDDLE_AT_COLUMN(access)                                                  \
  "{ .reg .pred inside; .reg .b64 at; setp.gt.s32 inside, %[columns], %[column];" \
  "  mad.wide.s32 at, %[step], %[column], %[first]; @inside " access "; }"
#define HEDDLE_COLUMN [first] "l"(first), [step] "r"(step), [columns] "r"(columns), [column] "r"(column)

  template <int kBytes>
  __device__ uint32_t load(int column) const {
    uint32_t bits = 0;
    asm volatile(HEDDLE_AT_COLUMN("ld.global.b%[bits] %0, [at]")
                 : "+r"(bits)
                 : HEDDLE_COLUMN, [bits] "n"(8 * kBytes));
    return bits;
  }

  template <int kBytes>
  __device__ void store(int column, uint32_t bits) const {
    asm volatile(HEDDLE_AT_COLUMN("st.global.b%[bits] [at], %0")::"r"(bits),
                 HEDDLE_COLUMN, [bits] "n"(8 * kBytes));
  }

  __device__ void storePair(int column, float x, float y) const {
    asm volatile(HEDDLE_AT_COLUMN("st.global.v2.f32 [at], {%0, %1}")::"f"(x), "f"(y), HEDDLE_COLUMN);
  }

#undef HEDDLE_AT_COLUMN
#undef HEDDLE_COLUMN
};

class ResultWriter {
 public:
  __device__ ResultWriter(const Arguments& arguments, int warp, uint32_t boxes)
      : arguments_(arguments),
        output_(arguments.output),
        warp_(warp),
        boxes_(boxes + warp * arguments.boxes * kBoxBytes),
        alpha_(valueOf<float>(output_.alpha)),
        beta_(valueOf<float>(output_.beta)) {}

  template <int kColumns>
  __device__ void write(const Tile& tile, const Sums<kColumns>& sums) {
    constexpr int kBoxes = kColumns / kBoxColumns;
    Place place{tile.outputBatch, tile.row + kBoxRows * warp_, tile.column};
    if (place.row >= arguments_.rows) return;
    if (arguments_.storesBoxes && alpha_ == 1 && beta_ == 0 && !output_.bias.data &&
        output_.activation == Activation::None) {
#pragma unroll
      for (int i = 0; i < kBoxes; ++i, place.column += kBoxColumns) send(place, &sums.at[kSums * i]);
      return;
    }
#pragma clang loop unroll(disable)
    for (int next = 0; next < kBoxes && place.column < arguments_.columns;
         ++next, place.column += kBoxColumns) {
      Box box;
#pragma unroll
      for (int i = 0; i < kBoxes; ++i) {
        if (i != next) continue;
        // Only constants can index registers. The assembly keeps these cases from being merged.
#pragma unroll
        for (int j = 0; j < kSums; ++j) {
          asm volatile("mul.f32 %0, %1, %2;" : "=f"(box.at[j]) : "f"(sums.at[kSums * i + j]), "f"(alpha_));
        }
      }
      finishBox(place, box);
    }
  }

  // Shared memory must outlive the copies that read it.
  __device__ void finish() {
    if (lane() == 0) awaitStoredBoxes<0>();
  }

 private:
  using Box = Sums<kBoxColumns>;
  static constexpr int kSums = Box::kCount;

  struct Place {
    int batch, row, column;
  };
  struct Pairs {
    uint32_t at[kSums / 2];
  };

  __device__ static int lane() { return threadIdx.x % 32; }
  __device__ static int columnOf(int sum) { return sum / 4 * 8 + sum % 2; }
  __device__ static int halfOf(int sum) { return sum / 2 % 2; }

  template <int kStep = 1, class Visit>
  __device__ static void forEachSum(Visit visit) {
#pragma unroll
    for (int i = 0; i < kSums; i += kStep) visit(i);
  }

  __device__ Row rowAt(const Tensor& tensor, Place place, int half) const {
    int row = place.row + lane() / 4 + 8 * half, column = place.column + 2 * (lane() % 4);
    bool inside = row < arguments_.rows && !isPadding(tensor.layout, row);
    return {rowOf(tensor, place.batch, row) + column * columnBytes(tensor),
            static_cast<int>(columnBytes(tensor)), inside ? arguments_.columns - column : 0};
  }

  __device__ __forceinline__ void finishBox(Place place, Box& box) {
    if (alpha_ == 0) box = {};
#pragma clang loop unroll(disable)
    for (int isBias = beta_ == 0; isBias < 1 + (output_.bias.data != nullptr); ++isBias) {
      add(place, box, isBias ? output_.bias : output_.addend, isBias ? 1 : beta_);
    }
    if (output_.activation == Activation::Relu) forEachSum([&](int i) { box.at[i] = fmaxf(box.at[i], 0); });
    if (output_.activation == Activation::Gelu)
      forEachSum([&](int i) { box.at[i] = library::Gelu<float>::value(box.at[i]); });
    if (arguments_.storesBoxes) return send(place, box.at);

    Row rows[] = {rowAt(output_.result, place, 0), rowAt(output_.result, place, 1)};
    if (output_.result.type != Type::Float) {
      Pairs pairs = pack(box.at);
      if (arguments_.storesPairs) {
        forEachSum<2>([&](int i) { rows[halfOf(i)].store<4>(columnOf(i), pairs.at[i / 2]); });
      } else {
        forEachSum([&](int i) { rows[halfOf(i)].store<2>(columnOf(i), pairs.at[i / 2] >> 16 * (i % 2)); });
      }
    } else if (arguments_.storesPairs) {
      forEachSum<2>([&](int i) { rows[halfOf(i)].storePair(columnOf(i), box.at[i], box.at[i + 1]); });
    } else {
      forEachSum([&](int i) { rows[halfOf(i)].store<4>(columnOf(i), __float_as_uint(box.at[i])); });
    }
  }

  __device__ void add(Place place, Box& box, const Tensor& tensor, float factor) const {
    Row rows[] = {rowAt(tensor, place, 0), rowAt(tensor, place, 1)};
    if (tensor.type == Type::Float) {
      forEachSum([&](int i) { box.at[i] += factor * __uint_as_float(rows[halfOf(i)].load<4>(columnOf(i))); });
    } else {
      forEachSum(
          [&](int i) { box.at[i] += factor * widen(rows[halfOf(i)].load<2>(columnOf(i)), tensor.type); });
    }
  }

  __device__ __forceinline__ Pairs pack(const float* sums) const {
    Pairs pairs;
    if (output_.result.type == Type::Half) {
      forEachSum<2>([&](int i) {
        asm volatile("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(pairs.at[i / 2]) : "f"(sums[i]), "f"(sums[i + 1]));
      });
    } else {
      forEachSum<2>([&](int i) {
        asm volatile("cvt.rn.bf16x2.f32 %0, %2, %1;"
                     : "=r"(pairs.at[i / 2])
                     : "f"(sums[i]), "f"(sums[i + 1]));
      });
    }
    return pairs;
  }

  __device__ __forceinline__ void send(Place place, const float* sums) {
    if (output_.result.type != Type::Float) {
      Pairs pairs = pack(sums);
      return sendBox(place, [&](uint32_t memory) {
#pragma unroll
        for (int i = 0; i < 4; ++i)
          storeMatrices(memory + offsetIn(lane() % 16, 32 * i + lane() / 16 * 16), &pairs.at[4 * i]);
      });
    }
#pragma unroll
    for (int part = 0; part < 2; ++part, sums += kSums / 2, place.column += kBoxColumns / 2) {
      sendBox(place, [&](uint32_t memory) {
#pragma unroll
        for (int i = 0; i < kSums / 2; i += 2) {
          storeShared(memory + offsetIn(lane() / 4 + 8 * halfOf(i), 4 * columnOf(i) + lane() % 4 * 8),
                      sums[i], sums[i + 1]);
        }
      });
    }
  }

  __device__ static int offsetIn(int row, int byte) { return 128 * row + (byte ^ row % 8 * 16); }

  // The copy goes on while the warp multiplies its next tile.
  template <class Fill>
  __device__ __forceinline__ void sendBox(Place place, Fill fill) {
    if (lane() == 0) arguments_.boxes == 2 ? awaitStoredBoxes<1>() : awaitStoredBoxes<3>();
    __syncwarp();
    uint32_t memory = boxes_ + (sent_++ & (arguments_.boxes - 1)) * kBoxBytes;
    fill(memory);
    publishToCopies();
    __syncwarp();
    if (lane() != 0) return;
    const Layout& layout = output_.result.layout;
    if (!arguments_.storesPixels)
      return storeBox(arguments_.resultMap, memory, place.column, place.row, place.batch);
    auto [rest, x] = layout.inner.divide(place.row);
    auto [image, y] = layout.middle.divide(rest);
    storePixels(arguments_.resultMap, memory, place.batch * arguments_.columns + place.column, {x, y, image});
  }

  const Arguments& arguments_;
  const Output& output_;
  int warp_;
  uint32_t boxes_, sent_ = 0;
  float alpha_, beta_;
};

}  // namespace heddle::tiles::hopper
