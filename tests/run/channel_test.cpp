#include "run/channel.hpp"

#include <doctest/doctest.h>

#include <atomic>
#include <stdexcept>
#include <thread>
#include <vector>

namespace raytrace::run {
namespace {

constexpr std::size_t parcel_bytes = 10'000;
constexpr int parcels_a_batch = 12;

/// The channel goes by a parcel's size alone, so the size can double as its number.
Parcel numbered(std::size_t number) {
  static const result::Column column = {};
  return {&column, nullptr, parcel_bytes + number};
}

/// Threads that take the batches in turn, as a pipeline's do.
struct Senders {
  std::atomic<int> next = 0;
  std::atomic<int> sent = 0;
  std::vector<std::jthread> threads;

  Senders(Channel& channel, int count, int batches) {
    const auto work = [this, &channel, batches] {
      for (int batch = next++; batch < batches; batch = next++) {
        for (int i = 0; i < parcels_a_batch; ++i, ++sent)
          channel.send(batch, numbered(batch * parcels_a_batch + i));
        channel.send(batch, {});
      }
    };
    for (int i = 0; i < count; ++i) threads.emplace_back(work);
  }
};

TEST_CASE("parcels come in the order of their batches, not of their sending") {
  Channel channel(1 << 20);
  channel.send(1, numbered(2));
  channel.send(0, numbered(0));
  channel.send(1, {});
  channel.send(0, numbered(1));
  channel.send(0, {});
  for (const std::size_t size : {parcel_bytes, parcel_bytes + 1, {}, parcel_bytes + 2, {}}) {
    CHECK(channel.receive().size == size);
  }
}

TEST_CASE("senders keep the order and the bound, even one under a parcel's size") {
  constexpr int batches = 40;
  for (const std::size_t room : {std::size_t{0}, std::size_t{3}, std::size_t{30}}) {
    CAPTURE(room);
    Channel channel(room * parcel_bytes + 1);
    const Senders senders(channel, 5, batches);
    for (int received = 0; received < batches * parcels_a_batch;) {
      std::this_thread::yield();
      // The writer's batch and the others may each pass their share by one parcel.
      CHECK(senders.sent - received <= static_cast<int>(room) + 2);
      CHECK(channel.receive().size == parcel_bytes + received);
      if (++received % parcels_a_batch == 0) CHECK(channel.receive().column == nullptr);
    }
  }
}

TEST_CASE("the first failure reaches all who wait, and all who come later") {
  Channel channel(1000);
  channel.send(1, numbered(0));
  {
    const std::jthread sender([&] { CHECK_THROWS_WITH(channel.send(1, numbered(1)), "disk full"); });
    const std::jthread writer([&] { CHECK_THROWS_WITH(channel.receive(), "disk full"); });
    std::this_thread::yield();
    channel.fail(std::make_exception_ptr(std::runtime_error("disk full")));
    channel.fail(std::make_exception_ptr(std::runtime_error("a consequence")));
  }
  CHECK_THROWS_WITH(channel.send(0, {}), "disk full");
}

}  // namespace
}  // namespace raytrace::run
