#include "scanloom/base/error.hpp"

#include <utility>

namespace scanloom {

Error::Error(std::string message) : message_(std::move(message)), text_(message_) {}

Error Error::usage(std::string message) {
  Error error(std::move(message));
  error.usage_ = true;
  return error;
}

Error Error::in(const std::string& file) const {
  return file_.empty() ? with(&Error::file_, file) : *this;
}

Error Error::at(const std::string& place) const {
  return with(&Error::place_, place_.empty() ? place : place + ", " + place_);
}

Error Error::hint(const std::string& advice) const {
  return with(&Error::hint_, advice);
}

Error Error::with(std::string Error::*part, std::string value) const {
  Error copy = *this;
  copy.*part = std::move(value);
  copy.text_ = (copy.file_.empty() ? "" : copy.file_ + ": ") +
               (copy.place_.empty() ? "" : copy.place_ + ": ") + copy.message_ +
               (copy.hint_.empty() ? "" : "; " + copy.hint_);
  return copy;
}

}  // namespace scanloom
