// Calls a C function whose prototype is known only at run time, so that binding a kernel needs no
// compiler. On Linux, x86-64 and aarch64 both pass integers and floats in separate registers, and
// the rest on the stack in order, eight bytes each; a callee ignores what it does not declare.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

namespace ascend::launcher {

class CallFrame {
 public:
  static constexpr size_t kMaxArguments = 64;

  void push_word(uint64_t word) {
    words_.at(registers_ < kWordRegisters ? registers_++ : kWordRegisters + stacked_++) = word;
  }

  void push_pointer(const void* pointer) { push_word(reinterpret_cast<uintptr_t>(pointer)); }

  // A float occupies the low bytes of its register or slot.
  template <class Real>
  void push_real(Real value) {
    void* slot = &words_.at(kWordRegisters + stacked_);
    if (real_count_ < reals_.size()) {
      slot = &reals_[real_count_++];
    } else {
      ++stacked_;
    }
    std::memcpy(slot, &value, sizeof(value));
  }

  int32_t call(void* function) const {
    if (stacked_ == 0) return call(function, std::make_index_sequence<kWordRegisters>());
    return call(function, std::make_index_sequence<kWords>());
  }

 private:
#if defined(__linux__) && defined(__x86_64__)
  static constexpr size_t kWordRegisters = 6;
#elif defined(__linux__) && defined(__aarch64__)
  static constexpr size_t kWordRegisters = 8;
#else
#error "the launcher supports Linux on x86-64 and aarch64"
#endif
  static constexpr size_t kWords = kWordRegisters + kMaxArguments;

  template <size_t>
  using Word = uint64_t;

  template <size_t... I>
  int32_t call(void* function, std::index_sequence<I...>) const {
    using Function =
        int32_t(double, double, double, double, double, double, double, double, Word<I>...);
    return reinterpret_cast<Function*>(function)(reals_[0], reals_[1], reals_[2], reals_[3],
                                                 reals_[4], reals_[5], reals_[6], reals_[7],
                                                 words_[I]...);
  }

  std::array<double, 8> reals_{};
  std::array<uint64_t, kWords> words_{};
  size_t real_count_ = 0;
  size_t registers_ = 0;
  size_t stacked_ = 0;
};

}  // namespace ascend::launcher
