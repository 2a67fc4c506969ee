#include "command_line.hpp"

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/version.hpp"
#include "check.hpp"
#include "devices.hpp"
#include "export.hpp"
#include "info.hpp"
#include "merge.hpp"
#include "plot.hpp"
#include "process.hpp"
#include "run.hpp"

namespace raytrace::app {
namespace {

constexpr const char* examples = R"(Examples:
  raytrace check survey.yaml                        validate, and show the defaults
  raytrace run survey.yaml                          trace it into survey.h5
  raytrace run survey.yaml --set trace.step=0.001 -o fine.h5
  raytrace plot survey.h5 -o rays.png
  raytrace invert line.yaml -o tomogram.h5          fit vp to the survey's picks
  raytrace run survey.yaml --shard 0/2              and 1/2 elsewhere, then:
  raytrace merge survey.*-of-2.h5 -o survey.h5

Exit status: 0 done, 1 failed while running, 2 bad input, 75 stopped with its work saved.)";

constexpr int highest_device = 1023;                // past any machine's GPUs
constexpr double longest_checkpoint_seconds = 1e9;  // 30 years, and so as good as never

/// An unset shell variable must not pass for a flag left out.
const CLI::Validator not_empty(
    [](const std::string& value) { return value.empty() ? "the value is empty" : ""; }, "");

/// The options of every command, which must outlive the parser's callbacks.
struct Options {
  RunOptions run;
  InfoOptions info;
  MergeOptions merge;
  ExportOptions exported;
};

CLI::App& add_command(CLI::App& program, const char* name, const char* summary, const char* example) {
  CLI::App& command = *program.add_subcommand(name, summary);
  command.footer(std::string("Example:\n  raytrace ") + name + " " + example);
  auto* quiet = command.add_flag_callback(
      "-q,--quiet", [] { set_log_level(Log::Level::warning); }, "Log only warnings and errors");
  command
      .add_flag_callback(
          "-v,--verbose", [] { set_log_level(Log::Level::debug); }, "Log details")
      ->excludes(quiet);
  return command;
}

void add_survey(CLI::App& command, RunOptions& options) {
  command.add_option("SURVEY", options.survey, "The survey, a YAML file")->required();
  command.add_option("--set", options.overrides, "Override one key; the value is YAML")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void add_resources(CLI::App& command, RunOptions& options) {
  command.add_option("--threads", options.threads, "CPU threads; default the cores given to this process")
      ->check(CLI::Range(1, session::most_threads));
  command
      .add_option("--memory", options.memory,
                  "Bound on all but the model; auto is 256M, or more for a search")
      ->type_name("SIZE")
      ->capture_default_str();
}

/// What `run` and `invert` share.
void add_tracing(CLI::App& command, RunOptions& options) {
  add_survey(command, options);
  command.add_option("-o,--output", options.output, "The result; default output.file, else <survey name>.h5")
      ->check(not_empty)
      ->type_name("FILE");
  command.add_flag("--force", options.force, "Replace the file once the new result is whole");
  command.add_option("--backend", options.backend, "Where to trace; auto picks the quicker")
      ->check(CLI::IsMember({"auto", "cuda", "cpu"}));
  command.add_option("--device", options.device, "The GPU's number in `raytrace devices`")
      ->check(CLI::Range(0, highest_device));
  add_resources(command, options);
  command.add_option("--checkpoint", options.checkpoint_seconds, "Save finished work this often")
      ->type_name("SECONDS")
      ->capture_default_str();
}

const RunOptions& checked(const RunOptions& options) {
  if (options.checkpoint_seconds >= 0 && options.checkpoint_seconds < longest_checkpoint_seconds)
    return options;
  throw InputError(
      fmt::format("--checkpoint: {} is not a time; give seconds, such as 30", options.checkpoint_seconds));
}

void add_run(CLI::App& program, RunOptions& options) {
  CLI::App& command = add_command(program, "run", "Trace a survey into an HDF5 file",
                                  "survey.yaml -o rays.h5 --set angles.count=500");
  add_tracing(command, options);
  command.add_option("--shard", options.shard, "Trace shots K, K+N, ...; auto follows srun or mpirun")
      ->check(not_empty)
      ->type_name("K/N|auto");
  command.callback([&options] { run(checked(options)); });
}

void add_invert(CLI::App& program, RunOptions& options) {
  CLI::App& command = add_command(program, "invert", "Change a survey's vp until it fits the picks",
                                  "line.yaml -o tomogram.h5 --set invert.spacing=2");
  add_tracing(command, options);
  command.callback([&options] { run_inversion(checked(options)); });
}

void add_merge(CLI::App& program, MergeOptions& options) {
  CLI::App& command =
      add_command(program, "merge", "Join the shards of a survey into one result", "out.*-of-8.h5 -o out.h5");
  command.add_option("SHARD", options.shards, "All the shards, in any order")->required();
  command.add_option("-o,--output", options.output, "The merged result")->type_name("FILE")->required();
  command.add_flag("--force", options.force, "Replace the file once the new result is whole");
  command.callback([&options] { merge(options); });
}

void add_export(CLI::App& program, ExportOptions& options) {
  CLI::App& command =
      add_command(program, "export", "Write part of a result as CSV, VTKHDF, RSF, SEG-Y or NonLinLoc grids",
                  "out.h5 --what arrivals -o arrivals.csv");
  command.add_option("RESULT", options.result, "A result file")->required();
  command
      .add_option("-o,--output", options.output,
                  "By its extension: .csv, .hdf, .rsf, .sgy, or ROOT.hdr for NonLinLoc")
      ->type_name("FILE")
      ->required();
  command.add_option("--what", options.what,
                     "paths, rays, arrivals, arrival_paths, residuals, tables, seismograms, model, surfaces "
                     "or illumination");
  command.add_option("--table", options.table, "Which table, such as strongest/t");
  command.callback([&options] { export_result(options); });
}

void add_commands(CLI::App& program, Options& options) {
  add_run(program, options.run);
  add_invert(program, options.run);

  CLI::App& checking =
      add_command(program, "check", "Validate a survey; print it resolved, with its size", "survey.yaml");
  add_survey(checking, options.run);
  add_resources(checking, options.run);
  checking.callback([&options] { check(options.run); });

  CLI::App& describing = add_command(program, "info", "Say what a result holds", "out.h5");
  describing.add_option("RESULT", options.info.result, "A result file")->required();
  describing.callback([&options] { info(options.info); });

  add_command(program, "devices", "List the GPUs and CPU instruction sets that can be used here", "")
      .callback(print_devices);
  add_merge(program, options.merge);
  add_export(program, options.exported);
  program.add_subcommand("plot", "Draw a result as PNG, PDF or SVG");
}

}  // namespace

int run_command_line(int argc, char** argv) {
  if (argc > 1 && std::string_view(argv[1]) == "plot") return plot({argv + 2, argv + argc});

  Options options;
  CLI::App program("Seismic ray tracing on GPUs and CPUs", "raytrace");
  program.set_version_flag("--version", fmt::format("raytrace {}", version()));
  program.require_subcommand(0, 1);
  add_commands(program, options);
  program.footer(examples);
  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? 0 : bad_input_exit_status;
  }
  if (program.get_subcommands().empty()) throw InputError(program.help());
  return 0;
}

}  // namespace raytrace::app
