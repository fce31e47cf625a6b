#include "cli/verify/verify.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/commands/commands.hpp"
#include "cli/commands/drawing.hpp"
#include "cli/commands/figures.hpp"
#include "cli/support/files.hpp"
#include "cli/support/graph_options.hpp"
#include "runtime/device/textures.hpp"

namespace raygraph::cli {
namespace {

struct VerifyArguments {
  std::string file;
  std::string output = ".";
  GraphOptions graph;
  ToyArguments toy;
  Size size{320, 180};
  double time = 0;
  bool json = false;
};

std::string_view outcome_word(Outcome outcome) {
  switch (outcome) {
    case Outcome::reference: return "reference";
    case Outcome::match: return "match";
    case Outcome::mismatch: return "mismatch";
    case Outcome::broken: return "broken";
    case Outcome::not_run: break;
  }
  return "not run";
}

std::string_view verdict_word(Verdict verdict) {
  if (verdict == Verdict::passed) return "passed";
  return verdict == Verdict::failed ? "failed" : "inconclusive";
}

std::string difference_file(const VerifyArguments& arguments, const Row& row) {
  const std::string name =
      fmt::format("{}.{}.diff.png", std::filesystem::path(arguments.file).stem().string(), row.variant);
  return (std::filesystem::path(arguments.output) / name).lexically_normal().string();
}

Files difference_pictures(const Report& report, const VerifyArguments& arguments) {
  Files files;
  for (const Row& row : report.rows) {
    if (row.outcome != Outcome::mismatch) continue;
    files[difference_file(arguments, row)] = encode_png(difference_picture(report.reference()->picture, row.picture));
  }
  return files;
}

Json report_json(const Report& report, const VerifyArguments& arguments) {
  Json rows = Json::array();
  for (const Row& row : report.rows) {
    Json item = {{"name", row.variant}, {"result", outcome_word(row.outcome)}};
    if (row.api) item["api"] = api_word(*row.api);
    if (!row.device.empty()) item["device"] = row.device;
    if (row.difference) item["difference"] = difference_json(*row.difference);
    if (row.outcome == Outcome::mismatch) item["difference_picture"] = difference_file(arguments, row);
    if (!row.reason.empty()) item["reason"] = row.reason;
    rows.push_back(std::move(item));
  }
  return {{"file", arguments.file},
          {"width", arguments.size.width},
          {"height", arguments.size.height},
          {"result", verdict_word(report.verdict())},
          {"variants", std::move(rows)}};
}

void print_table(const Report& report, const VerifyArguments& arguments) {
  const auto print_row = [](std::string_view variant, std::string_view api, std::string_view result,
                            std::string_view rest) { fmt::print("{:14} {:10} {:9} {}\n", variant, api, result, rest); };
  const std::string headings = difference_headings();
  print_row("variant", "API", "result", headings + "  device");
  for (const Row& row : report.rows) {
    const std::string figures =
        row.difference ? difference_columns(*row.difference) : std::string(headings.size(), ' ');
    print_row(row.variant, row.api ? api_name(*row.api) : "-", outcome_word(row.outcome),
              row.reason.empty() ? figures + "  " + row.device : row.reason);
    if (row.outcome == Outcome::mismatch) fmt::print("  see {}\n", difference_file(arguments, row));
  }
  fmt::print("{}: {} at {}x{}; {} of {} variants not run\n", arguments.file, verdict_word(report.verdict()),
             arguments.size.width, arguments.size.height, report.count(Outcome::not_run), report.rows.size());
}

Exit verify(const VerifyArguments& arguments) {
  const Subject subject = read_subject(arguments.file, arguments.toy.options);
  if (subject.kind != Subject::Kind::graph && !arguments.graph.defaults.empty()) {
    throw Failure(Exit::usage, "verify --set needs a graph");
  }
  require_options_apply(subject, arguments.graph);
  std::vector<std::string> inputs = files_of(subject);
  GraphOptions options = arguments.graph;
  record_named_files(options, inputs);
  Verifier verifier;
  const Variants variants = variants_of(subject, options);
  require_none(variants.problems);
  for (const Variant& variant : variants.list) {
    if (variant.bundle) require_images(variant.bundle->manifest);
  }

  const Report report = verifier.run(variants.list, arguments.size, arguments.time, arguments.toy.inputs());
  write_files(difference_pictures(report, arguments), inputs);
  if (arguments.json) {
    print_json(report_json(report, arguments));
  } else {
    print_table(report, arguments);
  }
  if (report.verdict() == Verdict::inconclusive) {
    throw Failure(Exit::environment, "fewer than two variants could be drawn, so nothing was compared");
  }
  return report.verdict() == Verdict::passed ? Exit::done : Exit::wrong_input;
}

}  // namespace

void add_verify_command(CommandLine& command_line) {
  const auto arguments = std::make_shared<VerifyArguments>();
  Command command = add_drawing_command(command_line, "verify", "Draw every variant that runs here, and compare them",
                                        [=] { return verify(*arguments); });
  command.option("file", arguments->file, subject_help).value_name("FILE").required();
  command.option("-o,--output", arguments->output, "The folder for difference pictures").value_name("DIR");
  add_size_option(command, arguments->size);
  add_time_option(command, arguments->time);
  add_graph_options(command, arguments->graph);
  add_toy_options(command, arguments->toy);
  command.flag("--json", arguments->json, "Print the report as a JSON object");
}

}  // namespace raygraph::cli
