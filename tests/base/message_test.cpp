#include "base/message.hpp"

#include <doctest/doctest.h>

#include "base/error.hpp"
#include "base/log.hpp"

namespace raytrace {
namespace {

std::string as_keyword(const Setting& setting) {
  return setting.option == Option::force ? "force=True" : "backend='" + setting.value + "'";
}

const Message advice = "taken; use " + Setting{Option::force} + " or " + Setting{Option::backend, "cpu"};

TEST_CASE("an error's remedy is spelt by whoever shows it") {
  const InputError error(advice);
  CHECK(std::string(error.what()) == "taken; use `force` or `backend: cpu`");
  CHECK(error.message().spelt(as_keyword) == "taken; use force=True or backend='cpu'");
}

TEST_CASE("a log spells advice in its front end's words") {
  std::string warning;
  const auto keep = [&](Log::Level level, std::string_view text) {
    if (level == Log::Level::warning) warning = text;
  };
  Log(keep, as_keyword).advise(advice);
  CHECK(warning == "taken; use force=True or backend='cpu'");
}

}  // namespace
}  // namespace raytrace
