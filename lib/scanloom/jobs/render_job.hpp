#pragma once

#include "scanloom/jobs/job.hpp"
#include "scanloom/jobs/render_options.hpp"

namespace scanloom {

class RenderJob : public Job {
 public:
  void declare(Options& options) override { options_.declare(options); }
  Plan plan(Context& context) override;

  [[nodiscard]] const RenderOptions& options() const { return options_; }

 private:
  RenderOptions options_;
};

}  // namespace scanloom
