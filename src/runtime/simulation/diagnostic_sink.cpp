#include "runtime/simulation/diagnostic_sink.hpp"

#include <algorithm>

#include "runtime/plan/validation.hpp"

namespace orrery {

void DiagnosticSink::reportErrors(std::vector<Diagnostic> errors) {
  sortAndDeduplicate(errors);
  if (!errors.empty() && !options_->keepGoing) throw Error(std::move(errors));
  for (Diagnostic& error : errors) reportWarning(std::move(error));
}

void DiagnosticSink::reportWarning(Diagnostic diagnostic) {
  const Location& location = diagnostic.location;
  if (!options_->onWarning) return;
  const std::scoped_lock lock(mutex_);
  if (!reportedKeys_.emplace(diagnostic.code, location.file, location.line, location.column).second)
    return;
  diagnostic.severity = std::min(diagnostic.severity, Severity::warning);
  options_->onWarning(diagnostic);
}

void DiagnosticSink::reportNote(std::string code, std::string message, std::string file) {
  reportWarning({Severity::note, std::move(code), {std::move(file)}, std::move(message)});
}

void DiagnosticSink::printText(std::string_view text) const {
  const std::scoped_lock lock(mutex_);
  if (options_->onPrint && !isReplaying) options_->onPrint(text);
}

}  // namespace orrery
