#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace raytrace::formats {

/// A cell as written, a number or a name, for the survey to look up.
struct Label {
  std::string text;
  std::int64_t line = 0;  ///< where it first stands
};

/// A long column of few different cells, each kept once.
struct LabelColumn {
  std::vector<Label> labels;  ///< as they first appear
  std::vector<int> rows;      ///< each row's place in `labels`
};

class LabelCollector {
 public:
  void add(std::string text, std::int64_t line) {
    const auto [entry, is_new] = places_.try_emplace(std::move(text), static_cast<int>(places_.size()));
    if (is_new) column_.labels.push_back({entry->first, line});
    column_.rows.push_back(entry->second);
  }

  LabelColumn take() && { return std::move(column_); }

 private:
  LabelColumn column_;
  std::unordered_map<std::string, int> places_;
};

}  // namespace raytrace::formats
