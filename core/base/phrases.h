#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <stdexcept>
#include <string_view>

namespace npud {

// Tells in one pass whether a line holds any of several phrases, for rules that would otherwise search
// each foreign line once per phrase. It looks up four bytes every few bytes, closely enough that no
// phrase fits between; so the longer the shortest phrase, the faster it is. Make it constexpr.
class Phrases {
 public:
  constexpr Phrases(std::initializer_list<std::string_view> phrases) {
    for (const std::string_view phrase : phrases) {
      if (phrase.size() < kPieceBytes) throw std::invalid_argument("a phrase takes four bytes at least");
      stride_ = std::min(stride_, phrase.size() - kPieceBytes + 1);
    }
    uint8_t piece = 0;
    for (uint8_t index = 0; const std::string_view phrase : phrases) {
      phrases_.at(index) = phrase;
      for (size_t offset = 0; offset < stride_; ++offset) {
        const uint32_t bytes = piece_at(phrase.data() + offset);
        pieces_.at(++piece) = {bytes, index, static_cast<uint8_t>(offset), slots_[slot_of(bytes)]};
        slots_[slot_of(bytes)] = piece;
      }
      ++index;
    }
  }

  constexpr bool any_in(std::string_view text) const {
    for (size_t at = 0; at + kPieceBytes <= text.size(); at += stride_) {
      const uint32_t bytes = piece_at(text.data() + at);
      for (uint8_t next = slots_[slot_of(bytes)]; next != 0; next = pieces_[next].next) {
        const Piece& piece = pieces_[next];
        if (piece.bytes == bytes && piece.offset <= at &&
            text.substr(at - piece.offset).starts_with(phrases_[piece.phrase])) {
          return true;
        }
      }
    }
    return false;
  }

 private:
  static constexpr size_t kPieceBytes = 4;
  static constexpr size_t kMostPhrases = 24;
  static constexpr size_t kLongestStride = 8;
  static constexpr unsigned kSlotBits = 12;

  struct Piece {
    uint32_t bytes = 0;
    uint8_t phrase = 0;
    uint8_t offset = 0;
    uint8_t next = 0;  // With the same slot. 0 is no piece.
  };

  static constexpr uint32_t piece_at(const char* text) {
    const auto byte = [text](size_t at) { return uint32_t{static_cast<uint8_t>(text[at])}; };
    return byte(0) | byte(1) << 8U | byte(2) << 16U | byte(3) << 24U;
  }
  static constexpr size_t slot_of(uint32_t bytes) { return (bytes * 2654435761U) >> (32 - kSlotBits); }

  size_t stride_ = kLongestStride;
  std::array<std::string_view, kMostPhrases> phrases_{};
  std::array<Piece, (kMostPhrases * kLongestStride) + 1> pieces_{};
  std::array<uint8_t, size_t{1} << kSlotBits> slots_{};
};

}  // namespace npud
