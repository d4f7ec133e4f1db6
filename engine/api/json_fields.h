#pragma once

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/base/result.h"
#include "core/base/text.h"
#include "core/model/device.h"

namespace npud {

// Writes a struct as JSON, or reads it, from one list: `void list_fields(JsonFields&, T&)`. An enum
// needs `names_of(T)`. Text is made printable as it is written. Keys that no list names are ignored.
class JsonFields {
 public:
  using Json = nlohmann::json;

  template <typename T>
  static Json json_of(T value) {
    return JsonFields().write(value);
  }

  // The error names the first bad value: "devices[0].name: expected text".
  template <typename T>
  static Result<T> parse(const Json& document) {
    T value{};
    const std::string mistake = read(document, value);
    if (mistake.empty()) return value;
    return Error{ErrorKind::kParse, mistake.substr(mistake.find_first_not_of(".: "))};
  }

  // Written if `wanted` and it has a value; read if it is there.
  template <typename T>
  void when(bool wanted, std::string_view key, T& member) {
    if (in_ == nullptr) {
      if (Json value = wanted ? write(member) : Json(); !value.is_null()) out_[key] = std::move(value);
    } else if (const auto found = in_->find(key); found != in_->end()) {
      if (const std::string mistake = read(*found, member); !mistake.empty()) refuse(key, mistake);
    }
  }

  template <typename T>
  void always(std::string_view key, T& member) {
    when(true, key, member);
  }

  // A document without it is refused.
  template <typename T>
  void required(std::string_view key, T& member) {
    if (in_ != nullptr && !in_->contains(key)) refuse(key, ": missing");
    always(key, member);
  }

  // Left out while it is empty, false or 0. An optional is left out only while it has no value.
  template <typename T>
  void if_set(std::string_view key, T& member) {
    if constexpr (requires { member.empty(); }) {
      when(!member.empty(), key, member);
    } else {
      when(static_cast<bool>(member), key, member);
    }
  }

  size_t longest_text = 1024;  // In bytes, for the fields that follow.

 private:
  template <typename T>
  static constexpr bool kIsOptional = requires(T value) { value.has_value(); };
  template <typename T>
  static constexpr bool kIsMap = requires { typename T::mapped_type; };
  template <typename T>
  static constexpr bool kIsList = requires(T value) { value.emplace_back(); };

  void refuse(std::string_view key, const std::string& mistake) {
    if (mistake_.empty()) mistake_ = "." + std::string(key) + mistake;
  }

  // Text that was cut once, and is passed on, stays as it is.
  Json write(std::string& text) const {
    return printable(text, longest_text + (text.ends_with("...") ? 3 : 0));
  }

  // Bytes and hertz read better, and decode into integer types, without a ".0".
  static Json write(Figure& figure) {
    if (!figure || !std::isfinite(*figure)) return nullptr;
    const bool whole = std::abs(*figure) < 9e15 && *figure == std::floor(*figure);
    return whole ? Json(static_cast<int64_t>(*figure)) : Json(*figure);
  }

  static Json write(Figures& figures) {
    Json object;
    for (const auto& [label, number] : figures) {
      Figure figure = number;
      if (std::isfinite(number)) object[printable(label)] = write(figure);
    }
    return object;
  }

  template <typename T>
  Json write(T& value) const {
    if constexpr (std::is_arithmetic_v<T>) {
      return value;
    } else if constexpr (std::is_enum_v<T>) {
      return names_of(value).at(static_cast<size_t>(value));
    } else if constexpr (kIsOptional<T>) {
      return value ? write(*value) : Json();
    } else if constexpr (kIsMap<T>) {
      Json object = Json::object();
      for (auto& [key, item] : value) object[printable(key)] = write(item);
      return object;
    } else if constexpr (kIsList<T>) {
      Json list = Json::array();
      for (auto& item : value) list.push_back(write(item));
      return list;
    } else {
      JsonFields fields;
      list_fields(fields, value);
      return std::move(fields.out_);
    }
  }

  // Each `read` gives the rest of the path to a mistake and what was expected there, or nothing.
  template <typename T>
  static std::string take_if(bool fits, const char* expected, const Json& json, T& value) {
    if (!fits) return std::string(": expected ") + expected;
    json.get_to(value);
    return {};
  }

  static std::string read(const Json& json, std::string& text) {
    return take_if(json.is_string(), "text", json, text);
  }
  static std::string read(const Json& json, bool& flag) {
    return take_if(json.is_boolean(), "true or false", json, flag);
  }
  static std::string read(const Json& json, double& number) {
    return take_if(json.is_number(), "a number", json, number);
  }

  template <std::integral T>
  static std::string read(const Json& json, T& number) {
    const bool fits = json.is_number_unsigned()
                          ? std::in_range<T>(json.get<uint64_t>())
                          : json.is_number_integer() && std::in_range<T>(json.get<int64_t>());
    return take_if(fits, "a whole number in its range", json, number);
  }

  template <typename T>
  static std::string read(const Json& json, std::optional<T>& value) {
    return json.is_null() ? std::string() : read(json, value.emplace());
  }

  template <typename T>
  static std::string read(const Json& json, std::vector<T>& list) {
    if (!json.is_array()) return ": expected a list";
    list.resize(json.size());
    for (size_t i = 0; i < list.size(); ++i) {
      if (const std::string mistake = read(json[i], list[i]); !mistake.empty())
        return "[" + std::to_string(i) + "]" + mistake;
    }
    return {};
  }

  template <typename T>
  static std::string read(const Json& json, std::map<std::string, T>& map) {
    if (!json.is_object()) return ": expected an object";
    for (const auto& [key, item] : json.get_ref<const Json::object_t&>()) {
      if (const std::string mistake = read(item, map[key]); !mistake.empty())
        return "." + printable(key, 40) + mistake;
    }
    return {};
  }

  template <typename T>
  static std::string read(const Json& json, T& value) {
    if constexpr (std::is_enum_v<T>) {
      std::string name;
      if (std::string mistake = read(json, name); !mistake.empty()) return mistake;
      const auto& names = names_of(value);
      const auto found = std::ranges::find(names, name);
      if (found == names.end()) return ": this release does not know \"" + printable(name, 40) + "\"";
      value = static_cast<T>(found - names.begin());
      return {};
    } else {
      if (!json.is_object()) return ": expected an object";
      JsonFields fields;
      fields.in_ = &json;
      list_fields(fields, value);
      return fields.mistake_;
    }
  }

  const Json* in_ = nullptr;  // Null while writing.
  Json out_ = Json::object();
  std::string mistake_;
};

}  // namespace npud
