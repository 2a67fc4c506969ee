#pragma once

#include <utility>

#include "base/context.hpp"
#include "input/memo.hpp"
#include "survey/survey.hpp"

namespace raytrace::input {

/// A survey that is still open to change. It keeps its tree as it was given, so that after each change it
/// is just what load() would make of the changed tree, defaults and fingerprint included.
class Draft {
 public:
  Draft(const Context& context, Node tree) : Draft(context, std::move(tree), {}) {}

  const survey::Survey& survey() const { return survey_; }

  /// What the survey itself says for a key of maps within maps, such as output.arrivals.method; null if
  /// nothing.
  const Node* given(std::string_view key) const;
  /// Whether its model has `top: stations`.
  bool follows_stations() const { return memo_.model_follows_stations; }
  const std::shared_ptr<const Source>& source() const { return tree_.source; }

  /// The survey with one key set (overrides.hpp) or removed. No other field, top or table of points is read
  /// again, unless the change is to the units, to the model outside its fields, or moves the model's extent.
  /// Pairs are read again with their shots or receivers. Picks are parsed again only if they or the units
  /// change.
  Draft changed(const Context& context, std::string_view key, Node value) const;

 private:
  Draft(const Context& context, Node tree, Memo memo);

  Node tree_;
  Memo memo_;
  survey::Survey survey_;
};

}  // namespace raytrace::input
