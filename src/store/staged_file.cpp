#include "store/staged_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"

namespace raytrace::store {
namespace {

namespace fs = std::filesystem;

fs::path follow_links(fs::path file) {
  constexpr int most_links = 40;  // as Linux has it
  std::error_code error;
  for (int i = 0; i < most_links && fs::is_symlink(file, error); ++i) {
    file = file.parent_path() / fs::read_symlink(file, error);
  }
  return file;
}

const fs::path& ordinary(const fs::path& destination) {
  require_ordinary_file(destination);
  return destination;
}

}  // namespace

SideFiles::SideFiles(const fs::path& destination)
    : whole(follow_links(destination)),
      partial(whole.string() + ".partial"),
      lock(whole.string() + ".lock"),
      checkpoint(whole.string() + ".checkpoint"),
      next_checkpoint(whole.string() + ".checkpoint.new") {}

StagedFile::StagedFile(const Context& context, const fs::path& destination, Start start)
    : name_(ordinary(destination)),
      paths_(destination),
      lock_(context.log, context.stop, paths_.lock, destination),
      file_(paths_.partial, destination),
      write_back_(file_) {
  if (start == Start::empty) clear();
}

StagedFile::~StagedFile() {
  if (!lock_.held()) return;  // the side files are another's now
  std::error_code unknown;
  remove_file(paths_.next_checkpoint);
  if (!fs::exists(paths_.checkpoint, unknown) && !unknown) remove_file(paths_.partial);
}

// The checkpoint goes first and for good: it must never vouch for other data.
void StagedFile::clear() {
  lock_.confirm();
  std::error_code error;
  if (fs::remove(paths_.checkpoint, error)) sync_folder_of(paths_.checkpoint);
  if (error) fail_to_write(name_, error.value());
  if (file_.size() > 0) file_.resize(0);
}

void StagedFile::write(std::int64_t offset, std::span<const std::byte> bytes) {
  constexpr std::size_t most_at_once = 4 << 20;  // so that write-back keeps pace with one large write
  for (std::size_t done = 0; done < bytes.size(); done += most_at_once) {
    const auto piece = bytes.subspan(done, std::min(most_at_once, bytes.size() - done));
    lock_.confirm();
    file_.write(offset + static_cast<std::int64_t>(done), piece);
    write_back_.wrote(std::ssize(piece));
  }
}

void StagedFile::wrote(std::int64_t bytes) {
  write_back_.wrote(bytes);
  lock_.confirm();
}

void StagedFile::publish() {
  sync();
  lock_.confirm();
  replace_file(paths_.partial, paths_.whole);
  remove_file(paths_.checkpoint);
}

void refuse_to_replace(const std::vector<fs::path>& inputs, const fs::path& output) {
  std::error_code absent;
  for (const fs::path& input : inputs) {
    if (!fs::equivalent(input, output, absent)) continue;
    throw InputError(
        fmt::format("{} is an input, and would be lost; choose another file with ", output.string()) +
        Setting{Option::output});
  }
}

void require_ordinary_file(const fs::path& output) {
  std::error_code absent;
  const fs::file_status status = fs::status(output, absent);
  if (output.has_filename() && (!fs::exists(status) || fs::is_regular_file(status))) return;
  throw InputError(fmt::format("'{}' is {}; give ", output.string(),
                               fs::is_directory(status) ? "a folder" : "not an ordinary file") +
                   Setting{Option::output} + " the name of a file");
}

}  // namespace raytrace::store
