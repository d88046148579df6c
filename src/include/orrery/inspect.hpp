// Tools for a scene's author: its errors, its event graph, and how a pose is computed. These
// functions do not use `Options::nodes`, `fields`, `space` or `local`.
#pragma once

#include "orrery/orrery.hpp"

namespace orrery {

/// Receives long output in parts.
using TextSink = std::function<void(std::string_view)>;

/// Every diagnostic, once, in file order. An error would stop a run. A warning is any other
/// invalid input, or motion that the author probably did not intend.
[[nodiscard]] std::vector<Diagnostic> check(const Scene& scene, const Options& options = {});
/// As `check`, but also returns syntax errors. Throws if the file cannot be read.
[[nodiscard]] std::vector<Diagnostic> checkFile(const std::filesystem::path& path,
                                                const LoadOptions& loadOptions = {},
                                                const Options& options = {});
/// An array of objects: severity, code, file, line, column, message, help and source.
[[nodiscard]] std::string toJson(std::span<const Diagnostic> diagnostics);

/// The row hierarchy with the drivers of each field, and then the other driven fields.
void writeTree(const Scene& scene, const TextSink& write);
/// The same content as one JSON object, with the arrays "rows" and "otherDrivenFields".
void writeTreeJson(const Scene& scene, const TextSink& write);
/// As warnings, the load errors that can remove rows or drivers from that tree.
[[nodiscard]] std::vector<Diagnostic> collectStructureErrors(const Scene& scene);

struct ExplainOptions {
  std::string node;  ///< A row's label.
  double time = 0;
  std::size_t ancestors = 40;  ///< The number explained individually; the rest are summarised.
};

/// How a row's pose is computed, from the timers to world space, or why it is constant.
[[nodiscard]] std::string explain(const Scene& scene, const ExplainOptions& explainOptions,
                                  const Options& options = {});

struct TraceOptions {
  Frames frames{};
  // An event is written if it matches each of the lists that is not empty.
  std::vector<std::string> nodes{};   ///< Globs of node names.
  std::vector<std::string> fields{};  ///< Globs of "NODE.FIELD".
  std::vector<std::string> kinds{};   ///< "sent", "received", "ignored", "loop-break".
  bool json = false;                  ///< One JSON object on each line.
};

/// Every event in order, one on each line, with its time, value and cause.
void writeTrace(const Scene& scene, const TraceOptions& trace, Options options,
                const TextSink& write);

/// An XSD for the XML encoding, with every node and field that orrery knows.
[[nodiscard]] std::string generateXmlSchema();

}  // namespace orrery
