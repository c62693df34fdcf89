#pragma once

#include "tiles/plan.h"

namespace heddle::tiles {

// Whether there is a tuned kernel for it.
bool canMultiply(const Product& product, const Gpu& gpu);

// The same product in a form that its engine reads, which may take copies of the operands. Of these
// functions, only this and the next need memory.
Product arranged(Product product, Queue& queue);

// The same for the right operand alone, which several products are to share.
Matrices arrangedOnRight(const Product& product, Queue& queue);

// The product has been arranged.
void multiply(const Product& product, const Plan& plan, Queue& queue);

inline void multiply(const Product& product, Queue& queue) {
  Product ready = arranged(product, queue);
  multiply(ready, choosePlan(ready, queue.gpu()), queue);
}

}  // namespace heddle::tiles
