#include "input/draft.hpp"

#include <algorithm>
#include <utility>

#include "input/field.hpp"
#include "input/load.hpp"
#include "input/overrides.hpp"
#include "input/picks.hpp"

namespace raytrace::input {
namespace {

/// Whether a key is a field or lies in one, as model.vp.smooth does.
bool is_in_field(const std::string& path) {
  if (!path.starts_with("model.")) return false;
  const std::size_t dot = path.find('.', path.starts_with("model.layers[") ? path.find(']') : 0);
  if (dot == std::string::npos) return false;
  const std::size_t end = std::min(path.find_first_of(".[", dot + 1), path.size());
  return is_field_key(path.substr(dot + 1, end - dot - 1));
}

/// What still holds of a memo once the key at `path` has changed.
Memo outlasting(Memo memo, const std::string& path) {
  const std::string section = path.substr(0, path.find_first_of(".["));
  if (section == "units" || (section == "picks" && !only_interprets_picks(path))) memo.picks = nullptr;
  const bool moves_stations =
      section == "shots" || section == "receivers" || (section == "picks" && !memo.picks);
  // Fields and points are placed by the model's units, extent, tops and names.
  if (section == "units" ||
      (section == "model" && !is_in_field(path) && !path.starts_with("model.perturbation")) ||
      (moves_stations && memo.model_follows_stations)) {
    return {.picks = memo.picks, .picks_are_3d = memo.picks_are_3d};
  }
  if (moves_stations) memo.forget("pairs");
  if (moves_stations || section == "phases") memo.forget("picks");
  // A volume of azimuths may have been made together with the tilt.
  if (const std::size_t at = path.rfind(".tilt"); at != std::string::npos)
    memo.forget(path.substr(0, at) + ".tilt_azimuth");
  memo.forget(path);
  return memo;
}

}  // namespace

Draft::Draft(const Context& context, Node tree, Memo memo)
    : tree_(std::move(tree)), memo_(std::move(memo)), survey_(load(context, tree_, &memo_)) {}

const Node* Draft::given(std::string_view key) const {
  const Node* node = &tree_;
  for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
    end = key.find('.', start);
    const auto child = std::ranges::find(node->children, key.substr(start, end - start), &Node::key);
    if (child == node->children.end()) return nullptr;
    node = &*child;
  }
  return node;
}

Draft Draft::changed(const Context& context, std::string_view key, Node value) const {
  Node tree = tree_;
  const std::string path = set_key(tree, key, std::move(value));
  return {context, std::move(tree), outlasting(memo_, path)};
}

}  // namespace raytrace::input
