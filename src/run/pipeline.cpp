#include "run/pipeline.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <thread>
#include <utility>
#include <vector>

#include "base/log.hpp"
#include "base/stop.hpp"
#include "base/text.hpp"

namespace raytrace::run {
namespace {

constexpr double largest_batch = 1e8;  ///< units; kernels count them in an int
/// A worker sends its values in pieces of an eighth of its memory: at least a page, and no more than a disk
/// likes.
constexpr double pieces_a_worker = 8;
constexpr double least_piece_bytes = 4096;
constexpr double most_piece_bytes = 4 << 20;

int workers_of(const Run& run, const Stage& stage) {
  return std::min(run.capacity.workers, stage.most_workers);
}

class Pipeline {
 public:
  Pipeline(const Run& run, const Stage& stage, kernels::Backend& backend, std::int64_t done)
      : run_(run),
        stage_(stage),
        backend_(backend),
        first_(done),
        batch_size_(static_cast<std::int64_t>(std::clamp(stage.batch_size, 1.0, largest_batch))),
        batches_((stage.total - done + batch_size_ - 1) / batch_size_),
        channel_(std::min(run.memory.bytes / 2, stage.most_queued)) {}

  void run(result::Sink& sink, const Progress& progress) {
    std::vector<std::jthread> workers;
    try {
      for (int i = 0; i < std::min<std::int64_t>(workers_of(run_, stage_), batches_); ++i) {
        workers.emplace_back([this] { work(); });
      }
      write(sink, progress);
    } catch (...) {
      channel_.fail(std::current_exception());
      throw;
    }
  }

 private:
  void work() noexcept {
    try {
      const std::unique_ptr<kernels::Queue> queue = backend_.open_queue(run_.context.stop);
      const auto piece_bytes = static_cast<std::size_t>(
          std::clamp(run_.worker_bytes() / pieces_a_worker, least_piece_bytes, most_piece_bytes));
      for (std::int64_t number = next_++; number < batches_; number = next_++) {
        const std::int64_t first = first_ + number * batch_size_;
        const auto count = static_cast<int>(std::min(batch_size_, stage_.total - first));
        Outbox out(run_.layout, run_.context.stop, channel_, number, piece_bytes);
        stage_.work({run_, *queue, out, first, count});
        out.tally().counts[stage_.counter] = count;
        out.close();
      }
    } catch (...) {
      channel_.fail(std::current_exception());
    }
  }

  void write(result::Sink& sink, const Progress& progress) {
    for (std::int64_t written = 0; written < batches_;) {
      Parcel parcel = channel_.receive();
      run_.context.stop.throw_if_made();
      if (parcel.column == nullptr) {
        const double now = backend_.trace_seconds();
        parcel.tally.seconds["trace_seconds"] = now - std::exchange(traced_, now);
        sink.commit(parcel.tally);
        progress(stage_, std::min(stage_.total, first_ + ++written * batch_size_));
      } else if (parcel.column->role == result::Role::sum) {
        sink.add(*parcel.column, {reinterpret_cast<const std::int64_t*>(parcel.bytes.get()),
                                  parcel.size / sizeof(std::int64_t)});
      } else {
        sink.append(*parcel.column, {parcel.bytes.get(), parcel.size});
      }
    }
  }

  const Run& run_;
  const Stage& stage_;
  kernels::Backend& backend_;
  std::int64_t first_, batch_size_, batches_;
  double traced_ = backend_.trace_seconds();  ///< up to the last commit
  std::atomic<std::int64_t> next_ = 0;
  Channel channel_;
};

}  // namespace

void run_stage(const Run& run, const Stage& stage, kernels::Backend& backend, result::Sink& sink,
               const Progress& progress) {
  const auto saved = sink.tally().counts.find(stage.counter);
  const std::int64_t done = saved == sink.tally().counts.end() ? 0 : saved->second;
  if (done >= stage.total) return;
  progress(stage, done);
  const auto start = std::chrono::steady_clock::now();
  Pipeline(run, stage, backend, done).run(sink, progress);
  run.context.log.debug("{}: {} in {:.3f} s, in batches of {:.0f} on {}", stage.units, stage.total - done,
                        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
                        std::max(1.0, std::floor(stage.batch_size)),
                        text::counted(workers_of(run, stage), "worker"));
}

}  // namespace raytrace::run
